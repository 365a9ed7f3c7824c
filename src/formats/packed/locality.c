#include "formats/packed/locality.h"

#include "backend/primitives.h"
#include "formats/cpu/prefetch.h"
#include "formats/packed/locality_kernels.h"
#include "formats/scatter.h"

enum {
    /* Entries that a multiprocessor must have for each element of x that it copies. */
    ENTRIES_PER_WINDOW_ELEMENT = 2,
    /* The least mean length of a row's segment in a shared-memory column block, and in a cache
       column block. */
    SHARED_SEGMENT_ENTRIES = 16,
    CACHE_SEGMENT_ENTRIES = 2,
    /* Entries for each element of x that repay copying it into a new order. */
    ENTRIES_PER_HOT_COLUMN = 8,
    /* Tiles are reordered only if more than one in this many would move. */
    TILES_PER_MOVED_TILE = 50
};

/* The lines of x for each entry from which columns count as scattered. */
static const double least_scatter = 0.4;

/* How many elements of x each level can keep. A level that is 0 is not used. */
typedef struct {
    int64_t window, cache;
    int64_t windows;
} capacities;

int64_t spfi_window_capacity(const spf_context *ctx, spf_type matrix, spf_type vectors)
{
    const int64_t size = (int64_t)spf_type_size(vectors);
    const int64_t staged =
        spfi_is_gpu(ctx) ? spfi_resident_warps(vectors) * SPFI_STAGED_SUMS * size : 0;
    return spfi_min(spfi_max(ctx->machine.window_bytes - staged, 0),
                    ctx->machine.window_elements * (int64_t)spf_type_size(matrix)) /
           size;
}

static capacities capacities_of(const spf_context *ctx, spf_type type)
{
    return (capacities){spfi_window_capacity(ctx, type, type),
                        ctx->machine.cache_bytes / (int64_t)spf_type_size(type),
                        ctx->machine.windows};
}

/* The cache lines of x for each entry, among nearby entries, judged by samples. */
static spf_status measure_scatter(spf_context *ctx, const spfi_csr *source, double *scatter)
{
    return spfi_measure_scatter(
        ctx, source->columns, source->nnz,
        spfi_ceil_div(ctx->machine.line_bytes, (int64_t)spf_type_size(source->type)), scatter);
}

/* Renumbers the columns if the window would then serve a quarter of the entries, or half if it is
 * too small to repay the copy of x otherwise. */
static spf_status try_hot_columns(spf_matrix *a, const spfi_csr *source, int64_t window,
                                  spfi_locality *out, int32_t **new_numbers)
{
    spf_context *ctx = a->ctx;
    int32_t *counts = NULL;
    int32_t *ranks = NULL;
    spfi_indices order = {NULL, false};
    tally_hot_state tally;
    SPFI_TRY(spfi_alloc_zeroed(&ctx->temporaries, a->cols, sizeof *counts, &counts));
    SPFI_TRY(spfi_alloc(&ctx->temporaries, a->cols, sizeof *ranks, &ranks));
    SPFI_TRY(spfi_alloc(&ctx->temporaries, a->cols, sizeof(int32_t), &order.data));
    SPFI_TRY(
        run_count_column_uses(ctx, a->nnz, &(count_column_uses_args){source->columns, counts}));
    SPFI_TRY(run_rank_column(ctx, a->cols, &(rank_column_args){counts, ranks}));
    SPFI_TRY(spfi_sequence(ctx, order, a->cols));
    SPFI_TRY(spfi_sort(ctx, a->cols, COLUMN_RANKS, &ranks, &order));
    SPFI_TRY(
        run_tally_hot(ctx, a->cols, &(tally_hot_args){order.data, counts, window, ctx->result}));
    SPFI_TRY(spfi_read_back(ctx, &tally, ctx->result, sizeof tally));
    const int64_t share = window < capacities_of(ctx, a->type).window ? 2 : 4;
    if (share * tally.hot_entries < a->nnz || tally.used_columns * ENTRIES_PER_HOT_COLUMN > a->nnz)
        return SPF_OK;

    *new_numbers = counts;
    out->block_width = out->used_columns = tally.used_columns;
    out->window = (int32_t)spfi_min(window, tally.used_columns);
    out->hot_entries = tally.hot_entries;
    SPFI_TRY(
        spfi_alloc(&a->memory, out->used_columns, spfi_work_element(a->type), &out->ordered_x));
    SPFI_TRY(spfi_alloc(&a->memory, out->used_columns, sizeof *out->order, &out->order));
    return spfi_copy_bytes(ctx, out->order, order.data,
                           out->used_columns * (int64_t)sizeof *out->order);
}

