/* Complex matrices for the tests of preconditioners. All is freed when the test ends. */
#ifndef TESTS_FACTOR_COMPLEX_SYSTEMS_H
#define TESTS_FACTOR_COMPLEX_SYSTEMS_H

#include "../support/complex_values.h"

typedef struct {
    test_reference pattern;
    test_z *values;
} complex_system;

/* A cell of the grid, with the complex type of its precision. */
test_cell complex_grid_cell(int index);

/* Random numbers that are exact in float, and random ones of magnitude 1. */
test_z *random_elements(int64_t size, uint64_t seed);
test_z *random_phases(int64_t size, uint64_t seed);

spf_matrix *matrix_of_system(test_cell cell, complex_system a);

/* Each entry times a random phase of its own. */
complex_system with_phases(test_reference a);

/* The same for a symmetric A, which becomes Hermitian. The angles are up to `spread` radians. */
complex_system with_hermitian_phases(test_reference a, double spread);

/* U A U^H, for the diagonal U. */
complex_system under_unitary(test_reference a, const test_z *u);

complex_system system_times(complex_system a, test_z factor);
test_z *system_product(complex_system a, const test_z *x);

/* op x, for an x on the host. */
test_z *image_under(spf_operator *op, const test_z *x);

/* No element is further from the wanted one than `tolerance` times the largest. */
void expect_elements_near(test_place place, const test_z *got, const test_z *wanted, int64_t size,
                          double tolerance);
#define EXPECT_ELEMENTS_NEAR(got, wanted, size, tolerance)                                         \
    expect_elements_near(TEST_HERE, got, wanted, size, tolerance)

/* x^H op y is the conjugate of y^H op x, and x^H op x has this sign, for random vectors. */
void expect_hermitian_and_definite(spf_operator *op, double sign, double tolerance);

#endif
