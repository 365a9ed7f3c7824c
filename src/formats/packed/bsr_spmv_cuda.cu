/* BSR SpMV on the GPU, with a group of lanes to a block row (Eberhardt and Hoemmen, 2016).
 *
 * A group takes several blocks side by side, with a lane for each of their rows. It needs many
 * block rows, and none that is very long. */
#include "backend/cuda/launch.cuh"
#include "formats/output.cuh"
#include "formats/packed/packed.h"

namespace
{
using namespace spfi;
using T = spfi_element;

constexpr int block_warps = 4;
constexpr int block_threads = block_warps * warp_size;

/* For blocks of a size: how many a group takes side by side, and how often before it waits. */
template <int size>
struct Shape {
    static constexpr int abreast = size == 3 ? 5 : size < 5 ? 4 : warp_size / size;
    static constexpr int batch = size == 2 ? 2 : 1;
    static constexpr int lanes = size * abreast;
    static constexpr int groups = warp_size / lanes;
    /* As many as leave a batch's values and elements of x in registers. */
    static constexpr int resident_blocks = sizeof(T) > 8                ? (size < 5   ? 8
                                                                           : size < 7 ? 6
                                                                                      : 4)
                                           : size == 3 && !SPFI_COMPLEX ? 16
                                           : size < 7                   ? 12
                                                                        : 8;
};

/* One lane's share of a block row: its row of every `abreast`th block. */
template <int size>
struct Lane {
    static constexpr int abreast = Shape<size>::abreast;
    static constexpr int batch = Shape<size>::batch;

    int row;
    int count; /* of blocks, from its first on */
    int64_t first;

    __device__ __forceinline__ void load(const int32_t *of_blocks, int from,
                                         int32_t (&to)[batch]) const
    {
#pragma unroll
        for (int b = 0; b < batch; b++)
            to[b] = from + b * abreast < count ? of_blocks[first + from + b * abreast] : 0;
    }

    /* Columns and mirrors are loaded a batch ahead. */
    template <bool mirrored>
    __device__ __forceinline__ T sum(const spfi_bsr &bsr, const T *x, bool conjugates,
                                     int32_t (&columns)[batch]) const
    {
        const spfi_value *values =
            static_cast<const spfi_value *>(bsr.values) + first * size * size;
        int32_t mirrors[batch] = {};
        T total = 0;
        if (mirrored)
            load(bsr.mirrors, 0, mirrors);
#pragma unroll 1
        for (int from = 0; from < count; from += batch * abreast) {
            spfi_value value[batch * size];
            T factor[batch * size];
#pragma unroll
            for (int i = 0; i < batch * size; i++) {
                const int b = i / size;
                const int c = i % size;
                const int block = from + b * abreast;
                const bool exists = b == 0 || block < count;
                const spfi_value *place =
                    values + (mirrors[b] > 0 ? ((block - mirrors[b]) * size + row) * size + c
                                             : (block * size + c) * size + row);
                value[i] = !exists ? 0 : mirrored ? *place : load_once(place);
                factor[i] = exists ? x[columns[b] + c] : T(0);
            }
            load(bsr.columns, from + batch * abreast, columns);
            if (mirrored)
                load(bsr.mirrors, from + batch * abreast, mirrors);
#pragma unroll
            for (int i = 0; i < batch * size; i++)
                total += spfi_factor_of(value[i], conjugates) * factor[i];
        }
        return total;
    }
};

template <int size>
__global__ void __launch_bounds__(block_threads, Shape<size>::resident_blocks)
    bsr_spmv(Successor successor, const spfi_bsr bsr, int64_t block_rows, const T *x,
             const Output<T> output)
{
    using S = Shape<size>;
    const int group = lane_number() / S::lanes;
    const int place = lane_number() % S::lanes;
    const int64_t block_row =
        (int64_t(blockIdx.x) * block_warps + threadIdx.x / warp_size) * S::groups + group;
    const bool exists = group < S::groups && block_row < block_rows;
    Lane<size> lane = {place % size, 0, 0};
    int32_t columns[S::batch];
    admit(successor);
    if (exists) {
        lane.first = spfi_index(bsr.offsets, block_row) + place / size;
        lane.count = int(spfi_index(bsr.offsets, block_row + 1) - lane.first);
    }
    lane.load(bsr.columns, 0, columns);
    await_predecessor();

    T sum = spfi_uses_mirrors(&bsr) ? lane.template sum<true>(bsr, x, output.conjugates, columns)
                                    : lane.template sum<false>(bsr, x, output.conjugates, columns);
#pragma unroll
    for (int distance = size; distance < S::lanes; distance *= 2) {
        const T later = __shfl_down_sync(all_lanes, sum, distance);
        sum += place + distance < S::lanes ? later : T(0);
    }
    const int64_t row = block_row * size + place;
    if (exists && place < size)
        output.put(row, spfi_is_finite(sum)
                            ? sum
                            : spfi_masked_row_sum(&bsr, row, x, 1, output.conjugates));
}

template <int size>
spf_status run(const spf_matrix *a, const spfi_spmv *spmv)
{
    const spfi_bsr &bsr = spfi_packed_of(a)->bsr;
    if constexpr (size < SPFI_LARGEST_BLOCK)
        if (bsr.size > size)
            return run<size + 1>(a, spmv);
    const int64_t block_rows = a->rows / size;
    const Grid grid = {spfi_ceil_div(block_rows, block_warps * Shape<size>::groups), block_threads};
    return launch(a->ctx, bsr_spmv<size>, grid, bsr, block_rows, static_cast<const T *>(spmv->x),
                  Output<T>::of(spmv));
}

} // namespace

spf_status SPFI_INSTANCE(spfi_bsr_spmv_cuda)(const spf_matrix *a, const spfi_spmv *spmv)
{
    return run<2>(a, spmv);
}
