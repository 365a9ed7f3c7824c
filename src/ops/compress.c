/* Dropping small entries. The temporaries take ten bits for each entry. */
#include "backend/primitives.h"
#include "formats/csr/csr.h"
#include "ops/calls.h"
#include "ops/compress_kernels.h"

#include <sparsefmt/operations.h>

static spf_status compress(const spf_matrix *a, double tolerance, spf_matrix **out)
{
    spf_context *ctx = a->ctx;
    /* The position past the last entry has a word too, for the last offset. */
    const int64_t words = a->nnz / COMPRESS_WORD_BITS + 1;
    flag_kept_args args = {.result = {.rows = a->rows, .cols = a->cols, .type = a->type},
                           .tolerance = tolerance,
                           .entries = a->nnz};
    SPFI_TRY(spfi_rows_of(a, &args.source));
    SPFI_TRY(spfi_alloc(&ctx->temporaries,
                        words * (COMPRESS_WORD_BITS + (int64_t)sizeof *args.kept), 1, &args.kept));
    args.flags = (uint8_t *)(args.kept + words);
    SPFI_TRY(spfi_alloc_indices(&ctx->temporaries, words + 1, a->nnz, &args.kept_before));
    SPFI_TRY(run_flag_kept(ctx, a->offsets, a->rows, a->nnz, &args));
    SPFI_TRY(run_count_kept(ctx, words, &args));
    SPFI_TRY(spfi_scan(ctx, args.kept_before, words, &args.result.nnz));

    SPFI_TRY(spfi_csr_start(ctx, &args.result, out));
    SPFI_TRY(run_kept_offset(ctx, a->rows + 1, &args));
    SPFI_TRY(args.source.width == 0 ? run_move_kept_without_rows(ctx, a->nnz, &args)
                                    : run_move_kept(ctx, a->offsets, a->rows, a->nnz, &args));
    return spfi_finish_like(a, out);
}

spf_status spf_matrix_compress(const spf_matrix *a, double tolerance, spf_matrix **out)
{
    spfi_call call;
    SPFI_TRY(spfi_check_source(a, out));
    const double rounded = spfi_round(a->type, tolerance);
    if (!(rounded >= 0))
        return SPFI_INVALID("the tolerance is %g, where 0 or more is needed", tolerance);
    SPFI_TRY(spfi_enter(a->ctx, SPFI_WAITS, &call));
    return spfi_leave_with(&call, compress(a, rounded, out), out);
}
