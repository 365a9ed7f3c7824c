/* Reading one lane's run of the stream: its columns from their codes, and its values. */
#ifndef SPFI_FORMATS_PACKED_STREAM_DECODE_CUH
#define SPFI_FORMATS_PACKED_STREAM_DECODE_CUH

#include "formats/packed/stream.h"
#include "formats/schedule/warp_sums.cuh"

namespace spfi
{

__device__ __forceinline__ void unpack_halves(uint4 packed, int32_t (&out)[lane_entries])
{
    const unsigned words[] = {packed.x, packed.y, packed.z, packed.w};
#pragma unroll
    for (int k = 0; k < lane_entries; k++)
        out[k] = k % 2 == 0 ? words[k / 2] & 0xffff : words[k / 2] >> 16;
}

__device__ __forceinline__ unsigned byte_of(uint2 packed, int k)
{
    return (k < 4 ? packed.x : packed.y) >> (k % 4 * 8) & 0xff;
}

/* A task's column codes. The kind is the same in all lanes, so its branches do not diverge. */
struct ColumnReader {
    spfi_column_tile tile;
    const uint16_t *low;
    int32_t page; /* lane p holds the first column of page p */

    __device__ ColumnReader(const spfi_columns &columns, int32_t task) : tile(columns.tiles[task]), low(spfi_low_codes(&columns, &tile))
    {
        page = tile.kind == SPFI_COLUMNS_PAGED16 ? spfi_page_table(&columns, &tile)[lane_number() % SPFI_PAGES] : 0;
    }

    __device__ __forceinline__ int32_t column_of(int32_t code) const
    {
        if (tile.kind != SPFI_COLUMNS_PAGED16)
            return tile.base + code;
        return __shfl_sync(all_lanes, page, code >> SPFI_PAGE_BITS) + (code & SPFI_PAGE_MASK);
    }

    /* The columns of the entries from `entry` on. Those that are not `held` get any number. */
    __device__ __forceinline__ void read(const Task &task, int entry, unsigned held, int32_t (&column)[lane_entries]) const
    {
        if (tile.run > 1) {
            read_runs(entry - task.begin, held, column);
            return;
        }
        const uint4 codes = held != 0 ? load_once(reinterpret_cast<const uint4 *>(low + entry)) : uint4{};
        if (tile.kind == SPFI_COLUMNS_OFFSET24) {
            const uint8_t *bytes = reinterpret_cast<const uint8_t *>(low + tile.codes) + entry;
            const uint2 high = held != 0 ? load_once(reinterpret_cast<const uint2 *>(bytes)) : uint2{};
            unpack_halves(codes, column);
#pragma unroll
            for (int k = 0; k < lane_entries; k++)
                column[k] += tile.base + (byte_of(high, k) << 16);
        } else if (tile.kind == SPFI_COLUMNS_PLAIN) {
            int32_t high[lane_entries];
            unpack_halves(held != 0 ? load_once(reinterpret_cast<const uint4 *>(low + tile.codes + entry)) : uint4{}, high);
            unpack_halves(codes, column);
#pragma unroll
            for (int k = 0; k < lane_entries; k++)
                column[k] += tile.base + (high[k] << 16);
        } else {
            unpack_halves(codes, column);
#pragma unroll
            for (int k = 0; k < lane_entries; k++)
                column[k] = column_of(column[k]);
        }
    }

    __device__ __forceinline__ void read_runs(int from_begin, unsigned held, int32_t (&column)[lane_entries]) const
    {
        /* Multiplying by this and shifting divides exactly, for a task's few thousand entries. */
        constexpr int shift = 18;
        const int reciprocal = (1 << shift) / tile.run + 1;
#pragma unroll
        for (int k = 0; k < lane_entries; k++)
            column[k] = (held >> k & 1) != 0 ? low[(from_begin + k) * reciprocal >> shift] : 0;
#pragma unroll
        for (int k = 0; k < lane_entries; k++)
            column[k] = column_of(column[k]) + from_begin + k - ((from_begin + k) * reciprocal >> shift) * tile.run;
    }
};

__device__ __forceinline__ void load_vector(const double *from, double *to)
{
    const double2 vector = load_once(reinterpret_cast<const double2 *>(from));
    to[0] = vector.x, to[1] = vector.y;
}

__device__ __forceinline__ void load_vector(const float *from, float *to)
{
    const float4 vector = load_once(reinterpret_cast<const float4 *>(from));
    to[0] = vector.x, to[1] = vector.y, to[2] = vector.z, to[3] = vector.w;
}

/* The values of the run that starts at the stream's entry i; see spfi_stream_slot. */
template <class T>
__device__ __forceinline__ void read_values(const spfi_stream &stream, int64_t i, T (&value)[lane_entries])
{
    constexpr int per_vector = 16 / sizeof(T);
    const int within = int(i) & (step_entries - 1);
    const T *first = static_cast<const T *>(stream.values) + (i - within) + within / lane_entries * per_vector;
#pragma unroll
    for (int k = 0; k < lane_entries; k += per_vector)
        load_vector(first + k * warp_size, value + k);
}

/* The dictionary's codes for that run. */
__device__ __forceinline__ uint2 read_value_codes(const spfi_dictionary &dictionary, int64_t i)
{
    return dictionary.codes != nullptr ? load_once(reinterpret_cast<const uint2 *>(dictionary.codes + i)) : uint2{};
}

} // namespace spfi

#endif
