/* Where a dense matrix keeps an entry. */
#ifndef SPFI_CONSTRUCT_LAYOUTS_DENSE_KERNELS_H
#define SPFI_CONSTRUCT_LAYOUTS_DENSE_KERNELS_H

#include "construct/layouts/common.h"
#include "construct/slots.h"

typedef spfi_dense dense_slots;

SPFI_INLINE spfi_given_entry dense_slot(const dense_slots *block, int64_t slot)
{
    const int64_t i = slot / block->cols;
    const int64_t j = slot % block->cols;
    const spfi_given_entry entry = {i, j, spfi_place_in(*block, i, j)};
    return entry;
}
SPFI_SLOT_KERNEL(dense)

typedef struct {
    spfi_csr a;
    size_t size;
    spfi_dense to;
} scatter_to_dense_args;

SPFI_INLINE void scatter_to_dense(const scatter_to_dense_args *k, int32_t row, int64_t position)
{
    spfi_move(k->size, k->to.values, spfi_place_in(k->to, row, k->a.columns[position]), k->a.values,
              position);
}
SPFI_ENTRY_KERNEL(scatter_to_dense)

#endif
