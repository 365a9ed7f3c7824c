/* The part of lanes.h for any processor: 16-byte vectors, which the compiler maps to what there is.
 */
#ifndef SPFI_BACKEND_CPU_LANES_PORTABLE_H
#define SPFI_BACKEND_CPU_LANES_PORTABLE_H

/* Words that have the sign of one integer for each lane. */
SPFI_KERNEL_INLINE lane_words lane_signs(const int32_t *from)
{
    return (lane_words){from[0], from[LANES / 4], from[2 * LANES / 4], from[3 * LANES / 4]};
}

#include "backend/cpu/lanes_loads.h"
#include "backend/cpu/words_portable.h"

SPFI_KERNEL_INLINE void lanes_sums(const lanes v[4], quad *sums)
{
    *sums = (quad){v[0][0], v[1][0], v[2][0], v[3][0]};
    SPFI_UNROLL
    for (int lane = 1; lane < LANES; lane++)
        *sums += (quad){v[0][lane], v[1][lane], v[2][lane], v[3][lane]};
}

#endif
