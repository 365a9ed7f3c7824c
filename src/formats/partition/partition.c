#include "formats/partition/partition.h"

#include "backend/primitives.h"
#include "formats/partition/partition_kernels.h"

enum {
    USUAL_STEPS = 6,
    SHORT_STEPS = 2,
    /* A matrix that one wave of warps can finish in this many steps is not given a second wave. */
    ONE_WAVE_STEPS = 7,
    /* Where most rows are longer than a usual tile, longer tiles split fewer of them. PACKED
     * counts on a tile, with the row that it may finish, staying under 2^14 entries. */
    LONG_ROW_STEPS = 28,
    /* A tile is planned this much short of whole steps, which leaves room to align its start and to
     * move its ends to those of rows. */
    TILE_SLACK = SPFI_STEP_ALIGNMENT + 16,
    /* Adding up a split row costs about as much as two steps. */
    ALWAYS_WHOLE_ROW = 2 * SPFI_STEP_ENTRIES
};

static int64_t work_in_steps(int64_t steps)
{
    return steps * SPFI_STEP_ENTRIES - TILE_SLACK;
}

static int64_t work_per_tile(const spf_context *ctx, const spfi_workload *work)
{
    if (!spfi_is_gpu(ctx))
        return SPFI_CPU_TILE_WORK;
    const int64_t rows = work->blocks * work->rows;
    const int64_t warps = ctx->gpu.multiprocessors * spfi_resident_warps(work->type);
    const int64_t per_warp = spfi_ceil_div(work->nnz + rows / ROWS_PER_ENTRY_OF_WORK, warps);
    const int64_t steps = spfi_ceil_div(per_warp + TILE_SLACK, SPFI_STEP_ENTRIES);
    if (steps <= ONE_WAVE_STEPS)
        return work_in_steps(steps);
    if (work->nnz / rows < work_in_steps(USUAL_STEPS))
        return work_in_steps(USUAL_STEPS);
    /* So few tiles must come in whole waves. */
    return spfi_ceil_div(per_warp, spfi_ceil_div(per_warp, work_in_steps(LONG_ROW_STEPS)));
}

/* The last tiles to start would leave most of a GPU idle while they finish. So the work of half a
 * wave is cut into short ones, as in guided self-scheduling. */
static int64_t full_tiles(const spf_context *ctx, const spfi_workload *work, int64_t tile_work)
{
    const int64_t warps = ctx->gpu.multiprocessors * spfi_resident_warps(work->type);
    const int64_t tiles = (work->nnz + work->rows / ROWS_PER_ENTRY_OF_WORK) / tile_work;
    const bool tapers = spfi_is_gpu(ctx) && !work->needs_equal_tiles && tiles > warps &&
                        tile_work == work_in_steps(USUAL_STEPS);
    return tapers ? tiles - warps / 2 : INT32_MAX;
}

static spf_status count_by_block(spf_context *ctx, place_tile_args *args, int32_t *first_tiles)
{
    const int64_t blocks = args->work.blocks;
    SPFI_TRY(spfi_alloc(&ctx->temporaries, blocks + 1, sizeof *first_tiles, &args->first_tiles));
    SPFI_TRY(run_count_tiles(ctx, blocks, args));
    SPFI_TRY(spfi_scan(ctx, spfi_narrow_indices(args->first_tiles), blocks, NULL));
    SPFI_TRY(spfi_read_back(ctx, first_tiles, args->first_tiles,
                            (blocks + 1) * (int64_t)sizeof *first_tiles));
    args->count = first_tiles[blocks];
    return SPF_OK;
}

spf_status spfi_partition_build(spfi_pool *pool, const spfi_workload *work, spfi_partition *out,
                                int32_t *first_tiles)
{
    place_tile_args args = {.work = *work, .tile_work = work_per_tile(pool->ctx, work)};
    args.longest_whole_row = spfi_max(args.tile_work, ALWAYS_WHOLE_ROW);
    args.full_tiles = full_tiles(pool->ctx, work, args.tile_work);
    args.short_work = work_in_steps(SHORT_STEPS);
    args.count = tiles_for(&args, work->nnz);
    if (work->blocks > 1) {
        SPFI_TRY(count_by_block(pool->ctx, &args, first_tiles));
    } else if (first_tiles != NULL) {
        first_tiles[0] = 0;
        first_tiles[1] = args.count;
    }

    out->count = args.count;
    SPFI_TRY(spfi_alloc(pool, (int64_t)out->count + 1, sizeof *out->tiles, &out->tiles));
    SPFI_TRY(spfi_alloc(pool, out->count, (size_t)2 * SPFI_LARGEST_ELEMENT, &out->carries));
    SPFI_TRY(spfi_alloc_zeroed(pool, out->count, sizeof *out->tickets, &out->tickets));
    args.tiles = out->tiles;
    return run_place_tile(pool->ctx, (int64_t)out->count + 1, &args);
}

spf_status spfi_has_empty_rows(spf_context *ctx, const spfi_workload *work, bool *answer)
{
    int64_t first = -1;
    SPFI_TRY(run_row_is_empty(ctx, work->blocks * work->rows, &(row_is_empty_args){work->offsets},
                              &first));
    *answer = first >= 0;
    return SPF_OK;
}

spf_status spfi_partition_flag_rows(spfi_pool *pool, const spfi_workload *work,
                                    spfi_partition *partition)
{
    const int64_t rows = work->blocks * work->rows;
    const int64_t words = spfi_ceil_div(rows, 32);
    bool has_empty_rows = false;
    /* Allocating before the wait hides it behind the kernels that are still running. */
    SPFI_TRY(spfi_alloc_zeroed(pool, spfi_ceil_div(work->nnz, 32), sizeof(uint32_t),
                               &partition->row_ends));
    SPFI_TRY(spfi_has_empty_rows(pool->ctx, work, &has_empty_rows));
    /* A product reads two words at a time. */
    if (has_empty_rows)
        SPFI_TRY(spfi_alloc_zeroed(pool, words + 1, sizeof(uint32_t), &partition->occupied));
    return run_flag_rows(
        pool->ctx, words,
        &(flag_rows_args){work->offsets, rows, partition->row_ends, partition->occupied});
}
