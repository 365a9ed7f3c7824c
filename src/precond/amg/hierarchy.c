/* The levels in turn: making them, and giving them new values. */
#include "precond/amg/hierarchy.h"

#include "convert/to_csr.h"
#include "formats/csr/csr.h"
#include "order/graph.h"
#include "precond/amg/skew_kernels.h"
#include "spgemm/blocks.h"

/* A level of at most so many rows is inverted. */
enum { MOST_DENSE_ROWS = 200 };

/* For a scalar equation the 1-norms are nearly right. */
static bool needs_estimate(const spfi_level *level)
{
    return level->block_size > 1 && level->a.rows > MOST_DENSE_ROWS;
}

static spf_status scale(const spfi_hierarchy *h, spfi_level *level, spfi_diagonal *diagonal)
{
    const bool is_finest = level == h->levels;
    SPFI_TRY(is_finest ? spfi_scale_finest(level, diagonal) : spfi_scale_coarser(level, diagonal));
    if (!needs_estimate(level))
        return SPF_OK;
    return spfi_tighten_scale(is_finest ? h->matrix : level->coarse, level->scale);
}

/* Degree 2 repays its products on the small levels. It needs real eigenvalues. */
static spf_status choose_degree(const spfi_hierarchy *h, spfi_level *level)
{
    enum { SAMPLES = 4096 };
    const amg_skew_args args = {level->a, level->scale, spfi_min(level->a.nnz, SAMPLES),
                                h->ctx->result};
    double skew = 0;
    level->degree = (int)spfi_max(h->options.degree, 1);
    if (h->options.degree != 0 || level - h->levels < (level->block_size > 1 ? 1 : 2))
        return SPF_OK;
    SPFI_TRY(run_amg_skew(h->ctx, level->a.type, args.samples, &args));
    SPFI_TRY(spfi_read_back(h->ctx, &skew, args.skew, sizeof skew));
    level->degree = skew < 1e-3 ? 2 : 1;
    return SPF_OK;
}

static spf_status find_nodes(const spfi_hierarchy *h, spfi_level *level)
{
    const int size = level->block_size;
    level->nodes = level->a;
    if (size == 1)
        return SPF_OK;
    return level == h->levels ? spfi_quotient_pattern(h->ctx, &level->a, size, &level->nodes)
                              : spfi_shrink_pattern(h->ctx, &level->a, size, size, &level->nodes);
}

/* In a scope of its own, which frees the scratch. */
static spf_status aggregate(const spfi_hierarchy *h, spfi_level *level, const double *roots,
                            spfi_modes modes)
{
    spfi_call scope;
    SPFI_TRY(choose_degree(h, level));
    if (h->count == SPFI_MOST_LEVELS)
        return SPF_OK;
    SPFI_TRY(find_nodes(h, level));
    SPFI_TRY(spfi_enter(h->ctx, SPFI_SYNCHRONOUS, &scope));
    return spfi_leave(&scope, spfi_aggregate(level, roots, h->options.strength_threshold, modes));
}

static spf_status multiply(spfi_level *level, spfi_modes modes, void *coarse_modes)
{
    SPFI_TRY(spfi_split_modes(level, modes, coarse_modes));
    spfi_free(&level->memory.ctx->temporaries, modes.values);
    SPFI_TRY(spfi_prolongator_values(level));
    SPFI_TRY(level->block_size * modes.count > 1
                 ? spfi_galerkin_make_blocks(&level->memory, &level->galerkin, &level->a,
                                             &level->nodes, &level->p, modes.count,
                                             &level[1].coarse)
                 : spfi_galerkin_make(&level->memory, &level->galerkin, &level->a, &level->p, true,
                                      &level[1].coarse));
    spfi_free(&level->galerkin.ap->memory, level->galerkin.inner.c.values);
    level[1].a = level->galerkin.outer.c;
    return needs_estimate(level + 1) ? spfi_csr_finish(level[1].coarse) : SPF_OK;
}

