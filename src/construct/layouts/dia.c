/* DIA, as SciPy has it: each diagonal is aligned with the matrix's columns. */
#include "construct/layouts/dia_kernels.h"

static spf_status from_dia(spfi_input in, spf_array diagonals, spf_dense block, spf_matrix **out)
{
    SPFI_TRY(spfi_stage(in.ctx, &diagonals));
    SPFI_TRY(spfi_stage_dense(in.ctx, &block));
    in.values = block.values;
    const dia_slots slots = {in.rows, spfi_indices_of(diagonals), spfi_dense_of(block)};
    const int64_t count = block.rows * spfi_min(block.cols, in.cols);
    return spfi_from_slots(&in, (spfi_layout){dia_lister, &slots, count, false}, out);
}

spf_status spf_matrix_from_dia(spf_context *ctx, int64_t rows, int64_t cols, spf_array diagonals,
                               spf_dense values, unsigned flags, spf_matrix **out)
{
    const spfi_input in = {ctx, rows, cols, values.values, spfi_flags_without_indices(flags)};
    spfi_call call;
    SPFI_TRY(spfi_check_dense_input(&in, "DIA", values, out));
    SPFI_TRY(spfi_check_indices("diagonals", diagonals, values.rows));
    SPFI_TRY(spfi_enter(ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave_with(&call, from_dia(in, diagonals, values, out), out);
}

static spf_status select_diagonals(const spf_matrix *a, select_diagonal_args *args, int64_t *count)
{
    SPFI_TRY(spfi_csr_of(a, &args->a));
    SPFI_TRY(spfi_selection_start(a->ctx, a->rows + a->cols, &args->held));
    SPFI_TRY(run_select_diagonal(a->ctx, a->offsets, a->rows, a->nnz, args));
    return spfi_selection_finish(a->ctx, a->rows + a->cols, &args->held, count);
}

spf_status spf_matrix_dia_diagonals(const spf_matrix *a, int64_t *count)
{
    select_diagonal_args args = {0};
    spfi_call call;
    SPFI_REQUIRE(a);
    SPFI_REQUIRE(count);
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave(&call, select_diagonals(a, &args, count));
}

static spf_status to_dia(const spf_matrix *a, spf_array given_diagonals, spf_dense given_values)
{
    scatter_to_dia_args args = {.size = spf_type_size(a->type)};
    int64_t count = 0;
    spf_array diagonals;
    spf_dense values;
    SPFI_TRY(select_diagonals(a, &args, &count));
    SPFI_TRY(spfi_check_indices("diagonals", given_diagonals, count));
    SPFI_TRY(spfi_check_dense_shape("values", given_values, a->type, count, a->cols));
    SPFI_TRY(
        spfi_check_disjoint("diagonals", given_diagonals, "values", spfi_dense_span(given_values)));
    SPFI_TRY(spfi_stand_in(a->ctx, given_diagonals, SPF_I32, &diagonals));
    SPFI_TRY(spfi_stand_in_zeros(a->ctx, given_values, &values));
    args.diagonals = spfi_indices_of(diagonals);
    args.to = spfi_dense_of(values);
    SPFI_TRY(run_list_diagonal(a->ctx, a->rows + a->cols, &args));
    SPFI_TRY(run_scatter_to_dia(a->ctx, a->offsets, a->rows, a->nnz, &args));
    SPFI_TRY(spfi_deliver(a->ctx, diagonals, given_diagonals));
    return spfi_deliver_dense(a->ctx, values, given_values);
}

spf_status spf_matrix_to_dia(const spf_matrix *a, spf_array diagonals, spf_dense values)
{
    spfi_call call;
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave(&call, to_dia(a, diagonals, values));
}
