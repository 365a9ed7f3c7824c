/* Finding, filling and traversing diagonal slices. */
#ifndef SPFI_FORMATS_PACKED_DIAGONALS_KERNELS_H
#define SPFI_FORMATS_PACKED_DIAGONALS_KERNELS_H

#include "backend/kernel.h"
#include "formats/packed/diagonals.h"

#include <math.h>

typedef struct {
    spfi_csr source;
    int32_t *found; /* [slice][SPFI_SLICE_DIAGONALS] */
    int64_t *counts;
    int64_t *entries;
} find_diagonals_args;

/* Merges a row's diagonals into a sorted list. Returns the new length, or -1 if it is too long. */
SPFI_INLINE int merge_diagonals(const spfi_csr *a, int64_t row, int32_t *list, int count)
{
    const int64_t end = spfi_index(a->offsets, row + 1);
    int at = 0;
    for (int64_t i = spfi_index(a->offsets, row); i < end; i++, at++) {
        const int32_t offset = (int32_t)(a->columns[i] - row);
        while (at < count && list[at] < offset)
            at++;
        if (at < count && list[at] == offset)
            continue;
        if (count == SPFI_SLICE_DIAGONALS)
            return -1;
        for (int moved = count++; moved > at; moved--)
            list[moved] = list[moved - 1];
        list[at] = offset;
    }
    return count;
}

SPFI_INLINE void find_diagonals(const find_diagonals_args *k, int64_t slice)
{
    const int64_t begin = slice * SPFI_SLICE_ROWS;
    const int64_t end = spfi_min(k->source.rows, begin + SPFI_SLICE_ROWS);
    const int64_t entries =
        spfi_index(k->source.offsets, end) - spfi_index(k->source.offsets, begin);
    int32_t list[SPFI_SLICE_DIAGONALS] = {0};
    int count = 0;
    for (int64_t row = begin; row < end && count >= 0; row++)
        count = merge_diagonals(&k->source, row, list, count);
    if (count < 0 || count * (end - begin) > 2 * entries)
        count = 0;
    for (int d = 0; d < count; d++)
        k->found[slice * SPFI_SLICE_DIAGONALS + d] = list[d];
    k->counts[slice] = count;
    k->entries[slice] = count > 0 ? entries : 0;
}
SPFI_MAP_KERNEL(find_diagonals)

typedef struct {
    find_diagonals_args found; /* its counts are offsets by now */
    spfi_diagonals out;
} mark_diagonals_args;

/* One call marks 32 rows, and so one word of each of their slice's masks. */
SPFI_INLINE void mark_diagonals(const mark_diagonals_args *k, int64_t word)
{
    const spfi_csr *a = &k->found.source;
    const int64_t slice = word / SPFI_SLICE_WORDS;
    const int64_t first = k->found.counts[slice];
    const spfi_slice header = {first, (int32_t)(k->found.counts[slice + 1] - first), 0};
    const int32_t *list = k->found.found + slice * SPFI_SLICE_DIAGONALS;
    uint32_t masks[SPFI_SLICE_DIAGONALS] = {0};
    for (int64_t row = word * 32; header.count > 0 && row < spfi_min(a->rows, word * 32 + 32);
         row++) {
        const int64_t end = spfi_index(a->offsets, row + 1);
        for (int64_t i = spfi_index(a->offsets, row), d = 0; i < end; d++)
            if (a->columns[i] - row == list[d]) {
                masks[d] |= 1U << (row % 32);
                i++;
            }
    }
    for (int d = 0; d < header.count; d++)
        k->out.masks[(first + d) * SPFI_SLICE_WORDS + word % SPFI_SLICE_WORDS] = masks[d];
    if (word % SPFI_SLICE_WORDS != 0)
        return;
    k->out.slices[slice] = header;
    for (int d = 0; d < header.count; d++)
        k->out.offsets[first + d] = list[d];
}
SPFI_MAP_KERNEL(mark_diagonals)

SPFI_INLINE bool slot_is_used(const spfi_diagonals *diagonals, int64_t slot)
{
    return (diagonals->masks[slot / 32] >> (slot % 32) & 1) != 0;
}

typedef struct {
    spfi_visit visit;
    spfi_diagonals diagonals;
    spfi_indices offsets;
} diagonals_visit_args;

SPFI_INLINE void diagonals_visit(const diagonals_visit_args *k, int64_t row)
{
    const spfi_slice slice = k->diagonals.slices[row / SPFI_SLICE_ROWS];
    int64_t position = spfi_index(k->offsets, row);
    for (int64_t d = slice.first; d < slice.first + slice.count; d++) {
        const int64_t slot = d * SPFI_SLICE_ROWS + row % SPFI_SLICE_ROWS;
        if (slot_is_used(&k->diagonals, slot))
            spfi_visit_entry(&k->visit, (int32_t)row, (int32_t)(row + k->diagonals.offsets[d]),
                             position++, k->diagonals.values, slot);
    }
}
SPFI_MAP_KERNEL(diagonals_visit)

typedef diagonals_visit_args diagonals_visit_in_order_args;

/* For an action that writes in CSR order: scattered stores cost far more than scattered loads. */
SPFI_INLINE void diagonals_visit_in_order(const diagonals_visit_args *k, int32_t row,
                                          int64_t position)
{
    const spfi_slice slice = k->diagonals.slices[row / SPFI_SLICE_ROWS];
    int64_t slot = slice.first * SPFI_SLICE_ROWS + row % SPFI_SLICE_ROWS;
    int64_t earlier = position - spfi_index(k->offsets, row);
    if (slice.count == 0)
        return;
    if (spfi_row_length(k->offsets, row) == slice.count)
        slot += earlier * SPFI_SLICE_ROWS;
    else
        while (!slot_is_used(&k->diagonals, slot) || earlier-- > 0)
            slot += SPFI_SLICE_ROWS;
    spfi_visit_entry(&k->visit, row, row + k->diagonals.offsets[slot / SPFI_SLICE_ROWS], position,
                     k->diagonals.values, slot);
}
SPFI_ENTRY_KERNEL(diagonals_visit_in_order)

typedef struct {
    spfi_diagonals diagonals;
    spf_type type;
    int64_t *entries;
} find_constants_args;

/* Records diagonal d's first value. Returns its number of entries if they all equal that and are
 * finite, else 0. */
SPFI_INLINE int constant_entries_of(const find_constants_args *k, int64_t d)
{
    const spfi_diagonals *diagonals = &k->diagonals;
    uint64_t first = 0;
    int entries = 0;
    for (int64_t slot = d * SPFI_SLICE_ROWS; slot < (d + 1) * SPFI_SLICE_ROWS; slot++) {
        if (!slot_is_used(diagonals, slot))
            continue;
        const uint64_t bits = spfi_value_bits(k->type, diagonals->values, slot);
        if (!isfinite(spfi_load(k->type, diagonals->values, slot)))
            return 0;
        if (entries++ == 0) {
            first = bits;
            spfi_move(k->type, diagonals->constants, d, diagonals->values, slot);
        } else if (bits != first) {
            return 0;
        }
    }
    return entries;
}

SPFI_INLINE void find_constants(const find_constants_args *k, int64_t index)
{
    spfi_slice *slice = k->diagonals.slices + index;
    k->entries[index] = 0;
    for (int d = 0; d < slice->count; d++) {
        const int entries = constant_entries_of(k, slice->first + d);
        slice->constant |= (uint32_t)(entries > 1) << d;
        k->entries[index] += entries > 1 ? entries : 0;
    }
}
SPFI_MAP_KERNEL(find_constants)

#endif
