#include "formats/packed/columns.h"

#include "backend/primitives.h"
#include "formats/packed/columns_kernels.h"

spf_status spfi_columns_build(spfi_pool *pool, const spfi_schedule *schedule, const int32_t *plain,
                              int64_t nnz, spfi_columns *out)
{
    spf_context *ctx = pool->ctx;
    const int64_t tasks = schedule->count;
    choose_columns_args args = {.tasks = schedule->tasks,
                                .plain = plain,
                                .spare_codes = spfi_is_gpu(ctx) ? 0 : CODE_ALIGNMENT};
    int64_t bytes = 0;
    SPFI_TRY(spfi_alloc(&ctx->temporaries, tasks + 1, sizeof *args.starts, &args.starts));
    SPFI_TRY(spfi_alloc(pool, tasks, sizeof *out->tiles, &out->tiles));
    SPFI_TRY(spfi_alloc(pool, spfi_ceil_div(nnz, SPFI_STEP_ENTRIES), sizeof *out->task_hints,
                        &out->task_hints));
    args.out = *out;
    SPFI_TRY(run_choose_columns(ctx, tasks, &args));
    SPFI_TRY(spfi_scan(ctx, (spfi_indices){args.starts, true}, tasks, &bytes));
    SPFI_TRY(run_place_columns(ctx, tasks, &args));
    /* A product may load a few codes past the last, and ignores them. */
    SPFI_TRY(spfi_alloc_zeroed(pool, bytes + CODE_ALIGNMENT, 1, &out->bytes));
    args.out = *out;
    return run_write_columns(ctx, tasks, &args);
}

spf_status spfi_columns_census(spf_context *ctx, const spfi_schedule *schedule,
                               const spfi_columns *columns, spfi_column_census *out)
{
    SPFI_TRY(run_column_census(
        ctx, schedule->count, &(column_census_args){schedule->tasks, columns->tiles, ctx->result}));
    return spfi_read_back(ctx, out, ctx->result, sizeof *out);
}
