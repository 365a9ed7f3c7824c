/* Small complex systems, held densely on the host. */
#ifndef TESTS_SOLVE_COMPLEX_SYSTEMS_H
#define TESTS_SOLVE_COMPLEX_SYSTEMS_H

#include "systems.h"

#include <complex.h>

/* The imaginary unit in double. */
#define J ((double complex)I)

typedef struct {
    int64_t rows, cols;
    double complex *values; /* row by row */
} dense_system;

#define COMPLEXES(...) ((double complex[]){__VA_ARGS__})
#define DENSE(rows, cols, ...) ((dense_system){rows, cols, COMPLEXES(__VA_ARGS__)})
#define COMPLEX_VECTOR(cell, ...)                                                                  \
    complex_upload(cell, COMPLEXES(__VA_ARGS__), TEST_COUNT(COMPLEXES(__VA_ARGS__)))

/* In a test from test_add_backends, a loop over the cells of both complex types. */
#define FOR_COMPLEX_TYPES(cell)                                                                    \
    for (test_cell cell = complex_cell(_i); (cell).type <= SPF_C128; (cell).type++)

test_cell complex_cell(int backend);

spf_array complex_upload(test_cell cell, const double complex *values, int64_t size);
spf_array complex_zeros(test_cell cell, int64_t size);
double complex *complex_download(test_cell cell, spf_array array);
/* Each part is in (-1, 1). */
double complex *complex_noise(int64_t size, uint64_t seed);

spf_matrix *complex_matrix(test_cell cell, dense_system a);
double complex *dense_multiply(dense_system a, spf_transpose op, const double complex *x);
dense_system dense_scaled(dense_system a, double complex factor);

/* The Laplacian of a grid with a phase on each edge, plus `shift` and an uneven positive diagonal.
 * It is Hermitian if the shift is real, and positive definite if that is 0 or more. */
dense_system magnetic_system(int64_t side, double complex shift);

/* Ten points to a wavelength, and an absorbing boundary: complex symmetric, and indefinite. */
dense_system helmholtz_system(int64_t side);

/* Expects |got - wanted| <= so many times the solvers' default tolerance, times |wanted|. */
void expect_near(test_place place, test_cell cell, spf_array got, const double complex *wanted,
                 double tolerances);
#define EXPECT_NEAR(cell, got, wanted, tolerances)                                                 \
    expect_near(TEST_HERE, cell, got, wanted, tolerances)

/* Solves for a known x of noise, from 0, and gives the iterations. */
int64_t expect_solution(test_place place, test_cell cell, spf_solver *solver, dense_system a);
#define EXPECT_SOLUTION(cell, solver, a) expect_solution(TEST_HERE, cell, solver, a)

#endif
