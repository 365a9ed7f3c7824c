/* SpMM on the GPU. A team of lanes takes a row, and a warp takes a piece of a long one.
 *
 * Within a team, neighbouring lanes take neighbouring packs of a row of X, so each gather uses
 * whole sectors. Several such groups take the row's entries in turn, and add their sums at the end.
 * It is bound by those gathers, so it is as fast as the rows' numbering keeps X in the caches. */
#ifndef SPFI_FORMATS_SPMM_KERNEL_CUDA_CUH
#define SPFI_FORMATS_SPMM_KERNEL_CUDA_CUH

#include "backend/cuda/launch.cuh"

#include <algorithm>

namespace
{
using namespace spfi;
using T = spfi_element;

constexpr int block_warps = 4;
constexpr int block_threads = block_warps * warp_size;
constexpr int full_pack = SPFI_PACK_BYTES / sizeof(T);
constexpr int pass_columns = SPFI_PASS_BYTES / sizeof(T);

template <int size>
struct alignas(size * sizeof(T)) Pack {
    T at[size];
};

/* A lane holds `packs` packs of `size` columns for each of `height` rows, and has the loads of
 * `batch` entries in flight. Packs of one element take any strides. */
template <int height_, int size_, int packs_, int batch_, bool far = false>
struct Tile {
    static constexpr int height = height_, size = size_, packs = packs_, batch = batch_;
    static constexpr bool is_far = far; /* X's rows are 2^32 bytes apart, or more */
    /* As many blocks as leave all that in registers, beside the addresses. */
    static constexpr int words =
        ((batch + height) * size * packs * sizeof(T) + batch * height * sizeof(spfi_value)) / 4;
    static constexpr int addresses = (SPMM_SPLITS_ROWS ? 18 : 24) + 2 * packs - (size > 1 ? 2 : 0);
    static constexpr int registers = std::clamp((words + addresses + 7) / 8 * 8, 32, 256);
    static constexpr int resident_blocks = (1 << 16) / registers / block_threads;
};

struct Job {
    spfi_spmm spmm;
    int column_bits, entry_bits; /* a team is 2^entry_bits groups of 2^column_bits lanes */
    bool rows_side_by_side;      /* a column-major X: neighbouring lanes take neighbouring rows */
    bool stores_packs;
    uint32_t row_bytes; /* of X, unless its rows are far apart */
    int32_t longest_whole;
    unsigned piece_blocks;
    int64_t piece_count;
    const spfi_piece *pieces;
    const int32_t *order;
    T *partial_sums;
    unsigned *tickets;
};

template <class S>
struct Lane {
    using P = Pack<S::size>;
    int first_column, pack_distance;
    int group, groups;
    P sums[S::height][S::packs];

    __device__ int column(int pack) const
    {
        return first_column + pack * pack_distance;
    }

    /* A pack past X's last column repeats its first, and is never stored. */
    __device__ __forceinline__ void add_entries(const Job &job, const spmm_row &row, unsigned begin,
                                                unsigned end)
    {
        const spfi_dense &x = job.spmm.x;
        const char *origins[S::packs];
#pragma unroll
        for (int p = 0; p < S::packs; p++) {
            const unsigned j = column(p) < int(x.cols) ? column(p) : 0;
            origins[p] = static_cast<const char *>(x.values) +
                         j * (S::size > 1 ? 1 : x.column_stride) * sizeof(T);
            SPFI_PIN(origins[p]);
        }
#pragma unroll 1
        for (unsigned k = begin + group; k < end; k += S::batch * groups) {
            spfi_value values[S::batch][S::height];
            unsigned columns[S::batch];
            bool exists[S::batch];
            P factors[S::batch][S::packs];
#pragma unroll
            for (int b = 0; b < S::batch; b++) {
                const bool within = b == 0 || k + b * groups < end;
                const auto index =
                    std::conditional_t<SPMM_SPLITS_ROWS, unsigned, uint64_t>(k) + b * groups;
                const spmm_entry entry = block_column_of(&row, S::height, index);
                const bool constant = is_constant(&row, unsigned(index));
                exists[b] = within && entry_exists(&row, index);
                columns[b] = (within ? *entry.column : 0) + entry.shift;
#pragma unroll
                for (int r = 0; r < S::height; r++)
                    values[b][r] = within && !constant ? entry.values[r] : 0;
                if (within && constant)
                    values[b][0] = constant_of(&row, index);
            }
#pragma unroll
            for (int b = 0; b < S::batch; b++)
#pragma unroll
                for (int p = 0; p < S::packs; p++) {
                    const char *address =
                        origins[p] + columns[b] * (S::is_far ? x.row_stride * sizeof(T)
                                                             : uint64_t(job.row_bytes));
                    factors[b][p] = exists[b] ? *reinterpret_cast<const P *>(address) : P{};
                }
#pragma unroll
            for (int b = 0; b < S::batch; b++)
                each([&](T &sum, int r, int p, int i) {
                    sum += spfi_factor_of(values[b][r], job.spmm.conjugates) * factors[b][p].at[i];
                });
        }
    }

