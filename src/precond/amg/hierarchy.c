/* The levels in turn: making them, and giving them new values. */
#include "precond/amg/hierarchy.h"

#include "convert/to_csr.h"
#include "formats/csr/csr.h"
#include "order/graph.h"
#include "precond/amg/distributed/share.h"
#include "precond/amg/skew_kernels.h"
#include "spgemm/blocks.h"

/* A level of at most so many rows is inverted. */
enum { MOST_DENSE_ROWS = 200 };

/* For a scalar equation the 1-norms are nearly right. */
static bool needs_estimate(const spfi_level *level)
{
    return level->block_size > 1 && spfi_total_rows(level) > MOST_DENSE_ROWS;
}

static bool can_be_inverted(const spfi_level *level)
{
    return spfi_total_rows(level) <= MOST_DENSE_ROWS &&
           (level->share == NULL || level->share->processes <= 1);
}

static spf_status scale(const spfi_hierarchy *h, spfi_level *level, spfi_diagonal *diagonal)
{
    const bool is_finest = level == h->levels;
    SPFI_TRY(is_finest ? spfi_scale_finest(level, diagonal) : spfi_scale_coarser(level, diagonal));
    if (needs_estimate(level))
        SPFI_TRY(spfi_tighten_scale(level, level->coarse != NULL ? level->coarse : h->matrix));
    return spfi_fetch_reals(level, level->scale);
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
    SPFI_TRY(spfi_reduce(spfi_network_of(level), &skew, 1, SPFI_MAXIMUM));
    level->degree = skew < 1e-3 ? 2 : 1;
    return SPF_OK;
}

static spf_status find_nodes(const spfi_hierarchy *h, spfi_level *level)
{
    const int size = level->block_size;
    const spfi_csr a = spfi_squared(level->a);
    level->nodes = level->a;
    if (size == 1)
        return SPF_OK;
    SPFI_TRY(level == h->levels ? spfi_quotient_pattern(h->ctx, &a, size, &level->nodes)
                                : spfi_shrink_pattern(h->ctx, &a, size, size, &level->nodes));
    level->nodes.rows = level->a.rows / size;
    return SPF_OK;
}

/* Another level is worth having if it is clearly smaller, or on fewer processes. */
static spf_status plan_prolongator(const spfi_hierarchy *h, spfi_level *level, const double *roots,
                                   spfi_modes modes, bool *goes_on)
{
    int64_t count = 0;
    bool are_gathered = false;
    SPFI_TRY(spfi_aggregate(level, roots, h->options.strength_threshold, modes));
    SPFI_TRY(spfi_share_aggregates(level, modes.count, &count, &are_gathered));
    *goes_on = count > 0 && (4 * count * modes.count <= 3 * spfi_total_rows(level) || are_gathered);
    return *goes_on ? spfi_prolongator_pattern(level, modes.count) : SPF_OK;
}

/* In a scope of its own, which frees the scratch. */
static spf_status aggregate(const spfi_hierarchy *h, spfi_level *level, const double *roots,
                            spfi_modes modes, bool *goes_on)
{
    spfi_call scope;
    SPFI_TRY(choose_degree(h, level));
    if (h->count == SPFI_MOST_LEVELS)
        return SPF_OK;
    SPFI_TRY(find_nodes(h, level));
    SPFI_TRY(spfi_enter(h->ctx, SPFI_SYNCHRONOUS, &scope));
    return spfi_leave(&scope, plan_prolongator(h, level, roots, modes, goes_on));
}

static spf_status form_product(spfi_level *level, int modes, spf_matrix **out)
{
    const spfi_csr a = spfi_squared(level->a);
    const spfi_csr nodes = spfi_squared(level->nodes);
    const spfi_csr p = spfi_whole_prolongator(level);
    SPFI_TRY(level->block_size * modes > 1 && p.nnz > 0
                 ? spfi_galerkin_make_blocks(&level->memory, &level->galerkin, &a, &nodes, &p,
                                             modes, out)
                 : spfi_galerkin_make(&level->memory, &level->galerkin, &a, &p, true, out));
    spfi_free(&level->galerkin.ap->memory, level->galerkin.inner.c.values);
    return SPF_OK;
}

