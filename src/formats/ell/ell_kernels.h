/* Traversing ELL. */
#ifndef SPFI_FORMATS_ELL_ELL_KERNELS_H
#define SPFI_FORMATS_ELL_ELL_KERNELS_H

#include "backend/kernel.h"
#include "formats/ell/ell.h"

typedef struct {
    spfi_visit visit;
    spfi_ell ell;
    spfi_indices offsets;
    int64_t rows;
} ell_visit_args;

SPFI_INLINE void ell_visit(const ell_visit_args *k, int64_t place)
{
    int64_t entry = 0;
    const int64_t row = spfi_row_at_place(k->ell.width, k->ell.stride, place, &entry);
    if (row >= k->rows || entry >= spfi_row_length(k->offsets, row))
        return;
    const int64_t slot = entry * k->ell.stride + row;
    const int32_t column = spfi_visit_needs_column(&k->visit) ? k->ell.columns[slot] : 0;
    spfi_visit_entry(&k->visit, (int32_t)row, column, spfi_index(k->offsets, row) + entry,
                     k->ell.values, slot);
}
SPFI_MAP_KERNEL_IN(SPFI_EACH_ACTION, ell_visit)

typedef ell_visit_args ell_visit_in_order_args;

SPFI_INLINE void ell_visit_in_order(const ell_visit_args *k, int32_t row, int64_t position)
{
    const int64_t entry = position - spfi_index(k->offsets, row);
    const int64_t slot = entry * k->ell.stride + row;
    if (entry < k->ell.width)
        spfi_visit_entry(&k->visit, row, k->ell.columns[slot], position, k->ell.values, slot);
}
SPFI_ENTRY_KERNEL_IN(SPFI_EACH_ACTION, ell_visit_in_order)

#endif
