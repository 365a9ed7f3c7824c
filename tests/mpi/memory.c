/* What distributed calls allocate, and how they fail when one rank's memory runs out. */
#include "suites.h"

#include <stdlib.h>

enum { SIDE = 4, ORDER = SIDE * SIDE };

/* The allocations so far, and the one that fails, or -1. */
static int64_t allocations, failing;

static void *allocate(size_t bytes, void *stream, void *data)
{
    const size_t unit = SPF_ALLOCATOR_ALIGNMENT;
    (void)stream;
    (void)data;
    return allocations++ == failing ? NULL : aligned_alloc(unit, (bytes + unit - 1) / unit * unit);
}

static void deallocate(void *pointer, size_t bytes, void *stream, void *data)
{
    (void)bytes;
    (void)stream;
    (void)data;
    free(pointer);
}

static test_cell counted_cell(void)
{
    const spf_allocator allocator = {sizeof allocator, allocate, .deallocate = deallocate};
    const test_cell cell = cell_of(1);
    failing = -1;
    EXPECT_OK(spf_context_set_allocator(cell.ctx, &allocator));
    return cell;
}

/* Every rank gives the whole of a Laplacian. */
static spf_status from_coo(test_cell cell, unsigned flags, spf_mpi_matrix **out)
{
    const test_reference whole = test_laplacian(SIDE);
    const test_triplet *triplets = test_to_triplets(whole);
    const int64_t size = block_of(EVEN, ORDER).size;
    int64_t *rows = test_alloc(whole.nnz, sizeof *rows);
    for (int64_t i = 0; i < whole.nnz; i++)
        rows[i] = triplets[i].row;
    return spf_mpi_matrix_from_coo(cell.ctx, MPI_COMM_WORLD, size, size,
                                   spf_array_i64(rows, whole.nnz),
                                   spf_array_i32(whole.columns, whole.nnz),
                                   test_values_of(cell.type, whole), flags, NULL, out);
}

START_TEST(new_values_allocate_nothing)
{
    const test_cell cell = counted_cell();
    const test_reference whole = test_laplacian(SIDE);
    const share rows = share_of(cell, whole, EVEN);
    spf_mpi_matrix *kept = NULL;
    spf_mpi_matrix *plain = NULL;
    spf_mpi_matrix *from_rows = distribute(rows);
    EXPECT_OK(from_coo(cell, SPF_KEEP_ASSEMBLY, &kept));
    test_defer(destroy_matrix, kept);
    EXPECT_OK(from_coo(cell, 0, &plain));
    test_defer(destroy_matrix, plain);
    const int64_t before = allocations;
    EXPECT_OK(spf_mpi_matrix_assemble(kept, test_values_of(cell.type, whole)));
    EXPECT_OK(spf_mpi_matrix_assemble(from_rows, rows.values));
    EXPECT_OK(spf_mpi_matrix_set_values(kept, rows.values));
    EXPECT_OK(spf_mpi_matrix_set_values(plain, rows.values));
    EXPECT_OK(spf_mpi_matrix_set_values(from_rows, rows.values));
    EXPECT(allocations == before);
}
END_TEST

enum { STEPS = 7 };

static spf_status take_step(int step, spf_mpi_matrix *a, spf_array x, spf_array y,
                            spf_operator **op)
{
    const int64_t rows[] = {0, ORDER / 2};
    const spf_dense in = {x, x.size, 1, 1, SPF_ROW_MAJOR};
    const spf_dense out = {y, y.size, 1, 1, SPF_ROW_MAJOR};
    double norm = 0;
    switch (step) {
    case 0:
        return spf_mpi_spmv_op(SPF_TRANSPOSE, 1, a, x, 0, y);
    case 1:
    case 2:
        return spf_mpi_spmm(step == 1 ? SPF_NO_TRANSPOSE : SPF_TRANSPOSE, 1, a, in, 0, out);
    case 3:
    case 4:
        return spf_mpi_matrix_norm(a, step == 3 ? SPF_NORM_ONE : SPF_NORM_INF, &norm);
    case 5:
        return spf_mpi_matrix_zero_rows_columns(a, spf_array_i64(rows, 2), 1, x, y);
    default:
        return spf_mpi_ilu0(a, NULL, op);
    }
}

/* The last rank's allocations fail in turn, until the calls need no more. */
START_TEST(running_out_on_one_rank_fails_on_all)
{
    const test_cell cell = counted_cell();
    const spf_array x = test_filled(cell.ctx, cell.type, block_of(EVEN, ORDER).size, 1);
    const spf_array y = test_zeros(cell.ctx, cell.type, x.size);
    int64_t failures = 0;
    for (spf_status status = SPF_ERROR_OUT_OF_MEMORY; status != SPF_OK; failures++) {
        const int mark = test_mark();
        spf_mpi_matrix *a = NULL;
        spf_operator *op = NULL;
        failing = is_last() ? allocations + failures : -1;
        status = from_coo(cell, _i == 0 ? 0 : SPF_KEEP_ASSEMBLY, &a);
        for (int step = 0; step < STEPS && status == SPF_OK; step++)
            status = take_step(step, a, x, y, &op);
        EXPECT_MSG(status == SPF_OK || status == SPF_ERROR_OUT_OF_MEMORY, "%s", spf_last_error());
        spf_operator_destroy(op);
        spf_mpi_matrix_destroy(a);
        test_release_to(mark);
    }
    spf_memory_usage usage = SPF_MEMORY_USAGE_INIT;
    EXPECT_OK(spf_context_memory_usage(cell.ctx, &usage));
    EXPECT(usage.used_bytes == 2 * x.size * (int64_t)sizeof(float));
    EXPECT(failures > STEPS && (!is_last() || allocations <= failing));
}
END_TEST

Suite *memory_suite(void)
{
    Suite *suite = suite_create("memory");
    test_add(suite, new_values_allocate_nothing);
    test_add_loop(suite, running_out_on_one_rank_fails_on_all, 2);
    return suite;
}
