/* What a user of cuSPARSE and cuBLAS would have to write: the conversion to sliced ELL, and two
 * steps of CG. */
#include "gpu.h"

namespace
{

__device__ int64_t thread_index()
{
    return int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
}

__device__ int64_t row_length(const spf_csr_view &csr, int64_t row)
{
    if (row + 1 >= csr.offsets.size)
        return 0;
    return element_index(csr.offsets, row + 1) - element_index(csr.offsets, row);
}

__global__ void count_slices(spf_csr_view csr, int64_t *slots, int64_t slices)
{
    const int64_t slice = thread_index();
    if (slice >= slices)
        return;
    int64_t width = 0;
    for (int64_t row = slice * SLICE_ROWS; row < (slice + 1) * SLICE_ROWS; row++)
        width = row_length(csr, row) > width ? row_length(csr, row) : width;
    slots[slice] = width * SLICE_ROWS;
}

__global__ void fill_slices(spf_csr_view csr, spf_csr_view sliced)
{
    const int64_t row = thread_index();
    const int64_t slice = row / SLICE_ROWS;
    if (slice + 1 >= sliced.offsets.size)
        return;
    const int64_t length = row_length(csr, row);
    const int64_t first = length > 0 ? element_index(csr.offsets, row) : 0;
    const int64_t end = element_index(sliced.offsets, slice + 1);
    int64_t slot = element_index(sliced.offsets, slice) + row % SLICE_ROWS;
    for (int64_t k = 0; slot < end; k++, slot += SLICE_ROWS) {
        static_cast<int32_t *>(sliced.columns.data)[slot] =
            k < length ? int32_t(element_index(csr.columns, first + k)) : -1;
        value_store(sliced.values, slot,
                    k < length ? value_load(csr.values, first + k) : value_of(0, 0));
    }
}

__global__ void divide(spf_array numerator, spf_array denominator, spf_array result)
{
    const double below = element_load(denominator, 0);
    const double quotient = below != 0 ? element_load(numerator, 0) / below : 0;
    element_store(result, 0, quotient);
    element_store(result, 1, -quotient);
}

template <class T>
__global__ void multiply(spf_array d, spf_array r, spf_array z)
{
    const int64_t i = thread_index();
    if (i < z.size)
        static_cast<T *>(z.data)[i] = static_cast<T *>(d.data)[i] * static_cast<T *>(r.data)[i];
}

} // namespace

spf_status gpu_count_slices(const spf_csr_view *csr, spf_array slots)
{
    count_slices<<<gpu_blocks(slots.size), GPU_THREADS, 0, gpu_stream()>>>(
        *csr, static_cast<int64_t *>(slots.data), slots.size);
    return gpu_check(cudaGetLastError());
}

spf_status gpu_fill_slices(const spf_csr_view *csr, const spf_csr_view *sliced)
{
    const unsigned blocks = gpu_blocks(sliced->offsets.size * SLICE_ROWS);
    fill_slices<<<blocks, GPU_THREADS, 0, gpu_stream()>>>(*csr, *sliced);
    return gpu_check(cudaGetLastError());
}

spf_status gpu_divide(spf_array numerator, spf_array denominator, spf_array result)
{
    divide<<<1, 1, 0, gpu_stream()>>>(numerator, denominator, result);
    return gpu_check(cudaGetLastError());
}

spf_status gpu_multiply(spf_array d, spf_array r, spf_array z)
{
    if (z.type == SPF_F32)
        multiply<float><<<gpu_blocks(z.size), GPU_THREADS, 0, gpu_stream()>>>(d, r, z);
    else
        multiply<double><<<gpu_blocks(z.size), GPU_THREADS, 0, gpu_stream()>>>(d, r, z);
    return gpu_check(cudaGetLastError());
}
