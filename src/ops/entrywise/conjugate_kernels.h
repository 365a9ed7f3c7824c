/* A = conj(A). */
#ifndef SPFI_OPS_ENTRYWISE_CONJUGATE_KERNELS_H
#define SPFI_OPS_ENTRYWISE_CONJUGATE_KERNELS_H

#include "formats/entrywise.h"

typedef struct {
    char unused;
} conjugate_args;

#ifdef SPFI_TYPED

SPFI_INLINE void conjugate(const conjugate_args *k, const spfi_stored_entry *at, spfi_value *value)
{
    (void)k;
    (void)at;
    *value = spfi_factor_of(*value, true);
}

#endif

SPFI_ENTRYWISE_KERNEL(conjugate)

#endif
