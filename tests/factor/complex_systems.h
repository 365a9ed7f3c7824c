/* Complex matrices for the tests of preconditioners. All is freed when the test ends. */
#ifndef TESTS_FACTOR_COMPLEX_SYSTEMS_H
#define TESTS_FACTOR_COMPLEX_SYSTEMS_H

#include "../support/support.h"

#include <complex.h>

typedef struct {
    test_reference pattern;
    double complex *values;
} complex_system;

/* A cell of the grid, with the complex type of its precision. */
test_cell complex_grid_cell(int index);
double epsilon_of_parts(spf_type type);

double complex complex_from(double re, double im);

/* Random numbers that are exact in float, and random ones of magnitude 1. */
double complex *random_elements(int64_t size, uint64_t seed);
double complex *random_phases(int64_t size, uint64_t seed);

spf_array elements_on_host(spf_type type, const double complex *values, int64_t size);
double complex *elements_of(spf_context *ctx, spf_array array);
spf_matrix *matrix_of_system(test_cell cell, complex_system a);

/* Each entry times a random phase of its own. */
complex_system with_phases(test_reference a);

/* The same for a symmetric A, which becomes Hermitian. The angles are up to `spread` radians. */
complex_system with_hermitian_phases(test_reference a, double spread);

/* U A U^H, for the diagonal U. */
complex_system under_unitary(test_reference a, const double complex *u);

complex_system system_times(complex_system a, double complex factor);
double complex *system_product(complex_system a, const double complex *x);

/* op x, for an x on the host. */
double complex *image_under(spf_operator *op, const double complex *x);

/* No element is further from the wanted one than `tolerance` times the largest. */
void expect_elements_near(test_place place, const double complex *got, const double complex *wanted,
                          int64_t size, double tolerance);
#define EXPECT_ELEMENTS_NEAR(got, wanted, size, tolerance)                                         \
    expect_elements_near(TEST_HERE, got, wanted, size, tolerance)

/* x^H op y is the conjugate of y^H op x, and x^H op x has this sign, for random vectors. */
void expect_hermitian_and_definite(spf_operator *op, double sign, double tolerance);

#endif
