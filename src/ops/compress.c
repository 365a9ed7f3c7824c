/* Dropping small entries. The temporaries take eleven bits for each entry. */
#include "backend/primitives.h"
#include "convert/convert.h"
#include "formats/fill.h"
#include "ops/calls.h"
#include "ops/compress_kernels.h"

#include <sparsefmt/operations.h>

/* Marks and counts the entries that stay. */
static spf_status choose_entries(const spf_matrix *a, double tolerance, count_kept_args *args,
                                 int64_t *kept)
{
    spf_context *ctx = a->ctx;
    /* The position past the last entry has a word too, for the last offset. */
    const int64_t words = a->nnz / SPFI_MARK_BITS + 1;
    /* One allocation holds the counts, the marks and the flags, since each costs as much as a pass.
     */
    const int64_t counts_bytes = (words + 1) * (int64_t)sizeof(int64_t);
    char *memory = NULL;
    SPFI_TRY(spfi_alloc(&ctx->temporaries,
                        counts_bytes + words * ((int64_t)sizeof *args->kept + SPFI_MARK_BITS), 1,
                        &memory));
    args->kept_before = (spfi_indices){memory, spfi_needs_wide(ctx, a->nnz)};
    args->kept = (void *)(memory + counts_bytes);
    args->dropped = (uint8_t *)(args->kept + words);
    SPFI_TRY(spfi_fill_bytes(ctx, args->dropped, 0, words * SPFI_MARK_BITS));
    SPFI_TRY(spfi_matrix_visit(a, (spfi_visit){.action = SPFI_VISIT_FLAG_SMALL,
                                               .alpha = tolerance,
                                               .vector = args->dropped}));
    SPFI_TRY(run_count_kept(ctx, words, args));
    return spfi_scan(ctx, args->kept_before, words, kept);
}

static spf_status compress(const spf_matrix *a, double tolerance, spf_matrix **out)
{
    count_kept_args args = {.offsets = a->offsets, .entries = a->nnz};
    spfi_csr shape = spfi_csr_with(a, NULL, NULL);
    SPFI_TRY(choose_entries(a, tolerance, &args, &shape.nnz));
    SPFI_TRY(spfi_matrix_start(a->ctx, a->format, &shape, out));
    args.new_offsets = (*out)->offsets;
    SPFI_TRY(run_kept_offset(a->ctx, a->rows + 1, &args));

    spfi_visit move = {
        .action = SPFI_VISIT_GET_MARKED, .marks = args.kept, .marks_before = args.kept_before};
    SPFI_TRY(spfi_allocate_like(a, *out, &move.other));
    SPFI_TRY(spfi_fill(*out, &move.other, NULL));
    SPFI_TRY(spfi_matrix_visit(a, move));
    return spfi_matrix_finish(*out, &move.other);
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
