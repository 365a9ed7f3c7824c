/* A = A / divisor. */
#ifndef SPFI_OPS_ENTRYWISE_DIVIDE_KERNELS_H
#define SPFI_OPS_ENTRYWISE_DIVIDE_KERNELS_H

#include "formats/entrywise.h"

typedef struct {
    spf_complex divisor;
} divide_args;

#ifdef SPFI_TYPED

SPFI_INLINE void divide(const divide_args *k, const spfi_stored_entry *at, spfi_value *value)
{
    (void)at;
    *value = spfi_narrow(spfi_divide(spfi_widen(*value), spfi_from_scalar(k->divisor)));
}

#endif

SPFI_ENTRYWISE_KERNEL(divide)

#endif
