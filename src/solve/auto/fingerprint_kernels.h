/* A hash of an array's bits. */
#ifndef SPFI_SOLVE_AUTO_FINGERPRINT_KERNELS_H
#define SPFI_SOLVE_AUTO_FINGERPRINT_KERNELS_H

#include "backend/kernel.h"
#include "core/mix.h"

typedef uint64_t auto_hash_state;

typedef struct {
    const void *values;
    size_t value_size;
    uint64_t *result;
} auto_hash_args;

SPFI_INLINE void auto_hash(const auto_hash_args *k, int64_t i, uint64_t *sum)
{
    *sum += spfi_mix(spfi_mix((uint64_t)i) ^ spfi_digest(k->values, k->value_size, i));
}

SPFI_INLINE void auto_hash_merge(uint64_t *sum, const uint64_t *other)
{
    *sum += *other;
}

SPFI_INLINE void auto_hash_finish(const auto_hash_args *k, const uint64_t *sum)
{
    *k->result = *sum;
}
SPFI_REDUCE_KERNEL(auto_hash)

#endif
