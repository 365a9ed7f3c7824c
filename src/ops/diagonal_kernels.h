/* Inverting a diagonal. */
#ifndef SPFI_OPS_DIAGONAL_KERNELS_H
#define SPFI_OPS_DIAGONAL_KERNELS_H

#include "backend/kernel.h"
#include "core/bitmask.h"

typedef struct {
    spfi_value *diagonal;
    const uint32_t *mask; /* the rows that matter, or NULL for all */
} diagonal_is_zero_args;

typedef struct {
    const spfi_value *from;
    spfi_value *to;
} invert_diagonal_args;

#ifdef SPFI_TYPED

/* Or so near it that the reciprocal overflows. */
SPFI_INLINE bool diagonal_is_zero(const diagonal_is_zero_args *k, int64_t i)
{
    return isinf(spfi_magnitude(spfi_rounded(spfi_divide(1, spfi_widen(k->diagonal[i]))))) &&
           (k->mask == NULL || spfi_bit_is_set(k->mask, i));
}

SPFI_INLINE void invert_diagonal(const invert_diagonal_args *k, int64_t i)
{
    k->to[i] = spfi_narrow(spfi_divide(1, spfi_widen(k->from[i])));
}

#endif

SPFI_TYPED_KERNEL(FIND, diagonal_is_zero)
SPFI_TYPED_KERNEL(MAP, invert_diagonal)

#endif
