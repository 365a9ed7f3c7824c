/* The terms a[i] x[column[i]] of entries that are stored in CSR order. A warp loads them coalesced,
 * which needs no alignment, and hands each lane its consecutive run through shared memory. */
#ifndef SPFI_FORMATS_PARTITION_PLAIN_TERMS_CUH
#define SPFI_FORMATS_PARTITION_PLAIN_TERMS_CUH

#include "formats/partition/tile.cuh"

namespace spfi
{

/* A gap after each lane's run keeps the lanes on separate banks. */
constexpr int exchange_size = step_entries + warp_size;

/* Whether the tile holds a lane's kth entry from `first`. Few can come before the tile's begin. */
__device__ __forceinline__ bool holds_coalesced(const Tile &tile, int first, int k)
{
    return k * warp_size < tile.end - first &&
           (k * warp_size >= SPFI_STEP_ALIGNMENT || k * warp_size >= tile.begin - first);
}

/* A step's columns, with -1 outside the tile. `columns` starts at the tile's origin. */
__device__ __forceinline__ void load_columns(const Tile &tile, int step, const int32_t *columns,
                                             int32_t (&column)[lane_entries])
{
    const int first = step + lane_number();
#pragma unroll
    for (int k = 0; k < lane_entries; k++)
        column[k] =
            holds_coalesced(tile, first, k) ? load_once(columns + first + k * warp_size) : -1;
}

/* Starts the loads of a step's values and of x. Both are 0 outside the tile. Widening a value here
 * would wait for its load. */
template <class T>
__device__ __forceinline__ void
load_factors(const Tile &tile, int step, const int32_t (&column)[lane_entries],
             const spfi_value *values, const T *x, spfi_value (&value)[lane_entries],
             T (&factor)[lane_entries])
{
    const int first = step + lane_number();
#pragma unroll
    for (int k = 0; k < lane_entries; k++)
        value[k] = holds_coalesced(tile, first, k) ? load_once(values + first + k * warp_size) : 0;
#pragma unroll
    for (int k = 0; k < lane_entries; k++)
        factor[k] = column[k] >= 0 ? x[column[k]] : T(0);
}

/* Multiplies the factors in `terms` by their values, and leaves each lane's consecutive terms
 * there. */
template <class T>
__device__ __forceinline__ void exchange_terms(const spfi_value (&value)[lane_entries],
                                               bool conjugates, T (&terms)[lane_entries],
                                               T *exchange)
{
    const int lane = lane_number();
    /* Other lanes may still be reading what the last step left there. */
    __syncwarp();
#pragma unroll
    for (int k = 0; k < lane_entries; k++)
        exchange[lane + lane / lane_entries + k * (exchange_size / lane_entries)] =
            spfi_factor_of(value[k], conjugates) * terms[k];
    __syncwarp();
#pragma unroll
    for (int k = 0; k < lane_entries; k++)
        terms[k] = exchange[lane * (lane_entries + 1) + k];
}

} // namespace spfi

#endif