    template <class Action>
    __device__ __forceinline__ void each(Action action)
    {
#pragma unroll
        for (int r = 0; r < S::height; r++)
#pragma unroll
            for (int p = 0; p < S::packs; p++)
#pragma unroll
                for (int i = 0; i < S::size; i++)
                    action(sums[r][p].at[i], r, p, i);
    }

    __device__ __forceinline__ void add_groups(int column_bits)
    {
#pragma unroll 1
        for (int distance = groups / 2; distance > 0; distance /= 2)
            each([&](T &sum, int, int, int) {
                sum += __shfl_xor_sync(all_lanes, sum, distance << column_bits);
            });
    }

    /* Says whether this warp is the last of its row's, and if so gives it the row's sums. */
    __device__ __forceinline__ bool add_pieces(const Job &job, int64_t number, spfi_piece piece)
    {
        T *partial = job.partial_sums + (number - piece.index) * pass_columns;
        const int width = int(job.spmm.x.cols);
        each([&](T &sum, int, int p, int i) {
            if (group == 0 && column(p) + i < width)
                partial[int64_t(piece.index) * pass_columns + column(p) + i] = sum;
            sum = 0;
        });
        __syncwarp();
        if (!__any_sync(all_lanes,
                        lane_number() == 0 &&
                            take_ticket(job.tickets + number - piece.index, piece.count - 1)))
            return false;
        __threadfence();
#pragma unroll 4
        for (int64_t k = group; k < piece.count; k += groups)
            each([&](T &sum, int, int p, int i) {
                sum +=
                    column(p) + i < width ? __ldcg(partial + k * pass_columns + column(p) + i) : 0;
            });
        add_groups(job.column_bits);
        return true;
    }

    __device__ __forceinline__ void put_pack(const Job &job, int64_t row, int first, P sum) const
    {
        const spfi_spmm &spmm = job.spmm;
        if (S::size > 1 && job.stores_packs) {
            P *y = reinterpret_cast<P *>(static_cast<T *>(spmm.y.values) + row * spmm.y.row_stride +
                                         first);
            P pack = spfi_from_scalar(spmm.beta) != 0 ? *y : P{};
#pragma unroll
            for (int i = 0; i < S::size; i++)
                spmm_put(&spmm, pack.at + i, sum.at[i]);
            *y = pack;
            return;
        }
#pragma unroll
        for (int i = 0; i < S::size; i++)
            if (first + i < int(spmm.y.cols))
                spmm_put(&spmm, spmm_y(&spmm, row, first + i), sum.at[i]);
    }

    __device__ __forceinline__ void put_unpadded(const spmm_layout &layout, const spfi_spmm &spmm,
                                                 int64_t first_row) const
    {
#pragma unroll 1
        for (int k = 0; k < S::height * S::packs * S::size; k++) {
            const int64_t row = first_row + k / (S::packs * S::size);
            const int j = column(k / S::size % S::packs) + k % S::size;
            if (j < spmm.y.cols)
                spmm_put(&spmm, spmm_y(&spmm, row, j), spmm_sum_again(&layout, &spmm, row, j));
        }
    }

