#include "ops/union.h"

#include "ops/union_kernels.h"

spf_status spfi_check_terms(const spf_matrix *a, const spf_matrix *b, spf_complex *alpha,
                            spf_complex *beta)
{
    SPFI_REQUIRE(a);
    SPFI_REQUIRE(b);
    SPFI_TRY(spfi_check_operands(a, b));
    if (a->rows != b->rows || a->cols != b->cols)
        return SPFI_INVALID("the two matrices have the different shapes %" PRId64 " x %" PRId64
                            " and %" PRId64 " x %" PRId64,
                            a->rows, a->cols, b->rows, b->cols);
    SPFI_TRY(spfi_check_scalar(a, "alpha", alpha));
    return spfi_check_scalar(a, "beta", beta);
}

spf_status spfi_list_extra(spf_context *ctx, const spfi_rows *a, const spfi_csr *b,
                           spfi_indices *extra)
{
    SPFI_TRY(spfi_alloc_indices(&ctx->temporaries, b->nnz + 1, b->nnz, extra));
    return run_flag_extra(ctx, b->offsets, b->rows, b->nnz,
                          &(flag_extra_args){*a, b->columns, NULL, *extra});
}

static spf_status name_first_extra(spf_context *ctx, const spfi_rows *a, const spfi_csr *b)
{
    spfi_indices extra;
    int64_t position = 0;
    int64_t row = 0;
    int64_t column = 0;
    SPFI_TRY(spfi_list_extra(ctx, a, b, &extra));
    SPFI_TRY(run_count_exceeds(ctx, b->nnz, &(count_exceeds_args){extra, 0}, &position));
    SPFI_TRY(
        run_count_exceeds(ctx, b->rows + 1, &(count_exceeds_args){b->offsets, position}, &row));
    SPFI_TRY(spfi_read_index(ctx, spfi_narrow_indices(b->columns), position, &column));
    return SPFI_INVALID("B has an entry in row %" PRId64 ", column %" PRId64
                        ", outside A's pattern; spf_matrix_add takes the union",
                        row - 1, column);
}

spf_status spfi_require_subset(const spf_matrix *a, const spfi_csr *b)
{
    spf_context *ctx = a->ctx;
    flag_extra_args args = {.columns = b->columns, .any = ctx->result};
    uint32_t any = 0;
    SPFI_TRY(spfi_any_rows(a, &args.a));
    SPFI_TRY(spfi_fill_bytes(ctx, args.any, 0, sizeof any));
    SPFI_TRY(run_flag_extra(ctx, b->offsets, b->rows, b->nnz, &args));
    SPFI_TRY(spfi_read_back(ctx, &any, args.any, sizeof any));
    return any != 0 ? name_first_extra(ctx, &args.a, b) : SPF_OK;
}
