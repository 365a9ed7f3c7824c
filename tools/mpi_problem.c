#include "mpi_problem.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void check(spf_status status)
{
    if (status == SPF_OK)
        return;
    fprintf(stderr, "error: %s\n", spf_last_error());
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    exit(EXIT_FAILURE);
}

void sleep_until_all_arrive(void)
{
    MPI_Request request;
    int done = 0;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    while (MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done)
        nanosleep(&(struct timespec){0, 2000000}, NULL);
    MPI_Barrier(MPI_COMM_WORLD);
}

static int compare_times(const void *first, const void *second)
{
    const double difference = *(const double *)first - *(const double *)second;
    return (difference > 0) - (difference < 0);
}

double median(double *times, int count)
{
    qsort(times, (size_t)count, sizeof *times, compare_times);
    return times[count / 2];
}

static MPI_Comm ranks_of(const problem *p)
{
    return p->comm == MPI_COMM_NULL ? MPI_COMM_SELF : p->comm;
}

problem problem_open(spf_backend backend, int threads, MPI_Comm comm)
{
    problem p = {.comm = comm, .result = SPF_SOLVER_RESULT_INIT};
    check(spf_mpi_context_create(ranks_of(&p), backend, &p.ctx));
    check(spf_context_set_threads(p.ctx, threads));
    return p;
}

void problem_close(problem *p)
{
    spf_solver_destroy(p->solver);
    spf_operator_destroy(p->preconditioner);
    if (p->serial != NULL)
        spf_operator_destroy(p->a);
    spf_array_free(p->ctx, &p->b);
    spf_array_free(p->ctx, &p->x);
    spf_array_free(p->ctx, &p->contributions);
    spf_mpi_matrix_destroy(p->distributed);
    spf_matrix_destroy(p->serial);
    spf_context_destroy(p->ctx);
}

static void add_vectors(problem *p)
{
    if (p->serial != NULL)
        check(spf_operator_from_matrix(p->serial, &p->a));
    else
        p->a = spf_mpi_matrix_operator(p->distributed);
    check(spf_array_alloc(p->ctx, SPF_F64, spf_operator_rows(p->a), &p->b));
    check(spf_array_alloc(p->ctx, SPF_F64, spf_operator_rows(p->a), &p->x));
    check(spf_vector_fill(p->ctx, 1, p->b));
}

static void distribute(problem *p, const spf_matrix *whole)
{
    int rank = 0;
    int ranks = 1;
    MPI_Comm_rank(p->comm, &rank);
    MPI_Comm_size(p->comm, &ranks);
    const int64_t n = spf_matrix_rows(whole);
    const int64_t rows = n * (rank + 1) / ranks - n * rank / ranks;
    spf_matrix *share = NULL;
    spf_array csr[3];
    check(spf_matrix_submatrix(whole, n * rank / ranks, 0, rows, n, &share));
    for (int i = 0; i < 3; i++)
        check(spf_array_alloc(p->ctx, i < 2 ? SPF_I64 : SPF_F64,
                              i == 0 ? rows + 1 : spf_matrix_nnz(share), &csr[i]));
    check(spf_matrix_to_csr(share, csr[0], csr[1], csr[2]));
    spf_matrix_destroy(share);
    check(spf_mpi_matrix_from_csr(p->ctx, p->comm, rows, rows, csr[0], csr[1], csr[2], NULL,
                                  &p->distributed));
    for (int i = 0; i < 3; i++)
        spf_array_free(p->ctx, &csr[i]);
}

void problem_take(problem *p, const spf_matrix *whole)
{
    if (p->comm == MPI_COMM_NULL)
        check(spf_convert(whole, SPF_FORMAT_AUTO, NULL, &p->serial));
    else
        distribute(p, whole);
    add_vectors(p);
}

typedef struct {
    int side, rank, cubes[3];
    bool varies;
    int64_t count;
    int64_t *rows, *columns;
    double *values;
} mesh;

static void add_triplet(mesh *m, int64_t row, int64_t column, double value)
{
    m->rows[m->count] = row;
    m->columns[m->count] = column;
    m->values[m->count++] = value;
}

