/* What the MPI suites share. */
#ifndef TESTS_MPI_SUITES_H
#define TESTS_MPI_SUITES_H

#include "../support/support.h"

#include <sparsefmt/mpi.h>

extern int rank, ranks;

typedef enum { EVEN, ALL_ON_LAST, NONE_ON_SECOND, PARTITIONS } partition;

typedef struct {
    int64_t first, size;
} block;

/* The arguments of the constructor, so that a test can spoil one. */
typedef struct {
    spf_context *ctx;
    int64_t rows, cols;
    spf_array offsets, columns, values;
    spf_mpi_options options;
} share;

block block_of(partition how, int64_t n);
block block_of_rank(partition how, int64_t n, int of_rank);
bool is_last(void);
void destroy_matrix(void *a);
void destroy_operator(void *op);
void destroy_solver(void *solver);

/* Index 0 to 3: the CPU, then the GPU, each in double and float. */
test_cell cell_of(int index);
/* Index 0 to 7: each of those, and then its complex type. */
test_cell any_cell_of(int index);
/* With imaginary parts, if the cell's type has them. */
test_reference reference_of(test_cell cell, test_reference real);
/* Both parts in the cell's format. */
spf_mpi_options options_of(test_cell cell);

share share_of_rows(test_cell cell, test_reference whole, block rows, int64_t cols);
share share_of(test_cell cell, test_reference whole, partition how);
spf_status construct(share s, MPI_Comm comm, spf_mpi_matrix **out);
spf_mpi_matrix *distribute(share s);
/* This rank holds its rows of `whole`, bit for bit. */
void expect_rows(test_cell cell, const spf_mpi_matrix *a, test_reference whole, partition how);
spf_solver *new_solver(spf_method method, spf_operator *a, spf_operator *preconditioner,
                       const spf_solver_options *options);

Suite *agreement_suite(void);
Suite *assembly_suite(void);
Suite *automatic_suite(void);
Suite *complex_suite(void);
Suite *distributed_suite(void);
Suite *factors_suite(void);
Suite *memory_suite(void);
Suite *multigrid_suite(void);
Suite *operations_suite(void);
Suite *placement_suite(void);
Suite *reading_suite(void);

#endif
