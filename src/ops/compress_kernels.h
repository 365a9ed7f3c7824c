/* Choosing entries with a bit for each, and moving the chosen ones together. */
#ifndef SPFI_OPS_COMPRESS_KERNELS_H
#define SPFI_OPS_COMPRESS_KERNELS_H

#include "backend/kernel.h"
#include "formats/matrix.h"

#include <math.h>

enum { COMPRESS_WORD_BITS = 32 };

typedef struct {
    spfi_csr source, result;
    double tolerance;
    uint32_t *kept;
    spfi_indices kept_before; /* for each word of `kept` */
} keep_large_args;

SPFI_INLINE void keep_large(const keep_large_args *k, int64_t word)
{
    const int64_t first = word * COMPRESS_WORD_BITS;
    const int count = (int)spfi_min(COMPRESS_WORD_BITS, k->source.nnz - first);
    uint32_t bits = 0;
    for (int bit = 0; bit < count; bit++) {
        const double magnitude = fabs(spfi_load(k->source.type, k->source.values, first + bit));
        bits |= (magnitude <= k->tolerance ? 0U : 1U) << bit;
    }
    k->kept[word] = bits;
}
SPFI_MAP_KERNEL(keep_large)

typedef keep_large_args keep_diagonal_args;

SPFI_INLINE void keep_diagonal(const keep_large_args *k, int64_t row)
{
    const spfi_csr *a = &k->source;
    const spfi_entry entry = spfi_search_slots(a->columns, a->values, spfi_index(a->offsets, row),
                                               1, spfi_row_length(a->offsets, row), (int32_t)row);
    if (entry.values != NULL)
        spfi_atomic_or(k->kept + entry.slot / COMPRESS_WORD_BITS,
                       1U << (entry.slot % COMPRESS_WORD_BITS));
}
SPFI_MAP_KERNEL(keep_diagonal)

typedef keep_large_args count_kept_args;

SPFI_INLINE void count_kept(const keep_large_args *k, int64_t word)
{
    spfi_set_index(k->kept_before, word, spfi_bit_count(k->kept[word]));
}
SPFI_MAP_KERNEL(count_kept)

SPFI_INLINE int64_t kept_before_position(const keep_large_args *k, int64_t position)
{
    const int64_t word = position / COMPRESS_WORD_BITS;
    const uint32_t earlier = (1U << (position % COMPRESS_WORD_BITS)) - 1;
    return spfi_index(k->kept_before, word) + spfi_bit_count(k->kept[word] & earlier);
}

typedef keep_large_args kept_offset_args;

SPFI_INLINE void kept_offset(const keep_large_args *k, int64_t row)
{
    spfi_set_index(k->result.offsets, row,
                   kept_before_position(k, spfi_index(k->source.offsets, row)));
}
SPFI_MAP_KERNEL(kept_offset)

typedef keep_large_args move_kept_args;

SPFI_INLINE void move_kept(const keep_large_args *k, int64_t position)
{
    if (!spfi_is_marked(k->kept, position))
        return;
    const int64_t place = kept_before_position(k, position);
    const int32_t column = k->source.columns[position];
    spfi_move(k->result.type, k->result.values, place, k->source.values, position);
    k->result.columns[place] = column;
}
SPFI_MAP_KERNEL(move_kept)

#endif
