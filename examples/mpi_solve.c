/* Solves A x = A 1 over MPI with CG, and prints one line of JSON. A is symmetric and positive
 * definite: from a file, or else a Poisson problem. The default preconditioner is Jacobi.
 *
 *     cc mpi_solve.c $(pkg-config --cflags --libs sparsefmt-mpi) -o mpi_solve
 *     mpirun -n 2 ./mpi_solve [--precond jacobi|amg] [FILE] */
#include <sparsefmt/mpi.h>

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static spf_mpi_matrix *read_matrix(spf_context *ctx, const char *path)
{
    spf_mpi_matrix *a;
    spf_mpi_info info = SPF_MPI_INFO_INIT;
    check_together(spf_mpi_matrix_read(ctx, MPI_COMM_WORLD, path, SPF_F64, NULL, NULL, &a));
    check(spf_mpi_matrix_info(a, &info));
    if (info.global_rows != info.global_cols)
        check_together(spf_set_error(SPF_ERROR_INVALID_ARGUMENT, "the matrix is not square"));
    return a;
}

/* Each rank makes only its own rows of the 5-point stencil, with global columns. */
static spf_mpi_matrix *make_poisson(spf_context *ctx)
{
    enum { ORDER = POISSON_SIDE * POISSON_SIDE };
    static int64_t offsets[ORDER + 1], columns[5 * ORDER];
    static double values[5 * ORDER];
    const int64_t first = (int64_t)ORDER * rank / ranks;
    const int64_t rows = (int64_t)ORDER * (rank + 1) / ranks - first;
    int64_t nnz = 0;
    for (int64_t i = first; i < first + rows; i++) {
        const int64_t x = i % POISSON_SIDE;
        const int64_t stencil[] = {i - POISSON_SIDE, x > 0 ? i - 1 : -1, i,
                                   x < POISSON_SIDE - 1 ? i + 1 : -1, i + POISSON_SIDE};
        for (int k = 0; k < 5; k++) {
            if (stencil[k] >= 0 && stencil[k] < ORDER) {
                columns[nnz] = stencil[k];
                values[nnz++] = stencil[k] == i ? 4 : -1;
            }
        }
        offsets[i - first + 1] = nnz;
    }
    spf_mpi_matrix *a;
    check_together(
        spf_mpi_matrix_from_csr(ctx, MPI_COMM_WORLD, rows, rows, spf_array_i64(offsets, rows + 1),
                                spf_array_i64(columns, nnz), spf_array_f64(values, nnz), NULL, &a));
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

static void solve(spf_context *ctx, spf_mpi_matrix *a, bool multigrid)
{
    spf_operator *op = spf_mpi_matrix_operator(a);
    spf_array b, x;
    check(spf_array_alloc(ctx, SPF_F64, spf_operator_rows(op), &b));
    check(spf_array_alloc(ctx, SPF_F64, spf_operator_rows(op), &x));
    check(spf_vector_fill(ctx, 1, x));
    check_together(spf_mpi_spmv(1, a, x, 0, b));
    check(spf_vector_fill(ctx, 0, x));

    spf_operator *preconditioner;
    spf_solver *solver;
    spf_solver_options options = SPF_SOLVER_OPTIONS_INIT;
    spf_solver_result result = SPF_SOLVER_RESULT_INIT;
    options.relative_tolerance = 1e-8;
    options.max_iterations = 100000;
    check_together(multigrid ? spf_mpi_amg(a, NULL, &preconditioner)
                             : spf_mpi_jacobi(a, &preconditioner));
    check_together(spf_solver_create(SPF_METHOD_CG, op, preconditioner, &options, &solver));
    const spf_status status = spf_solver_solve(solver, b, x, &result);
    if (status != SPF_ERROR_NOT_CONVERGED)
        check(status);
    if (rank == 0)
        print_result(ctx, &result);
    check_together(status);

    spf_solver_destroy(solver);
    spf_operator_destroy(preconditioner);
    spf_array_free(ctx, &x);
    spf_array_free(ctx, &b);
}

typedef struct {
    const char *path;
    bool multigrid;
} request;

static void require(bool is_valid)
{
    if (!is_valid)
        check_together(spf_set_error(SPF_ERROR_INVALID_ARGUMENT,
                                     "usage: mpi_solve [--precond jacobi|amg] [FILE]"));
}

static request parse(int argc, char **argv)
{
    const char *path = NULL;
    const char *precond = "jacobi";
    for (int i = 1; i < argc; i++) {
        if (strncmp(argv[i], "--precond=", strlen("--precond=")) == 0) {
            precond = argv[i] + strlen("--precond=");
        } else if (strcmp(argv[i], "--precond") == 0 && i + 1 < argc) {
            precond = argv[++i];
        } else {
            require(argv[i][0] != '-' && path == NULL);
            path = argv[i];
        }
    }
    require(strcmp(precond, "jacobi") == 0 || strcmp(precond, "amg") == 0);
    return (request){path, strcmp(precond, "amg") == 0};
}

int main(int argc, char **argv)
{
    int threading;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const request r = parse(argc, argv);

    spf_context *ctx;
    check_together(spf_mpi_context_create(MPI_COMM_WORLD, SPF_BACKEND_AUTO, &ctx));
    spf_mpi_matrix *a = r.path != NULL ? read_matrix(ctx, r.path) : make_poisson(ctx);
    solve(ctx, a, r.multigrid);
    spf_mpi_matrix_destroy(a);
    spf_context_destroy(ctx);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
