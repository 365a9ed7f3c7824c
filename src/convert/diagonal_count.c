#include "convert/diagonal_count_kernels.h"

spf_status spfi_count_diagonal(spf_context *ctx, const spfi_csr *a, spfi_diagonal_count *out)
{
    const count_diagonal_args args = {*a, ctx->result};
    SPFI_TRY(run_count_diagonal(ctx, a->type, spfi_min(a->rows, a->cols), &args));
    return spfi_read_back(ctx, out, args.result, sizeof *out);
}
