/* Contexts, blocks, matrices and solvers that last until the test ends. */
#include "../support/complex_values.h"
#include "suites.h"

static int64_t start_of(partition how, int64_t n, int of_rank)
{
    if (of_rank == ranks)
        return n;
    if (how == ALL_ON_LAST)
        return 0;
    EXPECT(ranks > 0);
    return n * (how == NONE_ON_SECOND && of_rank == 1 ? 2 : of_rank) / ranks;
}

block block_of_rank(partition how, int64_t n, int of_rank)
{
    const int64_t first = start_of(how, n, of_rank);
    return (block){first, start_of(how, n, of_rank + 1) - first};
}

block block_of(partition how, int64_t n)
{
    return block_of_rank(how, n, rank);
}

bool is_last(void)
{
    return rank == ranks - 1;
}

static void destroy_context(void *ctx)
{
    spf_context_destroy(ctx);
}

void destroy_matrix(void *a)
{
    spf_mpi_matrix_destroy(a);
}

void destroy_operator(void *op)
{
    spf_operator_destroy(op);
}

void destroy_solver(void *solver)
{
    spf_solver_destroy(solver);
}

test_cell cell_of(int index)
{
    test_cell cell = {.backend = index < 2 ? SPF_BACKEND_CPU : SPF_BACKEND_CUDA,
                      .type = index % 2 == 0 ? SPF_F64 : SPF_F32,
                      .format = SPF_FORMAT_CSR};
    test_label(TEST_LABEL_CELL, "rank %d of %d, %s %s", rank, ranks, spf_backend_name(cell.backend),
               spf_type_name(cell.type));
    EXPECT_OK(spf_mpi_context_create(MPI_COMM_WORLD, cell.backend, &cell.ctx));
    test_defer(destroy_context, cell.ctx);
    return cell;
}

test_cell any_cell_of(int index)
{
    test_cell cell = cell_of(index / 2);
    if (index % 2 == 1)
        cell.type = cell.type == SPF_F32 ? SPF_C64 : SPF_C128;
    test_label(TEST_LABEL_SHAPE, "%s", spf_type_name(cell.type));
    return cell;
}

test_reference reference_of(test_cell cell, test_reference real)
{
    return test_is_complex(cell.type) ? test_with_imaginary_parts(real, 1) : real;
}

spf_mpi_options options_of(test_cell cell)
{
    return (spf_mpi_options){sizeof(spf_mpi_options), cell.format, cell.format,
                             (spf_mpi_transfer)test_setting("SPF_TEST_TRANSFER", 0)};
}

share share_of_rows(test_cell cell, test_reference whole, block rows, int64_t cols)
{
    const int64_t begin = whole.offsets[rows.first];
    const int64_t nnz = whole.offsets[rows.first + rows.size] - begin;
    int64_t *offsets = test_alloc(rows.size + 1, sizeof *offsets);
    int64_t *columns = test_alloc(nnz, sizeof *columns);
    for (int64_t row = 0; row <= rows.size; row++)
        offsets[row] = whole.offsets[rows.first + row] - begin;
    for (int64_t i = 0; i < nnz; i++)
        columns[i] = whole.columns[begin + i];
    return (share){
        cell.ctx,
        rows.size,
        cols,
        spf_array_i64(offsets, rows.size + 1),
        spf_array_i64(columns, nnz),
        test_resident(cell.ctx, spf_array_slice(test_values_of(cell.type, whole), begin, nnz)),
        {sizeof(spf_mpi_options), .transfer = options_of(cell).transfer}};
}

share share_of(test_cell cell, test_reference whole, partition how)
{
    return share_of_rows(cell, whole, block_of(how, whole.rows), block_of(how, whole.cols).size);
}

spf_status construct(share s, MPI_Comm comm, spf_mpi_matrix **out)
{
    return spf_mpi_matrix_from_csr(s.ctx, comm, s.rows, s.cols, s.offsets, s.columns, s.values,
                                   &s.options, out);
}

spf_mpi_matrix *distribute(share s)
{
    spf_mpi_matrix *a = NULL;
    EXPECT_OK(construct(s, MPI_COMM_WORLD, &a));
    test_defer(destroy_matrix, a);
    return a;
}

void expect_rows(test_cell cell, const spf_mpi_matrix *a, test_reference whole, partition how)
{
    const share wanted = share_of(cell, whole, how);
    const spf_array offsets = test_host_array(SPF_I64, NULL, wanted.offsets.size);
    const spf_array columns = test_zeros(cell.ctx, SPF_I64, wanted.columns.size);
    const spf_array values = test_zeros(cell.ctx, cell.type, wanted.values.size);
    EXPECT_OK(spf_mpi_matrix_to_csr(a, offsets, columns, values));
    EXPECT_SAME_BITS(cell.ctx, offsets, wanted.offsets);
    EXPECT_SAME_BITS(cell.ctx, columns, wanted.columns);
    EXPECT_SAME_BITS(cell.ctx, values, wanted.values);
}

spf_solver *new_solver(spf_method method, spf_operator *a, spf_operator *preconditioner,
                       const spf_solver_options *options)
{
    spf_solver *solver = NULL;
    EXPECT_OK(spf_solver_create(method, a, preconditioner, options, &solver));
    test_defer(destroy_solver, solver);
    return solver;
}
