/* The part of lanes.h for AVX2. */
#ifndef SPFI_BACKEND_CPU_LANES_AVX2_H
#define SPFI_BACKEND_CPU_LANES_AVX2_H

#include <immintrin.h>

/* Words that have the sign of one integer for each lane. */
SPFI_KERNEL_INLINE lane_words lane_signs(const int32_t *from)
{
#if SPFI_ELEMENT_BYTES == 8
    return (lane_words)_mm256_cvtepi32_epi64(_mm_loadu_si128((const void *)from));
#else
    return (lane_words)_mm256_loadu_si256((const void *)from);
#endif
}

#include "backend/cpu/lanes_loads.h"

SPFI_KERNEL_INLINE void lanes_sums(const lanes v[4], quad *sums)
{
#if SPFI_ELEMENT_BYTES == 8
    const lanes first = _mm256_unpacklo_pd(v[0], v[1]) + _mm256_unpackhi_pd(v[0], v[1]);
    const lanes second = _mm256_unpacklo_pd(v[2], v[3]) + _mm256_unpackhi_pd(v[2], v[3]);
    *sums = _mm256_permute2f128_pd(first, second, 0x21) + _mm256_blend_pd(first, second, 0xc);
#else
    const lanes halves = _mm256_hadd_ps(_mm256_hadd_ps(v[0], v[1]), _mm256_hadd_ps(v[2], v[3]));
    *sums = _mm256_castps256_ps128(halves) + _mm256_extractf128_ps(halves, 1);
#endif
}

SPFI_KERNEL_INLINE lane_words words_of_halves(const uint16_t *from)
{
    return (lane_words)_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)from));
}

SPFI_KERNEL_INLINE lane_words words_of_bytes(const uint8_t *from)
{
    return (lane_words)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)from));
}

SPFI_KERNEL_INLINE lane_words words_look_up(const int32_t table[16], lane_words indices)
{
    const __m256i low = _mm256_loadu_si256((const void *)table);
    const __m256i high = _mm256_loadu_si256((const void *)(table + WORDS));
    return (lane_words)_mm256_blendv_epi8(_mm256_permutevar8x32_epi32(low, (__m256i)indices),
                                          _mm256_permutevar8x32_epi32(high, (__m256i)indices),
                                          (__m256i)(indices >= WORDS));
}

#endif
