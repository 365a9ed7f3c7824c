/* How often sampled entries repeat the value of their neighbour on a diagonal, and of their mirror.
 */
#ifndef SPFI_FORMATS_PACKED_COST_KERNELS_H
#define SPFI_FORMATS_PACKED_COST_KERNELS_H

#include "backend/kernel.h"
#include "formats/mirror.h"

typedef struct {
    int32_t constant, mirrored;
} sample_repeats_state;

typedef struct {
    spfi_csr source;
    size_t value_size;
    int64_t stride, reach; /* in entries */
    sample_repeats_state *result;
} sample_repeats_args;

/* Whether (i, j) is stored within reach of `position`, with the same bits. */
SPFI_INLINE bool repeats(const sample_repeats_args *k, int64_t position, int64_t i, int64_t j)
{
    const spfi_csr *a = &k->source;
    if (i >= a->rows)
        return false;
    const int64_t end = spfi_index(a->offsets, i + 1);
    const int64_t other = spfi_entries_before(a, i, j);
    return other < end && a->columns[other] == j && position - other <= k->reach &&
           spfi_same_bits(a->values, k->value_size, other, position);
}

SPFI_INLINE void sample_repeats(const sample_repeats_args *k, int64_t i, sample_repeats_state *s)
{
    enum { ALONG = 37 };
    /* A plain stride could meet the same diagonal every time. */
    const int64_t position = i * k->stride + i % k->stride;
    const int64_t row = spfi_row_of_position(k->source.offsets, 0, k->source.rows - 1, position);
    const int64_t column = k->source.columns[position];
    if (repeats(k, position, row + ALONG, column + ALONG))
        s->constant++;
    else if (column < row && repeats(k, position, column, row))
        s->mirrored++;
}

SPFI_INLINE void sample_repeats_merge(sample_repeats_state *s, const sample_repeats_state *other)
{
    s->constant += other->constant;
    s->mirrored += other->mirrored;
}

SPFI_INLINE void sample_repeats_finish(const sample_repeats_args *k, const sample_repeats_state *s)
{
    *k->result = *s;
}
SPFI_REDUCE_KERNEL(sample_repeats)

#endif
