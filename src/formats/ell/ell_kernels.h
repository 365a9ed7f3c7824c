/* Filling and traversing ELL. Both go through the slots 32 rows at a time, so that the ELL side is
 * coalesced while the CSR side stays in cache. */
#ifndef SPFI_FORMATS_ELL_ELL_KERNELS_H
#define SPFI_FORMATS_ELL_ELL_KERNELS_H

#include "backend/kernel.h"
#include "formats/ell/ell.h"

enum { ELL_GROUP_ROWS = 32 };

SPFI_INLINE int64_t ell_places(const spfi_ell *ell)
{
    return spfi_round_up(ell->stride, ELL_GROUP_ROWS) * ell->width;
}

/* The row of place i, and which of its entries the place is for. */
SPFI_INLINE int64_t ell_row_at(const spfi_ell *ell, int64_t i, int64_t *entry)
{
    const int64_t line = i / ELL_GROUP_ROWS;
    const int64_t group =
        line <= UINT32_MAX ? (uint32_t)line / (uint32_t)ell->width : line / ell->width;
    *entry = line - group * ell->width;
    return group * ELL_GROUP_ROWS + i % ELL_GROUP_ROWS;
}

typedef struct {
    spfi_ell ell;
    spfi_csr source;
} ell_fill_args;

SPFI_INLINE void ell_fill(const ell_fill_args *k, int64_t i)
{
    int64_t entry = 0;
    const int64_t row = ell_row_at(&k->ell, i, &entry);
    const int64_t slot = entry * k->ell.stride + row;
    if (row < k->source.rows && entry < spfi_row_length(k->source.offsets, row)) {
        const int64_t position = spfi_index(k->source.offsets, row) + entry;
        const int32_t column = k->source.columns[position];
        spfi_move(k->source.type, k->ell.values, slot, k->source.values, position);
        k->ell.columns[slot] = column;
    } else if (row < k->ell.stride) {
        k->ell.columns[slot] = -1;
        spfi_store(k->source.type, k->ell.values, slot, 0);
    }
}
SPFI_MAP_KERNEL(ell_fill)

typedef struct {
    spfi_visit visit;
    spfi_ell ell;
    spfi_indices offsets;
    int64_t rows;
} ell_visit_args;

SPFI_INLINE void ell_visit(const ell_visit_args *k, int64_t i)
{
    int64_t entry = 0;
    const int64_t row = ell_row_at(&k->ell, i, &entry);
    if (row >= k->rows || entry >= spfi_row_length(k->offsets, row))
        return;
    const int64_t slot = entry * k->ell.stride + row;
    const int32_t column = spfi_visit_needs_column(&k->visit) ? k->ell.columns[slot] : 0;
    spfi_visit_entry(&k->visit, (int32_t)row, column, spfi_index(k->offsets, row) + entry,
                     k->ell.values, slot);
}
SPFI_MAP_KERNEL(ell_visit)

typedef ell_visit_args ell_visit_in_order_args;

/* For an action that writes in CSR order: scattered stores cost far more than scattered loads. */
SPFI_INLINE void ell_visit_in_order(const ell_visit_args *k, int32_t row, int64_t position)
{
    const int64_t entry = position - spfi_index(k->offsets, row);
    const int64_t slot = entry * k->ell.stride + row;
    if (entry < k->ell.width)
        spfi_visit_entry(&k->visit, row, k->ell.columns[slot], position, k->ell.values, slot);
}
SPFI_ENTRY_KERNEL(ell_visit_in_order)

#endif
