/* A linear system for the MPI timing tools, in the serial library or over a communicator. Any
 * failure ends the job. */
#ifndef TOOLS_MPI_PROBLEM_H
#define TOOLS_MPI_PROBLEM_H

#include <sparsefmt/mpi.h>

#include <stdbool.h>

typedef struct {
    spf_context *ctx;
    MPI_Comm comm; /* MPI_COMM_NULL for the serial library */
    spf_matrix *serial;
    spf_mpi_matrix *distributed;
    spf_operator *a, *preconditioner;
    spf_solver *solver;
    spf_array b, x;
    spf_array contributions; /* the values that problem_assemble_poisson assembled */
    spf_solver_result result;
} problem;

void check(spf_status status);

/* Waits for all of MPI_COMM_WORLD. MPI_Barrier spins, and would take a core from a timed rank. */
void sleep_until_all_arrive(void);

/* Sorts the times. */
double median(double *times, int count);

problem problem_open(spf_backend backend, int threads, MPI_Comm comm);
void problem_close(problem *p);

/* Each of these two gives the problem its matrix, and b = 1. The first takes an even share of the
 * rows of `whole`. */
void problem_take(problem *p, const spf_matrix *whole);

/* The 7-point Poisson problem on a box of cubes, one of side^3 nodes for each rank, which lists the
 * triplets of its own edges. If `varies`, so does the coefficient, and the assembly is kept. */
void problem_assemble_poisson(problem *p, int side, bool varies, spf_format format);

/* Makes CG with multigrid or Jacobi, in place of any earlier solver. */
void problem_set_up(problem *p, bool multigrid, const spf_solver_options *options);

/* From x = 0. It need not converge. */
void problem_solve(problem *p);

/* The seconds for one of `repeats` steps, on the slowest rank. */
double problem_time(problem *p, void (*step)(problem *), int repeats);

#endif
