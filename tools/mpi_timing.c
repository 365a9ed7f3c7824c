/* What distribution costs: the time of a Jacobi CG iteration on a Poisson problem, in the serial
 * library and over MPI. Run it on one node:
 *
 *     mpirun -n 2 --bind-to none tools/mpi_timing [cpu|cuda] [SIDE]
 *
 * The cases take turns, so that a drift in the machine's speed reaches all alike. */
#include "mpi_problem.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 7, ITERATIONS = 50, DEFAULT_SIDE = 2000, LARGEST_SIDE = 40000 };
enum { SERIAL, ONE_RANK, THREADS, RANKS, CASES };

typedef struct {
    problem system; /* without a solver on a rank that sits this case out */
    double seconds[ROUNDS];
} timed_case;

static problem prepare(spf_backend backend, int64_t side, int threads, MPI_Comm comm)
{
    const spf_solver_options options = {sizeof options, .relative_tolerance = 1e-300,
                                        .max_iterations = ITERATIONS};
    problem p = problem_open(backend, threads, comm);
    spf_matrix *whole = NULL;
    check(spf_gallery_stencil(p.ctx, 5, side, side, 1, SPF_F64, &whole));
    problem_take(&p, whole);
    spf_matrix_destroy(whole);
    problem_set_up(&p, false, &options);
    return p;
}

static double time_iteration(problem *p)
{
    sleep_until_all_arrive();
    if (p->solver == NULL)
        return 0;
    const double seconds = problem_time(p, problem_solve, 1);
    return seconds / (double)p->result.iterations;
}

static void report(timed_case *cases, int ranks, int64_t side)
{
    double time[CASES];
    for (int i = 0; i < CASES; i++)
        time[i] = 1e6 * median(cases[i].seconds, ROUNDS);
    printf("Poisson %" PRId64 " x %" PRId64 " as %s on %s, microseconds per iteration\n", side,
           side, spf_format_name(spf_matrix_format(cases[SERIAL].system.serial)),
           spf_context_device_name(cases[SERIAL].system.ctx));
    printf("serial, 1 thread   %9.1f\n", time[SERIAL]);
    printf("1 rank             %9.1f  %+.1f%%\n", time[ONE_RANK],
           100 * (time[ONE_RANK] / time[SERIAL] - 1));
    printf("serial, %d threads  %9.1f\n", ranks, time[THREADS]);
    printf("%d ranks            %9.1f  %+.1f%%\n", ranks, time[RANKS],
           100 * (time[RANKS] / time[THREADS] - 1));
}

int main(int argc, char **argv)
{
    int threading, rank, ranks;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const bool on_gpu = argc > 1 && strcmp(argv[1], "cuda") == 0;
    const spf_backend backend = on_gpu ? SPF_BACKEND_CUDA : SPF_BACKEND_CPU;
    const int64_t side = argc > 2 ? strtoll(argv[2], NULL, 10) : DEFAULT_SIDE;
    if (argc > 3 || (argc > 1 && !on_gpu && strcmp(argv[1], "cpu") != 0) || side < 1 ||
        side > LARGEST_SIDE)
        check(spf_set_error(SPF_ERROR_INVALID_ARGUMENT, "usage: mpi_timing [cpu|cuda] [SIDE]"));

    timed_case cases[CASES] = {0};
    if (rank == 0) {
        cases[SERIAL].system = prepare(backend, side, 1, MPI_COMM_NULL);
        cases[ONE_RANK].system = prepare(backend, side, 1, MPI_COMM_SELF);
        cases[THREADS].system = prepare(backend, side, ranks, MPI_COMM_NULL);
    }
    sleep_until_all_arrive();
    cases[RANKS].system = prepare(backend, side, 1, MPI_COMM_WORLD);
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < CASES; i++)
            cases[i].seconds[round] = time_iteration(&cases[i].system);
    if (rank == 0)
        report(cases, ranks, side);
    for (int i = 0; i < CASES; i++)
        problem_close(&cases[i].system);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
