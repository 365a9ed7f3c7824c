/* Three ways to A', which give the same result. The CPU groups the entries by column. The GPU keeps
 * a symmetric pattern as it is, with each entry fetching its mirror's value, and sorts any other;
 * so does the CPU past 2^31 entries. */
#include "ops/transpose.h"

#include "backend/cpu/counting_sort.h"
#include "backend/primitives.h"
#include "formats/csr/csr.h"
#include "ops/calls.h"
#include "ops/transpose_kernels.h"
#include "vector/vector.h"

#include <sparsefmt/operations.h>

enum {
    MIRROR_SAMPLES = 1 << 15,
    /* Searching beats sorting up to this mean length of a row, and while at most one mirror in
     * this many is out of the cache's reach. */
    LONGEST_MIRRORED_ROWS = 64,
    SAMPLES_PER_DISTANT_MIRROR = 4,
    /* What the GPU's sort is expected to take in a pass. A wrong guess costs a copy. */
    DIGIT_BITS = 8
};

/* Whether a sample of the entries all have mirrors, and most of those are near. */
static spf_status looks_symmetric(spf_context *ctx, const spfi_csr *a, bool *answer)
{
    const int64_t entry_bytes = (int64_t)(sizeof *a->columns + spf_type_size(a->type));
    const sample_mirror_args args = {
        *a, spfi_ceil_div(a->nnz, MIRROR_SAMPLES),
        spfi_is_gpu(ctx) ? ctx->gpu.l2_bytes / 2 / entry_bytes : a->nnz, ctx->result};
    const int64_t samples = a->nnz / args.stride;
    sample_mirror_state found;
    SPFI_TRY(run_sample_mirror(ctx, samples, &args));
    SPFI_TRY(spfi_read_back(ctx, &found, args.result, sizeof found));
    *answer = found.unmatched == 0 && found.distant <= samples / SAMPLES_PER_DISTANT_MIRROR;
    return SPF_OK;
}

/* Fills t if every entry has a mirror, and says whether it did. */
static spf_status try_mirrors(spf_context *ctx, const spfi_csr *a, const spfi_csr *t,
                              spfi_indices sources, bool *done)
{
    const take_mirror_args args = {*a, *t, spf_type_size(a->type), sources, ctx->result};
    uint32_t unmatched = 0;
    SPFI_TRY(looks_symmetric(ctx, a, done));
    if (!*done)
        return SPF_OK;
    SPFI_TRY(spfi_fill_bytes(ctx, args.unmatched, 0, sizeof unmatched));
    SPFI_TRY(run_take_mirror(ctx, a->offsets, a->rows, a->nnz, &args));
    SPFI_TRY(spfi_transfer(ctx, spfi_array_of(a->offsets, a->rows + 1),
                           spfi_array_of(t->offsets, t->rows + 1)));
    SPFI_TRY(spfi_read_back(ctx, &unmatched, args.unmatched, sizeof unmatched));
    *done = unmatched == 0;
    return SPF_OK;
}

/* The two sides between which a sort moves keys and positions. */
typedef struct {
    int32_t *keys[2];
    spfi_indices positions[2];
} sides;

/* Leaves the sorted elements on side `wanted`, having found them on side 0. */
static spf_status sort_onto(spf_context *ctx, int64_t n, int bits, sides *s, int wanted)
{
    int sorted = 0;
    SPFI_TRY(spfi_sort_between(ctx, n, bits, s->keys, s->positions, &sorted));
    if (sorted == wanted)
        return SPF_OK;
    SPFI_TRY(spfi_copy_bytes(ctx, s->keys[wanted], s->keys[sorted], n * (int64_t)sizeof(int32_t)));
    return spfi_copy_bytes(ctx, s->positions[wanted].data, s->positions[sorted].data,
                           n * spfi_index_size(s->positions[0]));
}

/* A stable sort of the entries' positions by column gives the order of A'. It ends in t's columns
 * and in `sources`, and its other side lies in t's values as far as it fits, since allocating and
 * freeing a large array costs half as much as a pass. */
