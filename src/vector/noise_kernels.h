/* Filling a vector with real noise, which has some of every eigenvector in it. */
#ifndef SPFI_VECTOR_NOISE_KERNELS_H
#define SPFI_VECTOR_NOISE_KERNELS_H

#include "backend/kernel.h"
#include "vector/noise.h"

typedef struct {
    uint32_t seed;
    spfi_element *v;
} fill_with_noise_args;

#ifdef SPFI_TYPED

SPFI_INLINE void fill_with_noise(const fill_with_noise_args *k, int64_t i)
{
    k->v[i] = spfi_narrow(spfi_noise(k->seed, i));
}

#endif

SPFI_TYPED_KERNEL(MAP, fill_with_noise)

#endif
