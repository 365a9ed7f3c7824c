/* Where ELL, blocked ELL and sliced ELL keep an entry. */
#ifndef SPFI_CONSTRUCT_LAYOUTS_ELL_KERNELS_H
#define SPFI_CONSTRUCT_LAYOUTS_ELL_KERNELS_H

#include "construct/layouts/common.h"
#include "construct/slots.h"

/* A column and a value for each slot. */
typedef struct {
    spfi_indices columns;
    spfi_given_values values;
    int base;
} given_ell;

/* One-based padding may be in column 0. With a value there, the caller counts from 0 by mistake,
 * and the entry stays for the range check to refuse. */
SPFI_INLINE spfi_given_entry given_ell_entry(const given_ell *ell, int64_t row, int64_t source)
{
    spfi_given_entry entry = {row + ell->base, spfi_index(ell->columns, source), source};
    if (entry.column == 0 && ell->base == 1 && spfi_is_zero(ell->values, source))
        entry.column = -1;
    return entry;
}

typedef struct {
    given_ell ell;
    spfi_dense block;
} given_ell_slots;

SPFI_INLINE spfi_given_entry given_ell_slot(const given_ell_slots *k, int64_t slot)
{
    const int64_t row = slot / k->block.cols;
    return given_ell_entry(&k->ell, row, spfi_place_in(k->block, row, slot % k->block.cols));
}
SPFI_SLOT_KERNEL(given_ell)

typedef struct {
    spfi_indices block_columns;
    int base;
    int64_t size;
    spfi_dense block;
} blocked_ell_slots;

SPFI_INLINE spfi_given_entry blocked_ell_slot(const blocked_ell_slots *k, int64_t slot)
{
    const int64_t i = slot / k->block.cols;
    const int64_t j = slot % k->block.cols;
    const int64_t block_column =
        spfi_index(k->block_columns, i / k->size * (k->block.cols / k->size) + j / k->size);
    const spfi_given_entry entry = {
        i + k->base,
        block_column < 0 ? -1 : (block_column - k->base) * k->size + j % k->size + k->base,
        spfi_place_in(k->block, i, j)};
    return entry;
}
SPFI_SLOT_KERNEL(blocked_ell)

typedef struct {
    spfi_indices offsets;
    int64_t size;
} is_ragged_slice_args;

SPFI_INLINE bool is_ragged_slice(const is_ragged_slice_args *k, int64_t slice)
{
    return spfi_row_length(k->offsets, slice) % k->size != 0;
}
SPFI_FIND_KERNEL(is_ragged_slice)

typedef struct {
    given_ell ell;
    spfi_indices offsets;
    int64_t slices, size;
} sliced_ell_slots;

SPFI_INLINE spfi_given_entry sliced_ell_slot(const sliced_ell_slots *k, int64_t slot)
{
    const int64_t slice = spfi_row_of_position(k->offsets, 0, k->slices - 1, slot);
    const int64_t first = spfi_index(k->offsets, slice);
    const int64_t width = spfi_row_length(k->offsets, slice) / k->size;
    const int64_t i = (slot - first) / width;
    return given_ell_entry(&k->ell, slice * k->size + i,
                           first + (slot - first) % width * k->size + i);
}
SPFI_SLOT_KERNEL(sliced_ell)

/* The way out. */
typedef struct {
    spfi_csr a;
    size_t size;
    spfi_indices columns;
    void *values;
} wanted_ell;

/* Fills a slot with a row's entry of that rank, or with padding. */
SPFI_INLINE void fill_wanted_slot(const wanted_ell *to, int64_t slot, int64_t row, int64_t rank)
{
    if (row < to->a.rows && rank < spfi_row_length(to->a.offsets, row)) {
        const int64_t position = spfi_index(to->a.offsets, row) + rank;
        spfi_set_index(to->columns, slot, to->a.columns[position]);
        spfi_move(to->size, to->values, slot, to->a.values, position);
    } else {
        spfi_set_index(to->columns, slot, -1);
        spfi_put_zero(to->values, to->size, slot);
    }
}

typedef struct {
    wanted_ell to;
    spfi_dense block;
} export_ell_args;

/* In the order of memory. */
SPFI_INLINE void export_ell(const export_ell_args *k, int64_t i)
{
    const bool by_rows = k->block.column_stride == 1;
    const int64_t row = by_rows ? i / k->block.cols : i % k->block.rows;
    const int64_t rank = by_rows ? i % k->block.cols : i / k->block.rows;
    fill_wanted_slot(&k->to, spfi_place_in(k->block, row, rank), row, rank);
}
SPFI_MAP_KERNEL(export_ell)

typedef struct {
    spfi_indices row_offsets;
    int64_t size;
    uint64_t *slots;
} widen_slice_args;

SPFI_INLINE void widen_slice(const widen_slice_args *k, int64_t row)
{
    spfi_atomic_max64(k->slots + row / k->size,
                      (uint64_t)(spfi_row_length(k->row_offsets, row) * k->size));
}
SPFI_MAP_KERNEL(widen_slice)

typedef struct {
    wanted_ell to;
    spfi_indices offsets;
    int64_t size;
} export_sliced_ell_args;

SPFI_INLINE void export_sliced_ell(const export_sliced_ell_args *k, int32_t slice, int64_t slot)
{
    const int64_t within = slot - spfi_index(k->offsets, slice);
    fill_wanted_slot(&k->to, slot, slice * k->size + within % k->size, within / k->size);
}
SPFI_ENTRY_KERNEL(export_sliced_ell)

#endif