static spf_status sort_by_column(spf_context *ctx, const spfi_csr *a, const spfi_csr *t,
                                 spfi_indices sources)
{
    const int64_t landmarks = spfi_ceil_div(a->nnz, LANDMARK_STRIDE) + 1;
    key_by_column_args args = {*a, *t, spf_type_size(a->type),
                               .column_bits = spfi_bit_length((uint64_t)a->cols - 1)};
    const int last = (int)spfi_ceil_div(args.column_bits, DIGIT_BITS) % 2;
    sides s;
    if (sources.data == NULL)
        SPFI_TRY(spfi_alloc_indices(&ctx->temporaries, a->nnz, a->nnz, &sources));
    s.keys[last] = t->columns;
    s.positions[last] = sources;
    s.keys[1 - last] = t->values;
    if (args.value_size >= 2 * sizeof(int32_t) && !sources.wide)
        s.positions[1 - last] = spfi_narrow_indices(s.keys[1 - last] + a->nnz);
    else
        SPFI_TRY(spfi_alloc_indices(&ctx->temporaries, a->nnz, a->nnz, &s.positions[1 - last]));
    SPFI_TRY(spfi_alloc(&ctx->temporaries, landmarks, sizeof *args.landmarks, &args.landmarks));

    args.keys = s.keys[0];
    args.positions = s.positions[0];
    SPFI_TRY(run_find_landmark(ctx, landmarks, &args));
    SPFI_TRY(run_key_by_column(ctx, a->offsets, a->rows, a->nnz, &args));
    SPFI_TRY(sort_onto(ctx, a->nnz, args.column_bits, &s, last));
    args.keys = t->columns;
    args.positions = sources;
    SPFI_TRY(spfi_group_offsets(ctx, args.keys, a->nnz, t->rows, t->offsets));
    return run_take_sorted(ctx, a->nnz, &args);
}

/* The CPU's way, in which the rows travel with the entries. So do the values, unless the sources
 * are wanted. */
static spf_status group_by_column(spf_context *ctx, const spfi_csr *a, const spfi_csr *t,
                                  spfi_indices sources)
{
    int32_t *rows = NULL;
    SPFI_TRY(spfi_alloc(&ctx->temporaries, a->nnz, sizeof *rows, &rows));
    SPFI_TRY(spfi_expand_offsets(ctx, a->offsets, a->rows, a->nnz, rows));
    spfi_grouping grouping = {.count = a->nnz,
                              .groups = a->cols,
                              .keys = spfi_narrow_indices(a->columns),
                              .indices = spfi_narrow_indices(rows),
                              .payload = a->values,
                              .payload_size = spf_type_size(a->type),
                              .offsets = t->offsets,
                              .sorted_indices = t->columns,
                              .sorted_payload = t->values};
    if (sources.data == NULL)
        return spfi_cpu_counting_sort(ctx, &grouping);
    grouping.payload = NULL;
    grouping.payload_size = (size_t)spfi_index_size(sources);
    grouping.sorted_payload = sources.data;
    SPFI_TRY(spfi_cpu_counting_sort(ctx, &grouping));
    spfi_free(&ctx->temporaries, rows);
    return spfi_gather(ctx, a->values, sources, (spf_array){t->values, a->nnz, a->type});
}

spf_status spfi_transpose_csr(spf_context *ctx, const spfi_csr *a, spfi_indices sources,
                              spf_matrix **out)
{
    spfi_csr t = {.rows = a->cols, .cols = a->rows, .nnz = a->nnz, .type = a->type};
    bool done = false;
    SPFI_TRY(spfi_csr_start(ctx, &t, out));
    if (a->nnz == 0)
        return spfi_fill_bytes(ctx, t.offsets.data, 0, (t.rows + 1) * spfi_index_size(t.offsets));
    if (!ctx->machine.is_many_core && a->nnz <= INT32_MAX)
        return group_by_column(ctx, a, &t, sources);
    if (a->rows == a->cols && a->nnz <= LONGEST_MIRRORED_ROWS * a->rows)
        SPFI_TRY(try_mirrors(ctx, a, &t, sources, &done));
    return done ? SPF_OK : sort_by_column(ctx, a, &t, sources);
}

spf_status spfi_transpose(const spf_matrix *a, spfi_indices *sources, spf_matrix **out)
{
    spfi_csr csr;
    SPFI_TRY(spfi_csr_of(a, &csr));
    if (sources != NULL)
        SPFI_TRY(spfi_alloc_indices(&a->ctx->temporaries, a->nnz, a->nnz, sources));
    return spfi_transpose_csr(a->ctx, &csr, sources != NULL ? *sources : (spfi_indices){0}, out);
}

static spf_status transpose_like(const spf_matrix *a, bool conjugates, spf_matrix **out)
{
    SPFI_TRY(spfi_transpose(a, NULL, out));
    if (conjugates)
        SPFI_TRY(spfi_conjugate_vector(
            a->ctx, (spf_array){spfi_csr_storage_of(*out)->values, a->nnz, a->type}));
    return spfi_finish_like(a, out);
}

static spf_status check_and_transpose(const spf_matrix *a, bool conjugates, spf_matrix **out)
{
    spfi_call call;
    SPFI_TRY(spfi_check_source(a, out));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave_with(&call, transpose_like(a, conjugates, out), out);
}

spf_status spf_matrix_transpose(const spf_matrix *a, spf_matrix **out)
{
    return check_and_transpose(a, false, out);
}

spf_status spf_matrix_conjugate_transpose(const spf_matrix *a, spf_matrix **out)
{
    return check_and_transpose(a, true, out);
}
