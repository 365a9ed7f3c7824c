/* A = alpha A + beta B, for B within A's pattern. */
#ifndef SPFI_OPS_ENTRYWISE_AXPBY_KERNELS_H
#define SPFI_OPS_ENTRYWISE_AXPBY_KERNELS_H

#include "formats/entrywise.h"

typedef struct {
    spf_complex alpha, beta;
    spfi_rows b;
    bool transposes_b;
} axpby_args;

#ifdef SPFI_TYPED

#include "ops/combine.h"

SPFI_INLINE void axpby(const axpby_args *k, const spfi_stored_entry *at, spfi_value *value)
{
    const spfi_entry in_b = spfi_find_entry(&k->b, k->transposes_b ? at->column : at->row,
                                            k->transposes_b ? at->row : at->column);
    *value = spfi_combine(k->alpha, value, k->beta, spfi_value_of(in_b));
}

#endif

SPFI_ENTRYWISE_KERNEL(axpby)

#endif
