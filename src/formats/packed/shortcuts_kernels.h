/* Finding the constant and the mirrored diagonals of each slice. */
#ifndef SPFI_FORMATS_PACKED_SHORTCUTS_KERNELS_H
#define SPFI_FORMATS_PACKED_SHORTCUTS_KERNELS_H

#include "backend/kernel.h"
#include "core/bitmask.h"
#include "formats/packed/dia.h"

typedef spfi_dia find_shortcuts_args;

#ifdef SPFI_TYPED
enum { IS_CONSTANT = 1, IS_MIRRORED = 2 };

SPFI_INLINE spfi_bits bits_at(const spfi_dia *dia, int64_t slot)
{
    return spfi_get_bits(dia->values, sizeof(spfi_value), slot);
}

/* The shortcuts that the entry in `row` of diagonal d allows. */
SPFI_INLINE int allowed_by(const spfi_dia *dia, int64_t d, int row, spfi_bits constant)
{
    const int64_t slot = spfi_dia_slot(d, row);
    const spfi_mirror mirror = dia->mirrors[d];
    const int32_t way = row < spfi_mirror_split(dia->offsets[d]) ? mirror.low : mirror.high;
    const spfi_bits bits = bits_at(dia, slot);
    return (spfi_bits_differ(bits, constant) == 0 ? IS_CONSTANT : 0) |
           (spfi_bits_differ(bits, bits_at(dia, slot + way)) == 0 ? IS_MIRRORED : 0);
}

/* Judges a diagonal by its first and last entries, which rule out most. Notes the first's value. */
SPFI_INLINE int screen_diagonal(const spfi_dia *dia, int64_t d)
{
    int first = -1;
    int last = -1;
    for (int word = 0; word < SPFI_SLICE_WORDS; word++) {
        const uint32_t mask = dia->masks[d * SPFI_SLICE_WORDS + word];
        if (mask != 0 && first < 0)
            first = word * 32 + spfi_bit_count(~mask & (mask - 1));
        if (mask != 0)
            last = word * 32 + spfi_bit_length(mask) - 1;
    }
    const spfi_value value = ((const spfi_value *)dia->values)[spfi_dia_slot(d, first)];
    const int possible = (first < last && spfi_is_finite(value) ? IS_CONSTANT : 0) |
                         (dia->mirrors[d].low != 0 || dia->mirrors[d].high != 0 ? IS_MIRRORED : 0);
    ((spfi_value *)dia->constants)[d] = value;
    return possible & allowed_by(dia, d, last, bits_at(dia, spfi_dia_slot(d, first)));
}

SPFI_TEAM_INLINE int check_diagonal(const spfi_dia *dia, int64_t d)
{
    const spfi_bits constant = spfi_get_bits(dia->constants, sizeof(spfi_value), d);
    int allowed = IS_CONSTANT | IS_MIRRORED;
    for (int r = 0; r < SPFI_SLICE_ROWS / SPFI_TEAM_LANES; r++) {
        const int row = r * SPFI_TEAM_LANES + spfi_team_lane();
        const int by_entry = allowed_by(dia, d, row, constant);
        allowed &= spfi_bit_is_set(dia->masks, spfi_dia_slot(d, row)) ? by_entry : ~0;
    }
    return (int)~spfi_team_or((uint32_t)~allowed);
}

SPFI_TEAM_INLINE void find_shortcuts(const spfi_dia *dia, int64_t index)
{
    const spfi_slice slice = dia->slices[index];
    spfi_shortcuts found = {0, 0};
    for (int d = spfi_team_lane(); d < slice.count; d += SPFI_TEAM_LANES) {
        const int allowed = screen_diagonal(dia, slice.first + d);
        found.constant |= (uint32_t)((allowed & IS_CONSTANT) != 0) << d;
        found.mirrored |= (uint32_t)((allowed & IS_MIRRORED) != 0) << d;
    }
    found.constant = spfi_team_or(found.constant);
    found.mirrored = spfi_team_or(found.mirrored);
    spfi_team_sync();
    for (uint32_t left = found.constant | found.mirrored; left != 0; left &= left - 1) {
        const uint32_t bit = left & (0U - left);
        const int allowed = check_diagonal(dia, slice.first + spfi_bit_length(bit) - 1);
        found.constant &= (allowed & IS_CONSTANT) != 0 ? ~0U : ~bit;
        found.mirrored &= (allowed & IS_MIRRORED) != 0 ? ~0U : ~bit;
    }
    found.mirrored &= ~found.constant;
    if (spfi_team_lane() == 0)
        dia->shortcuts[index] = found;
}
#endif

SPFI_TYPED_KERNEL(TEAM, find_shortcuts)

#endif
