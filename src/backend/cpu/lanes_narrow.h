/* The part of lanes.h for portable and AVX2 vectors. */
#ifndef SPFI_BACKEND_CPU_LANES_NARROW_H
#define SPFI_BACKEND_CPU_LANES_NARROW_H

#if SPFI_VECTOR_BYTES == 32
#include <immintrin.h>
#endif

SPFI_KERNEL_INLINE lanes lanes_gather(const real *x, const int32_t *columns)
{
    real elements[LANES];
    SPFI_UNROLL
    for (int lane = 0; lane < LANES; lane++)
        elements[lane] = x[columns[lane]];
    return lanes_of(elements);
}

/* Words that have the sign of one integer for each lane. */
SPFI_KERNEL_INLINE lane_words lane_signs(const int32_t *from)
{
#if SPFI_REAL_BYTES == 4
    lane_words words;
    memcpy(&words, from, sizeof words);
    return words;
#elif SPFI_VECTOR_BYTES == 32
    return (lane_words)_mm256_cvtepi32_epi64(_mm_loadu_si128((const void *)from));
#else
    return (lane_words){from[0], from[0], from[1], from[1]};
#endif
}

SPFI_KERNEL_INLINE lanes lanes_padded(lanes values, const real *x, const int32_t *columns)
{
    real elements[LANES];
    SPFI_UNROLL
    for (int lane = 0; lane < LANES; lane++)
        elements[lane] = x[spfi_max(columns[lane], 0)];
    return lanes_keep(values * lanes_of(elements), lane_signs(columns) >= 0);
}

SPFI_KERNEL_INLINE void lanes_sum4(const lanes v[4], quad *sums)
{
#if SPFI_VECTOR_BYTES == 32 && SPFI_REAL_BYTES == 8
    const lanes first = _mm256_unpacklo_pd(v[0], v[1]) + _mm256_unpackhi_pd(v[0], v[1]);
    const lanes second = _mm256_unpacklo_pd(v[2], v[3]) + _mm256_unpackhi_pd(v[2], v[3]);
    *sums = _mm256_permute2f128_pd(first, second, 0x21) + _mm256_blend_pd(first, second, 0xc);
#elif SPFI_VECTOR_BYTES == 32
    const lanes halves = _mm256_hadd_ps(_mm256_hadd_ps(v[0], v[1]), _mm256_hadd_ps(v[2], v[3]));
    *sums = _mm256_castps256_ps128(halves) + _mm256_extractf128_ps(halves, 1);
#else
    *sums = (quad){v[0][0], v[1][0], v[2][0], v[3][0]};
    SPFI_UNROLL
    for (int lane = 1; lane < LANES; lane++)
        *sums += (quad){v[0][lane], v[1][lane], v[2][lane], v[3][lane]};
#endif
}

#endif
