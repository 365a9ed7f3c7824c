/* The stream's product on the GPU.
 *
 * As in CSR, a warp takes a task 256 entries at a time. Here each lane loads its own consecutive
 * entries as a few vectors, so nothing passes through shared memory but the rows' sums. That leaves
 * room there for a window on x, which one resident block on each multiprocessor keeps. */
#include "formats/packed/packed.h"
#include "formats/packed/stream_decode.cuh"

namespace
{
using namespace spfi;

constexpr int block_warps = 8;
constexpr int block_threads = block_warps * warp_size;
constexpr int window_threads = SPFI_WINDOW_WARPS * warp_size;

template <class T>
struct Job {
    spfi_stream stream;
    const uint32_t *values_intact; /* NULL without a dictionary */
    const T *x;
    Output<T> output;
};

/* `gather` gives the element of x for a column. */
template <class T, class Gather>
__device__ __forceinline__ void multiply_task(const Job<T> &job, const Task &task, const ColumnReader &columns, T *staged, Gather gather)
{
    const spfi_stream &stream = job.stream;
    const bool coded = job.values_intact != nullptr && *job.values_intact != 0;
    RowWriter<T, SPFI_STAGED_SUMS> writer = {stream.schedule, task, job.output, staged};
    T carry = 0;
    for (int step = 0; step < task.end && task.begin < task.end; step += step_entries) {
        const int entry = step + lane_number() * lane_entries;
        const unsigned held = task.held_from(entry);
        const unsigned ends = task.row_ends_from(stream.schedule, entry);
        T terms[lane_entries] = {};
        uint2 value_codes = {};
        if (held != 0 && !coded)
            read_values(stream, task.origin + entry, terms);
        if (held != 0 && coded)
            value_codes = read_value_codes(stream.dictionary, task.origin + entry);
        int32_t column[lane_entries];
        columns.read(task, entry, held, column);
        T factor[lane_entries];
#pragma unroll
        for (int k = 0; k < lane_entries; k++)
            factor[k] = (held >> k & 1) != 0 ? gather(column[k]) : T(0);
        if (coded) {
#pragma unroll
            for (int k = 0; k < lane_entries; k++)
                terms[k] = static_cast<const T *>(stream.dictionary.table)[byte_of(value_codes, k)];
        }
#pragma unroll
        for (int k = 0; k < lane_entries; k++)
            terms[k] = (held >> k & 1) != 0 ? terms[k] * factor[k] : T(0);
        sum_rows(terms, ends, carry);
        writer.write(terms, ends);
    }
    writer.finish(carry);
}

template <class T>
__global__ void __launch_bounds__(block_threads, 1024 / block_threads) stream_product(const Job<T> job, int32_t first_task, int32_t end_task)
{
    __shared__ T staged[block_warps][SPFI_STAGED_SUMS];
    const int warp = threadIdx.x / warp_size;
    const int32_t number = first_task + blockIdx.x * block_warps + warp;
    admit_successor();
    if (number >= end_task)
        return;
    const Task task(job.stream.schedule, number);
    const ColumnReader columns(job.stream.columns, number);
    await_predecessor();
    multiply_task(job, task, columns, staged[warp], [&](int32_t column) { return job.x[column]; });
}

/* Each block takes an equal run of tasks, and moves its window when they reach a new panel. With
 * hot columns, the window covers only the start of the one panel. */
template <class T, bool covers_panel>
__global__ void __launch_bounds__(window_threads, 1) window_product(const Job<T> job, int32_t rows, int64_t cols)
{
    const spfi_stream &stream = job.stream;
    const int warp = threadIdx.x / warp_size;
    T *staged = dynamic_shared<T>() + warp * SPFI_STAGED_SUMS;
    T *window = dynamic_shared<T>() + SPFI_WINDOW_WARPS * SPFI_STAGED_SUMS;
    int32_t number = int32_t(int64_t(stream.schedule.count) * blockIdx.x / gridDim.x);
    const int32_t end = int32_t(int64_t(stream.schedule.count) * (blockIdx.x + 1) / gridDim.x);
    begin_kernel();

    /* An empty task at a panel's end has the next panel's first row, and is harmless there. */
    for (int32_t panel = min(stream.schedule.tasks[number].row / rows, stream.locality.panels - 1); number < end; panel++) {
        const int32_t panel_end = min(end, stream.first_tasks[panel + 1]);
        const int32_t first_column = int32_t(panel * stream.locality.panel_width);
        const int32_t width = int32_t(spfi_min(stream.locality.window, cols - first_column));
        __syncthreads();
#pragma unroll 8
        for (int i = threadIdx.x; i < width; i += window_threads)
            window[i] = job.x[first_column + i];
        __syncthreads();
        for (int32_t mine = number + warp; mine < panel_end; mine += SPFI_WINDOW_WARPS) {
            const Task task(stream.schedule, mine);
            const ColumnReader columns(stream.columns, mine);
            multiply_task(job, task, columns, staged, [&](int32_t column) {
                return covers_panel || column < width ? window[column - first_column] : job.x[column];
            });
        }
        number = panel_end;
    }
}

template <class T>
spf_status launch_with_window(const spf_matrix *a, const Job<T> &job)
{
    const spfi_locality &locality = job.stream.locality;
    const auto kernel = locality.order == nullptr ? window_product<T, true> : window_product<T, false>;
    const Grid grid = {spfi_min(a->ctx->gpu.multiprocessors, job.stream.schedule.count), window_threads, sizeof(T) * (SPFI_WINDOW_WARPS * SPFI_STAGED_SUMS + locality.window)};
    SPFI_TRY(spfi_cuda_check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, a->ctx->gpu.shared_bytes), "reserving shared memory"));
    return launch(a->ctx, kernel, grid, job, int32_t(a->rows), a->cols);
}

} // namespace

spf_status spfi_stream_multiply_cuda(const spf_matrix *a, int32_t first, int32_t count, const spfi_product *product)
{
    const spfi_packed &packed = *spfi_packed_of(a);
    const spfi_stream &stream = packed.stream;
    return with_value_type(a->type, [&](auto zero) {
        using T = decltype(zero);
        Job<T> job = {stream, stream.dictionary.size > 0 ? packed.values_intact : nullptr, static_cast<const T *>(product->x), Output<T>::of(product)};
        if (stream.locality.window > 0)
            return launch_with_window(a, job);
        const int32_t first_task = packed.first_tasks[first];
        const int32_t end_task = packed.first_tasks[first + count];
        job.output.y -= first * a->rows;
        return launch(a->ctx, stream_product<T>, {spfi_ceil_div(end_task - first_task, block_warps), block_threads}, job, first_task, end_task);
    });
}
