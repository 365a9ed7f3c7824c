/* The GPU's side of kernel.h: a segmented reduction by merge path.
 *
 * Each block takes an equal share of the work, which may begin and end inside a row's COO part. It
 * brings those entries through shared memory a tile at a time; there a thread adds up a short row
 * and a warp a long one. A second kernel fixes up the rows that blocks share. A thread reads a
 * row's ELL part, so like ELL's SpMV it is slow on a few very wide ones. */
#ifndef SPFI_FORMATS_NORMS_KERNEL_CUDA_CUH
#define SPFI_FORMATS_NORMS_KERNEL_CUDA_CUH

#include "formats/partition/fix_up.h"
#include "formats/partition/partition.h"

namespace
{
using namespace spfi;
using T = spfi_value;
using Partial = spfi_partial_norm;

constexpr int block_threads = loop_threads;
constexpr int resident_blocks = 4; /* on one multiprocessor */
constexpr int batch = sizeof(T) > 8 ? 4 : 8;
constexpr int tile_entries = block_threads * batch;
constexpr int longest_for_a_thread = 160;

/* What a block leaves to the second kernel. */
struct Share {
    int32_t row, end_row; /* it reaches the ends of the rows from `row` to before `end_row` */
    Partial partial_sum;  /* its part of `row`, if it reaches that end */
    Partial carry_out;    /* its part of `end_row` */
    Partial overall;      /* of the rows in between */
};

constexpr int most_shares = SPFI_REDUCE_PARTS * SPFI_REDUCE_STATE_BYTES / sizeof(Share);

struct Boundary {
    int64_t row, entry;
};

__device__ __forceinline__ Boundary boundary_before(const row_norms_job &job, int64_t block)
{
    const int64_t all = spfi_row_norms_work(&job);
    const int64_t work = spfi_min(all, spfi_ceil_div(all, gridDim.x) * block);
    const int64_t row = spfi_row_at_work(&job, work);
    if (row == job.count)
        return {row, job.layout.rows.coo_entries};
    const int64_t entry =
        spfi_coo_start(&job.layout.rows, row) + work - spfi_work_before(&job.layout.rows, row);
    return {row, spfi_min(entry, spfi_coo_start(&job.layout.rows, row + 1))};
}

template <spf_norm norm>
__device__ void merge_overall(Partial *overall, const Partial *other)
{
    spfi_overall_merge(norm, overall, other);
}

/* A gap after each 32 entries keeps rows of even length on separate banks. */
__device__ __forceinline__ int tile_place(int entry)
{
    return entry + entry / warp_size;
}

/* This thread's entries of the tile that starts at `origin`. They lie whole steps apart, and so do
 * their slots. */
__device__ __forceinline__ void load_batch(const row_norms_job &job, int64_t origin, int64_t end,
                                           T (&loaded)[batch])
{
    static_assert(block_threads % SPFI_STEP_ENTRIES == 0);
    const T *values = static_cast<const T *>(job.layout.rows.coo_values);
    const int64_t slot = coo_slot(&job.layout, origin + threadIdx.x);
    const int count = int(spfi_min(tile_entries, end - origin));
#pragma unroll
    for (int k = 0; k < batch; k++)
        loaded[k] = k * block_threads + int(threadIdx.x) < count
                        ? load_once(values + slot + k * block_threads)
                        : T(0);
}

template <spf_norm norm>
__device__ __forceinline__ void add_ell_part(const row_norms_job &job, int64_t row,
                                             Partial &partial)
{
    const spfi_ell_slots slots = ell_slots(&job.layout, row);
    const T *values = static_cast<const T *>(job.layout.rows.ell_values) + slots.first;
    for (int left = slots.length; left > 0; left -= batch) {
        T loaded[batch];
#pragma unroll
        for (int k = 0; k < batch; k++)
            loaded[k] = k < left ? load_once(values + k * slots.stride) : T(0);
#pragma unroll
        for (int k = 0; k < batch; k++)
            spfi_norm_add_value(norm, &partial, loaded[k]);
        values += batch * slots.stride;
    }
}

template <spf_norm norm>
__device__ __forceinline__ void merge_warp(Partial &partial)
{
    for (int distance = warp_size / 2; distance > 0; distance /= 2) {
        Partial other = {0, __shfl_xor_sync(all_lanes, partial.medium, distance), 0};
        if (norm == SPF_NORM_FROBENIUS) {
            other.small = __shfl_xor_sync(all_lanes, partial.small, distance);
            other.large = __shfl_xor_sync(all_lanes, partial.large, distance);
        }
        spfi_norm_merge(norm, &partial, &other);
    }
}

/* Every lane of a warp calls this, each for its own stretch of the tile. */
template <spf_norm norm>
__device__ __forceinline__ void add_stretch(const T *tile, int begin, int end, Partial &partial)
{
    const int lane = threadIdx.x % warp_size;
    const bool is_long = end - begin > longest_for_a_thread;
    if (!is_long)
        for (int entry = begin; entry < end; entry++)
            spfi_norm_add_value(norm, &partial, tile[tile_place(entry)]);
    for (unsigned left = __ballot_sync(all_lanes, is_long); left != 0; left &= left - 1) {
        const int owner = __ffs(left) - 1;
        const int stop = __shfl_sync(all_lanes, end, owner);
        Partial shared = {};
        for (int entry = __shfl_sync(all_lanes, begin, owner) + lane; entry < stop;
             entry += warp_size)
            spfi_norm_add_value(norm, &shared, tile[tile_place(entry)]);
        merge_warp<norm>(shared);
        if (lane == owner)
            spfi_norm_merge(norm, &partial, &shared);
    }
}

/* A block's way through its share. `carry_out` is its part so far of `row`, the first unfinished.
 */
template <spf_norm norm>
struct Sweep {
    const row_norms_job &job;
    Share &share;
    Partial &carry_out;
    int32_t first_row, end_row;
    int32_t row = first_row;
    Partial overall = {};

