/* Two stable sorts, by column and then by row, put the triplets in order and keep duplicates in
 * input order. Input that is already in row-major order needs neither, and column-major only one.
 */
#include "construct/assemble.h"

#include "backend/primitives.h"
#include "construct/assemble_kernels.h"
#include "construct/assemble_values_kernels.h"
#include "formats/csr/csr.h"

static spf_status is_ordered(spf_context *ctx, const spfi_triplets *t, spfi_indices major,
                             spfi_indices minor, bool *answer)
{
    int64_t first = -1;
    SPFI_TRY(run_out_of_order(ctx, spfi_max(t->count - 1, 0), &(out_of_order_args){major, minor},
                              &first));
    *answer = first < 0;
    return SPF_OK;
}

/* One of the triplets' two indices, zero-based and in the given order, as a temporary. */
static spf_status keys_in_order(spf_context *ctx, const spfi_triplets *t, spfi_indices indices,
                                spfi_indices order, int32_t **keys)
{
    SPFI_TRY(spfi_alloc(&ctx->temporaries, t->count, sizeof **keys, keys));
    return run_gather_keys(ctx, t->count, &(gather_keys_args){indices, order, t->base, *keys});
}

/* Finds the order of the triplets, and their rows in that order. */
static spf_status sort_triplets(spf_context *ctx, const spfi_triplets *t, spfi_indices *order,
                                int32_t **rows)
{
    bool ordered = false;
    SPFI_TRY(is_ordered(ctx, t, t->row_indices, t->columns, &ordered));
    if (ordered)
        return keys_in_order(ctx, t, t->row_indices, *order, rows);

    SPFI_TRY(spfi_alloc_indices(&ctx->temporaries, t->count, spfi_max(t->count, t->inputs), order));
    SPFI_TRY(spfi_sequence(ctx, *order, t->count));
    SPFI_TRY(is_ordered(ctx, t, t->columns, t->columns, &ordered));
    if (!ordered) {
        int32_t *columns = NULL;
        SPFI_TRY(keys_in_order(ctx, t, t->columns, *order, &columns));
        SPFI_TRY(spfi_sort(ctx, t->count, t->cols, &columns, order));
        spfi_free(&ctx->temporaries, columns);
    }
    SPFI_TRY(keys_in_order(ctx, t, t->row_indices, *order, rows));
    return spfi_sort(ctx, t->count, t->rows, rows, order);
}

/* With duplicates: where each entry starts among the sorted triplets, and the rows' offsets. */
static spf_status merge_duplicates(spf_context *ctx, const sorted_triplets *sorted,
                                   const spfi_csr *csr, spfi_indices *starts)
{
    spfi_indices triplet_offsets;
    SPFI_TRY(spfi_alloc_indices(&ctx->temporaries, csr->nnz + 1, sorted->count, starts));
    SPFI_TRY(run_list_starts(ctx, spfi_ceil_div(sorted->count, TRIPLET_CHUNK),
                             &(list_starts_args){*sorted, *starts}));
    SPFI_TRY(spfi_alloc_indices(&ctx->temporaries, csr->rows + 1, sorted->count, &triplet_offsets));
    SPFI_TRY(spfi_group_offsets(ctx, sorted->rows, sorted->count, csr->rows, triplet_offsets));
    return run_entry_offsets(ctx, csr->rows + 1,
                             &(entry_offsets_args){*sorted, triplet_offsets, csr->offsets});
}

/* Makes a map that refers to the triplets refer to their sources. */
static spf_status trace_to_sources(spf_context *ctx, const spfi_triplets *t,
                                   spfi_assembly *assembly)
{
    const spfi_indices order = assembly->order;
    if (order.data == NULL) {
        assembly->order = t->sources;
        return SPF_OK;
    }
    return run_trace_source(ctx, t->count, &(trace_source_args){t->sources, order});
}

spf_status spfi_assemble(spf_context *ctx, const spfi_triplets *t, bool keep, spf_matrix **out)
{
    spfi_assembly assembly = {.inputs = t->inputs, .terms = t->count};
    int32_t *rows = NULL;
    int32_t *columns = NULL;
    if (!keep && !spfi_is_gpu(ctx) && t->count > 0 && t->count <= INT32_MAX)
        return SPFI_CALL_TYPED(spfi_assemble_cpu, t->type, (ctx, t, out));
    SPFI_TRY(sort_triplets(ctx, t, &assembly.order, &rows));
    SPFI_TRY(keys_in_order(ctx, t, t->columns, assembly.order, &columns));

    const int64_t chunks = spfi_ceil_div(t->count, TRIPLET_CHUNK);
    sorted_triplets sorted = {.rows = rows, .columns = columns, .count = t->count};
    spfi_csr csr = {.rows = t->rows, .cols = t->cols, .type = t->type};
    SPFI_TRY(spfi_alloc_indices(&ctx->temporaries, chunks + 1, t->count, &sorted.chunk_starts));
    SPFI_TRY(run_count_entries(ctx, chunks, &sorted));
    SPFI_TRY(spfi_scan(ctx, sorted.chunk_starts, chunks, &csr.nnz));

    SPFI_TRY(spfi_csr_start(ctx, &csr, out));
    if (csr.nnz < t->count)
        SPFI_TRY(merge_duplicates(ctx, &sorted, &csr, &assembly.starts));
    else
        SPFI_TRY(spfi_group_offsets(ctx, rows, t->count, t->rows, csr.offsets));
    spfi_free(&ctx->temporaries, rows);
    SPFI_TRY(run_fill_entry(ctx, t->type, csr.nnz,
                            &(fill_entry_args){assembly, columns, t->values, csr}));
    if (keep && t->sources.data != NULL)
        SPFI_TRY(trace_to_sources(ctx, t, &assembly));
    SPFI_TRY(spfi_keep_assembly(*out, keep ? &assembly : NULL));
    return spfi_csr_finish(*out);
}