/* The most column blocks that leave the rows' segments this long, and that can be numbered in 32
 * bits. */
static int64_t most_column_blocks(const spfi_csr *a, int64_t segment_entries)
{
    return spfi_min(spfi_min(a->nnz / segment_entries, INT32_MAX) / a->rows,
                    SPFI_MOST_COLUMN_BLOCKS);
}

static void cut_column_blocks(const spf_matrix *a, int64_t column_blocks, spfi_locality *out)
{
    out->block_width = spfi_ceil_div(a->cols, column_blocks);
    out->column_blocks = (int32_t)spfi_ceil_div(a->cols, out->block_width);
}

/* A segment of a row takes two offsets, which must fit in the quarter that PACKED may add to CSR.
 */
static int64_t affordable_column_blocks(const spf_matrix *a)
{
    return spfi_csr_bytes(a) / 4 / (2 * spfi_index_size(a->offsets) * a->rows);
}

/* Whether cutting the rows by so many windows leaves their segments long enough. The picoseconds
 * are an H100's, for an entry and for a segment. */
static bool segments_pay(const spf_context *ctx, const spfi_csr *a, int64_t windows, double scatter)
{
    const double segments = (double)(windows * a->rows) / (double)a->nnz;
    if (windows <= most_column_blocks(a, SHARED_SEGMENT_ENTRIES))
        return true;
    return spfi_is_gpu(ctx) && windows <= most_column_blocks(a, 1) && segments <= 0.4 &&
           4.5 + 6.5 * segments < 10.5 * scatter;
}

/* A wide band touches many lines of x, but few at any time, so the cache holds those without column
 * blocks. Only columns that are scattered over the whole of x touch many of its regions too. */
static spf_status spans_x(spf_context *ctx, const spfi_csr *a, bool *answer)
{
    enum { REGIONS = 1 << 13 };
    double scatter = 0;
    SPFI_TRY(
        spfi_measure_scatter(ctx, a->columns, a->nnz, spfi_ceil_div(a->cols, REGIONS), &scatter));
    *answer = scatter > least_scatter;
    return SPF_OK;
}

/* What the sizes and a sample of the columns allow. */
typedef struct {
    capacities room;
    int64_t windows;    /* that x fills, or 0 if the entries would not repay filling one */
    int64_t hot_window; /* for hot columns, or 0 */
    bool is_scattered, fits_windows, overflows_cache;
} prospects;

static spf_status find_prospects(spf_context *ctx, const spfi_csr *a, prospects *p)
{
    const capacities room = capacities_of(ctx, a->type);
    /* On the GPU a second pass over y pays only once x is past a whole half of the cache. */
    const int64_t uncut = spfi_is_gpu(ctx) ? room.cache * 4 / 3 : room.cache;
    *p = (prospects){.room = room};
    const int64_t reach = spfi_is_gpu(ctx) ? a->cols : spfi_cpu_reach(a->columns, a->nnz);
    if (reach * (int64_t)spf_type_size(a->type) <= ctx->machine.near_bytes)
        return SPF_OK;
    if (room.window > 0 && a->nnz >= ENTRIES_PER_WINDOW_ELEMENT * room.windows * room.window)
        p->windows = spfi_ceil_div(a->cols, room.window);
    p->overflows_cache = room.cache > 0 && a->cols > uncut;
    if (p->windows > 0 || (spfi_is_gpu(ctx) && a->nnz >= 4 * ctx->machine.latency_bound_entries))
        p->hot_window = spfi_min(room.window, a->nnz / (ENTRIES_PER_WINDOW_ELEMENT * room.windows));
    double scatter = 0;
    if (p->windows > 1 || p->overflows_cache || (p->windows == 0 && p->hot_window > 0))
        SPFI_TRY(measure_scatter(ctx, a, &scatter));
    p->is_scattered = scatter > least_scatter;
    p->fits_windows = p->windows == 1 || (p->is_scattered && p->windows > 0 &&
                                          segments_pay(ctx, a, p->windows, scatter) &&
                                          ENTRIES_PER_WINDOW_ELEMENT * a->cols <= a->nnz);
    const bool may_cut = spfi_is_gpu(ctx) && p->is_scattered && p->overflows_cache;
    return may_cut ? spans_x(ctx, a, &p->overflows_cache) : SPF_OK;
}

