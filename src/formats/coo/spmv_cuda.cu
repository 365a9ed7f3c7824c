/* COO SpMV on the GPU, by segmented reduction (Bell and Garland, 2009).
 *
 * A warp takes one tile of the partition. A row ends where the row index changes, and its sum goes
 * straight to that element of y, so rows without entries cost nothing when beta is 1, as in HYB's
 * COO part. Otherwise a warp whose matrix has empty rows first scales all of its rows and then
 * adds. It reads four bytes an entry more than CSR. */
#include "formats/coo/coo.h"
#include "formats/partition/plain_terms.cuh"
#include "formats/partition/segmented_sum.cuh"

namespace
{
using namespace spfi;
using T = spfi_element;

/* Loads the rows of this lane's entries, and returns a bit for each entry that ends its row. */
__device__ __forceinline__ unsigned load_rows(const Tile &tile, int step, const int32_t *rows,
                                              int32_t (&row)[lane_entries + 1])
{
    const int entry = step + lane_number() * lane_entries;
    const unsigned held = bits_below(tile.end - entry) & ~bits_below(tile.begin - entry);
    const int32_t *mine = rows + tile.origin + entry;
    const int4 low = held != 0 ? *reinterpret_cast<const int4 *>(mine) : int4{};
    const int4 high = held != 0 ? *reinterpret_cast<const int4 *>(mine + 4) : int4{};
    row[0] = low.x, row[1] = low.y, row[2] = low.z, row[3] = low.w;
    row[4] = high.x, row[5] = high.y, row[6] = high.z, row[7] = high.w;
    row[lane_entries] = entry + lane_entries < tile.end ? mine[lane_entries] : 0;
    unsigned ends = 0;
#pragma unroll
    for (int k = 0; k < lane_entries; k++)
        ends |= unsigned(entry + k + 1 == tile.end ? !tile.ends_in_row : row[k] != row[k + 1]) << k;
    return ends & held;
}

/* Replaces each term that ends a row by that row's sum. */
__device__ __forceinline__ void sum_rows(T (&terms)[lane_entries], unsigned ends, T &carry)
{
    T carry_out = carry;
#pragma unroll
    for (int k = 0; k < lane_entries; k++) {
        terms[k] += carry_out;
        carry_out = (ends >> k & 1) != 0 ? T(0) : terms[k];
    }
    const T incoming = carry_across_lanes(carry_out, ends != 0, carry);
#pragma unroll
    for (int k = 0; k < lane_entries; k++)
        if ((ends & -ends) == 1U << k)
            terms[k] += incoming;
}

/* Writes the sums of the rows that end in this lane, but keeps that of `split_row` in
 * `partial_sum`. All of y is read before any is written, so that the loads overlap. */
__device__ __forceinline__ void put_rows(const T (&sums)[lane_entries],
                                         const int32_t (&row)[lane_entries + 1], unsigned ends,
                                         int32_t split_row, const Output<T> &output, T &partial_sum)
{
    T old[lane_entries];
#pragma unroll
    for (int k = 0; k < lane_entries; k++)
        old[k] = output.beta != 0 && (ends >> k & 1) != 0 && row[k] != split_row ? output.y[row[k]]
                                                                                 : T(0);
#pragma unroll
    for (int k = 0; k < lane_entries; k++)
        if ((ends >> k & 1) != 0 && row[k] == split_row)
            partial_sum = sums[k];
        else if ((ends >> k & 1) != 0)
            output.y[row[k]] = SPFI_AXPBY(output.alpha, sums[k], output.beta, old[k]);
}

__global__ void __launch_bounds__(tile_block_threads, resident_tile_blocks<T>)
    coo_spmv(Successor successor, const spfi_coo coo, const T *x, const Output<T> output)
{
    __shared__ T exchanges[tile_block_warps][exchange_size];
    const int warp = warp_number();
    const int32_t number = blockIdx.x * tile_block_warps + warp;
    admit(successor);
    if (number >= coo.partition.count)
        return;
    const Tile tile(coo.partition, number);
    await_predecessor();

    /* The row in which the tile starts may be split; then whoever adds up its parts applies beta.
     */
    const int32_t split_row = tile.starts_in_row ? tile.row : -1;
    Output<T> whole_rows = output;
    if (coo.has_empty_rows && output.beta != 1) {
        for (int64_t row = int64_t(tile.row) + lane_number(); row < tile.end_row; row += warp_size)
            if (row != split_row)
                output.put_empty(row);
        __syncwarp();
        whole_rows.beta = T(output.beta == 0 ? 0 : 1);
    }

    T partial_sum = 0;
    T carry = 0;
#pragma unroll 1
    for (int step = 0; step < tile.end; step += step_entries) {
        int32_t column[lane_entries];
        int32_t row[lane_entries + 1];
        T terms[lane_entries];
        spfi_value value[lane_entries];
        load_columns(tile, step, coo.columns + tile.origin, column);
        const unsigned ends = load_rows(tile, step, coo.rows, row);
        load_factors(tile, step, column, static_cast<const spfi_value *>(coo.values) + tile.origin,
                     x, value, terms);
        exchange_terms(value, output.conjugates, terms, exchanges[warp]);
        sum_rows(terms, ends, carry);
        put_rows(terms, row, ends, split_row, whole_rows, partial_sum);
    }
    if (tile.starts_in_row)
        partial_sum = group_sum(partial_sum);
    if (lane_number() == 0 && (tile.starts_in_row || tile.ends_in_row)) {
        __stcg(partial_sum_of<T>(coo.partition, number), partial_sum);
        __stcg(carry_out_of<T>(coo.partition, number), carry);
    }
    finish_split_rows(coo.partition, tile, output);
}

} // namespace

spf_status SPFI_INSTANCE(spfi_coo_spmv_cuda)(const spf_matrix *a, const spfi_coo *coo,
                                             const spfi_spmv *spmv)
{
    return launch(a->ctx, coo_spmv, tile_grid<T>(coo->partition.count, exchange_size), *coo,
                  static_cast<const T *>(spmv->x), Output<T>::of(spmv));
}
