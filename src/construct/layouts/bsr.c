/* BSR. The pattern of its blocks is assembled from the block that each entry falls in. */
#include "construct/layouts/bsr_kernels.h"
#include "construct/layouts/common.h"

static spf_status check_block(int64_t rows, int64_t cols, bsr_block shape)
{
    SPFI_TRY(spfi_check_divisor("block_height", shape.height, rows, "rows"));
    return spfi_check_divisor("block_width", shape.width, cols, "columns");
}

static spf_status check_order(spf_order order)
{
    if (order != SPF_ROW_MAJOR && order != SPF_COLUMN_MAJOR)
        return SPFI_INVALID("the order is %d, neither SPF_ROW_MAJOR nor SPF_COLUMN_MAJOR",
                            (int)order);
    return SPF_OK;
}

static spf_status from_bsr(spfi_input in, bsr_block shape, spfi_given_offsets given,
                           spf_array columns, spf_matrix **out)
{
    bsr_slots slots = {.shape = shape, .base = spfi_base_of(&in)};
    SPFI_TRY(spfi_take_offsets(&in, given, &slots.offsets));
    SPFI_TRY(spfi_lines_of(&in, slots.offsets, given.lines, given.count, &slots.block_rows));
    SPFI_TRY(spfi_stage(in.ctx, &columns));
    SPFI_TRY(spfi_stage(in.ctx, &in.values));
    SPFI_TRY(spfi_check_range(
        &in, (spfi_index_range){"block column", columns, in.cols / shape.width, {0}}));
    slots.block_columns = spfi_indices_of(columns);
    return spfi_from_slots(&in, (spfi_layout){bsr_lister, &slots, in.values.size, false}, out);
}

spf_status spf_matrix_from_bsr(spf_context *ctx, int64_t rows, int64_t cols, int64_t block_height,
                               int64_t block_width, spf_order order, spf_array offsets,
                               spf_array columns, spf_array values, unsigned flags,
                               spf_matrix **out)
{
    const spfi_input in = {ctx, rows, cols, values, flags};
    const bsr_block shape = {block_height, block_width, order == SPF_ROW_MAJOR};
    spfi_call call;
    SPFI_TRY(spfi_check_input(&in, "BSR", out));
    SPFI_TRY(check_block(rows, cols, shape));
    SPFI_TRY(check_order(order));
    SPFI_TRY(spfi_check_indices("columns", columns, columns.size));
    SPFI_TRY(spfi_check_shape("values", values, values.type,
                              spfi_saturating(columns.size, block_height * block_width, 0)));
    const spfi_given_offsets given = {offsets, "block row", "blocks", rows / block_height,
                                      columns.size};
    SPFI_TRY(spfi_check_offsets(&given));
    SPFI_TRY(spfi_enter(ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave_with(&call, from_bsr(in, shape, given, columns, out), out);
}

/* A matrix with an entry for each block. Its values mean nothing. */
static spf_status find_blocks(const spf_matrix *a, bsr_block shape, spfi_csr *csr,
                              spf_matrix **blocks)
{
    spfi_pool *pool = &a->ctx->temporaries;
    SPFI_TRY(spfi_csr_of(a, csr));
    find_bsr_block_args args = {shape, csr->columns, NULL, NULL};
    SPFI_TRY(spfi_alloc(pool, a->nnz, sizeof *args.block_rows, &args.block_rows));
    SPFI_TRY(spfi_alloc(pool, a->nnz, sizeof *args.block_columns, &args.block_columns));
    SPFI_TRY(run_find_bsr_block(a->ctx, a->offsets, a->rows, a->nnz, &args));
    const spfi_triplets triplets = {.rows = a->rows / shape.height,
                                    .cols = a->cols / shape.width,
                                    .count = a->nnz,
                                    .type = a->type,
                                    .row_indices = spfi_narrow_indices(args.block_rows),
                                    .columns = spfi_narrow_indices(args.block_columns),
                                    .values = csr->values};
    return spfi_assemble(a->ctx, &triplets, false, blocks);
}

spf_status spf_matrix_bsr_blocks(const spf_matrix *a, int64_t block_height, int64_t block_width,
                                 int64_t *count)
{
    const bsr_block shape = {block_height, block_width, true};
    spf_matrix *blocks = NULL;
    spfi_csr csr;
    spfi_call call;
    SPFI_REQUIRE(a);
    SPFI_REQUIRE(count);
    SPFI_TRY(check_block(a->rows, a->cols, shape));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    const spf_status status = find_blocks(a, shape, &csr, &blocks);
    if (status == SPF_OK)
        *count = blocks->nnz;
    spfi_matrix_release(blocks);
    return spfi_leave(&call, status);
}

static spf_status to_bsr(const spf_matrix *a, bsr_block shape, spfi_export to, spf_matrix **blocks)
{
    scatter_to_bsr_args args = {.shape = shape, .size = spf_type_size(a->type)};
    spf_array values;
    SPFI_TRY(find_blocks(a, shape, &args.a, blocks));
    SPFI_TRY(spfi_csr_of(*blocks, &args.blocks));
    const int64_t count = args.blocks.nnz;
    const spfi_export_sizes sizes = {args.blocks.rows, count,
                                     spfi_saturating(count, shape.height * shape.width, 0),
                                     "columns", "blocks"};
    SPFI_TRY(spfi_check_export(to, a->type, sizes));
    SPFI_TRY(spfi_stand_in(a->ctx, to.values, a->type, &values));
    SPFI_TRY(spfi_fill_bytes(a->ctx, values.data, 0, spfi_array_bytes(values)));
    args.values = values.data;
    SPFI_TRY(run_scatter_to_bsr(a->ctx, a->offsets, a->rows, a->nnz, &args));
    SPFI_TRY(spfi_deliver(a->ctx, values, to.values));
    SPFI_TRY(spfi_deliver(a->ctx, spf_array_i32(args.blocks.columns, count), to.indices));
    return spfi_deliver(a->ctx, spfi_array_of(args.blocks.offsets, sizes.lines + 1), to.offsets);
}

spf_status spf_matrix_to_bsr(const spf_matrix *a, int64_t block_height, int64_t block_width,
                             spf_order order, spf_array offsets, spf_array columns,
                             spf_array values)
{
    const bsr_block shape = {block_height, block_width, order == SPF_ROW_MAJOR};
    spf_matrix *blocks = NULL;
    spfi_call call;
    SPFI_REQUIRE(a);
    SPFI_TRY(check_block(a->rows, a->cols, shape));
    SPFI_TRY(check_order(order));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    const spf_status status = to_bsr(a, shape, (spfi_export){offsets, columns, values}, &blocks);
    spfi_matrix_release(blocks);
    return spfi_leave(&call, status);
}
