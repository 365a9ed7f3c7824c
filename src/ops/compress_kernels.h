/* Choosing entries with a bit for each, and moving the chosen ones together. */
#ifndef SPFI_OPS_COMPRESS_KERNELS_H
#define SPFI_OPS_COMPRESS_KERNELS_H

#include "backend/kernel.h"
#include "formats/matrix.h"

#include <math.h>

enum { COMPRESS_WORD_BITS = 32 };

typedef struct {
    spfi_rows source;
    spfi_csr result;
    double tolerance;
    int64_t entries;
    uint8_t *flags; /* one for each entry, from which `kept` is packed */
    uint32_t *kept;
    spfi_indices kept_before; /* for each word of `kept` */
} flag_kept_args;

SPFI_INLINE void flag_kept(const flag_kept_args *k, int32_t row, int64_t position)
{
    int32_t column = 0;
    const spfi_entry entry = spfi_entry_at(&k->source, row, position, &column);
    const double magnitude = fabs(spfi_load(k->result.type, entry.values, entry.slot));
    k->flags[position] = !(magnitude <= k->tolerance) || column == row;
}
SPFI_ENTRY_KERNEL(flag_kept)

typedef flag_kept_args count_kept_args;

SPFI_INLINE void count_kept(const flag_kept_args *k, int64_t word)
{
    const int64_t first = word * COMPRESS_WORD_BITS;
    const int count = (int)spfi_min(COMPRESS_WORD_BITS, k->entries - first);
    uint32_t bits = 0;
    for (int bit = 0; bit < count; bit++)
        bits |= (uint32_t)k->flags[first + bit] << bit;
    k->kept[word] = bits;
    spfi_set_index(k->kept_before, word, spfi_bit_count(bits));
}
SPFI_MAP_KERNEL(count_kept)

SPFI_INLINE int64_t kept_before_position(const flag_kept_args *k, int64_t position)
{
    const int64_t word = position / COMPRESS_WORD_BITS;
    const uint32_t earlier = (1U << (position % COMPRESS_WORD_BITS)) - 1;
    return spfi_index(k->kept_before, word) + spfi_bit_count(k->kept[word] & earlier);
}

typedef flag_kept_args kept_offset_args;

SPFI_INLINE void kept_offset(const flag_kept_args *k, int64_t row)
{
    spfi_set_index(k->result.offsets, row,
                   kept_before_position(k, spfi_index(k->source.offsets, row)));
}
SPFI_MAP_KERNEL(kept_offset)

typedef flag_kept_args move_kept_args;

SPFI_INLINE void move_kept(const flag_kept_args *k, int32_t row, int64_t position)
{
    int32_t column = 0;
    if (!spfi_is_marked(k->kept, position))
        return;
    const int64_t place = kept_before_position(k, position);
    const spfi_entry entry = spfi_entry_at(&k->source, row, position, &column);
    spfi_move(k->result.type, k->result.values, place, entry.values, entry.slot);
    k->result.columns[place] = column;
}
SPFI_ENTRY_KERNEL(move_kept)

typedef flag_kept_args move_kept_without_rows_args;

SPFI_INLINE void move_kept_without_rows(const flag_kept_args *k, int64_t position)
{
    move_kept(k, 0, position);
}
SPFI_MAP_KERNEL(move_kept_without_rows)

#endif
