/* What the tests of multigrid share. Everything made here is freed when the test ends. */
#ifndef TESTS_AMG_FIXTURES_H
#define TESTS_AMG_FIXTURES_H

#include "../solve/systems.h"

Suite *convergence_suite(void);
Suite *cycle_suite(void);
Suite *modes_suite(void);
Suite *update_suite(void);
Suite *memory_suite(void);
Suite *refusals_suite(void);
Suite *hermitian_suite(void);

#define AMG_OPTIONS(...) (&(spf_amg_options){.size = sizeof(spf_amg_options), __VA_ARGS__})

#define EXPECT_AT_MOST(got, most) expect_at_most(TEST_HERE, #got, (double)(got), (double)(most))
void expect_at_most(test_place place, const char *what, double got, double most);

spf_operator *amg_of(const spf_matrix *a, const spf_amg_options *options);
spf_amg_level level_of(const spf_operator *op, int index);
spf_amg_level coarsest_of(const spf_operator *op);

/* op x for a random x, in a vector that starts as NaN. */
spf_array random_image(spf_operator *op, uint64_t seed);

/* A solver with a tolerance that the type can reach on these systems. */
spf_solver *solver_with(spf_method method, const spf_matrix *a, spf_operator *preconditioner);

/* The iterations from x = 0. The residual is checked without the library. */
int64_t iterations_for(spf_solver *solver, const spf_matrix *a, spf_array b);

/* Those for a random b: with this preconditioner, and of CG with a new multigrid. */
int64_t iterations_with(spf_method method, const spf_matrix *a, spf_operator *preconditioner);
int64_t amg_iterations(const spf_matrix *a, const spf_amg_options *options);

/* More iterations than CG needs on a Laplacian of any size. */
int64_t few_iterations(spf_type type);

spf_matrix *gallery_matrix(test_cell cell, const char *spec);
test_reference scaled(test_reference a, double factor);
test_reference block_diagonal(test_reference a, test_reference b);
test_reference diagonal_system(int64_t n, double first, double step);

/* The 5-point diffusion matrix in which separate squares of 4 x 4 points conduct `contrast` times
 * as well as the rest. It has the pattern of test_laplacian, and at 1 its values. */
test_reference inclusions(int64_t side, double contrast);

/* A cantilever of springs between neighbouring points of a grid, diagonal ones too. */
typedef struct {
    test_reference stiffness;
    int64_t nodes;
    int dimensions;
    double *coordinates; /* row-major */
} truss;
truss new_truss(int dimensions, int64_t length, int64_t width);

/* Row-major numbers as a block in host memory, with NaN in a gap after each row or column. */
spf_dense host_block(spf_type type, spf_order order, int64_t rows, int64_t cols,
                     const double *values);
spf_dense coordinates_of(truss t);

#endif
