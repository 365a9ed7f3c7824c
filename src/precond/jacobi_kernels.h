/* Inverting a diagonal in place, with 1 for each entry that has no reciprocal. */
#ifndef SPFI_PRECOND_JACOBI_KERNELS_H
#define SPFI_PRECOND_JACOBI_KERNELS_H

#include "backend/kernel.h"

typedef struct {
    spfi_value *diagonal;
} invert_unless_zero_args;

#ifdef SPFI_TYPED

SPFI_INLINE void invert_unless_zero(const invert_unless_zero_args *k, int64_t i)
{
    const spfi_wide inverse = spfi_rounded(spfi_divide(1, spfi_widen(k->diagonal[i])));
    k->diagonal[i] = spfi_narrow(isinf(spfi_magnitude(inverse)) ? 1 : inverse);
}

#endif

SPFI_TYPED_KERNEL(MAP, invert_unless_zero)

#endif