/* A node has the edge to its next neighbour on each axis, and those to the boundary. */
static void add_edges(mesh *m, int64_t node, int64_t nodes)
{
    const int64_t i = m->rank * nodes + node;
    int64_t stride = 1;
    for (int axis = 0, ranks = 1; axis < 3; ranks *= m->cubes[axis++], stride *= m->side) {
        const int64_t place = node / stride % m->side;
        const int cube = m->rank / ranks % m->cubes[axis];
        const bool leaves_cube = place == m->side - 1;
        const int64_t j = leaves_cube ? i + ranks * nodes - place * stride : i + stride;
        const double weight = m->varies ? 1 + 1 / (double)(1 + i + axis) : 1;
        add_triplet(m, i, i, place == 0 && cube == 0 ? 2 * weight : weight);
        if (leaves_cube && cube == m->cubes[axis] - 1)
            continue;
        add_triplet(m, i, j, -weight);
        add_triplet(m, j, i, -weight);
        add_triplet(m, j, j, weight);
    }
}

void problem_assemble_poisson(problem *p, int side, bool varies, spf_format format)
{
    const int64_t nodes = (int64_t)side * side * side;
    const size_t most = 12 * (size_t)nodes;
    const spf_mpi_options options = {sizeof options, .local_format = format};
    mesh m = {side, .varies = varies, .rows = malloc(most * sizeof *m.rows),
              .columns = malloc(most * sizeof *m.columns),
              .values = malloc(most * sizeof *m.values)};
    int ranks = 1;
    if (m.rows == NULL || m.columns == NULL || m.values == NULL)
        check(spf_set_error(SPF_ERROR_OUT_OF_MEMORY, "out of host memory for the triplets"));
    MPI_Comm_rank(p->comm, &m.rank);
    MPI_Comm_size(p->comm, &ranks);
    MPI_Dims_create(ranks, 3, m.cubes);
    for (int64_t node = 0; node < nodes; node++)
        add_edges(&m, node, nodes);
    const spf_array values = spf_array_f64(m.values, m.count);
    check(spf_mpi_matrix_from_coo(p->ctx, p->comm, nodes, nodes, spf_array_i64(m.rows, m.count),
                                  spf_array_i64(m.columns, m.count), values,
                                  varies ? SPF_KEEP_ASSEMBLY : 0, &options, &p->distributed));
    if (varies) {
        check(spf_array_alloc(p->ctx, SPF_F64, m.count, &p->contributions));
        check(spf_array_copy(p->ctx, values, p->contributions));
    }
    free(m.rows);
    free(m.columns);
    free(m.values);
    add_vectors(p);
}

void problem_set_up(problem *p, bool multigrid, const spf_solver_options *options)
{
    spf_operator **m = &p->preconditioner;
    spf_solver_destroy(p->solver);
    spf_operator_destroy(*m);
    if (p->serial != NULL)
        check(multigrid ? spf_operator_amg(p->serial, NULL, m) : spf_operator_jacobi(p->serial, m));
    else
        check(multigrid ? spf_mpi_amg(p->distributed, NULL, m) : spf_mpi_jacobi(p->distributed, m));
    check(spf_solver_create(SPF_METHOD_CG, p->a, *m, options, &p->solver));
}

void problem_solve(problem *p)
{
    check(spf_vector_fill(p->ctx, 0, p->x));
    const spf_status status = spf_solver_solve(p->solver, p->b, p->x, &p->result);
    if (status != SPF_ERROR_NOT_CONVERGED)
        check(status);
}

double problem_time(problem *p, void (*step)(problem *), int repeats)
{
    check(spf_context_synchronize(p->ctx));
    MPI_Barrier(ranks_of(p));
    const double start = MPI_Wtime();
    for (int i = 0; i < repeats; i++)
        step(p);
    check(spf_context_synchronize(p->ctx));
    double seconds = (MPI_Wtime() - start) / repeats;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, ranks_of(p));
    return seconds;
}
