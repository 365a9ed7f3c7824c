/* The part of lanes.h for AVX-512, whose processors gather quickly. */
#ifndef SPFI_BACKEND_CPU_LANES_AVX512_H
#define SPFI_BACKEND_CPU_LANES_AVX512_H

#include <immintrin.h>

#if SPFI_ELEMENT_BYTES == 8

SPFI_KERNEL_INLINE lanes lanes_gather(const element *x, const int32_t *columns)
{
    return _mm512_i32gather_pd(_mm256_loadu_si256((const void *)columns), x, sizeof *x);
}

SPFI_KERNEL_INLINE lanes lanes_gather16(const element *x, const uint16_t *columns)
{
    return _mm512_i32gather_pd(_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)columns)), x,
                               sizeof *x);
}

SPFI_KERNEL_INLINE lanes lanes_padded(lanes values, const element *x, const int32_t *columns)
{
    const __m256i indices = _mm256_loadu_si256((const void *)columns);
    const __mmask8 stored = _mm256_cmpge_epi32_mask(indices, _mm256_setzero_si256());
    return _mm512_maskz_mul_pd(stored, values,
                               _mm512_mask_i32gather_pd((lanes){0}, stored, indices, x, sizeof *x));
}

SPFI_KERNEL_INLINE void lanes_sums(const lanes v[4], quad *sums)
{
    const lanes first = _mm512_unpacklo_pd(v[0], v[1]) + _mm512_unpackhi_pd(v[0], v[1]);
    const lanes second = _mm512_unpacklo_pd(v[2], v[3]) + _mm512_unpackhi_pd(v[2], v[3]);
    const __m512i even = _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13);
    const __m512i odd = _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15);
    const lanes halves =
        _mm512_permutex2var_pd(first, even, second) + _mm512_permutex2var_pd(first, odd, second);
    *sums = _mm512_castpd512_pd256(halves) + _mm512_extractf64x4_pd(halves, 1);
}

#else

SPFI_KERNEL_INLINE lanes lanes_gather(const element *x, const int32_t *columns)
{
    return _mm512_i32gather_ps(_mm512_loadu_si512(columns), x, sizeof *x);
}

SPFI_KERNEL_INLINE lanes lanes_gather16(const element *x, const uint16_t *columns)
{
    return _mm512_i32gather_ps(_mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)columns)), x,
                               sizeof *x);
}

SPFI_KERNEL_INLINE lanes lanes_padded(lanes values, const element *x, const int32_t *columns)
{
    const __m512i indices = _mm512_loadu_si512(columns);
    const __mmask16 stored = _mm512_cmpge_epi32_mask(indices, _mm512_setzero_si512());
    return _mm512_maskz_mul_ps(stored, values,
                               _mm512_mask_i32gather_ps((lanes){0}, stored, indices, x, sizeof *x));
}

SPFI_KERNEL_INLINE void lanes_sums(const lanes v[4], quad *sums)
{
    const lanes first = _mm512_unpacklo_ps(v[0], v[1]) + _mm512_unpackhi_ps(v[0], v[1]);
    const lanes second = _mm512_unpacklo_ps(v[2], v[3]) + _mm512_unpackhi_ps(v[2], v[3]);
    const lanes quarters =
        _mm512_shuffle_ps(first, second, 0x44) + _mm512_shuffle_ps(first, second, 0xee);
    const __m256 halves = _mm512_castps512_ps256(quarters) + _mm512_extractf32x8_ps(quarters, 1);
    *sums = _mm256_castps256_ps128(halves) + _mm256_extractf128_ps(halves, 1);
}

#endif

SPFI_KERNEL_INLINE lane_words words_of_halves(const uint16_t *from)
{
    return (lane_words)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)from));
}

SPFI_KERNEL_INLINE lane_words words_of_bytes(const uint8_t *from)
{
    return (lane_words)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)from));
}

SPFI_KERNEL_INLINE lane_words words_look_up(const int32_t table[16], lane_words indices)
{
    return (lane_words)_mm512_permutexvar_epi32((__m512i)indices, _mm512_loadu_si512(table));
}

#endif
