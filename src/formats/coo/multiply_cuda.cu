/* COO's product on the GPU.
 *
 * A warp takes one task of the schedule. A row ends where the row index changes, and its sum goes
 * straight to that element of y, so rows without entries cost nothing when beta is 1, as in HYB's
 * tail. Otherwise a warp whose matrix has empty rows first scales all of its rows and then adds.
 * It reads four bytes an entry more than CSR. */
#include "formats/coo/coo.h"
#include "formats/schedule/warp_sums.cuh"

namespace
{
using namespace spfi;

constexpr int block_warps = 8;
constexpr int block_threads = block_warps * warp_size;

/* Loads the rows of this lane's entries, and returns a bit for each entry that ends its row. */
__device__ __forceinline__ unsigned load_rows(const Task &task, int step, const int32_t *rows,
                                              int32_t (&row)[lane_entries + 1])
{
    const int entry = step + lane_number() * lane_entries;
    const unsigned held = task.held_from(entry);
    const int32_t *mine = rows + task.origin + entry;
    const int4 low = held != 0 ? *reinterpret_cast<const int4 *>(mine) : int4{};
    const int4 high = held != 0 ? *reinterpret_cast<const int4 *>(mine + 4) : int4{};
    row[0] = low.x, row[1] = low.y, row[2] = low.z, row[3] = low.w;
    row[4] = high.x, row[5] = high.y, row[6] = high.z, row[7] = high.w;
    row[lane_entries] = entry + lane_entries < task.end ? mine[lane_entries] : 0;
    unsigned ends = 0;
#pragma unroll
    for (int k = 0; k < lane_entries; k++)
        ends |= unsigned(entry + k + 1 == task.end ? !task.ends_in_row : row[k] != row[k + 1]) << k;
    return ends & held;
}

template <class T>
__global__ void __launch_bounds__(block_threads, 768 / block_threads)
    coo_product(const spfi_coo coo, const T *x, const Output<T> output)
{
    __shared__ T exchanges[block_warps][exchange_size];
    const int warp = threadIdx.x / warp_size;
    const int32_t number = blockIdx.x * block_warps + warp;
    admit_successor();
    if (number >= coo.schedule.count)
        return;
    const Task task(coo.schedule, number);
    await_predecessor();

    /* The row in which the task starts may be split; then whoever adds up its parts applies beta.
     */
    const int32_t split_row = task.starts_in_row ? task.row : -1;
    Output<T> whole_rows = output;
    if (coo.has_empty_rows && output.beta != 1) {
        for (int64_t row = int64_t(task.row) + lane_number(); row < task.end_row; row += warp_size)
            if (row != split_row)
                output.put_empty(row);
        __syncwarp();
        whole_rows.beta = output.beta == 0 ? 0 : 1;
    }

    T head = 0;
    T carry = 0;
    for (int step = 0; step < task.end; step += step_entries) {
        int32_t row[lane_entries + 1];
        T terms[lane_entries];
        const unsigned ends = load_rows(task, step, coo.rows, row);
        load_terms(task, step, coo.columns, static_cast<const T *>(coo.values), x, exchanges[warp],
                   terms);
        sum_rows(terms, ends, carry);
        T old[lane_entries];
#pragma unroll
        for (int k = 0; k < lane_entries; k++)
            old[k] = whole_rows.beta != 0 && (ends >> k & 1) != 0 && row[k] != split_row
                         ? output.y[row[k]]
                         : T(0);
#pragma unroll
        for (int k = 0; k < lane_entries; k++)
            if ((ends >> k & 1) != 0) {
                if (row[k] == split_row)
                    head = terms[k];
                else
                    output.y[row[k]] = output.alpha * terms[k] + whole_rows.beta * old[k];
            }
    }
    finish_split_rows(coo.schedule, task, task.starts_in_row ? group_sum(head) : T(0), carry,
                      output);
}

} // namespace

spf_status spfi_coo_multiply_cuda(const spf_matrix *a, const spfi_coo *coo,
                                  const spfi_product *product)
{
    const Grid grid = {spfi_ceil_div(coo->schedule.count, block_warps), block_threads};
    return with_value_type(a->type, [&](auto zero) {
        using T = decltype(zero);
        return launch(a->ctx, coo_product<T>, grid, *coo, static_cast<const T *>(product->x),
                      Output<T>::of(product));
    });
}
