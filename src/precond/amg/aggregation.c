/* Aggregation by a distance-2 independent set with hashed priorities (Bell, Dalton and Olson,
 * 2012). No result depends on the order in which threads run. */
#include "backend/primitives.h"
#include "precond/amg/aggregation_kernels.h"
#include "precond/amg/distributed/share.h"
#include "precond/amg/strength_kernels.h"

static spf_status find_strong(spfi_level *level, const double *roots, bool is_constant,
                              amg_graph *g)
{
    spf_context *ctx = level->memory.ctx;
    amg_couple_args args = {level->a, level->nodes, level->block_size, is_constant, roots, NULL};
    const spfi_csr nodes = g->nodes = args.nodes;
    SPFI_TRY(spfi_alloc(&ctx->temporaries, nodes.nnz, sizeof *args.couplings, &args.couplings));
    SPFI_TRY(run_amg_couple(ctx, level->a.type, nodes.offsets, nodes.rows, nodes.nnz, &args));
    g->couplings = args.couplings;
    SPFI_TRY(spfi_alloc(is_constant ? &level->memory : &ctx->temporaries, nodes.nnz,
                        sizeof *g->strong, &g->strong));
    SPFI_TRY(run_amg_find_strongest(ctx, nodes.rows, g));
    SPFI_TRY(spfi_fetch_for_nodes(level, SPF_F32, 1, g->strongest));
    return run_amg_flag_strong(ctx, nodes.offsets, nodes.rows, nodes.nnz, g);
}

/* One block, as allocating takes a GPU longer than a round. A ghost is no candidate, and has no
 * aggregate to join. */
static spf_status allocate_graph(spfi_level *level, amg_graph *g)
{
    spf_context *ctx = level->memory.ctx;
    const int64_t nodes = level->a.cols / level->block_size;
    SPFI_TRY(
        spfi_alloc_with_ghosts(level, &ctx->temporaries, 4 * nodes + 2, sizeof *g->keys, &g->keys));
    g->greatest = g->keys + nodes + 1;
    g->strongest = (float *)(g->greatest + nodes);
    g->roots = (int32_t *)(g->strongest + nodes);
    g->is_open = (uint32_t *)(g->roots + nodes);
    SPFI_TRY(spfi_alloc(&level->memory, nodes, sizeof *g->next_roots, &g->next_roots));
    if (level->a.cols == level->a.rows)
        return SPF_OK;
    SPFI_TRY(spfi_fill_bytes(ctx, g->roots, SPFI_NO_AGGREGATE, nodes * (int64_t)sizeof *g->roots));
    return spfi_fill_bytes(ctx, g->next_roots, SPFI_NO_AGGREGATE,
                           nodes * (int64_t)sizeof *g->roots);
}

/* Each member of the independent set takes its neighbours. */
static spf_status start_aggregates(spf_context *ctx, const amg_graph *g)
{
    enum { ROUNDS_PER_WAIT = 3 };

    SPFI_TRY(run_amg_nominate(ctx, g->nodes.rows, g));
    for (uint32_t is_open = 1, round = 1; is_open; round++) {
        SPFI_TRY(run_amg_spread(ctx, g->nodes.rows, g));
        SPFI_TRY(run_amg_elect(ctx, g->nodes.rows, g));
        if (round % ROUNDS_PER_WAIT == 0)
            SPFI_TRY(spfi_read_back(ctx, &is_open, g->is_open, sizeof is_open));
    }
    return run_amg_surround(ctx, g->nodes.rows, g);
}

/* The second pass reaches the nodes that have no strong coupling at all. */
static spf_status join_the_rest(spf_context *ctx, const amg_graph *g)
{
    amg_graph back = *g;
    back.roots = g->next_roots;
    back.next_roots = g->roots;
    SPFI_TRY(run_amg_join(ctx, g->nodes.rows, g));
    return run_amg_join(ctx, g->nodes.rows, &back);
}

static spf_status number_aggregates(spf_context *ctx, const amg_graph *g, int64_t *count)
{
    SPFI_TRY(run_amg_count_root(ctx, g->nodes.rows, g));
    SPFI_TRY(spfi_scan(ctx, (spfi_indices){g->keys, false}, g->nodes.rows, count));
    return run_amg_number(ctx, g->nodes.rows, g);
}

spf_status spfi_aggregate(spfi_level *level, const double *roots, double threshold,
                          spfi_modes modes)
{
    spf_context *ctx = level->memory.ctx;
    spfi_aggregates *aggregates = &level->aggregates;
    amg_graph g = {.threshold = (float)threshold};
    SPFI_TRY(allocate_graph(level, &g));
    SPFI_TRY(find_strong(level, roots, modes.values == NULL, &g));
    SPFI_TRY(start_aggregates(ctx, &g));
    SPFI_TRY(join_the_rest(ctx, &g));
    SPFI_TRY(number_aggregates(ctx, &g, &aggregates->count));
    aggregates->of_node = g.next_roots;
    aggregates->strong = modes.values == NULL ? g.strong : NULL;
    return SPF_OK;
}
