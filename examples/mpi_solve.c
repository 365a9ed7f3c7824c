/* Solves A x = A 1 over MPI with Jacobi CG, and prints one line of JSON. A is a symmetric positive
 * definite Matrix Market file, or else a Poisson problem.
 *
 *     cc mpi_solve.c $(pkg-config --cflags --libs sparsefmt-mpi) -o mpi_solve
 *     mpirun -n 2 ./mpi_solve [FILE] */
#include <sparsefmt/mpi.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { POISSON_SIDE = 200 };

static int rank, ranks;

/* Every rank gets the same error from a collective call, so all can leave in good order. */
static void check_together(spf_status status)
{
    if (status == SPF_OK)
        return;
    if (rank == 0)
        fprintf(stderr, "mpi_solve: %s\n", spf_last_error());
    MPI_Finalize();
    exit(EXIT_FAILURE);
}

/* Any other call may fail on this rank alone. */
static void check(spf_status status)
{
    if (status == SPF_OK)
        return;
    fprintf(stderr, "mpi_solve: rank %d: %s\n", rank, spf_last_error());
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

/* For brevity every rank loads the whole matrix and keeps its share. A large application would
 * make only its own rows. */
static spf_mpi_matrix *load(spf_context *ctx, const char *path)
{
    spf_context *host;
    spf_matrix *whole, *share;
    check(spf_context_create(SPF_BACKEND_CPU, &host));
    check(spf_context_set_threads(host, spf_context_threads(ctx)));
    check(path != NULL
              ? spf_matrix_read(host, path, SPF_F64, &whole)
              : spf_gallery_stencil(host, 5, POISSON_SIDE, POISSON_SIDE, 1, SPF_F64, &whole));
    const int64_t n = spf_matrix_rows(whole);
    if (spf_matrix_cols(whole) != n)
        check_together(spf_set_error(SPF_ERROR_INVALID_ARGUMENT, "the matrix is not square"));
    const int64_t first = n * rank / ranks;
    const int64_t rows = n * (rank + 1) / ranks - first;
    check(spf_matrix_submatrix(whole, first, 0, rows, n, &share));
    spf_matrix_destroy(whole);

    spf_array offsets, columns, values;
    check(spf_array_alloc(host, SPF_I64, rows + 1, &offsets));
    check(spf_array_alloc(host, SPF_I64, spf_matrix_nnz(share), &columns));
    check(spf_array_alloc(host, SPF_F64, spf_matrix_nnz(share), &values));
    check(spf_matrix_to_csr(share, offsets, columns, values));
    spf_matrix_destroy(share);

    spf_mpi_matrix *a;
    check_together(spf_mpi_matrix_from_csr(ctx, MPI_COMM_WORLD, rows, rows, offsets, columns,
                                           values, NULL, &a));
    spf_array_free(host, &values);
    spf_array_free(host, &columns);
    spf_array_free(host, &offsets);
    spf_context_destroy(host);
    return a;
}

static void print_result(const spf_context *ctx, const spf_solver_result *result)
{
    printf("{\"ranks\": %d, \"backend\": \"%s\", \"converged\": %s, \"reason\": \"%s\", "
           "\"iterations\": %" PRId64 ", \"relative_residual\": ",
           ranks, spf_backend_name(spf_context_backend(ctx)),
           result->reason == SPF_REASON_CONVERGED ? "true" : "false",
           spf_reason_name(result->reason), result->iterations);
    if (isfinite(result->relative_residual))
        printf("%.6e}\n", result->relative_residual);
    else
        printf("null}\n");
    fflush(stdout);
}

static void solve(spf_context *ctx, spf_mpi_matrix *a)
{
    spf_operator *op = spf_mpi_matrix_operator(a);
    spf_array b, x;
    check(spf_array_alloc(ctx, SPF_F64, spf_operator_rows(op), &b));
    check(spf_array_alloc(ctx, SPF_F64, spf_operator_rows(op), &x));
    check(spf_vector_fill(ctx, 1, x));
    check_together(spf_mpi_spmv(1, a, x, 0, b));
    check(spf_vector_fill(ctx, 0, x));

    spf_operator *jacobi;
    spf_solver *solver;
    spf_solver_options options = SPF_SOLVER_OPTIONS_INIT;
    spf_solver_result result = SPF_SOLVER_RESULT_INIT;
    options.relative_tolerance = 1e-8;
    options.max_iterations = 100000;
    check_together(spf_mpi_jacobi(a, &jacobi));
    check_together(spf_solver_create(SPF_METHOD_CG, op, jacobi, &options, &solver));
    const spf_status status = spf_solver_solve(solver, b, x, &result);
    if (status != SPF_ERROR_NOT_CONVERGED)
        check(status);
    if (rank == 0)
        print_result(ctx, &result);
    check_together(status);

    spf_solver_destroy(solver);
    spf_operator_destroy(jacobi);
    spf_array_free(ctx, &x);
    spf_array_free(ctx, &b);
}

int main(int argc, char **argv)
{
    int threading;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (argc > 2 || (argc == 2 && argv[1][0] == '-'))
        check_together(spf_set_error(SPF_ERROR_INVALID_ARGUMENT, "usage: mpi_solve [FILE]"));

    spf_context *ctx;
    check_together(spf_mpi_context_create(MPI_COMM_WORLD, SPF_BACKEND_AUTO, &ctx));
    spf_mpi_matrix *a = load(ctx, argc == 2 ? argv[1] : NULL);
    solve(ctx, a);
    spf_mpi_matrix_destroy(a);
    spf_context_destroy(ctx);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
