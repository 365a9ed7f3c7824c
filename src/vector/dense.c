#include "vector/dense.h"

#include "vector/dense_kernels.h"

/* A block is so many lines of one length, which begin `leading` apart. */
static int64_t line_count(spf_dense block)
{
    return block.order == SPF_ROW_MAJOR ? block.rows : block.cols;
}

static int64_t line_length(spf_dense block)
{
    return block.order == SPF_ROW_MAJOR ? block.cols : block.rows;
}

spf_array spfi_dense_span(spf_dense block)
{
    block.values.size =
        block.rows == 0 || block.cols == 0
            ? 0
            : spfi_saturating(line_count(block) - 1, block.leading, line_length(block));
    return block.values;
}

static spf_status check_shape(const char *name, spf_dense block, int64_t rows, int64_t cols)
{
    if (block.order != SPF_ROW_MAJOR && block.order != SPF_COLUMN_MAJOR)
        return SPFI_INVALID("%s has the order %d, neither SPF_ROW_MAJOR nor SPF_COLUMN_MAJOR", name,
                            (int)block.order);
    if (block.rows < 0)
        return SPFI_INVALID("%s has the negative number of rows %" PRId64, name, block.rows);
    if (block.cols < 0)
        return SPFI_INVALID("%s has the negative number of columns %" PRId64, name, block.cols);
    if (block.rows != rows)
        return SPFI_INVALID("%s has %" PRId64 " rows where %" PRId64 " are needed", name,
                            block.rows, rows);
    if (block.cols != cols)
        return SPFI_INVALID("%s has %" PRId64 " columns where %" PRId64 " are needed", name,
                            block.cols, cols);
    if (block.leading < line_length(block))
        return SPFI_INVALID(
            "%s has the leading dimension %" PRId64 ", less than its %" PRId64 " %s", name,
            block.leading, line_length(block), block.order == SPF_ROW_MAJOR ? "columns" : "rows");
    return SPF_OK;
}

spf_status spfi_check_dense_shape(const char *name, spf_dense block, spf_type type, int64_t rows,
                                  int64_t cols)
{
    SPFI_TRY(check_shape(name, block, rows, cols));
    SPFI_TRY(spfi_check_shape(name, block.values, type, block.values.size));
    if (block.values.size < spfi_dense_span(block).size)
        return SPFI_INVALID("%s has %" PRId64 " elements where its shape and leading dimension "
                            "need %" PRId64,
                            name, block.values.size, spfi_dense_span(block).size);
    return SPF_OK;
}

spf_status spfi_check_dense(const spf_context *ctx, const char *name, spf_dense block,
                            spf_type type, int64_t rows, int64_t cols)
{
    SPFI_TRY(spfi_check_dense_shape(name, block, type, rows, cols));
    return spfi_check_vector(ctx, name, block.values, type, block.values.size);
}

/* Whether the lines of `later`, which starts no earlier, fall between those of `first`. */
static bool interleave(spf_dense first, spf_dense later)
{
    const uintptr_t bytes = (uintptr_t)later.values.data - (uintptr_t)first.values.data;
    const int64_t distance = (int64_t)(bytes / spf_type_size(first.values.type));
    if (first.leading != later.leading || first.leading == 0)
        return false;
    const int64_t start = distance % first.leading;
    return start >= line_length(first) && line_length(later) <= first.leading - start;
}

spf_status spfi_check_dense_disjoint(const char *name, spf_dense block, const char *other_name,
                                     spf_dense other)
{
    if ((uintptr_t)block.values.data <= (uintptr_t)other.values.data ? interleave(block, other)
                                                                     : interleave(other, block))
        return SPF_OK;
    return spfi_check_disjoint(name, spfi_dense_span(block), other_name, spfi_dense_span(other));
}

spfi_dense spfi_dense_of(spf_dense block)
{
    const bool by_rows = block.order == SPF_ROW_MAJOR;
    return (spfi_dense){block.values.data,
                        block.values.type,
                        block.rows,
                        block.cols,
                        by_rows ? block.leading : 1,
                        by_rows || block.cols == 1 ? 1 : block.leading};
}

spfi_dense spfi_dense_columns(spfi_dense block, int64_t first, int64_t most)
{
    block.values =
        (char *)block.values + first * block.column_stride * (int64_t)spf_type_size(block.type);
    block.cols = spfi_min(most, block.cols - first);
    block.column_stride = block.cols == 1 ? 1 : block.column_stride;
    return block;
}

spf_status spfi_scale_dense(spf_context *ctx, spf_complex beta, spfi_dense y)
{
    const dense_scale_args by_rows = {beta, y.values, y.cols, y.row_stride};
    const dense_scale_args by_columns = {beta, y.values, y.rows, y.column_stride};
    return spfi_scalar_is(beta, 1) ? SPF_OK
                                   : run_dense_scale(ctx, y.type, y.rows * y.cols,
                                                     y.column_stride == 1 ? &by_rows : &by_columns);
}

spf_status spfi_copy_to_panel(spf_context *ctx, spfi_dense *block, void *panel)
{
    const dense_to_panel_args args = {*block, spfi_bit_length((uint64_t)block->cols - 1), panel};
    const int64_t bytes = (block->rows << args.bits) * (int64_t)spf_type_size(block->type);
    block->values = panel;
    block->row_stride = (int64_t)1 << args.bits;
    block->column_stride = 1;
    return run_dense_to_panel(ctx, block->type, spfi_ceil_div(bytes, SPFI_PACK_BYTES), &args);
}
