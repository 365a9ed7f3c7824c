/* ELL, and cuSPARSE's blocked ELL and sliced ELL. */
#include "backend/primitives.h"
#include "construct/layouts/ell_kernels.h"

static given_ell given_ell_of(const spfi_input *in, spf_array columns)
{
    return (given_ell){spfi_indices_of(columns), spfi_given_values_of(in->values),
                       spfi_base_of(in)};
}

/* The columns, as a block like the values. */
static spf_dense laid_out_like(spf_dense values, spf_array columns)
{
    values.values = columns;
    return values;
}

static spf_status from_ell(spfi_input in, spf_dense columns, spf_dense values, spf_matrix **out)
{
    SPFI_TRY(spfi_stage_dense(in.ctx, &columns));
    SPFI_TRY(spfi_stage_dense(in.ctx, &values));
    in.values = values.values;
    const given_ell_slots slots = {given_ell_of(&in, columns.values), spfi_dense_of(values)};
    const spfi_layout layout = {given_ell_lister, &slots, values.rows * values.cols,
                                slots.ell.columns.wide};
    return spfi_from_slots(&in, layout, out);
}

spf_status spf_matrix_from_ell(spf_context *ctx, int64_t cols, spf_array columns, spf_dense values,
                               unsigned flags, spf_matrix **out)
{
    const spfi_input in = {ctx, values.rows, cols, values.values, flags};
    spfi_call call;
    SPFI_TRY(spfi_check_dense_input(&in, "ELL", values, out));
    SPFI_TRY(spfi_check_indices("columns", columns, in.values.size));
    SPFI_TRY(spfi_enter(ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave_with(&call, from_ell(in, laid_out_like(values, columns), values, out), out);
}

static spf_status from_blocked_ell(spfi_input in, int64_t size, spf_array columns, spf_dense values,
                                   spf_matrix **out)
{
    SPFI_TRY(spfi_stage(in.ctx, &columns));
    SPFI_TRY(spfi_stage_dense(in.ctx, &values));
    in.values = values.values;
    in.flags |= SPF_SKIP_NEGATIVE;
    SPFI_TRY(
        spfi_check_range(&in, (spfi_index_range){"block column", columns, in.cols / size, {0}}));
    const blocked_ell_slots slots = {spfi_indices_of(columns), spfi_base_of(&in), size,
                                     spfi_dense_of(values)};
    const spfi_layout layout = {blocked_ell_lister, &slots, values.rows * values.cols, false};
    return spfi_from_slots(&in, layout, out);
}

spf_status spf_matrix_from_blocked_ell(spf_context *ctx, int64_t cols, int64_t block_size,
                                       spf_array columns, spf_dense values, unsigned flags,
                                       spf_matrix **out)
{
    const spfi_input in = {ctx, values.rows, cols, values.values, flags};
    spfi_call call;
    SPFI_TRY(spfi_check_dense_input(&in, "blocked ELL", values, out));
    SPFI_TRY(spfi_check_divisor("block_size", block_size, in.rows, "rows"));
    SPFI_TRY(spfi_check_divisor("block_size", block_size, cols, "columns"));
    SPFI_TRY(spfi_check_divisor("block_size", block_size, values.cols, "columns of values"));
    SPFI_TRY(
        spfi_check_indices("columns", columns, in.rows / block_size * (values.cols / block_size)));
    SPFI_TRY(spfi_enter(ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave_with(&call, from_blocked_ell(in, block_size, columns, values, out), out);
}

/* The slices' offsets, as a temporary. */
static spf_status measure_slices(const spf_matrix *a, int64_t size, spfi_indices *offsets,
                                 int64_t *slots)
{
    const int64_t slices = spfi_ceil_div(a->rows, size);
    widen_slice_args args = {a->offsets, size, NULL};
    SPFI_TRY(spfi_alloc_zeroed(&a->ctx->temporaries, slices + 1, sizeof *args.slots, &args.slots));
    SPFI_TRY(run_widen_slice(a->ctx, a->rows, &args));
    *offsets = (spfi_indices){args.slots, true};
    return spfi_scan(a->ctx, *offsets, slices, slots);
}

static spf_status check_width(const spf_matrix *a, int64_t width)
{
    const int64_t height = spfi_max(a->rows, 1);
    spfi_indices offsets;
    int64_t slots = 0;
    SPFI_TRY(measure_slices(a, height, &offsets, &slots));
    if (slots / height > width)
        return SPFI_INVALID("values has %" PRId64 " columns, but the longest row has %" PRId64
                            " entries",
                            width, slots / height);
    return SPF_OK;
}

static spf_status want_ell(const spf_matrix *a, spf_array columns, spf_array values, wanted_ell *to)
{
    to->size = spf_type_size(a->type);
    to->columns = spfi_indices_of(columns);
    to->values = values.data;
    return spfi_csr_of(a, &to->a);
}

static spf_status to_ell(const spf_matrix *a, spf_dense given_columns, spf_dense given_values)
{
    spf_dense columns;
    spf_dense values;
    SPFI_TRY(check_width(a, given_values.cols));
    SPFI_TRY(spfi_stand_in_dense(a->ctx, given_columns, &columns));
    SPFI_TRY(spfi_stand_in_dense(a->ctx, given_values, &values));
    export_ell_args args = {.block = spfi_dense_of(values)};
    SPFI_TRY(want_ell(a, columns.values, values.values, &args.to));
    SPFI_TRY(run_export_ell(a->ctx, values.rows * values.cols, &args));
    SPFI_TRY(spfi_deliver_dense(a->ctx, columns, given_columns));
    return spfi_deliver_dense(a->ctx, values, given_values);
}

spf_status spf_matrix_to_ell(const spf_matrix *a, spf_array columns, spf_dense values)
{
    spfi_call call;
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_check_dense_shape("values", values, a->type, a->rows, values.cols));
    SPFI_TRY(spfi_check_indices("columns", columns, values.values.size));
    SPFI_TRY(spfi_check_disjoint("columns", columns, "values", values.values));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave(&call, to_ell(a, laid_out_like(values, columns), values));
}

static spf_status check_slices(spf_context *ctx, const sliced_ell_slots *slots)
{
    int64_t slice = -1;
    SPFI_TRY(run_is_ragged_slice(ctx, slots->slices,
                                 &(is_ragged_slice_args){slots->offsets, slots->size}, &slice));
    if (slice >= 0)
        return SPFI_INVALID("the offsets give slice %" PRId64 " a number of slots that is no "
                            "multiple of slice_size, %" PRId64 "; the last slice is padded too",
                            slice, slots->size);
    return SPF_OK;
}

static spf_status from_sliced_ell(spfi_input in, int64_t size, spfi_given_offsets given,
                                  spf_array columns, spf_matrix **out)
{
    sliced_ell_slots slots = {.slices = given.lines, .size = size};
    SPFI_TRY(spfi_take_offsets(&in, given, &slots.offsets));
    SPFI_TRY(check_slices(in.ctx, &slots));
    SPFI_TRY(spfi_stage(in.ctx, &columns));
    SPFI_TRY(spfi_stage(in.ctx, &in.values));
    slots.ell = given_ell_of(&in, columns);
    const bool wide = slots.ell.columns.wide || given.lines * size > INT32_MAX;
    return spfi_from_slots(&in, (spfi_layout){sliced_ell_lister, &slots, given.count, wide}, out);
}

spf_status spf_matrix_from_sliced_ell(spf_context *ctx, int64_t rows, int64_t cols,
                                      int64_t slice_size, spf_array offsets, spf_array columns,
                                      spf_array values, unsigned flags, spf_matrix **out)
{
    const spfi_input in = {ctx, rows, cols, values, flags};
    spfi_call call;
    SPFI_TRY(spfi_check_input(&in, "sliced ELL", out));
    SPFI_TRY(spfi_check_extent("slice_size", slice_size));
    SPFI_TRY(spfi_check_indices("columns", columns, values.size));
    const spfi_given_offsets given = {offsets, "slice", "values", spfi_ceil_div(rows, slice_size),
                                      values.size};
    SPFI_TRY(spfi_check_offsets(&given));
    SPFI_TRY(spfi_enter(ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave_with(&call, from_sliced_ell(in, slice_size, given, columns, out), out);
}

spf_status spf_matrix_sliced_ell_slots(const spf_matrix *a, int64_t slice_size, int64_t *count)
{
    spfi_indices offsets;
    spfi_call call;
    SPFI_REQUIRE(a);
    SPFI_REQUIRE(count);
    SPFI_TRY(spfi_check_extent("slice_size", slice_size));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave(&call, measure_slices(a, slice_size, &offsets, count));
}

static spf_status to_sliced_ell(const spf_matrix *a, int64_t size, spfi_export to)
{
    const int64_t slices = spfi_ceil_div(a->rows, size);
    export_sliced_ell_args args = {.size = size};
    int64_t slots = 0;
    spf_array columns;
    spf_array values;
    SPFI_TRY(measure_slices(a, size, &args.offsets, &slots));
    SPFI_TRY(spfi_check_export(to, a->type,
                               (spfi_export_sizes){slices, slots, slots, "columns", "slots"}));
    SPFI_TRY(spfi_stand_in(a->ctx, to.indices, SPF_I32, &columns));
    SPFI_TRY(spfi_stand_in(a->ctx, to.values, a->type, &values));
    SPFI_TRY(want_ell(a, columns, values, &args.to));
    SPFI_TRY(run_export_sliced_ell(a->ctx, args.offsets, slices, slots, &args));
    SPFI_TRY(spfi_deliver(a->ctx, columns, to.indices));
    SPFI_TRY(spfi_deliver(a->ctx, values, to.values));
    return spfi_deliver(a->ctx, spfi_array_of(args.offsets, slices + 1), to.offsets);
}

spf_status spf_matrix_to_sliced_ell(const spf_matrix *a, int64_t slice_size, spf_array offsets,
                                    spf_array columns, spf_array values)
{
    spfi_call call;
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_check_extent("slice_size", slice_size));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave(&call, to_sliced_ell(a, slice_size, (spfi_export){offsets, columns, values}));
}
