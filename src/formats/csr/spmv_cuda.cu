/* CSR SpMV on the GPU, by merge path (Merrill and Garland, 2016).
 *
 * A warp takes one tile of the partition and works through it 256 entries at a time, whatever the
 * row lengths. It finds the rows' ends in the partition's bits and never reads the offsets. With
 * scattered columns it is bound by the gathers from x, which only PACKED can bring closer. */
#include "formats/csr/csr.h"
#include "formats/partition/plain_terms.cuh"
#include "formats/partition/segmented_sum.cuh"

namespace
{
using namespace spfi;
using T = spfi_element;

__global__ void __launch_bounds__(tile_block_threads, resident_tile_blocks<T>)
    csr_spmv(Successor successor, const spfi_csr_storage csr, const T *x, const Output<T> output)
{
    __shared__ T exchanges[tile_block_warps][exchange_size];
    const int warp = warp_number();
    const int32_t number = blockIdx.x * tile_block_warps + warp;
    admit(successor);
    if (number >= csr.partition.count)
        return;
    const Tile tile(csr.partition, number);
    const int32_t *columns = csr.columns + tile.origin;
    const spfi_value *values = static_cast<const spfi_value *>(csr.values) + tile.origin;
    SegmentedSum<T, step_entries> sums(csr.partition, tile, output, exchanges[warp]);

    /* The pattern is loaded a step ahead, so that values and x are fetched side by side. */
    int32_t column[lane_entries];
    load_columns(tile, 0, columns, column);
    unsigned next_ends = sums.load_ends(0);
    await_predecessor();
#pragma unroll 1
    for (int step = 0; step < tile.end; step += step_entries) {
        const unsigned ends = next_ends;
        T terms[lane_entries];
        spfi_value value[lane_entries];
        load_factors(tile, step, column, values, x, value, terms);
        load_columns(tile, step + step_entries, columns, column);
        next_ends = sums.load_ends(step + step_entries);
        exchange_terms(value, output.conjugates, terms, exchanges[warp]);
        sums.add_step(step, ends, terms);
    }
    sums.finish();
}

} // namespace

spf_status SPFI_INSTANCE(spfi_csr_spmv_cuda)(const spf_matrix *a, const spfi_spmv *spmv)
{
    const spfi_csr_storage &csr = *spfi_csr_storage_of(a);
    return launch(a->ctx, csr_spmv, tile_grid<T>(csr.partition.count, exchange_size), csr,
                  static_cast<const T *>(spmv->x), Output<T>::of(spmv));
}