    /* Gives the next rows a thread each, and says whether all of them ended within the tile. */
    __device__ __forceinline__ bool take_rows(const T *tile, int64_t origin, int count)
    {
        const int64_t mine = int64_t(row) + threadIdx.x;
        const bool exists = mine <= end_row && mine < job.count;
        const int64_t begin = exists ? spfi_coo_start(&job.layout.rows, mine) - origin : 0;
        const int64_t end = exists ? spfi_coo_start(&job.layout.rows, mine + 1) - origin : 0;
        const bool ends_here = mine < end_row && end <= count;
        Partial partial = threadIdx.x == 0 ? carry_out : Partial{};
        add_stretch<norm>(tile, int(spfi_min(spfi_max(begin, 0), count)), int(spfi_min(end, count)),
                          partial);
        if (ends_here) {
            add_ell_part<norm>(job, mine, partial);
            if (mine == first_row)
                share.partial_sum = partial;
            else
                spfi_finish_row(&job.wanted, norm, mine, &partial, &overall);
        }
        const int ended = __syncthreads_count(ends_here);
        if (int(threadIdx.x) == ended % block_threads)
            carry_out = ends_here ? Partial{} : partial;
        row += ended;
        return ended == block_threads;
    }
};

template <spf_norm norm>
__global__ void __launch_bounds__(block_threads, resident_blocks)
    add_shares(Successor successor, const row_norms_job job, Share *shares)
{
    __shared__ T tile[tile_entries + tile_entries / warp_size];
    __shared__ Boundary bounds[2];
    __shared__ Partial carry_out;
    begin_kernel(successor);
    if (threadIdx.x < 2)
        bounds[threadIdx.x] = boundary_before(job, blockIdx.x + threadIdx.x);
    if (threadIdx.x == 0)
        carry_out = Partial{};
    __syncthreads();

    Share &share = shares[blockIdx.x];
    Sweep<norm> sweep = {job, share, carry_out, int32_t(bounds[0].row), int32_t(bounds[1].row)};
    const int64_t end = bounds[1].entry;
    int64_t origin = bounds[0].entry;
    T loaded[batch];
    load_batch(job, origin, end, loaded);
    do {
#pragma unroll
        for (int k = 0; k < batch; k++)
            tile[tile_place(k * block_threads + threadIdx.x)] = loaded[k];
        const int count = int(spfi_min(tile_entries, end - origin));
        load_batch(job, origin + count, end, loaded);
        __syncthreads();
        while (sweep.take_rows(tile, origin, count))
            __syncthreads();
        origin += count;
    } while (origin < end);

    merge_block<Partial, merge_overall<norm>>(sweep.overall);
    if (threadIdx.x == 0) {
        share.row = sweep.first_row;
        share.end_row = sweep.end_row;
        share.carry_out = carry_out;
        share.overall = sweep.overall;
    }
}

SPFI_CALLBACK int64_t end_row_before(const void *shares, int64_t block)
{
    return block == 0 ? -1 : static_cast<const Share *>(shares)[block - 1].end_row;
}

template <spf_norm norm>
__device__ __forceinline__ void add_carry(void *sum, const void *shares, int32_t block,
                                          bool ends_row)
{
    const Share &share = static_cast<const Share *>(shares)[block];
    spfi_norm_merge(norm, static_cast<Partial *>(sum),
                    ends_row ? &share.partial_sum : &share.carry_out);
}

template <spf_norm norm>
__global__ void __launch_bounds__(block_threads)
    join_shares(Successor successor, const row_norms_job job, const Share *shares, int count)
{
    Partial overall = {};
    begin_kernel(successor);
    for (int block = threadIdx.x; block < count; block += block_threads) {
        const Share &share = shares[block];
        if (share.row == share.end_row)
            continue;
        /* Most rows begin in the block before the one that ends them. */
        int32_t first = max(block - 1, 0);
        if (end_row_before(shares, first) >= share.row)
            first = int32_t(spfi_last_within(share.row - 1, block, end_row_before, shares));
        Partial partial = {};
        spfi_fix_up(first, block, block, -1, add_carry<norm>, &partial, shares);
        spfi_finish_row(&job.wanted, norm, share.row, &partial, &overall);
        spfi_overall_merge(norm, &overall, &share.overall);
    }
    merge_block<Partial, merge_overall<norm>>(overall);
    if (threadIdx.x == 0 && job.wanted.overall != nullptr)
        *job.wanted.overall = spfi_norm_value(norm, &overall);
}

template <spf_norm norm>
spf_status run(spf_context *ctx, const row_norms_job &job)
{
    Share *shares = static_cast<Share *>(ctx->reduce_parts);
    const int64_t most = spfi_min(most_shares, resident_blocks * ctx->gpu.multiprocessors);
    const int count = int(spfi_min(most, spfi_ceil_div(spfi_row_norms_work(&job), tile_entries)));
    SPFI_TRY(SPFI_BEFORE_OWN_KERNEL(
        ctx, true, launch(ctx, add_shares<norm>, {count, block_threads}, job, shares)));
    return launch(ctx, join_shares<norm>, {1, block_threads}, job, shares, count);
}

} // namespace

static spf_status row_norms_cuda(spf_context *ctx, const row_norms_job *job)
{
    if (job->wanted.norm == SPF_NORM_FROBENIUS)
        return run<SPF_NORM_FROBENIUS>(ctx, *job);
    return job->wanted.norm == SPF_NORM_ONE ? run<SPF_NORM_ONE>(ctx, *job)
                                            : run<SPF_NORM_INF>(ctx, *job);
}

#endif
