/* Reading one lane's run of the compressed CSR: its columns from their codes, and its values. */
#ifndef SPFI_FORMATS_PACKED_COMPRESSED_DECODE_CUH
#define SPFI_FORMATS_PACKED_COMPRESSED_DECODE_CUH

#include "formats/packed/compressed.h"
#include "formats/partition/tile.cuh"

namespace spfi
{

__device__ __forceinline__ unsigned half_of(uint4 packed, int k)
{
    const unsigned word = k < 2 ? packed.x : k < 4 ? packed.y : k < 6 ? packed.z : packed.w;
    return k % 2 == 0 ? word & 0xffff : word >> 16;
}

__device__ __forceinline__ unsigned byte_of(uint2 packed, int k)
{
    return __byte_perm(k < 4 ? packed.x : packed.y, 0, 0x4440 + k % 4);
}

/* A run's column codes as loaded. With runs of columns, each word of `low` is one run's code. */
struct ColumnCodes {
    uint4 low;
    uint2 high;
};

/* A tile's columns. Their kind is the same in all lanes, so its branches do not diverge. Entries
 * outside the tile get some column between `base` and `last_column`. */
struct ColumnReader {
    static constexpr int reciprocal_bits = 18;
    const uint16_t *low;
    int32_t base; /* columns are given relative to this */
    int32_t page; /* lane p holds the first column of page p */
    int kind, run, count;
    int reciprocal; /* of the run, in fixed point: exact below 2^14 entries */

    __device__ ColumnReader(const spfi_columns &columns, int32_t tile)
    {
        const spfi_column_header header = columns.headers[tile];
        const bool paged = header.kind == SPFI_COLUMNS_PAGED16;
        low = spfi_low_codes(&columns, &header);
        base = paged ? 0 : header.base;
        page = paged ? spfi_page_table(&columns, &header)[lane_number() % SPFI_PAGES] : 0;
        kind = header.kind;
        run = header.run;
        count = header.codes;
        reciprocal = run > 1 ? (1 << reciprocal_bits) / run + 1 : 0;
    }

    /* The run of columns that holds an entry, where from_begin is at least -lane_entries. */
    __device__ __forceinline__ int run_of(int from_begin) const
    {
        return ((from_begin + lane_entries * run) * reciprocal >> reciprocal_bits) - lane_entries;
    }

    __device__ __forceinline__ ColumnCodes load(const Tile &tile, int entry) const
    {
        ColumnCodes codes = {};
        if (!tile.meets_run(entry))
            return codes;
        if (run > 1) {
            const uint16_t *first = low + run_of(entry - tile.begin);
            codes.low = {first[0], first[1], first[2], first[3]};
            return codes;
        }
        codes.low = load_once(reinterpret_cast<const uint4 *>(low + entry));
        if (kind == SPFI_COLUMNS_OFFSET24)
            codes.high = load_once(reinterpret_cast<const uint2 *>(
                reinterpret_cast<const uint8_t *>(low + count) + entry));
        return codes;
    }

    __device__ __forceinline__ void decode(const Tile &tile, int entry, ColumnCodes codes,
                                           int32_t last_column,
                                           unsigned (&column)[lane_entries]) const
    {
        if (run > 1) {
            decode_runs(tile.meets_run(entry) ? entry - tile.begin : 0, codes.low,
                        last_column - base, column);
            return;
        }
#pragma unroll
        for (int k = 0; k < lane_entries; k++)
            column[k] = half_of(codes.low, k);
        if (kind == SPFI_COLUMNS_OFFSET16)
            return;
        if (kind == SPFI_COLUMNS_OFFSET24) {
#pragma unroll
            for (int k = 0; k < lane_entries; k++)
                column[k] = __byte_perm(column[k], k < 4 ? codes.high.x : codes.high.y,
                                        0x3410 + k % 4 * 0x100);
        } else if (kind == SPFI_COLUMNS_PAGED16) {
#pragma unroll
            for (int k = 0; k < lane_entries; k++)
                column[k] = from_page(column[k]);
        } else if (tile.meets_run(entry)) {
            const uint4 high = load_once(reinterpret_cast<const uint4 *>(low + count + entry));
#pragma unroll
            for (int k = 0; k < lane_entries; k++)
                column[k] += half_of(high, k) << 16;
        }
    }

    __device__ __forceinline__ unsigned from_page(unsigned code) const
    {
        return __shfl_sync(all_lanes, page, code >> SPFI_PAGE_BITS) + (code & SPFI_PAGE_MASK);
    }

    __device__ __forceinline__ void decode_runs(int from_begin, uint4 first, unsigned limit,
                                                unsigned (&column)[lane_entries]) const
    {
        const int length = run;
        const int into = from_begin - run_of(from_begin) * length;
        unsigned starts[] = {first.x, first.y, first.z, first.w};
#pragma unroll
        for (int r = 0; r < 4; r++)
            starts[r] = (kind == SPFI_COLUMNS_PAGED16 ? from_page(starts[r]) : starts[r]) + into -
                        r * length;
#pragma unroll
        for (int k = 0; k < lane_entries; k++) {
            unsigned start = starts[0];
#pragma unroll
            for (int r = 1; r < 4 && 2 * r - 1 <= k; r++)
                start = k >= r * length - into ? starts[r] : start;
            column[k] = min(start + k, limit);
        }
    }
};

/* Sixteen bytes of values. */
__device__ __forceinline__ void load_vector(const spfi_value *from, spfi_value *to)
{
    using Part = SPFI_JOIN(spfi, _, SPFI_TRAIT(SPFI_MATRIX_TYPE, REAL));
    using Vector = std::conditional_t<std::is_same_v<Part, float>, float4, double2>;
    const Vector vector = load_once(reinterpret_cast<const Vector *>(from));
    memcpy(to, &vector, sizeof vector);
}

/* A lane's values in each step, from the full array; see spfi_compressed_slot. */
struct StoredValues {
    static constexpr int per_vector = 16 / sizeof(spfi_value);
    const spfi_value *first;

    __device__ StoredValues(const spfi_compressed &compressed, int64_t i)
    {
        const int within = int(i) & (step_entries - 1);
        first = static_cast<const spfi_value *>(compressed.values) + (i - within) +
                within / lane_entries * per_vector;
    }

    __device__ __forceinline__ void load(int step, spfi_value (&value)[lane_entries])
    {
#pragma unroll
        for (int k = 0; k < lane_entries; k += per_vector)
            load_vector(first + step + k * warp_size, value + k);
    }

    __device__ __forceinline__ void complete(spfi_value (&)[lane_entries]) const
    {
    }
};

/* The same from the dictionary. The look-ups come after the gathers from x have started. */
struct CodedValues {
    const spfi_dictionary &dictionary;
    int64_t first;
    uint2 codes = {};

    __device__ CodedValues(const spfi_compressed &compressed, int64_t i)
        : dictionary(compressed.dictionary), first(i)
    {
    }

    __device__ __forceinline__ void load(int step, spfi_value (&)[lane_entries])
    {
        if (dictionary.codes != nullptr)
            codes = load_once(reinterpret_cast<const uint2 *>(dictionary.codes + first + step));
    }

    __device__ __forceinline__ void complete(spfi_value (&value)[lane_entries]) const
    {
#pragma unroll
        for (int k = 0; k < lane_entries; k++)
            value[k] = static_cast<const spfi_value *>(dictionary.table)[byte_of(codes, k)];
    }
};

} // namespace spfi

#endif