    __device__ __forceinline__ void put(const spmm_layout &layout, const Job &job, int64_t number)
    {
        T all = 0;
        each([&](T &sum, int, int, int) { all += sum; });
        if (spmm_may_be_spoiled(all))
            return put_unpadded(layout, job.spmm, number * S::height);
#pragma unroll
        for (int r = 0; r < S::height; r++)
#pragma unroll
            for (int p = 0; p < S::packs; p++)
                if (column(p) < int(job.spmm.y.cols))
                    put_pack(job, number * S::height + r, column(p), sums[r][p]);
    }
};

template <class S>
__device__ __forceinline__ Lane<S> lane_at(int place, int column_bits, int entry_bits)
{
    entry_bits = SPMM_SPLITS_ROWS ? entry_bits : 0;
    return {(place & ((1 << column_bits) - 1)) * S::size,
            S::size << column_bits,
            place >> column_bits & ((1 << entry_bits) - 1),
            1 << entry_bits,
            {}};
}

template <class S>
__device__ __forceinline__ void multiply_piece(const spmm_layout &layout, const Job &job)
{
    const int64_t turn = int64_t(blockIdx.x) * block_warps + warp_number();
    if (turn >= job.piece_count)
        return;
    const int32_t number = job.order[turn];
    const spfi_piece piece = job.pieces[number];
    Lane<S> lane = lane_at<S>(lane_number(), job.column_bits, 5 - job.column_bits);
    lane.add_entries(job, open_row(&layout, piece.row), piece.begin, piece.end);
    lane.add_groups(job.column_bits);
    if ((piece.count == 1 || lane.add_pieces(job, number, piece)) && lane.group == 0)
        lane.put(layout, job, piece.row);
}

template <class S>
__device__ __forceinline__ void multiply_row(const spmm_layout &layout, const Job &job)
{
    const int team_bits = job.column_bits + job.entry_bits;
    const int teams = block_threads >> team_bits;
    const int team = job.rows_side_by_side ? threadIdx.x & (teams - 1) : threadIdx.x >> team_bits;
    const int place = job.rows_side_by_side ? threadIdx.x >> (31 - __clz(teams)) : threadIdx.x;
    const unsigned number = (blockIdx.x - job.piece_blocks) * teams + team;
    const spmm_row row = open_row(&layout, min(number, unsigned(layout.shape.rows) - 1));
    const bool takes = number < unsigned(layout.shape.rows) && row.length <= job.longest_whole &&
                       (row.length > 0 || !layout.shape.skips_empty_rows);
    Lane<S> lane = lane_at<S>(place, job.column_bits, job.entry_bits);
    lane.add_entries(job, row, 0, takes ? row.length : 0);
    lane.add_groups(job.column_bits);
    if (takes && lane.group == 0)
        lane.put(layout, job, number);
}

/* The pieces come first, since the last of each long row has more to do. */
template <class S>
__global__ void __launch_bounds__(block_threads, S::resident_blocks)
    spmm_kernel(Successor successor, const spmm_layout layout, const Job job)
{
    begin_kernel(successor);
    if (SPMM_SPLITS_ROWS && S::height == 1 && blockIdx.x < job.piece_blocks)
        multiply_piece<S>(layout, job);
    else
        multiply_row<S>(layout, job);
}

/* Whether the block's rows are whole packs of this size. */
bool has_packs(const spfi_dense &block, int64_t cols, int size)
{
    return block.column_stride == 1 && block.row_stride % size == 0 && cols % size == 0 &&
           reinterpret_cast<uintptr_t>(block.values) % (size * sizeof(T)) == 0;
}

/* The mean length of the rows that are taken whole. */
int64_t usual_length(const spmm_shape &shape)
{
    return (shape.entries - (shape.pieces != nullptr ? shape.pieces->entries : 0)) / shape.rows;
}

/* Adding up the groups is dear. But lanes that each take a row of their own load the matrix in
 * scraps, and the more so the fewer columns there are. */
int entry_bits_for(const spmm_shape &shape, int column_bits)
{
    const int lane_entries = column_bits == 0 ? 6 : column_bits == 1 ? 8 : 16;
    const int bits = spfi_bit_length(uint64_t(usual_length(shape) / lane_entries));
    return shape.is_column_major ? 0 : std::min(bits, 5 - column_bits);
}

/* The lanes across a row of X, if each takes so many columns. */
int column_bits_for(int64_t cols, int lane_columns)
{
    return spfi_bit_length(uint64_t(spfi_ceil_div(cols, lane_columns) - 1));
}

template <class S>
spf_status run_tile(const spf_context *ctx, const spmm_layout &layout, const spfi_spmm &spmm,
                    int least_column_bits = 0)
{
    const spmm_shape &shape = layout.shape;
    Job job = {};
    job.spmm = spmm;
    job.column_bits = std::max(column_bits_for(spmm.x.cols, S::size * S::packs), least_column_bits);
    job.entry_bits = entry_bits_for(shape, job.column_bits);
    job.rows_side_by_side = shape.is_column_major && spmm.x.column_stride != 1;
    job.stores_packs = has_packs(spmm.y, spmm.y.cols, S::size);
    job.row_bytes = uint32_t(spmm.x.row_stride * sizeof(T));
    job.longest_whole = INT32_MAX;
    if (shape.pieces != nullptr) {
        job.longest_whole = shape.pieces->rule.longest_whole;
        job.piece_count = shape.pieces->count;
        job.piece_blocks = unsigned(spfi_ceil_div(job.piece_count, block_warps));
        job.pieces = shape.pieces->list;
        job.partial_sums = static_cast<T *>(spmm.plan->partial_sums);
        job.order = spmm.plan->order;
        job.tickets = spmm.plan->tickets;
    }
    const int teams = block_threads >> (job.column_bits + job.entry_bits);
    return launch(ctx, spmm_kernel<S>,
                  {job.piece_blocks + spfi_ceil_div(shape.rows, teams), block_threads}, layout,
                  job);
}

/* Short rows would leave a long batch empty, and gain more from having more warps. */
template <int height, int size, int packs>
spf_status run_batches(const spf_context *ctx, const spmm_layout &layout, const spfi_spmm &spmm,
                       int least_column_bits = 0)
{
    constexpr int short_row = 20;
    if constexpr (height == 1)
        if (layout.shape.entries >= short_row * layout.shape.rows)
            return run_tile<Tile<height, size, packs, 4>>(ctx, layout, spmm, least_column_bits);
    return run_tile<Tile<height, size, packs, height <= 4 ? 2 : 1>>(ctx, layout, spmm,
                                                                    least_column_bits);
}

/* A second pack halves the work on the entries, but also the lanes that load them together. And a
 * scattered row of X comes soonest from memory if each request is for a whole cache line. */
constexpr int packs_for(int height, int64_t cols)
{
    constexpr int most_with_one = (SPMM_HAS_BLOCKS ? 4 : SPMM_SPLITS_ROWS ? 8 : 1) * full_pack;
    return height <= 4 && cols > most_with_one ? 2 : 1;
}

template <int height>
spf_status run_full_packs(const spf_context *ctx, const spmm_layout &layout, const spfi_spmm &spmm)
{
    return packs_for(height, spmm.x.cols) == 1
               ? run_batches<height, full_pack, 1>(ctx, layout, spmm)
               : run_batches<height, full_pack, packs_for(height, pass_columns)>(ctx, layout, spmm);
}

/* With the teams that aligned rows would get, so that the bits do not depend on X's address. */
template <int height>
spf_status run_unaligned(const spf_context *ctx, const spmm_layout &layout, const spfi_spmm &spmm)
{
    const int bits = column_bits_for(spmm.x.cols, full_pack * packs_for(height, spmm.x.cols));
    spfi_spmm part = spmm;
    for (int64_t first = 0; first < spmm.x.cols; first += 4 << bits) {
        part.x = spfi_dense_columns(spmm.x, first, 4 << bits);
        part.y = spfi_dense_columns(spmm.y, first, 4 << bits);
        SPFI_TRY((run_batches<height, 1, 4>(ctx, layout, part, bits)));
    }
    return SPF_OK;
}

/* A complex element is about a pack by itself, so few tiles serve every stride and address. */
template <int height>
spf_status run_complex(const spf_context *ctx, const spmm_layout *layout, const spfi_spmm *spmm)
{
    constexpr int batch = height == 1 ? 2 : 1;
    if constexpr (height == 1)
        if (spmm->x.cols <= 8)
            return run_tile<Tile<height, 1, 1, 4, true>>(ctx, *layout, *spmm);
    return run_tile<Tile<height, 1, 2, batch, true>>(ctx, *layout, *spmm);
}

template <int height>
spf_status run_real(const spf_context *ctx, const spmm_layout *layout, const spfi_spmm *spmm)
{
    const spfi_dense &x = spmm->x;
    if (x.row_stride > int64_t(UINT32_MAX / sizeof(T)))
        return run_tile<Tile<height, 1, 4, 1, true>>(ctx, *layout, *spmm);
    if (has_packs(x, x.values == spmm->plan->panel ? x.row_stride : x.cols, full_pack))
        return run_full_packs<height>(ctx, *layout, *spmm);
    if (x.column_stride == 1 && x.cols % full_pack == 0)
        return run_unaligned<height>(ctx, *layout, *spmm);
    if constexpr (full_pack > 2)
        if (x.cols == 2 && has_packs(x, 2, 2))
            return run_batches<height, 2, 1>(ctx, *layout, *spmm);
    if constexpr (height == 1)
        if (x.cols <= 2)
            return run_batches<height, 1, 2>(ctx, *layout, *spmm);
    if constexpr (height == 1 && SPMM_SPLITS_ROWS)
        if (x.cols >= 8 && x.column_stride != 1 && !layout->shape.is_column_major &&
            usual_length(layout->shape) < 8)
            return run_tile<Tile<height, 1, 8, 1>>(ctx, *layout, *spmm);
    return run_batches<height, 1, 4>(ctx, *layout, *spmm);
}

template <int height = SPMM_LEAST_HEIGHT>
spf_status run_spmm(const spf_context *ctx, const spmm_layout *layout, const spfi_spmm *spmm)
{
    if constexpr (height < SPMM_MOST_HEIGHT)
        if (layout->shape.height > height)
            return run_spmm<height + 1>(ctx, layout, spmm);
    if constexpr (SPFI_COMPLEX)
        return run_complex<height>(ctx, layout, spmm);
    else
        return run_real<height>(ctx, layout, spmm);
}

} // namespace

#endif
