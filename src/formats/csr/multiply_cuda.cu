/* CSR's product on the GPU.
 *
 * A warp takes one task of the schedule and works through it 256 entries at a time, whatever the
 * row lengths. It finds the rows' ends in the schedule's bits and never reads the offsets. With
 * scattered columns it is bound by the gathers from x, which only PACKED can bring closer. */
#include "formats/csr/csr.h"
#include "formats/schedule/warp_sums.cuh"

namespace
{
using namespace spfi;

constexpr int block_warps = 8;
constexpr int block_threads = block_warps * warp_size;

template <class T>
__global__ void __launch_bounds__(block_threads, 1024 / block_threads)
    csr_product(const spfi_csr_storage csr, const T *x, const Output<T> output)
{
    __shared__ T exchanges[block_warps][exchange_size];
    const int warp = threadIdx.x / warp_size;
    const int32_t number = blockIdx.x * block_warps + warp;
    admit_successor();
    if (number >= csr.schedule.count)
        return;
    const Task task(csr.schedule, number);
    await_predecessor();

    RowWriter<T, step_entries> writer = {csr.schedule, task, output, exchanges[warp]};
    T carry = 0;
    for (int step = 0; step < task.end; step += step_entries) {
        const unsigned ends = task.row_ends_from(csr.schedule, step + lane_number() * lane_entries);
        T terms[lane_entries];
        load_terms(task, step, csr.columns, static_cast<const T *>(csr.values), x, exchanges[warp],
                   terms);
        sum_rows(terms, ends, carry);
        writer.write(terms, ends);
    }
    writer.finish(carry);
}

} // namespace

spf_status spfi_csr_multiply_cuda(const spf_matrix *a, const spfi_product *product)
{
    const spfi_csr_storage &csr = *spfi_csr_storage_of(a);
    const Grid grid = {spfi_ceil_div(csr.schedule.count, block_warps), block_threads};
    return with_value_type(a->type, [&](auto zero) {
        using T = decltype(zero);
        return launch(a->ctx, csr_product<T>, grid, csr, static_cast<const T *>(product->x),
                      Output<T>::of(product));
    });
}
