/* Compressed CSR SpMV on the GPU: merge path over short column codes and a value dictionary, in the
 * line of CSR-DU and CSR-VI (Kourtis, Goumas and Koziris, 2008).
 *
 * As in CSR, a warp takes a tile 256 entries at a time. Here each lane loads its own consecutive
 * entries as a few vectors, so nothing passes through shared memory but the rows' sums. That leaves
 * room there for a window on x, which one resident block on each multiprocessor keeps. */
#include "formats/packed/compressed_decode.cuh"
#include "formats/packed/packed.h"
#include "formats/partition/segmented_sum.cuh"

namespace
{
using namespace spfi;
using T = spfi_element;

constexpr int window_threads = resident_warps<T> * warp_size;

struct Job {
    spfi_compressed compressed;
    const T *x;
    int32_t cols; /* the length of x */
    Output<T> output;
};

/* Gathers from x where it lies. */
struct FromMemory {
    const T *x;
    int32_t last_column;

    __device__ __forceinline__ void start() const
    {
        await_predecessor();
    }

    __device__ __forceinline__ T operator()(unsigned column) const
    {
        return x[column];
    }
};

/* Gathers from a window of `width` elements from `first_column` on. With hot columns or wider
 * vectors it covers only the start of the column block. */
template <bool covers_block>
struct FromWindow {
    const T *x, *window;
    int32_t first_column, width, last_column;

    __device__ __forceinline__ void start() const
    {
    }

