/* Gathering by separate loads, which beat the gather instructions of most processors with AVX2. */
#ifndef SPFI_BACKEND_CPU_LANES_LOADS_H
#define SPFI_BACKEND_CPU_LANES_LOADS_H

SPFI_KERNEL_INLINE lanes lanes_gather(const real *x, const int32_t *columns)
{
    real elements[LANES];
    SPFI_UNROLL
    for (int lane = 0; lane < LANES; lane++)
        elements[lane] = x[columns[lane]];
    return lanes_of(elements);
}

SPFI_KERNEL_INLINE lanes lanes_padded(lanes values, const real *x, const int32_t *columns)
{
    real elements[LANES];
    SPFI_UNROLL
    for (int lane = 0; lane < LANES; lane++)
        elements[lane] = x[spfi_max(columns[lane], 0)];
    return lanes_keep(values * lanes_of(elements), lane_signs(columns) >= 0);
}

#endif
