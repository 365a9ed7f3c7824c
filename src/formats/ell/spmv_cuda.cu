/* ELL SpMV on the GPU (Bell and Garland, 2009).
 *
 * A thread takes a row, a batch of slots at a time, and stops at the first batch that ends in
 * padding. Where the rows are too few to fill the GPU, several threads take a row's batches in turn
 * and then add up their sums in order. */
#include "backend/cuda/launch.cuh"
#include "formats/ell/ell.h"
#include "formats/output.cuh"

namespace
{
using namespace spfi;
using T = spfi_element;

constexpr int block_threads = 128;
constexpr int shared_block_threads = SPFI_ELL_MOST_ROW_THREADS;
constexpr int batch = SPFI_ELL_BATCH;

/* The sum over a row's batches `first`, `first + step` and so on. */
__device__ __forceinline__ T sum_batches(const spfi_ell &ell, int64_t row, int first, int step,
                                         const T *x, bool conjugates)
{
    const int32_t *columns = ell.columns + first * batch * ell.stride + row;
    const spfi_value *values =
        static_cast<const spfi_value *>(ell.values) + first * batch * ell.stride + row;
    T sum = 0;
    for (int left = int(ell.width) - first * batch; left > 0; left -= step * batch) {
        int32_t column[batch];
        spfi_value value[batch];
        T factor[batch];
#pragma unroll
        for (int k = 0; k < batch; k++)
            column[k] = k < left ? load_once(columns + k * ell.stride) : -1;
#pragma unroll
        for (int k = 0; k < batch; k++)
            value[k] = k < left ? load_once(values + k * ell.stride) : 0;
#pragma unroll
        for (int k = 0; k < batch; k++)
            factor[k] = column[k] >= 0 ? x[column[k]] : T(0);
#pragma unroll
        for (int k = 0; k < batch; k++)
            sum += spfi_factor_of(column[k] >= 0 ? value[k] : 0, conjugates) * factor[k];
        if (column[batch - 1] < 0)
            break;
        columns += step * batch * ell.stride;
        values += step * batch * ell.stride;
    }
    return sum;
}

__global__ void __launch_bounds__(block_threads)
    ell_spmv(Successor successor, const spfi_ell ell, int64_t rows, const T *x,
             const Output<T> output)
{
    const int64_t row = int64_t(blockIdx.x) * block_threads + threadIdx.x;
    begin_kernel(successor);
    if (row < rows)
        output.put(row, sum_batches(ell, row, 0, 1, x, output.conjugates));
}

/* A block takes 2^row_bits rows. */
__global__ void __launch_bounds__(shared_block_threads)
    ell_spmv_shared(Successor successor, const spfi_ell ell, int64_t rows, int row_bits, const T *x,
                    const Output<T> output)
{
    __shared__ T sums[shared_block_threads];
    const int block_rows = 1 << row_bits;
    const int64_t row = (int64_t(blockIdx.x) << row_bits) + (threadIdx.x & (block_rows - 1));
    begin_kernel(successor);
    T sum = row < rows ? sum_batches(ell, row, threadIdx.x >> row_bits,
                                     shared_block_threads >> row_bits, x, output.conjugates)
                       : T(0);
    sums[threadIdx.x] = sum;
    __syncthreads();
    if (int(threadIdx.x) >= block_rows || row >= rows)
        return;
    for (int other = threadIdx.x + block_rows; other < shared_block_threads; other += block_rows)
        sum += sums[other];
    output.put(row, sum);
}

} // namespace

spf_status SPFI_INSTANCE(spfi_ell_spmv_cuda)(const spf_matrix *a, const spfi_ell *ell,
                                             const spfi_spmv *spmv)
{
    const T *x = static_cast<const T *>(spmv->x);
    const int threads = spfi_ell_row_threads(a->ctx, a->rows, ell->width);
    if (threads == 1)
        return launch(a->ctx, ell_spmv, {spfi_ceil_div(a->rows, block_threads), block_threads},
                      *ell, a->rows, x, Output<T>::of(spmv));
    const int block_rows = shared_block_threads / threads;
    return launch(a->ctx, ell_spmv_shared,
                  {spfi_ceil_div(a->rows, block_rows), shared_block_threads}, *ell, a->rows,
                  spfi_bit_length(block_rows - 1), x, Output<T>::of(spmv));
}
