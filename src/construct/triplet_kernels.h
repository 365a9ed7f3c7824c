/* Triplets as slots, for when some are to be left out. */
#ifndef SPFI_CONSTRUCT_TRIPLET_KERNELS_H
#define SPFI_CONSTRUCT_TRIPLET_KERNELS_H

#include "construct/slots.h"

typedef struct {
    spfi_indices rows, columns;
} triplet_slots;

SPFI_INLINE spfi_given_entry triplet_slot(const triplet_slots *k, int64_t i)
{
    const spfi_given_entry entry = {spfi_index(k->rows, i), spfi_index(k->columns, i), i};
    return entry;
}
SPFI_SLOT_KERNEL(triplet)

#endif
