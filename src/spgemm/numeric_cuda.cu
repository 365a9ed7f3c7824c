/* The numeric phase on the GPU. A team holds a row of C in shared memory, and a warp a piece of a
 * long one. Each term finds its entry by binary search.
 *
 * The terms from one row of B fall on different entries, and the rows take turns. So no sum is
 * atomic, and each has a fixed order. A long row of A whose terms meet in few entries is slow. */
#include "backend/pin.h"
#include "spgemm/term.h"
#include "spgemm/terms.cuh"

namespace
{
using namespace spfi;

constexpr int block_warps = 4;
constexpr int block_threads = block_warps * warp_size;

constexpr int resident_blocks = sizeof(spfi_value) > 8 ? 6 : 10;

constexpr int least_span = SPFI_LANE_COLUMNS;

/* Shar's binary search, in which the first probe leaves a range whose length is a power of two. The
 * teams of a warp use one `span`, to which a shorter row is padded. Places are bytes of shared
 * memory, so that a step is three instructions. */
struct Search {
    int span;
    unsigned first, last_start;

    static __device__ int32_t column_at(unsigned place)
    {
        return *reinterpret_cast<const int32_t *>(spfi_dynamic_shared + place);
    }

    template <int step>
    __device__ __forceinline__ unsigned halve(unsigned place, int32_t column) const
    {
        return column_at(place + step * sizeof(int32_t)) <= column ? place + step * sizeof(int32_t)
                                                                   : place;
    }

    /* Makes the steps of at least this length. */
    template <int step = 1>
    __device__ __forceinline__ unsigned descend(int32_t column) const
    {
        if constexpr (step < SPFI_LARGEST_TEAM * SPFI_LANE_COLUMNS)
            if (step < least_span || step < span)
                return halve<step>(descend<2 * step>(column), column);
        return column_at(last_start) <= column ? last_start : first;
    }

    __device__ __forceinline__ unsigned index_of(int32_t column) const
    {
        return (descend(column) - first) / sizeof(int32_t);
    }
};

/* `length` entries of the row, from position `first` of C on. Each team has room for `capacity`. */
template <int lanes, class Index, class Clip>
__device__ __forceinline__ void multiply(const spfi_spgemm &p, int capacity, int64_t row,
                                         int64_t first, int length, Clip clip)
{
    using Walk = Terms<lanes, Index, spfi_value>;
    __shared__ typename Walk::Source sources[block_threads];
    const int team = Team<lanes>::number();
    spfi_value *sums = dynamic_shared<spfi_value>() + team * capacity;
    const unsigned start =
        block_threads / lanes * capacity * sizeof(spfi_value) + team * capacity * sizeof(int32_t);
    const int span = 1 << (31 - __clz(Team<lanes>::largest(length) | least_span));
    const Search search = {span, start, start + max(length - span, 0) * unsigned(sizeof(int32_t))};
    const int32_t *pattern = p.c.columns + first;
    SPFI_PIN(pattern);
#pragma unroll 2
    for (int i = Team<lanes>::lane(); i < max(length, span); i += lanes) {
        reinterpret_cast<int32_t *>(spfi_dynamic_shared + start)[i] =
            i < length ? load_once(pattern + unsigned(i)) : INT32_MAX;
        sums[i] = 0;
    }
    Walk{p.a, p.b, sources + team * lanes}.for_each(
        length > 0 ? row : -1, {}, clip, [&](const Term<spfi_value> &term) {
            const spfi_value product = spfi_term(term.a, term.b);
            spfi_value *sum = sums + search.index_of(term.column);
            const int turn = term.exists ? term.turn : -1;
            const int last = -warp_min(-turn);
#pragma unroll 1
            for (int now = 0; now <= last; now++) {
                if (now == turn)
                    *sum += product;
                __syncwarp();
            }
            return true;
        });
    spfi_value *values = static_cast<spfi_value *>(p.c.values) + first;
    SPFI_PIN(values);
#pragma unroll 1
    for (int i = Team<lanes>::lane(); i < length; i += lanes)
        values[unsigned(i)] = sums[i];
}

template <int lanes, class Index>
__global__ void __launch_bounds__(block_threads, resident_blocks)
    multiply_rows(Successor successor, const spfi_spgemm p)
{
    const int64_t row = int64_t(blockIdx.x) * (block_threads / lanes) + Team<lanes>::number();
    const int capacity = p.numeric.pieces.rule.longest_whole;
    begin_kernel(successor);
    const int64_t first = spfi_index(p.c.offsets, spfi_min(row, p.c.rows));
    const int64_t length = spfi_index(p.c.offsets, spfi_min(row + 1, p.c.rows)) - first;
    const bool takes = length > 0 && length <= capacity && !spfi_is_hub(&p.hubs, &p.a, row);
    multiply<lanes, Index>(p, capacity, row, first, takes ? int(length) : 0, WholeRows());
}

template <class Index>
__global__ void __launch_bounds__(block_threads, resident_blocks)
    multiply_pieces(Successor successor, const spfi_spgemm p)
{
    const int64_t number = int64_t(blockIdx.x) * block_warps + warp_number();
    begin_kernel(successor);
    if (number >= p.numeric.pieces.count)
        return;
    const spfi_piece piece = p.numeric.pieces.list[number];
    if (spfi_is_hub(&p.hubs, &p.a, piece.row))
        return;
    const int64_t first = spfi_index(p.c.offsets, piece.row);
    const ColumnRange range = {p.b.columns, p.c.columns[first + piece.begin],
                               p.c.columns[first + piece.end - 1]};
    multiply<warp_size, Index>(p, p.numeric.pieces.rule.length, piece.row, first + piece.begin,
                               piece.end - piece.begin, [&](Index &begin, Index &end) {
                                   if (piece.count > 1)
                                       range(begin, end);
                               });
}

Grid grid_for(int64_t count, int lanes, int capacity)
{
    const int teams = block_threads / lanes;
    return {spfi_ceil_div(count, teams), block_threads,
            teams * capacity * (sizeof(spfi_value) + sizeof(int32_t))};
}

template <class Index>
spf_status run(const spf_context *ctx, const spfi_spgemm &p)
{
    const spfi_pieces &pieces = p.numeric.pieces;
    SPFI_TRY(launch(ctx, multiply_pieces<Index>,
                    grid_for(pieces.count, warp_size, pieces.rule.length), p));
    return with_team(p.numeric.lanes, [&](auto lanes) {
        return launch(ctx, multiply_rows<lanes(), Index>,
                      grid_for(p.c.rows, lanes(), pieces.rule.longest_whole), p);
    });
}

} // namespace

spf_status SPFI_INSTANCE(spfi_numeric_cuda)(const spf_context *ctx, const spfi_spgemm *product)
{
    return product->b.offsets.wide ? run<int64_t>(ctx, *product) : run<int32_t>(ctx, *product);
}
