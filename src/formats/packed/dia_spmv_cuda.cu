/* Sliced DIA SpMV on the GPU, after Bell and Garland's DIA kernel (2009).
 *
 * A warp takes a slice, or half of a wide one, and a lane every 32nd row of that, so each load of
 * values or of x is coalesced and no sum crosses lanes. With mirrored diagonals it is bound by the
 * L2 cache as much as by memory. */
#include "backend/cuda/launch.cuh"
#include "formats/output.cuh"
#include "formats/packed/packed.h"

namespace
{
using namespace spfi;
using T = spfi_element;

constexpr int block_warps = 4;
constexpr int block_threads = block_warps * warp_size;

/* A slice's diagonals, staged in shared memory. Those past its count have empty masks, and there
 * are enough of them to round up to a whole batch. */
template <int lane_rows, int batch>
struct Headers {
    static constexpr int capacity = SPFI_SLICE_DIAGONALS + 2 * batch;
    struct alignas(lane_rows * sizeof(uint32_t)) Mask {
        uint32_t words[lane_rows];
    };
    Mask masks[capacity];
    int32_t offsets[capacity];
    spfi_value constants[capacity];
    spfi_mirror mirrors[capacity];

    /* A lane takes a diagonal, and starts all its loads before it waits for any. */
    __device__ __forceinline__ void load(const spfi_dia &dia, spfi_slice slice, int within,
                                         spfi_shortcuts shortcuts)
    {
        const int d = lane_number();
        const int64_t diagonal = slice.first + d;
        const uint32_t *words = dia.masks + spfi_dia_slot(diagonal, within) / warp_size;
        const Mask mask = d < slice.count ? *reinterpret_cast<const Mask *>(words) : Mask{};
        const int32_t offset = d < slice.count ? dia.offsets[diagonal] : 0;
        const spfi_value constant = (shortcuts.constant >> d & 1) != 0
                                        ? static_cast<const spfi_value *>(dia.constants)[diagonal]
                                        : 0;
        const spfi_mirror mirror =
            (shortcuts.mirrored >> d & 1) != 0 ? dia.mirrors[diagonal] : spfi_mirror{};
        masks[d] = mask;
        offsets[d] = offset;
        constants[d] = constant;
        mirrors[d] = mirror;
        if (SPFI_SLICE_DIAGONALS + d < capacity) {
            masks[SPFI_SLICE_DIAGONALS + d] = {};
            offsets[SPFI_SLICE_DIAGONALS + d] = 0;
            constants[SPFI_SLICE_DIAGONALS + d] = 0;
        }
        __syncwarp();
    }
};

/* A slice's headers take two loads, one after the other, before any value can be asked for. So each
 * warp fetches those of a later slice into the cache, supposing that it is like its own. */
__device__ __forceinline__ void prefetch_headers(const spfi_dia &dia, int64_t number,
                                                 spfi_slice slice, spfi_shortcuts shortcuts,
                                                 int64_t slices, int ahead)
{
    const int64_t diagonal = slice.first + int64_t(ahead) * slice.count + lane_number();
    if (lane_number() == 0 && number + ahead < slices) {
        prefetch_to_l2(dia.slices + number + ahead);
        prefetch_to_l2(dia.shortcuts + number + ahead);
    }
    if (lane_number() >= slice.count || diagonal >= dia.count)
        return;
    prefetch_to_l2(dia.masks + diagonal * SPFI_SLICE_WORDS);
    prefetch_to_l2(dia.offsets + diagonal);
    if (shortcuts.constant != 0)
        prefetch_to_l2(static_cast<const spfi_value *>(dia.constants) + diagonal);
    if (shortcuts.mirrored != 0)
        prefetch_to_l2(dia.mirrors + diagonal);
}

enum class Values { constant, stored, mirrored };

/* Adds a slice's diagonals to this lane's rows, `batch` at a time, with a batch's loads in flight
 * together. `x` and `values` point at the lane's first row, which lies `within` the slice. A
 * missing entry adds 0 times 0, or times a constant, which is finite. */
template <int batch, Values kind, class Headers, int lane_rows>
__device__ __forceinline__ void add_diagonals(const Headers &headers, int count, unsigned constant,
                                              int within, const spfi_value *values, const T *x,
                                              bool conjugates, T (&sums)[lane_rows])
{
#pragma unroll 1
    for (int d = 0; d < count; d += batch, constant >>= batch, values += batch * SPFI_SLICE_ROWS) {
        spfi_value value[batch][lane_rows];
        T factor[batch][lane_rows];
#pragma unroll
        for (int b = 0; b < batch; b++) {
            const auto mask = headers.masks[d + b];
            const T *shifted = x + headers.offsets[d + b];
            const bool stored =
                kind != Values::constant && d + b < count && (constant >> b & 1) == 0;
            const spfi_mirror mirror =
                kind == Values::mirrored && stored ? headers.mirrors[d + b] : spfi_mirror{};
            const int split = spfi_mirror_split(headers.offsets[d + b]) - within;
#pragma unroll
            for (int r = 0; r < lane_rows; r++) {
                const bool has = (mask.words[r] & 1U << lane_number()) != 0;
                const spfi_value *own = values + b * SPFI_SLICE_ROWS + r * warp_size;
                if (kind == Values::mirrored)
                    value[b][r] = stored && has
                                      ? own[r * warp_size < split ? mirror.low : mirror.high]
                                      : headers.constants[d + b];
                else
                    value[b][r] = stored ? load_once(own) : headers.constants[d + b];
                factor[b][r] = has ? shifted[r * warp_size] : T(0);
            }
        }
#pragma unroll
        for (int b = 0; b < batch; b++)
#pragma unroll
            for (int r = 0; r < lane_rows; r++)
                sums[r] += spfi_factor_of(value[b][r], conjugates) * factor[b][r];
    }
}

template <int lane_rows, int batch, int resident>
__global__ void __launch_bounds__(block_threads, resident)
    dia_spmv(Successor successor, const spfi_dia dia, int64_t rows, const T *x,
             const Output<T> output, int ahead)
{
    __shared__ Headers<lane_rows, batch> of_warp[block_warps];
    auto &headers = of_warp[warp_number()];
    const int64_t first_row =
        (int64_t(blockIdx.x) * block_warps + warp_number()) * lane_rows * warp_size;
    const int64_t row = first_row + lane_number();
    const int within = int(row % SPFI_SLICE_ROWS);
    begin_kernel(successor);
    if (first_row >= rows)
        return;
    const int64_t number = first_row / SPFI_SLICE_ROWS;
    const spfi_slice slice = dia.slices[number];
    const spfi_shortcuts shortcuts = dia.shortcuts[number];
    if (lane_rows == SPFI_SLICE_WORDS)
        prefetch_headers(dia, number, slice, shortcuts, rows / SPFI_SLICE_ROWS, ahead);
    headers.load(dia, slice, within, shortcuts);

    const unsigned constant = shortcuts.constant;
    const spfi_value *values =
        static_cast<const spfi_value *>(dia.values) + spfi_dia_slot(slice.first, within);
    T sums[lane_rows] = {};
    if (__popc(constant) == slice.count)
        add_diagonals<batch * 3 / 2, Values::constant>(headers, slice.count, constant, within,
                                                       values, x + row, output.conjugates, sums);
    else if (shortcuts.mirrored != 0)
        add_diagonals<batch, Values::mirrored>(headers, slice.count, constant, within, values,
                                               x + row, output.conjugates, sums);
    else
        add_diagonals<sizeof(T) == 4 ? 2 * batch : batch, Values::stored>(
            headers, slice.count, constant, within, values, x + row, output.conjugates, sums);
#pragma unroll
    for (int r = 0; r < lane_rows; r++)
        if (row + r * warp_size < rows)
            output.put(row + r * warp_size, sums[r]);
}

template <int lane_rows, int batch, int resident>
spf_status run(const spf_matrix *a, const spfi_spmv *spmv)
{
    const Grid grid = {spfi_ceil_div(a->rows, block_threads * lane_rows), block_threads};
    return launch(a->ctx, dia_spmv<lane_rows, batch, resident>, grid, spfi_packed_of(a)->dia,
                  a->rows, static_cast<const T *>(spmv->x), Output<T>::of(spmv),
                  a->ctx->gpu.multiprocessors * resident * block_warps / 2);
}

} // namespace

/* Wide slices go to two warps each. Otherwise those in flight would outgrow the L2 cache, and their
 * mirrors be gone from it. */
spf_status SPFI_INSTANCE(spfi_dia_spmv_cuda)(const spf_matrix *a, const spfi_spmv *spmv)
{
    constexpr int widest_for_one_warp = 12;
    const bool is_wide = spfi_packed_of(a)->dia.nnz > widest_for_one_warp * a->rows;
    if constexpr (sizeof(T) > 8)
        return is_wide ? run<2, 3, 6>(a, spmv) : run<4, 1, 6>(a, spmv);
    else
        return is_wide ? run<2, 5, 7>(a, spmv) : run<4, 2, 8>(a, spmv);
}
