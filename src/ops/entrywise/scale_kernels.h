/* A = factor A, within a part. */
#ifndef SPFI_OPS_ENTRYWISE_SCALE_KERNELS_H
#define SPFI_OPS_ENTRYWISE_SCALE_KERNELS_H

#include "formats/entrywise.h"
#include "ops/part.h"

typedef struct {
    spf_part part;
    spf_complex factor;
} scale_args;

#ifdef SPFI_TYPED

SPFI_INLINE void scale(const scale_args *k, const spfi_stored_entry *at, spfi_value *value)
{
    if (spfi_part_holds(k->part, at->row, at->column))
        *value = spfi_narrow(spfi_multiply(spfi_widen(*value), spfi_from_scalar(k->factor)));
}

#endif

SPFI_ENTRYWISE_KERNEL(scale)

#endif
