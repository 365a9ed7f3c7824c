/* What distribution costs: the time of a Jacobi CG iteration on a Poisson problem, in the serial
 * library and over MPI. Run it on one node:
 *
 *     mpirun -n 2 --bind-to none tools/mpi_timing [cpu|cuda] [SIDE]
 *
 * The cases take turns, so that a drift in the machine's speed reaches all alike. */
#include <sparsefmt/mpi.h>

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ROUNDS = 7, ITERATIONS = 50, DEFAULT_SIDE = 2000, LARGEST_SIDE = 40000 };
enum { SERIAL, ONE_RANK, THREADS, RANKS, CASES };

typedef struct {
    spf_context *ctx;
    spf_matrix *serial;
    spf_mpi_matrix *distributed;
    spf_solver *solver; /* NULL on a rank that sits this case out */
    spf_array b, x;
    double seconds[ROUNDS];
} timed_case;

static void check(spf_status status)
{
    if (status == SPF_OK)
        return;
    fprintf(stderr, "mpi_timing: %s\n", spf_last_error());
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

/* Hands this rank's share of the whole matrix to the MPI library. */
static void distribute(timed_case *c, const spf_matrix *whole, MPI_Comm comm)
{
    int rank = 0;
    int ranks = 1;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    const int64_t n = spf_matrix_rows(whole);
    const int64_t rows = n * (rank + 1) / ranks - n * rank / ranks;
    spf_matrix *share = NULL;
    spf_array csr[3];
    check(spf_matrix_submatrix(whole, n * rank / ranks, 0, rows, n, &share));
    for (int i = 0; i < 3; i++)
        check(spf_array_alloc(c->ctx, i < 2 ? SPF_I64 : SPF_F64,
                              i == 0 ? rows + 1 : spf_matrix_nnz(share), &csr[i]));
    check(spf_matrix_to_csr(share, csr[0], csr[1], csr[2]));
    spf_matrix_destroy(share);
    check(spf_mpi_matrix_from_csr(c->ctx, comm, rows, rows, csr[0], csr[1], csr[2], NULL,
                                  &c->distributed));
    for (int i = 0; i < 3; i++)
        spf_array_free(c->ctx, &csr[i]);
}

/* MPI_COMM_NULL stands for the serial library. */
static void prepare(timed_case *c, spf_backend backend, int64_t side, int threads, MPI_Comm comm)
{
    const spf_solver_options options = {sizeof options, .relative_tolerance = 1e-300,
                                        .max_iterations = ITERATIONS};
    spf_matrix *whole = NULL;
    spf_operator *own = NULL;
    spf_operator *jacobi = NULL;
    check(spf_mpi_context_create(comm == MPI_COMM_NULL ? MPI_COMM_SELF : comm, backend, &c->ctx));
    check(spf_context_set_threads(c->ctx, threads));
    check(spf_gallery_stencil(c->ctx, 5, side, side, 1, SPF_F64, &whole));
    if (comm == MPI_COMM_NULL) {
        check(spf_convert(whole, SPF_FORMAT_AUTO, NULL, &c->serial));
        check(spf_operator_from_matrix(c->serial, &own));
        check(spf_operator_jacobi(c->serial, &jacobi));
    } else {
        distribute(c, whole, comm);
        check(spf_mpi_jacobi(c->distributed, &jacobi));
    }
    spf_matrix_destroy(whole);
    spf_operator *a = own != NULL ? own : spf_mpi_matrix_operator(c->distributed);
    check(spf_solver_create(SPF_METHOD_CG, a, jacobi, &options, &c->solver));
    check(spf_array_alloc(c->ctx, SPF_F64, spf_operator_rows(a), &c->b));
    check(spf_array_alloc(c->ctx, SPF_F64, spf_operator_rows(a), &c->x));
    check(spf_vector_fill(c->ctx, 1, c->b));
    spf_operator_destroy(jacobi);
    spf_operator_destroy(own);
}

static void release(timed_case *c)
{
    spf_solver_destroy(c->solver);
    spf_array_free(c->ctx, &c->b);
    spf_array_free(c->ctx, &c->x);
    spf_mpi_matrix_destroy(c->distributed);
    spf_matrix_destroy(c->serial);
    spf_context_destroy(c->ctx);
}

/* MPI_Barrier spins, and would take a core from the case that is being timed. */
static void sleep_until_all_arrive(void)
{
    MPI_Request request;
    int done = 0;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    while (MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done)
        nanosleep(&(struct timespec){0, 2000000}, NULL);
    MPI_Barrier(MPI_COMM_WORLD);
}

static double time_iteration(const timed_case *c)
{
    spf_solver_result result = SPF_SOLVER_RESULT_INIT;
    sleep_until_all_arrive();
    if (c->solver == NULL)
        return 0;
    check(spf_vector_fill(c->ctx, 0, c->x));
    check(spf_context_synchronize(c->ctx));
    const double start = MPI_Wtime();
    const spf_status status = spf_solver_solve(c->solver, c->b, c->x, &result);
    if (status != SPF_ERROR_NOT_CONVERGED)
        check(status);
    return (MPI_Wtime() - start) / (double)result.iterations;
}

static int compare_times(const void *first, const void *second)
{
    const double difference = *(const double *)first - *(const double *)second;
    return (difference > 0) - (difference < 0);
}

static void report(timed_case *cases, int ranks, int64_t side)
{
    double time[CASES];
    for (int i = 0; i < CASES; i++) {
        qsort(cases[i].seconds, ROUNDS, sizeof(double), compare_times);
        time[i] = 1e6 * cases[i].seconds[ROUNDS / 2];
    }
    printf("Poisson %" PRId64 " x %" PRId64 " as %s on %s, microseconds per iteration\n", side,
           side, spf_format_name(spf_matrix_format(cases[SERIAL].serial)),
           spf_context_device_name(cases[SERIAL].ctx));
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
        prepare(&cases[SERIAL], backend, side, 1, MPI_COMM_NULL);
        prepare(&cases[ONE_RANK], backend, side, 1, MPI_COMM_SELF);
        prepare(&cases[THREADS], backend, side, ranks, MPI_COMM_NULL);
    }
    sleep_until_all_arrive();
    prepare(&cases[RANKS], backend, side, 1, MPI_COMM_WORLD);
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < CASES; i++)
            cases[i].seconds[round] = time_iteration(&cases[i]);
    if (rank == 0)
        report(cases, ranks, side);
    for (int i = 0; i < CASES; i++)
        release(&cases[i]);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
