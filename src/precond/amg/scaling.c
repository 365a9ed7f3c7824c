/* The diagonal scaling of a level. */
#include "precond/amg/distributed/share.h"
#include "precond/amg/scaling_kernels.h"

static spf_status check_rows(const spfi_level *level, const amg_scaling *args)
{
    spf_context *ctx = level->memory.ctx;
    int64_t row = -1;
    double root = 0;
    SPFI_TRY(run_amg_is_bad_row(ctx, args->a.type, args->a.rows, args, &row));
    if (row < 0)
        return SPF_OK;
    SPFI_TRY(spfi_read_back(ctx, &root, args->diagonal.roots + row, sizeof root));
    row += level->share != NULL ? level->share->first_row : 0;
    if (root == 0)
        return SPFI_FAIL(
            SPF_ERROR_ZERO_DIAGONAL,
            "multigrid needs a diagonal, but that of row %" PRId64 " is zero or missing", row);
    return SPFI_INVALID(
        "row %" PRId64 " meets a value that is not finite, or that dwarfs the diagonal", row);
}

static spf_status find_scale(const spfi_level *level, const amg_scaling *args)
{
    enum { LONG_ROW = 24 };
    const spfi_csr *a = &args->a;
    SPFI_TRY(spfi_fetch_reals(level, args->diagonal.roots));
    return (a->nnz > LONG_ROW * a->rows ? run_amg_scale_long
                                        : run_amg_scale)(level->memory.ctx, a->type, a->rows, args);
}

/* A ghost weighs nothing, since its owner counts it. */
static spf_status weigh_finest(const spfi_level *level, spfi_diagonal *diagonal)
{
    spf_context *ctx = level->memory.ctx;
    diagonal->weights = diagonal->roots;
    if (level->length == level->a.rows)
        return SPF_OK;
    SPFI_TRY(spfi_alloc_zeroed(&ctx->temporaries, level->length, sizeof *diagonal->weights,
                               &diagonal->weights));
    return spfi_copy_bytes(ctx, diagonal->weights, diagonal->roots,
                           level->a.rows * (int64_t)sizeof *diagonal->roots);
}

spf_status spfi_scale_finest(spfi_level *level, spfi_diagonal *diagonal)
{
    spf_context *ctx = level->memory.ctx;
    const int64_t rows = level->a.rows;
    amg_scaling args = {.a = level->a};
    SPFI_TRY(spfi_alloc_zeroed(&ctx->temporaries, 1, sizeof *diagonal->needs_double,
                               &diagonal->needs_double));
    SPFI_TRY(
        spfi_alloc(&ctx->temporaries, level->length, sizeof *diagonal->roots, &diagonal->roots));
    args.diagonal = *diagonal;
    SPFI_TRY(run_amg_root(ctx, args.a.type, rows, &args));
    SPFI_TRY(weigh_finest(level, diagonal));
    /* An old scale stays unless the new one is sound, on every process. */
    SPFI_TRY(spfi_alloc(level->scale == NULL ? &level->memory : &ctx->temporaries, level->length,
                        sizeof *args.scale, &args.scale));
    SPFI_TRY(find_scale(level, &args));
    SPFI_TRY(check_rows(level, &args));
    SPFI_TRY(spfi_meet(spfi_network_of(level)));
    if (level->scale != NULL)
        return spfi_copy_bytes(ctx, level->scale, args.scale, rows * (int64_t)sizeof *args.scale);
    level->scale = args.scale;
    return SPF_OK;
}

static spf_status weigh(const spfi_level *level, const amg_scaling *args)
{
    spf_context *ctx = level->memory.ctx;
    const int64_t rows = level->a.rows;
    const spf_array weights = spf_array_f64(args->diagonal.weights, level->length);
    const spf_array ghosts = spf_array_slice(weights, rows, level->length - rows);
    SPFI_TRY(spfi_fetch_reals(level, args->diagonal.roots));
    SPFI_TRY(run_amg_weigh(ctx, args->a.type, args->restriction.rows, args));
    SPFI_TRY(spfi_add_back_reals(level, weights.data));
    SPFI_TRY(spfi_fill_bytes(ctx, ghosts.data, 0, spfi_array_bytes(ghosts)));
    return run_amg_judge(ctx, args->a.type, rows, args);
}

spf_status spfi_scale_coarser(spfi_level *level, spfi_diagonal *diagonal)
{
    spf_context *ctx = level->memory.ctx;
    const spfi_diagonal finer = *diagonal;
    const int64_t length = level->length;
    if (level->scale == NULL)
        SPFI_TRY(spfi_alloc(&level->memory, length, sizeof *level->scale, &level->scale));
    SPFI_TRY(spfi_alloc_with_ghosts(level, &ctx->temporaries, 2 * length + 1,
                                    sizeof *diagonal->roots, &diagonal->roots));
    diagonal->weights = diagonal->roots + length;
    const amg_scaling args = {level->a, *diagonal, level->scale, level[-1].galerkin.outer.a, finer};
    SPFI_TRY(run_amg_root(ctx, args.a.type, level->a.rows, &args));
    SPFI_TRY(weigh(level, &args));
    return find_scale(level, &args);
}