    __device__ __forceinline__ T operator()(unsigned column) const
    {
        return covers_block || column - first_column < unsigned(width)
                   ? window[column - first_column]
                   : x[column];
    }
};

/* The pattern is loaded a step ahead, so that values and x are fetched side by side. */
template <class Gather>
__device__ __forceinline__ void spmv_tile(const Job &job, int32_t number, T *staged, Gather gather)
{
    const spfi_compressed &compressed = job.compressed;
    const Tile tile(compressed.partition, number);
    const ColumnReader columns(compressed.columns, number);
    const int lane_entry = lane_number() * lane_entries;
    SegmentedSum<T, SPFI_STAGED_SUMS> sums(compressed.partition, tile, job.output, staged);
    ColumnCodes codes = columns.load(tile, lane_entry);
    unsigned next_ends = sums.load_ends(0);
    gather.start();

    const auto take_steps = [&](auto values) {
#pragma unroll 1
        for (int step = 0; step < tile.end; step += step_entries) {
            const int entry = step + lane_entry;
            spfi_value value[lane_entries] = {};
            if (tile.meets_run(entry))
                values.load(step, value);
            const unsigned ends = next_ends;
            unsigned column[lane_entries];
            T factor[lane_entries];
            columns.decode(tile, entry, codes, gather.last_column, column);
#pragma unroll
            for (int k = 0; k < lane_entries; k++)
                factor[k] = gather(columns.base + column[k]);
            codes = columns.load(tile, entry + step_entries);
            next_ends = sums.load_ends(step + step_entries);
            values.complete(value);
#pragma unroll
            for (int k = 0; k < lane_entries; k++)
                factor[k] *= spfi_factor_of(value[k], job.output.conjugates);
            sums.add_step(step, ends, factor);
        }
    };
    if (spfi_dictionary_holds(&compressed.dictionary))
        take_steps(CodedValues(compressed, tile.origin + lane_entry));
    else
        take_steps(StoredValues(compressed, tile.origin + lane_entry));
    sums.finish();
}

__global__ void __launch_bounds__(tile_block_threads, resident_tile_blocks<T>)
    compressed_spmv(Successor successor, const Job job, int32_t first_tile, int32_t end_tile)
{
    __shared__ T staged[tile_block_warps][SPFI_STAGED_SUMS];
    const int warp = warp_number();
    const int32_t place = first_tile + blockIdx.x * tile_block_warps + warp;
    admit(successor);
    if (place >= end_tile)
        return;
    const int32_t number =
        job.compressed.tile_order != nullptr ? job.compressed.tile_order[place] : place;
    spmv_tile(job, number, staged[warp], FromMemory{job.x, job.cols - 1});
}

/* Each block takes an equal run of tiles, and moves its window when they reach a new column block.
 */
template <bool covers_block>
__global__ void __launch_bounds__(window_threads, 1)
    compressed_spmv_in_window(Successor successor, const Job job, int32_t rows, int32_t capacity)
{
    const spfi_compressed &compressed = job.compressed;
    const int warp = warp_number();
    T *staged = dynamic_shared<T>() + warp * SPFI_STAGED_SUMS;
    T *window = dynamic_shared<T>() + resident_warps<T> * SPFI_STAGED_SUMS;
    int32_t number = int32_t(int64_t(compressed.partition.count) * blockIdx.x / gridDim.x);
    const int32_t end = int32_t(int64_t(compressed.partition.count) * (blockIdx.x + 1) / gridDim.x);
    begin_kernel(successor);

    /* An empty tile at a column block's end has the next column block's first row, and is harmless
     * there. */
    for (int32_t column_block = min(compressed.partition.tiles[number].row / rows,
                                    compressed.locality.column_blocks - 1);
         number < end; column_block++) {
        const int32_t block_end = min(end, compressed.first_tiles[column_block + 1]);
        const int32_t first_column = int32_t(column_block * compressed.locality.block_width);
        const int32_t width = int32_t(spfi_min(capacity, job.cols - first_column));
        __syncthreads();
#pragma unroll 8
        for (int i = threadIdx.x; i < width; i += window_threads)
            window[i] = job.x[first_column + i];
        __syncthreads();
        const int32_t last_column = covers_block ? first_column + width - 1 : job.cols - 1;
        for (number += warp; number < block_end; number += resident_warps<T>)
            spmv_tile(job, number, staged,
                      FromWindow<covers_block>{job.x, window, first_column, width, last_column});
        number = block_end;
    }
}

spf_status launch_with_window(const spf_matrix *a, spf_type type, const Job &job)
{
    const spfi_locality &locality = job.compressed.locality;
    const int32_t capacity =
        int32_t(spfi_min(locality.window, spfi_window_capacity(a->ctx, a->type, type)));
    const auto kernel = capacity == locality.block_width ? compressed_spmv_in_window<true>
                                                         : compressed_spmv_in_window<false>;
    const Grid grid = {spfi_min(a->ctx->gpu.multiprocessors, job.compressed.partition.count),
                       window_threads,
                       sizeof(T) * (resident_warps<T> * SPFI_STAGED_SUMS + capacity)};
    SPFI_TRY(
        spfi_cuda_check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                             a->ctx->gpu.shared_bytes),
                        "reserving shared memory"));
    return launch(a->ctx, kernel, grid, job, int32_t(a->rows), capacity);
}

} // namespace

spf_status SPFI_INSTANCE(spfi_compressed_spmv_cuda)(const spf_matrix *a, int32_t first,
                                                    int32_t count, const spfi_spmv *spmv)
{
    const spfi_packed &packed = *spfi_packed_of(a);
    const spfi_compressed &compressed = packed.compressed;
    Job job = {
        compressed, static_cast<const T *>(spmv->x),
        int32_t(compressed.locality.order != nullptr ? compressed.locality.used_columns : a->cols),
        Output<T>::of(spmv)};
    if (compressed.locality.window > 0)
        return launch_with_window(a, spmv->type, job);
    const int32_t first_tile = packed.first_tiles[first];
    const int32_t end_tile = packed.first_tiles[first + count];
    job.output.y -= first * a->rows;
    return launch(a->ctx, compressed_spmv, tile_grid<T>(end_tile - first_tile, SPFI_STAGED_SUMS),
                  job, first_tile, end_tile);
}
