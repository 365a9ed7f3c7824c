/* What the suites for complex values share. */
#ifndef TESTS_COMPLEX_SUITES_H
#define TESTS_COMPLEX_SUITES_H

#include "../support/complex_values.h"

/* SpMV and SpMM with each complex type of vectors that the matrix takes, and on the CPU with each
 * instruction set. `model` is op(A), of small integers, so the results must be exact. */
void expect_complex_products(spf_transpose op, const spf_matrix *a, test_reference model);

/* The matrix has these values, and so has the copy that a conjugate transposed SpMV reads. */
void expect_matrix_and_copy(const spf_matrix *a, test_reference wanted);

/* A shape with imaginary parts. */
test_reference complex_shape(const char *name);

Suite *alignment_suite(void);
Suite *construct_suite(void);
Suite *convert_suite(void);
Suite *derived_suite(void);
Suite *in_place_suite(void);
Suite *packed_suite(void);
Suite *products_suite(void);
Suite *reading_suite(void);
Suite *vectors_suite(void);

#endif
