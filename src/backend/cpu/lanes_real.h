/* The part of lanes.h for real elements. */
#ifndef SPFI_BACKEND_CPU_LANES_REAL_H
#define SPFI_BACKEND_CPU_LANES_REAL_H

/* Zero outside the mask, whatever was there: Inf and NaN too. */
SPFI_KERNEL_INLINE lanes lanes_keep(lanes v, lane_words mask)
{
    return (lanes)((lane_words)v & mask);
}

/* For a count from 0 to LANES. Without mask registers, a window on a table is the cheapest mask. */
SPFI_KERNEL_INLINE lanes lanes_keep_first(lanes v, int64_t count)
{
#if SPFI_VECTOR_BYTES == 64
    return lanes_keep(v, lane_numbers() < (int32_t)count);
#else
    static _Alignas(64) const int64_t edge[8] = {-1, -1, -1, -1};
    lane_words mask;
    memcpy(&mask, (const char *)(edge + 4) - count * SPFI_ELEMENT_BYTES, sizeof mask);
    return lanes_keep(v, mask);
#endif
}

/* A vector of separately loaded elements, in the form that compilers combine best. */
SPFI_KERNEL_INLINE lanes lanes_of(const element e[LANES])
{
#if SPFI_VECTOR_BYTES == 2 * SPFI_ELEMENT_BYTES
    return (lanes){e[0], e[1]};
#elif SPFI_VECTOR_BYTES == 4 * SPFI_ELEMENT_BYTES
    return (lanes){e[0], e[1], e[2], e[3]};
#elif SPFI_VECTOR_BYTES == 8 * SPFI_ELEMENT_BYTES
    return (lanes){e[0], e[1], e[2], e[3], e[4], e[5], e[6], e[7]};
#else
    return (lanes){e[0], e[1], e[2],  e[3],  e[4],  e[5],  e[6],  e[7],
                   e[8], e[9], e[10], e[11], e[12], e[13], e[14], e[15]};
#endif
}

/* A matrix's values, in the vectors' type. GCC widens them in one instruction only if it is written
 * lane by lane. */
SPFI_KERNEL_INLINE lanes lanes_of_values(const spfi_value *from, bool conjugates)
{
    (void)conjugates;
    spfi_value __attribute__((vector_size(LANES * sizeof(spfi_value)))) v;
    element elements[LANES];
    memcpy(&v, from, sizeof v);
    SPFI_UNROLL
    for (int lane = 0; lane < LANES; lane++)
        elements[lane] = v[lane];
    return lanes_of(elements);
}

SPFI_KERNEL_INLINE void quad_of_values(const spfi_value *from, bool conjugates, quad *to)
{
    spfi_value __attribute__((vector_size(4 * sizeof(spfi_value)))) v;
    (void)conjugates;
    memcpy(&v, from, sizeof v);
    *to = (quad){v[0], v[1], v[2], v[3]};
}

/* Each instruction set supplies:
 *   lanes_gather(x, columns)          x[columns[lane]]; lanes_gather16 takes 16-bit columns
 *   lanes_padded(values, x, columns)  values * x[columns[lane]], and 0 where the column is -1
 *   lanes_sums(v, sums)               the sum of the lanes of each of QUAD_LANES vectors
 *   words_of_halves, words_of_bytes   WORDS unsigned integers, widened
 *   words_look_up(table, indices)     table[indices[word]] in a table of 16 */
#if SPFI_VECTOR_BYTES == 64
#include "backend/cpu/lanes_avx512.h"
#elif SPFI_VECTOR_BYTES == 32
#include "backend/cpu/lanes_avx2.h"
#else
#include "backend/cpu/lanes_portable.h"
#endif

#endif
