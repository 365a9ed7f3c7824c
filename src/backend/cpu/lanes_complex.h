/* The part of lanes.h for complex elements: the functions of lanes_real.h, for one lane. */
#ifndef SPFI_BACKEND_CPU_LANES_COMPLEX_H
#define SPFI_BACKEND_CPU_LANES_COMPLEX_H

#include "backend/cpu/words_portable.h"

SPFI_KERNEL_INLINE lanes lanes_keep(lanes v, lane_words mask)
{
    return mask[0] != 0 ? v : 0;
}

SPFI_KERNEL_INLINE lanes lanes_keep_first(lanes v, int64_t count)
{
    return count > 0 ? v : 0;
}

SPFI_KERNEL_INLINE lanes lanes_of(const element e[LANES])
{
    return *e;
}

SPFI_KERNEL_INLINE lane_factors lanes_of_values(const spfi_value *from, bool conjugates)
{
    return spfi_factor_of(*from, conjugates);
}

SPFI_KERNEL_INLINE void quad_of_values(const spfi_value *from, bool conjugates, quad_factors *to)
{
    *to = spfi_factor_of(*from, conjugates);
}

SPFI_KERNEL_INLINE lanes lanes_gather(const element *x, const int32_t *columns)
{
    return x[*columns];
}

SPFI_KERNEL_INLINE lanes lanes_gather16(const element *x, const uint16_t *columns)
{
    return x[*columns];
}

SPFI_KERNEL_INLINE lanes lanes_padded(lane_factors values, const element *x, const int32_t *columns)
{
    return *columns >= 0 ? values * x[*columns] : 0;
}

SPFI_KERNEL_INLINE void lanes_sums(const lanes *v, quad *sums)
{
    *sums = *v;
}

#endif
