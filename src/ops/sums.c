/* alpha A + beta B, in place or on the union of the patterns. Every entry finds its partner by a
 * search of its own, so a long row is shared out like any other. */
#include "backend/primitives.h"
#include "formats/csr/csr.h"
#include "ops/calls.h"
#include "ops/sums_kernels.h"
#include "ops/transposed_copy.h"

#include <sparsefmt/operations.h>

static spf_status check_terms(const spf_matrix *a, const spf_matrix *b, double *alpha, double *beta)
{
    SPFI_REQUIRE(a);
    SPFI_REQUIRE(b);
    if (a->ctx != b->ctx)
        return SPFI_INVALID("the two matrices belong to different contexts");
    if (a->type != b->type)
        return SPFI_INVALID("the two matrices have the different types %s and %s",
                            spf_type_name(a->type), spf_type_name(b->type));
    if (a->rows != b->rows || a->cols != b->cols)
        return SPFI_INVALID("the two matrices have the different shapes %" PRId64 " x %" PRId64
                            " and %" PRId64 " x %" PRId64,
                            a->rows, a->cols, b->rows, b->cols);
    SPFI_TRY(spfi_check_scalar(a, "alpha", alpha));
    return spfi_check_scalar(a, "beta", beta);
}

/* A temporary with a 1 for each entry of B that is not in A, and room for a prefix sum. */
static spf_status list_extra(spf_context *ctx, const spfi_rows *a, const spfi_csr *b,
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
    SPFI_TRY(list_extra(ctx, a, b, &extra));
    SPFI_TRY(run_count_exceeds(ctx, b->nnz, &(count_exceeds_args){extra, 0}, &position));
    SPFI_TRY(
        run_count_exceeds(ctx, b->rows + 1, &(count_exceeds_args){b->offsets, position}, &row));
    SPFI_TRY(spfi_read_index(ctx, spfi_narrow_indices(b->columns), position, &column));
    return SPFI_INVALID("B has an entry in row %" PRId64 ", column %" PRId64
                        ", outside A's pattern; spf_matrix_add takes the union",
                        row - 1, column);
}

static spf_status require_subset(const spf_matrix *a, const spfi_csr *b)
{
    spf_context *ctx = a->ctx;
    flag_extra_args args = {.columns = b->columns, .any = ctx->result};
    uint32_t any = 0;
    SPFI_TRY(spfi_rows_of(a, &args.a));
    SPFI_TRY(spfi_fill_bytes(ctx, args.any, 0, sizeof any));
    SPFI_TRY(run_flag_extra(ctx, b->offsets, b->rows, b->nnz, &args));
    SPFI_TRY(spfi_read_back(ctx, &any, args.any, sizeof any));
    return any != 0 ? name_first_extra(ctx, &args.a, b) : SPF_OK;
}

static spf_status axpby(spf_matrix *a, double alpha, double beta, const spf_matrix *b)
{
    spfi_csr csr;
    SPFI_TRY(spfi_csr_of(b, &csr));
    if (b != a)
        SPFI_TRY(require_subset(a, &csr));
    return spfi_update(a, (spfi_visit){.action = SPFI_VISIT_COMBINE,
                                       .alpha = alpha,
                                       .beta = beta,
                                       .other = spfi_rows_of_csr(&csr)});
}

spf_status spf_matrix_axpby(spf_matrix *a, double alpha, double beta, const spf_matrix *b)
{
    spfi_call call;
    SPFI_TRY(check_terms(a, b, &alpha, &beta));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_WAITS, &call));
    return spfi_leave(&call, axpby(a, alpha, beta, b));
}

static spf_status add(double alpha, const spf_matrix *a, double beta, const spf_matrix *b,
                      spf_matrix **out)
{
    spf_context *ctx = a->ctx;
    sum_offset_args args = {.alpha = alpha, .beta = beta};
    int64_t extra = 0;
    SPFI_TRY(spfi_csr_of(a, &args.a));
    SPFI_TRY(spfi_csr_of(b, &args.b));
    const spfi_rows rows = spfi_rows_of_csr(&args.a);
    SPFI_TRY(list_extra(ctx, &rows, &args.b, &args.extra_before));
    SPFI_TRY(spfi_scan(ctx, args.extra_before, b->nnz, &extra));

    args.sum = args.a;
    args.sum.nnz += extra;
    SPFI_TRY(spfi_csr_start(ctx, &args.sum, out));
    SPFI_TRY(run_sum_offset(ctx, a->rows + 1, &args));
    SPFI_TRY(run_sum_over_a(ctx, a->offsets, a->rows, a->nnz, &args));
    if (extra > 0)
        SPFI_TRY(run_sum_over_extra(ctx, b->offsets, b->rows, b->nnz, &args));
    return spfi_finish_like(a, out);
}

spf_status spf_matrix_add(double alpha, const spf_matrix *a, double beta, const spf_matrix *b,
                          spf_matrix **out)
{
    spfi_call call;
    SPFI_TRY(spfi_check_source(a, out));
    SPFI_TRY(check_terms(a, b, &alpha, &beta));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_WAITS, &call));
    return spfi_leave_with(&call, add(alpha, a, beta, b, out), out);
}
