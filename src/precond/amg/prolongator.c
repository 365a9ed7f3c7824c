/* The prolongator: the tentative one after a step of damped Jacobi. */
#include "backend/primitives.h"
#include "precond/amg/distributed/share.h"
#include "precond/amg/pattern_kernels.h"
#include "precond/amg/prolongator_kernels.h"

/* Smoothing would make the next level dense at a node that meets most others, and everywhere in a
 * graph whose neighbourhoods grow much faster than a mesh's. */
static spf_status count_entries(spfi_level *level, amg_pattern *args)
{
    enum { ALWAYS_SMOOTHED = 256, MEANS = 16, MOST_TERMS_PER_ENTRY = 150 };
    spf_context *ctx = level->memory.ctx;
    double terms = 0;
    args->aggregates.longest_smoothed =
        spfi_max(ALWAYS_SMOOTHED, MEANS * level->a.nnz / spfi_max(args->nodes.rows, 1));
    SPFI_TRY(run_amg_count_reach(ctx, args->nodes.rows, args));
    SPFI_TRY(spfi_read_back(ctx, &terms, args->terms, sizeof terms));
    if (terms > MOST_TERMS_PER_ENTRY * (double)args->nodes.nnz) {
        args->aggregates.longest_smoothed = 0;
        SPFI_TRY(run_amg_count_reach(ctx, args->nodes.rows, args));
    }
    level->aggregates = args->aggregates;
    return spfi_scan(ctx, args->p.offsets, args->p.rows, &args->p.nnz);
}

spf_status spfi_prolongator_pattern(spfi_level *level, int modes)
{
    const spfi_csr *nodes = &level->nodes;
    spf_context *ctx = level->memory.ctx;
    amg_pattern args = {*nodes,
                        {level->a.rows, level->aggregates.count * modes, .type = level->a.type},
                        level->aggregates,
                        level->block_size,
                        modes,
                        level->a.offsets,
                        ctx->result};
    spfi_csr *p = &args.p;
    SPFI_TRY(spfi_alloc_indices(&level->memory, p->rows + 1, nodes->nnz * level->block_size * modes,
                                &p->offsets));
    SPFI_TRY(count_entries(level, &args));
    SPFI_TRY(spfi_alloc(&level->memory, p->nnz, sizeof *p->columns, &p->columns));
    SPFI_TRY(run_amg_list_reach(ctx, nodes->rows, &args));
    level->p = *p;
    SPFI_TRY(spfi_alloc(&level->memory, p->nnz, spf_type_size(p->type), &level->p.values));
    return spfi_fetch_prolongator_pattern(level, modes);
}

spf_status spfi_prolongator_values(const spfi_level *level)
{
    /* More than the usual 4/3, since the radius is a bound and weak entries are left out. */
    const double damping = 1.75;
    const amg_smoothing args = {level->a,          level->p,     level->aggregates,
                                level->block_size, level->scale, damping / SPFI_AMG_RADIUS};
    const spfi_csr *p = &level->p;
    SPFI_TRY((level->aggregates.strong != NULL ? run_amg_smooth_constant : run_amg_smooth_modes)(
        level->memory.ctx, p->type, p->offsets, p->rows, p->nnz, &args));
    return spfi_fetch_prolongator_values(level);
}
