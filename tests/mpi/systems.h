/* Systems to solve across the ranks. Everything made here is freed when the test ends. */
#ifndef TESTS_MPI_SYSTEMS_H
#define TESTS_MPI_SYSTEMS_H

#include "suites.h"

typedef struct {
    test_cell cell;
    test_reference whole;
    block rows;
    spf_mpi_matrix *a;
    spf_array b, x; /* noise, and zeros */
} linear_system;

test_reference generated(const char *spec);

/* The rows are shared out in whole nodes of so many. */
linear_system system_of(test_cell cell, test_reference whole, partition how, int node_size);

/* This rank's block of a vector of noise. */
spf_array noise_of(const linear_system *s, uint64_t seed);

/* Gives the matrix other values on its pattern. */
void change_values(linear_system *s, test_reference whole);

/* Solves from zero, checks the true residual, and gives the iterations. */
int64_t iterations_of(const linear_system *s, spf_solver *solver);

/* Refuses each of the core's allocations on one rank in turn. All get one status, and nothing
 * leaks. */
void expect_failures_to_be_shared(spf_status (*calls)(const linear_system *s),
                                  const linear_system *s, int failing_rank);

#endif
