/* Dense matrices. */
#include "construct/layouts/dense_kernels.h"

static spf_status from_dense(spfi_input in, spf_dense block, spf_matrix **out)
{
    SPFI_TRY(spfi_stage_dense(in.ctx, &block));
    in.values = block.values;
    const dense_slots slots = spfi_dense_of(block);
    return spfi_from_slots(&in, (spfi_layout){dense_lister, &slots, in.rows * in.cols, false}, out);
}

spf_status spf_matrix_from_dense(spf_context *ctx, spf_dense values, unsigned flags,
                                 spf_matrix **out)
{
    const spfi_input in = {ctx, values.rows, values.cols, values.values,
                           spfi_flags_without_indices(flags)};
    spfi_call call;
    SPFI_TRY(spfi_check_dense_input(&in, "a dense matrix", values, out));
    SPFI_TRY(spfi_enter(ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave_with(&call, from_dense(in, values, out), out);
}

static spf_status to_dense(const spf_matrix *a, spf_dense given)
{
    scatter_to_dense_args args = {.size = spf_type_size(a->type)};
    spf_dense block;
    SPFI_TRY(spfi_csr_of(a, &args.a));
    SPFI_TRY(spfi_stand_in_zeros(a->ctx, given, &block));
    args.to = spfi_dense_of(block);
    SPFI_TRY(run_scatter_to_dense(a->ctx, a->offsets, a->rows, a->nnz, &args));
    return spfi_deliver_dense(a->ctx, block, given);
}

spf_status spf_matrix_to_dense(const spf_matrix *a, spf_dense values)
{
    spfi_call call;
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_check_dense_shape("values", values, a->type, a->rows, a->cols));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave(&call, to_dense(a, values));
}
