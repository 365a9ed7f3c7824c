/* Adding a scalar to each stored entry of a part. */
#ifndef SPFI_OPS_ENTRYWISE_ADD_SCALAR_KERNELS_H
#define SPFI_OPS_ENTRYWISE_ADD_SCALAR_KERNELS_H

#include "formats/entrywise.h"
#include "ops/part.h"

typedef struct {
    spf_part part;
    spf_complex scalar;
} add_scalar_args;

#ifdef SPFI_TYPED

SPFI_INLINE void add_scalar(const add_scalar_args *k, const spfi_stored_entry *at,
                            spfi_value *value)
{
    if (spfi_part_holds(k->part, at->row, at->column))
        *value = spfi_narrow(spfi_widen(*value) + spfi_from_scalar(k->scalar));
}

#endif

SPFI_ENTRYWISE_KERNEL(add_scalar)

#endif
