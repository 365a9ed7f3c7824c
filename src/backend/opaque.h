/* Moving values by their size, whatever their type. */
#ifndef SPFI_BACKEND_OPAQUE_H
#define SPFI_BACKEND_OPAQUE_H

#include "core/mix.h"
#include "core/value/types.h"

#include <string.h>

typedef uint32_t __attribute__((may_alias)) spfi_opaque32;
typedef uint64_t __attribute__((may_alias)) spfi_opaque64;

/* The bits of an element of 4 or 8 bytes, which tell apart what == does not: the two zeros, and
 * NaNs. On the CPU it need not be aligned. */
SPFI_INLINE uint64_t spfi_get_element(const void *array, size_t size, int64_t i)
{
#ifdef __CUDA_ARCH__
    return size == 4 ? ((const spfi_opaque32 *)array)[i] : ((const spfi_opaque64 *)array)[i];
#else
    uint32_t narrow = 0;
    uint64_t wide = 0;
    if (size == sizeof narrow)
        memcpy(&narrow, (const uint32_t *)array + i, sizeof narrow);
    else
        memcpy(&wide, (const char *)array + i * (int64_t)sizeof wide, sizeof wide);
    return narrow | wide;
#endif
}

SPFI_INLINE void spfi_put_element(void *array, size_t size, int64_t i, uint64_t element)
{
    if (size == 4)
        ((spfi_opaque32 *)array)[i] = (uint32_t)element;
    else
#ifdef __CUDA_ARCH__
        ((spfi_opaque64 *)array)[i] = element;
#else
        memcpy((char *)array + i * (int64_t)sizeof element, &element, sizeof element);
#endif
}

/* The same for a value of any type. Only the largest have `high` bits. */
typedef struct __attribute__((aligned(SPFI_LARGEST_ELEMENT), may_alias)) {
    uint64_t low, high;
} spfi_bits;

SPFI_INLINE spfi_bits spfi_get_bits(const void *array, size_t size, int64_t i)
{
    spfi_bits bits = {0, 0};
    if (size < sizeof bits)
        bits.low = spfi_get_element(array, size, i);
    else
#ifdef __CUDA_ARCH__
        bits = ((const spfi_bits *)array)[i];
#else
        memcpy(&bits, (const char *)array + i * (int64_t)sizeof bits, sizeof bits);
#endif
    return bits;
}

SPFI_INLINE void spfi_put_bits(void *array, size_t size, int64_t i, spfi_bits bits)
{
    if (size < sizeof bits)
        spfi_put_element(array, size, i, bits.low);
    else
#ifdef __CUDA_ARCH__
        ((spfi_bits *)array)[i] = bits;
#else
        memcpy((char *)array + i * (int64_t)sizeof bits, &bits, sizeof bits);
#endif
}

SPFI_INLINE void spfi_put_zero(void *array, size_t size, int64_t i)
{
    const spfi_bits zero = {0, 0};
    spfi_put_bits(array, size, i, zero);
}

/* to[i] = from[j]. */
SPFI_INLINE void spfi_move(size_t size, void *to, int64_t i, const void *from, int64_t j)
{
    if (size == 4)
        spfi_put_element(to, 4, i, spfi_get_element(from, 4, j));
    else if (size == 8)
        spfi_put_element(to, 8, i, spfi_get_element(from, 8, j));
    else
        spfi_put_bits(to, sizeof(spfi_bits), i, spfi_get_bits(from, sizeof(spfi_bits), j));
}

/* 0 if they are the same. */
SPFI_INLINE uint64_t spfi_bits_differ(spfi_bits a, spfi_bits b)
{
    return (a.low ^ b.low) | (a.high ^ b.high);
}

SPFI_INLINE bool spfi_same_bits(const void *array, size_t size, int64_t i, int64_t j)
{
    return spfi_bits_differ(spfi_get_bits(array, size, i), spfi_get_bits(array, size, j)) == 0;
}

/* One word: a smaller value's own bits, or a hash of the largest's. */
SPFI_INLINE uint64_t spfi_digest(const void *array, size_t size, int64_t i)
{
    const spfi_bits bits = spfi_get_bits(array, size, i);
    return size < sizeof bits ? bits.low : bits.low ^ spfi_mix(bits.high);
}

#define SPFI_CHECK_SIZE(type, unused)                                                              \
    &&(SPFI_##type##_BYTES == 4 || SPFI_##type##_BYTES == 8 || SPFI_##type##_BYTES == 16)
#if !(1 SPFI_TYPES(SPFI_CHECK_SIZE, SPFI_SKIP, 0))
#error "a value type has a size that these functions do not move"
#endif

#endif
