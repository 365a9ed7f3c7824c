/* The V-cycle. Its smoother is a Chebyshev polynomial, as one Richardson step for each root.
 *
 * A level stores E = I - A in place of its scaled A. A step of weight 1 is then x = E x + b, and
 * the residual after a first such step is E b. So at degree 1 each SpMV does its smoothing too. */
#include "precond/amg/cycle_kernels.h"
#include "precond/amg/distributed/share.h"

typedef struct {
    spf_array b, x, spare;
} vectors;

static double weight_of(int degree, int step)
{
    const double pi = 3.141592653589793;
    const double least = 0.35 / degree;
    const double root =
        (SPFI_AMG_RADIUS + least + (SPFI_AMG_RADIUS - least) * cos(pi * (step + 0.5) / degree)) / 2;
    return degree == 1 ? 1 : 1 / root;
}

static void swap(vectors *v)
{
    const spf_array x = v->x;
    v->x = v->spare;
    v->spare = x;
}

/* y = alpha x + beta b + gamma E x. */
static spf_status combine(const spfi_level *level, double alpha, spf_array x, double beta,
                          spf_array b, double gamma, spf_array y)
{
    const amg_combine_args args = {alpha, beta, x.data, b.data, y.data};
    const bool cancels = x.data == b.data && alpha + beta == 0;
    SPFI_TRY(spfi_fetch_to_smooth(level, x));
    if (!cancels && (alpha != 0 || beta != 1 || y.data != b.data))
        SPFI_TRY(run_amg_combine(level->memory.ctx, x.type, x.size, &args));
    return spfi_matrix_spmv(gamma, level->iteration, x, cancels ? 0 : 1, y.data);
}

/* Steps from `first` on. The last of all may overwrite b. */
static spf_status smooth(const spfi_level *level, int degree, int first, bool is_last, vectors *v)
{
    for (int step = first; step < degree; step++) {
        const double weight = weight_of(degree, step);
        if (is_last && step == degree - 1)
            v->spare = v->b;
        SPFI_TRY(combine(level, 1 - weight, v->x, weight, v->b, weight, v->spare));
        swap(v);
    }
    return SPF_OK;
}

/* A ghost's residual is its owner's to restrict. */
static spf_status restrict_residual(const spfi_level *level, spf_array residual)
{
    const spf_array coarse = {level[1].vectors[0], level[1].a.rows, residual.type};
    const int64_t ghost_bytes =
        (level->a.cols - residual.size) * (int64_t)spf_type_size(residual.type);
    SPFI_TRY(spfi_fill_bytes(level->memory.ctx, (char *)residual.data + spfi_array_bytes(residual),
                             0, ghost_bytes));
    SPFI_TRY(spfi_matrix_spmv(1, level->restriction, residual, 0, coarse.data));
    return spfi_add_back_restricted(level + 1, coarse);
}

static spf_status descend(const spfi_hierarchy *h, int index, vectors *v)
{
    const spfi_level *level = h->levels + index;
    const int degree = level->degree;
    if (level->is_inverted)
        return run_amg_solve_dense(
            h->ctx, h->type, v->b.size,
            &(amg_solve_dense_args){v->b.size, level->inverse, v->b.data, v->x.data});
    if (index > 0)
        SPFI_TRY(run_amg_combine(
            h->ctx, h->type, v->b.size,
            &(amg_combine_args){0, weight_of(degree, 0), v->b.data, v->b.data, v->x.data}));
    SPFI_TRY(smooth(level, degree, 1, false, v));
    if (spfi_is_coarsest(h, level))
        return SPF_OK;
    SPFI_TRY(combine(level, -1, degree == 1 ? v->b : v->x, 1, v->b, 1, v->spare));
    return restrict_residual(level, v->spare);
}

static spf_status ascend(const spfi_hierarchy *h, int index, vectors *v)
{
    const spfi_level *level = h->levels + index;
    if (!spfi_is_coarsest(h, level)) {
        SPFI_TRY(spfi_fetch_to_prolong(level + 1, v[1].x));
        SPFI_TRY(spfi_matrix_spmv(1, level->prolongation, v[1].x, 1, v->x.data));
    }
    return level->is_inverted ? SPF_OK : smooth(level, level->degree, 0, true, v);
}

/* All processes divide by the same power of two. */
static spf_status share_magnitude(const spfi_hierarchy *h)
{
    spfi_network *network = spfi_network_of(h->levels);
    double magnitude[2] = {0, 0};
    if (network == NULL)
        return SPF_OK;
    SPFI_TRY(spfi_read_back(h->ctx, magnitude, h->magnitude, sizeof *magnitude));
    SPFI_TRY(network->reduce(network, magnitude, 1, SPFI_MAXIMUM));
    magnitude[1] = 1 / magnitude[0];
    return spfi_copy_bytes(h->ctx, h->magnitude, magnitude, sizeof magnitude);
}

static spf_status cycle(const spfi_hierarchy *h, spf_array x, amg_boundary *boundary)
{
    vectors all[SPFI_MOST_LEVELS] = {0};
    SPFI_TRY(run_amg_measure(h->ctx, x.type, x.size, boundary));
    SPFI_TRY(share_magnitude(h));
    SPFI_TRY(run_amg_enter(h->ctx, x.type, x.size, boundary));
    for (int i = 0; i < h->count; i++) {
        void *const *own = h->levels[i].vectors;
        const int64_t n = h->levels[i].a.rows;
        all[i] = (vectors){{own[0], n, h->type}, {own[1], n, h->type}, {own[2], n, h->type}};
        SPFI_TRY(descend(h, i, all + i));
    }
    for (int i = h->count - 1; i >= 0; i--)
        SPFI_TRY(ascend(h, i, all + i));
    boundary->inside.data = all->x.data;
    return SPF_OK;
}

spf_status spfi_amg_cycle(const spfi_hierarchy *h, spf_array x, spf_array y)
{
    const spfi_level *finest = h->levels;
    const bool is_narrow = h->type != x.type;
    amg_boundary boundary = {finest->scale,
                             h->magnitude,
                             x.data,
                             {finest->vectors[0], is_narrow},
                             {finest->vectors[1], is_narrow},
                             weight_of((int)spfi_max(finest->degree, 1), 0)};
    if (spfi_total_rows(finest) == 0)
        return SPF_OK;
    SPFI_TRY(SPFI_BEFORE_OWN_KERNEL(h->ctx, h->shares == NULL, cycle(h, x, &boundary)));
    boundary.outside = y.data;
    return run_amg_leave(h->ctx, y.type, y.size, &boundary);
}
