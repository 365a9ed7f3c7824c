/* C = alpha A + beta B, on the union of the patterns. */
#include "backend/primitives.h"
#include "formats/csr/csr.h"
#include "ops/add_kernels.h"
#include "ops/union.h"

#include <sparsefmt/operations.h>

static spf_status add(spf_complex alpha, const spf_matrix *a, spf_complex beta, const spf_matrix *b,
                      spf_matrix **out)
{
    spf_context *ctx = a->ctx;
    sum_offset_args args = {.alpha = alpha, .beta = beta};
    int64_t extra = 0;
    SPFI_TRY(spfi_csr_of(a, &args.a));
    SPFI_TRY(spfi_csr_of(b, &args.b));
    const spfi_rows rows = spfi_rows_of_csr(&args.a);
    SPFI_TRY(spfi_list_extra(ctx, &rows, &args.b, &args.extra_before));
    SPFI_TRY(spfi_scan(ctx, args.extra_before, b->nnz, &extra));

    args.sum = args.a;
    args.sum.nnz += extra;
    SPFI_TRY(spfi_csr_start(ctx, &args.sum, out));
    SPFI_TRY(run_sum_offset(ctx, a->type, a->rows + 1, &args));
    SPFI_TRY(run_sum_over_a(ctx, a->type, a->offsets, a->rows, a->nnz, &args));
    if (extra > 0)
        SPFI_TRY(run_sum_over_extra(ctx, a->type, b->offsets, b->rows, b->nnz, &args));
    return spfi_finish_like(a, out);
}

spf_status spf_matrix_add_z(spf_complex alpha, const spf_matrix *a, spf_complex beta,
                            const spf_matrix *b, spf_matrix **out)
{
    spfi_call call;
    SPFI_TRY(spfi_check_source(a, out));
    SPFI_TRY(spfi_check_terms(a, b, &alpha, &beta));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave_with(&call, add(alpha, a, beta, b, out), out);
}

spf_status spf_matrix_add(double alpha, const spf_matrix *a, double beta, const spf_matrix *b,
                          spf_matrix **out)
{
    return spf_matrix_add_z(spfi_real_scalar(alpha), a, spfi_real_scalar(beta), b, out);
}
