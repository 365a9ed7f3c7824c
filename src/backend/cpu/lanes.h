/* Vectors for kernels that are compiled once for each value type and instruction set.
 *
 * The build sets the types, and SPFI_ISA to portable, avx2 or avx512. Every function that touches a
 * vector is marked SPFI_KERNEL or SPFI_KERNEL_INLINE, which select the instruction set without any
 * compiler flag. A complex element is a vector of one lane. */
#ifndef SPFI_BACKEND_CPU_LANES_H
#define SPFI_BACKEND_CPU_LANES_H

#include "backend/cpu/isa.h"
#include "backend/opaque.h"
#include "core/value/traits.h"

#include <string.h>

#define SPFI_SIMD_INSTANCE(name) SPFI_INSTANCE(SPFI_JOIN(name, _, SPFI_ISA))

/* On another processor all three are portable. */
#define SPFI_portable_BYTES 16
#define SPFI_avx2_BYTES (SPFI_HAVE_X86 ? 32 : 16)
#define SPFI_avx512_BYTES (SPFI_HAVE_X86 ? 64 : 16)
#define SPFI_VECTOR_BYTES SPFI_TRAIT(SPFI_ISA, BYTES)

#if SPFI_VECTOR_BYTES == 64
#define SPFI_TARGET __attribute__((target("avx512f,avx512vl,avx512bw,avx512dq,bmi,bmi2")))
#elif SPFI_VECTOR_BYTES == 32
#define SPFI_TARGET __attribute__((target("avx2,bmi,bmi2")))
#else
#define SPFI_TARGET
#endif
#define SPFI_KERNEL static SPFI_TARGET
#define SPFI_KERNEL_INLINE SPFI_INLINE SPFI_TARGET

typedef spfi_element element;

enum {
    WORDS = SPFI_VECTOR_BYTES / 4,
    LANES = SPFI_COMPLEX ? 1 : SPFI_VECTOR_BYTES / SPFI_ELEMENT_BYTES,
    QUAD_LANES = SPFI_COMPLEX ? 1 : 4,
    LINE_ELEMENTS = 64 / SPFI_ELEMENT_BYTES,
    /* Whether a gather is one instruction, and not a load for each lane. */
    FAST_GATHER = SPFI_VECTOR_BYTES == 64
};

/* `lanes` has LANES elements and `quad` QUAD_LANES, which LANE(v, i) picks. A matrix's values
 * multiply them as `lane_factors` and `quad_factors`. */
#if SPFI_COMPLEX
typedef element lanes, quad;
typedef spfi_factor lane_factors, quad_factors;
#define LANE(v, i) ((void)(i), (v))
#else
typedef element lanes __attribute__((vector_size(SPFI_VECTOR_BYTES)));
typedef element quad __attribute__((vector_size(4 * SPFI_ELEMENT_BYTES)));
typedef lanes lane_factors;
typedef quad quad_factors;
#define LANE(v, i) ((v)[i])
#endif

/* A mask has all of a lane's bits set, or none. Masks come from comparing 32-bit words, which every
 * instruction set does quickly, so a double's lane is two equal words. */
typedef int32_t lane_words __attribute__((vector_size(SPFI_VECTOR_BYTES)));

SPFI_KERNEL_INLINE lanes lanes_load(const element *from)
{
    lanes v;
    memcpy(&v, from, sizeof v);
    return v;
}

SPFI_KERNEL_INLINE void lanes_store(element *to, lanes v)
{
    memcpy(to, &v, sizeof v);
}

SPFI_KERNEL_INLINE void words_store(int32_t *to, lane_words words)
{
    memcpy(to, &words, sizeof words);
}

/* Each lane's own number. */
SPFI_KERNEL_INLINE lane_words lane_numbers(void)
{
    lane_words numbers = {0};
    SPFI_UNROLL
    for (int word = 0; word < WORDS; word++)
        numbers[word] = word / (WORDS / LANES);
    return numbers;
}

#if SPFI_COMPLEX
#include "backend/cpu/lanes_complex.h"
#else
#include "backend/cpu/lanes_real.h"
#endif

SPFI_KERNEL_INLINE element lanes_sum(lanes v)
{
    element sums[LANES];
    lanes_store(sums, v);
    SPFI_UNROLL
    for (int lane = LANES - 1; lane > 0; lane--)
        sums[lane - (1 << (spfi_bit_length((uint64_t)lane) - 1))] += sums[lane];
    return sums[0];
}

#endif