/* Adds the level after this one, and moves `modes` on to it. */
static spf_status coarsen(spfi_hierarchy *h, spfi_level *level, spfi_modes *modes)
{
    const spfi_modes fine = *modes;
    spfi_call scope;
    h->count++;
    level[1].memory.ctx = h->ctx;
    level[1].block_size = modes->count;
    if (fine.values != NULL)
        SPFI_TRY(spfi_alloc(&h->ctx->temporaries, level->p.cols * modes->count,
                            spfi_wide_size(&level->a), &modes->values));
    SPFI_TRY(spfi_enter(h->ctx, SPFI_SYNCHRONOUS, &scope));
    return spfi_leave(&scope, multiply(level, fine, modes->values));
}

static spf_status choose_type(spfi_hierarchy *h, const spfi_diagonal *diagonal)
{
    const spf_type own = h->levels->a.type;
    const spf_type single = spfi_is_complex(own) ? SPF_C64 : SPF_F32;
    uint32_t needs_double = 0;
    SPFI_TRY(spfi_read_back(h->ctx, &needs_double, diagonal->needs_double, sizeof needs_double));
    h->type = h->options.full_precision || needs_double ? own : single;
    return SPF_OK;
}

spf_status spfi_hierarchy_build(spfi_hierarchy *h, int block_size, spfi_modes modes)
{
    spfi_diagonal diagonal = {0};
    h->count = 1;
    h->levels->memory.ctx = h->ctx;
    h->levels->block_size = block_size;
    for (spfi_level *level = h->levels; level < h->levels + h->count; level++) {
        SPFI_TRY(scale(h, level, &diagonal));
        if (level->a.rows <= MOST_DENSE_ROWS)
            SPFI_TRY(spfi_invert_level(level, &diagonal));
        else
            SPFI_TRY(aggregate(h, level, diagonal.roots, modes));
        if (level->p.cols > 0)
            SPFI_TRY(coarsen(h, level, &modes));
    }
    SPFI_TRY(choose_type(h, &diagonal));
    return spfi_prepare_cycle(h);
}

static spf_status multiply_again(spfi_level *level)
{
    spf_context *ctx = level->memory.ctx;
    spfi_galerkin *g = &level->galerkin;
    spfi_csr *const parts[] = {&level->p, &g->outer.a, &g->inner.c, &g->outer.c};
    for (size_t i = 0; i < SPFI_COUNT(parts); i++)
        SPFI_TRY(spfi_alloc(&ctx->temporaries, parts[i]->nnz, spf_type_size(parts[i]->type),
                            &parts[i]->values));
    level[1].a.values = spfi_csr_storage_of(level[1].coarse)->values = g->outer.c.values;
    SPFI_TRY(spfi_prolongator_values(level));
    SPFI_TRY(spfi_galerkin_values(ctx, g, &level->a, &level->p));
    spfi_free(&ctx->temporaries, g->inner.c.values);
    return SPF_OK;
}

spf_status spfi_hierarchy_update(spfi_hierarchy *h)
{
    spfi_diagonal diagonal = {.stays_in_float = h->type != h->matrix->type};
    SPFI_TRY(spfi_csr_of(h->matrix, &h->levels->a));
    for (spfi_level *level = h->levels; level < h->levels + h->count; level++) {
        SPFI_TRY(scale(h, level, &diagonal));
        if (level->inverse != NULL)
            SPFI_TRY(spfi_invert_level(level, &diagonal));
        if (!spfi_is_coarsest(h, level))
            SPFI_TRY(multiply_again(level));
    }
    return spfi_prepare_cycle(h);
}

int64_t spfi_level_bytes(const spfi_level *level)
{
    return level->memory.bytes + spf_matrix_bytes(level->coarse) +
           spfi_galerkin_bytes(&level->galerkin) + spf_matrix_bytes(level->iteration) +
           spf_matrix_bytes(level->prolongation) + spf_matrix_bytes(level->restriction);
}

void spfi_hierarchy_release(spfi_hierarchy *h)
{
    for (spfi_level *level = h->levels; level < h->levels + h->count; level++) {
        spfi_matrix_release(level->iteration);
        spfi_matrix_release(level->prolongation);
        spfi_matrix_release(level->restriction);
        spfi_matrix_release(level->coarse);
        spfi_galerkin_release(&level->galerkin);
        spfi_pool_release(&level->memory);
    }
}
