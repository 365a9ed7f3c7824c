/* What the tests of factorizations share. Everything made here is freed when the test ends. */
#ifndef TESTS_FACTOR_FIXTURES_H
#define TESTS_FACTOR_FIXTURES_H

#include "serial.h"

Suite *triangular_suite(void);
Suite *incomplete_suite(void);
Suite *pivots_suite(void);
Suite *jacobi_suite(void);
Suite *promises_suite(void);
Suite *complex_suite(void);

#define FACTOR_OPTIONS(...) (&(spf_factor_options){.size = sizeof(spf_factor_options), __VA_ARGS__})
#define MULTICOLOR FACTOR_OPTIONS(.ordering = SPF_FACTOR_MULTICOLOR)

spf_operator *keep_operator(spf_operator *op);
spf_operator *triangular_solve_of(const spf_matrix *a, spf_part part, spf_diagonal_kind diagonal);
spf_operator *ilu0_of(const spf_matrix *a, const spf_factor_options *options);
spf_operator *ic0_of(const spf_matrix *a, const spf_factor_options *options);
spf_factor_info info_of(const spf_operator *op);

/* op x, for an x on the host, in a vector that starts as NaN. */
spf_array applied(spf_operator *op, const double *x);

/* No element of op x is further from `wanted` than 200 epsilons of the largest. */
void expect_applied(test_place place, spf_operator *op, const double *x, const double *wanted);
#define EXPECT_APPLIED(op, x, wanted) expect_applied(TEST_HERE, op, x, wanted)

/* A square matrix from its rows, without their zeros. */
test_reference from_dense(int64_t n, const double *values);
#define DENSE(n, ...) from_dense(n, NUMBERS(__VA_ARGS__))

/* The entries off the diagonal, with their mirrors added if `symmetric`, in the square that holds
 * them, and a positive diagonal that dominates the rows. Small integers stay exact in float. */
test_reference dominant(test_reference a, bool symmetric);

/* A dominant matrix with about so many entries in each row, in random columns. */
test_reference random_system(int64_t n, int64_t row_length, bool symmetric);

/* 1 on the diagonal, and -1 below it. */
test_reference bidiagonal(int64_t n);

#endif
