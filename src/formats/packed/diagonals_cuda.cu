/* The product of the diagonal slices on the GPU.
 *
 * A warp takes a slice and a lane every 32nd row of it, so each load of values or of x is coalesced
 * and no sum crosses lanes. */
#include "formats/packed/packed.h"
#include "formats/schedule/warp_sums.cuh"

namespace
{
using namespace spfi;

constexpr int block_warps = 4;
constexpr int block_threads = block_warps * warp_size;
constexpr int lane_rows = SPFI_SLICE_WORDS;

/* Adds `batch` diagonals from d on to this lane's rows, with all their loads in flight together.
 * `x` points at the lane's first row, and bit 0 of `constant` is diagonal d's. */
template <int batch, class T>
__device__ __forceinline__ void add_diagonals(const spfi_diagonals &diagonals, int64_t d, unsigned constant, const T *x, T (&sums)[lane_rows])
{
    const int lane = lane_number();
    T value[batch][lane_rows];
    T factor[batch][lane_rows];
    bool present[batch][lane_rows];
#pragma unroll
    for (int b = 0; b < batch; b++) {
        const T *values = static_cast<const T *>(diagonals.values) + (d + b) * SPFI_SLICE_ROWS + lane;
        const bool is_constant = (constant >> b & 1) != 0;
        const T common = is_constant ? static_cast<const T *>(diagonals.constants)[d + b] : T(0);
#pragma unroll
        for (int r = 0; r < lane_rows; r++)
            value[b][r] = is_constant ? common : load_once(values + r * warp_size);
    }
#pragma unroll
    for (int b = 0; b < batch; b++) {
        const uint4 words = reinterpret_cast<const uint4 *>(diagonals.masks)[d + b];
        const unsigned mask[lane_rows] = {words.x, words.y, words.z, words.w};
        const T *shifted = x + diagonals.offsets[d + b];
#pragma unroll
        for (int r = 0; r < lane_rows; r++) {
            present[b][r] = (mask[r] >> lane & 1) != 0;
            factor[b][r] = present[b][r] ? shifted[r * warp_size] : T(0);
        }
    }
#pragma unroll
    for (int b = 0; b < batch; b++)
#pragma unroll
        for (int r = 0; r < lane_rows; r++)
            if (present[b][r])
                sums[r] += value[b][r] * factor[b][r];
}

template <class T>
__global__ void __launch_bounds__(block_threads, 1024 / block_threads) diagonals_product(const spfi_diagonals diagonals, const uint32_t *values_intact, int64_t rows, const T *x, const Output<T> output)
{
    constexpr int batch = 16 / sizeof(T);
    const int64_t number = int64_t(blockIdx.x) * block_warps + threadIdx.x / warp_size;
    const int64_t row = number * SPFI_SLICE_ROWS + lane_number();
    admit_successor();
    if (number * SPFI_SLICE_ROWS >= rows)
        return;
    const spfi_slice slice = diagonals.slices[number];
    await_predecessor();

    const unsigned constant = values_intact != nullptr && *values_intact != 0 ? slice.constant : 0;
    T sums[lane_rows] = {};
    int d = 0;
#pragma unroll 1
    for (; d + batch <= slice.count; d += batch)
        add_diagonals<batch>(diagonals, slice.first + d, constant >> d, x + row, sums);
    if (batch > 2 && d + 2 <= slice.count) {
        add_diagonals<2>(diagonals, slice.first + d, constant >> d, x + row, sums);
        d += 2;
    }
    if (d < slice.count)
        add_diagonals<1>(diagonals, slice.first + d, constant >> d, x + row, sums);
#pragma unroll
    for (int r = 0; r < lane_rows; r++)
        if (row + r * warp_size < rows)
            output.put(row + r * warp_size, sums[r]);
}

} // namespace

spf_status spfi_diagonals_multiply_cuda(const spf_matrix *a, const spfi_product *product)
{
    const spfi_packed &packed = *spfi_packed_of(a);
    const Grid grid = {spfi_ceil_div(a->rows, block_warps * SPFI_SLICE_ROWS), block_threads};
    return with_value_type(a->type, [&](auto zero) {
        using T = decltype(zero);
        return launch(a->ctx, diagonals_product<T>, grid, packed.diagonals, packed.values_intact, a->rows, static_cast<const T *>(product->x), Output<T>::of(product));
    });
}
