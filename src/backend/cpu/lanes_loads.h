/* Gathering by separate loads, which beat the gather instructions of most processors with AVX2. */
#ifndef SPFI_BACKEND_CPU_LANES_LOADS_H
#define SPFI_BACKEND_CPU_LANES_LOADS_H

/* Element i of unsigned integers of `size` bytes. Loads limit a gather, so neighbours share one. */
SPFI_KERNEL_INLINE uint64_t field_of(const void *array, size_t size, size_t i)
{
    const bool little_endian = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    const size_t shift = (i % 2 == 1) == little_endian ? 8 * size : 0;
    const uint64_t pair = spfi_get_element(array, 2 * size, (int64_t)i / 2);
    return pair >> shift & ((UINT64_C(1) << 8 * size) - 1);
}

SPFI_KERNEL_INLINE lanes lanes_gather(const element *x, const int32_t *columns)
{
    element elements[LANES];
    SPFI_UNROLL
    for (int lane = 0; lane < LANES; lane++)
        elements[lane] = x[field_of(columns, sizeof *columns, lane)];
    return lanes_of(elements);
}

SPFI_KERNEL_INLINE lanes lanes_gather16(const element *x, const uint16_t *columns)
{
    element elements[LANES];
    SPFI_UNROLL
    for (int lane = 0; lane < LANES; lane++)
        elements[lane] = x[field_of(columns, sizeof *columns, lane)];
    return lanes_of(elements);
}

SPFI_KERNEL_INLINE lanes lanes_padded(lanes values, const element *x, const int32_t *columns)
{
    element elements[LANES];
    SPFI_UNROLL
    for (int lane = 0; lane < LANES; lane++)
        elements[lane] = x[spfi_max(columns[lane], 0)];
    return lanes_keep(values * lanes_of(elements), lane_signs(columns) >= 0);
}

#endif
