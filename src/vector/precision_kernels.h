/* Between float and double, and from real to complex. */
#ifndef SPFI_VECTOR_PRECISION_KERNELS_H
#define SPFI_VECTOR_PRECISION_KERNELS_H

#include "backend/kernel.h"

typedef struct {
    float *narrow;
    double *wide;
} widen_args, narrow_args, overflows_args;

SPFI_INLINE void widen(const widen_args *k, int64_t i)
{
    k->wide[i] = k->narrow[i];
}
SPFI_MAP_KERNEL(widen)

SPFI_INLINE void narrow(const narrow_args *k, int64_t i)
{
    k->narrow[i] = (float)k->wide[i];
}
SPFI_MAP_KERNEL(narrow)

SPFI_INLINE bool overflows(const overflows_args *k, int64_t i)
{
    return isfinite(k->wide[i]) && isinf((float)k->wide[i]);
}
SPFI_FIND_KERNEL(overflows)

typedef struct {
    const void *reals;
    void *pairs;
    size_t part_size;
} make_complex_args;

SPFI_INLINE void make_complex(const make_complex_args *k, int64_t i)
{
    spfi_move(k->part_size, k->pairs, 2 * i, k->reals, i);
    spfi_put_zero(k->pairs, k->part_size, 2 * i + 1);
}
SPFI_MAP_KERNEL(make_complex)

#endif