static spf_status multiply(spfi_level *level, spfi_modes modes, void *coarse_modes)
{
    spfi_level *next = level + 1;
    SPFI_TRY(spfi_split_modes(level, modes, coarse_modes));
    spfi_free(&level->memory.ctx->temporaries, modes.values);
    SPFI_TRY(spfi_prolongator_values(level));
    SPFI_TRY(form_product(level, modes.count,
                          next->share != NULL ? &next->share->product : &next->coarse));
    if (next->share != NULL)
        return spfi_share_product(next, &level->galerkin.outer.c);
    next->a = level->galerkin.outer.c;
    next->length = next->a.rows;
    return needs_estimate(next) ? spfi_csr_finish(next->coarse) : SPF_OK;
}

spfi_level *spfi_add_level(spfi_hierarchy *h, int block_size)
{
    spfi_level *level = h->levels + h->count;
    level->memory.ctx = h->ctx;
    level->share = h->shares != NULL ? h->shares->levels + h->count : NULL;
    level->block_size = block_size;
    h->count++;
    return level;
}

/* Adds the level after this one, and moves `modes` on to it. */
static spf_status coarsen(spfi_hierarchy *h, spfi_level *level, spfi_modes *modes)
{
    const spfi_modes fine = *modes;
    spfi_call scope;
    (void)spfi_add_level(h, modes->count);
    if (fine.values != NULL)
        SPFI_TRY(spfi_alloc_with_ghosts(level, &h->ctx->temporaries,
                                        spfi_max(level->p.cols, 1) * modes->count,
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
    double anywhere = needs_double;
    SPFI_TRY(spfi_reduce(spfi_network_of(h->levels), &anywhere, 1, SPFI_MAXIMUM));
    h->type = h->options.full_precision || anywhere != 0 ? own : single;
    return SPF_OK;
}

spf_status spfi_hierarchy_build(spfi_hierarchy *h, spfi_modes modes)
{
    spfi_diagonal diagonal = {0};
    for (spfi_level *level = h->levels; level < h->levels + h->count; level++) {
        bool goes_on = false;
        SPFI_TRY(scale(h, level, &diagonal));
        level->is_inverted = can_be_inverted(level);
        SPFI_TRY(level->is_inverted ? spfi_invert_level(level, &diagonal)
                                    : aggregate(h, level, diagonal.roots, modes, &goes_on));
        if (goes_on)
            SPFI_TRY(coarsen(h, level, &modes));
    }
    SPFI_TRY(choose_type(h, &diagonal));
    return spfi_prepare_cycle(h);
}

static spf_status multiply_again(spfi_level *level)
{
    spf_context *ctx = level->memory.ctx;
    spfi_galerkin *g = &level->galerkin;
    const spfi_csr a = spfi_squared(level->a);
    spfi_csr p = spfi_whole_prolongator(level);
    spfi_csr *const parts[] = {&p, &g->outer.a, &g->inner.c, &g->outer.c};
    for (size_t i = 0; i < SPFI_COUNT(parts); i++)
        SPFI_TRY(spfi_alloc(&ctx->temporaries, parts[i]->nnz, spf_type_size(parts[i]->type),
                            &parts[i]->values));
    level->p.values = p.values;
    SPFI_TRY(spfi_prolongator_values(level));
    SPFI_TRY(spfi_galerkin_values(ctx, g, &a, &p));
    spfi_free(&ctx->temporaries, g->inner.c.values);
    if (level->share != NULL)
        return spfi_sum_product(level + 1, &g->outer.c);
    level[1].a.values = spfi_csr_storage_of(level[1].coarse)->values = g->outer.c.values;
    return SPF_OK;
}

spf_status spfi_hierarchy_update(spfi_hierarchy *h)
{
    spfi_diagonal diagonal = {.stays_in_float = h->type != h->matrix->type};
    SPFI_TRY(h->shares != NULL ? spfi_sum_finest(h->levels, h->matrix)
                               : spfi_csr_of(h->matrix, &h->levels->a));
    for (spfi_level *level = h->levels; level < h->levels + h->count; level++) {
        SPFI_TRY(scale(h, level, &diagonal));
        if (level->is_inverted)
            SPFI_TRY(spfi_invert_level(level, &diagonal));
        if (!spfi_is_coarsest(h, level))
            SPFI_TRY(multiply_again(level));
    }
    return spfi_prepare_cycle(h);
}

int64_t spfi_level_bytes(const spfi_level *level)
{
    return level->memory.bytes +
           spf_matrix_bytes(level->share != NULL ? level->share->product : NULL) +
           spf_matrix_bytes(level->coarse) + spfi_galerkin_bytes(&level->galerkin) +
           spf_matrix_bytes(level->iteration) + spf_matrix_bytes(level->prolongation) +
           spf_matrix_bytes(level->restriction);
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
    spfi_shares_release(h->shares);
}