spf_status spfi_locality_pays(spf_context *ctx, const spfi_csr *source, bool *answer)
{
    prospects p;
    SPFI_TRY(find_prospects(ctx, source, &p));
    /* A CPU's prefetches cope with an x that leaves room in the cache. */
    const bool may_be_hot = (spfi_is_gpu(ctx) || source->cols >= p.room.cache) &&
                            p.hot_window > 0 &&
                            ENTRIES_PER_HOT_COLUMN * source->cols <= source->nnz;
    const bool fits_cache =
        p.overflows_cache && most_column_blocks(source, CACHE_SEGMENT_ENTRIES) > 1;
    *answer = p.fits_windows || (p.is_scattered && (may_be_hot || fits_cache));
    return SPF_OK;
}

spf_status spfi_locality_plan(spf_matrix *a, const spfi_csr *source, spfi_locality *out,
                              int32_t **new_numbers)
{
    prospects p;
    *new_numbers = NULL;
    cut_column_blocks(a, 1, out);
    SPFI_TRY(find_prospects(a->ctx, source, &p));
    if (p.fits_windows) {
        cut_column_blocks(a, p.windows, out);
        out->window = (int32_t)out->block_width;
        return SPF_OK;
    }
    if (p.is_scattered && p.hot_window > 0 && a->cols <= a->nnz)
        SPFI_TRY(try_hot_columns(a, source, p.hot_window, out, new_numbers));
    if (p.is_scattered && p.overflows_cache && out->order == NULL) {
        const int64_t most = spfi_min(most_column_blocks(source, CACHE_SEGMENT_ENTRIES),
                                      affordable_column_blocks(a));
        cut_column_blocks(a, spfi_max(1, spfi_min(spfi_ceil_div(a->cols, p.room.cache), most)),
                          out);
    }
    return SPF_OK;
}

spf_status spfi_locality_order_tiles(spf_matrix *a, const spfi_partition *partition,
                                     const int32_t *columns, int32_t **order)
{
    spf_context *ctx = a->ctx;
    place_by_column_args args = {partition->tiles, columns, a->rows, a->cols, NULL, ctx->result};
    spfi_indices sorted = {NULL, false};
    int32_t moved = 0;
    if (!spfi_is_gpu(ctx) || a->cols <= capacities_of(ctx, a->type).cache)
        return SPF_OK;
    SPFI_TRY(spfi_alloc(&ctx->temporaries, partition->count, sizeof *args.places, &args.places));
    SPFI_TRY(spfi_fill_bytes(ctx, args.moved, 0, sizeof moved));
    SPFI_TRY(run_place_by_column(ctx, partition->count, &args));
    SPFI_TRY(spfi_read_back(ctx, &moved, args.moved, sizeof moved));
    if (moved <= partition->count / TILES_PER_MOVED_TILE)
        return SPF_OK;
    SPFI_TRY(spfi_alloc(&ctx->temporaries, partition->count, sizeof **order, &sorted.data));
    SPFI_TRY(spfi_sequence(ctx, sorted, partition->count));
    SPFI_TRY(spfi_sort(ctx, partition->count, a->rows, &args.places, &sorted));
    SPFI_TRY(spfi_alloc(&a->memory, partition->count, sizeof **order, order));
    return spfi_copy_bytes(ctx, *order, sorted.data, partition->count * (int64_t)sizeof **order);
}
