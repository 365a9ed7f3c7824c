#include "precond/factor/substitution.h"

#include "operator/operator.h"
#include "precond/factor/substitution_kernels.h"

spf_status spfi_substitution_allocate(spfi_pool *pool, bool has_diagonal, spfi_substitution *s)
{
    const size_t size = spf_type_size(s->strict.type);
    if (has_diagonal)
        SPFI_TRY(spfi_alloc(pool, s->strict.rows, size, &s->diagonal));
    return spfi_alloc(pool, s->strict.rows, size, &s->solution);
}

/* The fewest lanes that poll for all of a row at once, if it is a fifth longer than the mean. */
static int group_bits_for(const spf_context *ctx, const spfi_csr *t)
{
    int bits = 0;
    while (1 << bits < spfi_team_lanes_of(ctx) && (5 * t->rows * POLLED_TERMS << bits) < 6 * t->nnz)
        bits++;
    return bits;
}

static int64_t calls_for(const spf_context *ctx, const substitute_level_args *k)
{
    return spfi_teams_for(ctx, (k->end - k->first) << k->group_bits);
}

static spf_status launch_each_level(spf_context *ctx, spf_type type, const spfi_schedule *schedule,
                                    substitute_level_args *k)
{
    for (int64_t step = 0; step < schedule->levels; step++) {
        const int64_t level = k->backward ? schedule->levels - 1 - step : step;
        const int more = step + 1 < schedule->levels;
        k->first = schedule->starts[level];
        k->end = schedule->starts[level + 1];
        SPFI_TRY(SPFI_BEFORE_OWN_KERNEL(ctx, more,
                                        run_substitute_level(ctx, type, calls_for(ctx, k), k)));
    }
    return SPF_OK;
}

static spf_status launch_all_levels(spf_context *ctx, spf_type type, const spfi_schedule *schedule,
                                    substitute_levels_args *k)
{
    const int64_t calls = calls_for(ctx, k);
    k->polls = ctx->machine.is_many_core;
    if (k->polls)
        SPFI_TRY(run_mark_solution_pending(ctx, type, k->end, k));
    return run_substitute_levels(
        ctx, type, calls, spfi_schedule_window(schedule, calls, SPFI_LEVELS_TO_SUBSTITUTE), k);
}

spf_status spfi_substitute(spf_context *ctx, const spfi_schedule *schedule,
                           const spfi_substitution *s, spfi_substitution_vectors vectors)
{
    const spfi_csr *t = &s->strict;
    substitute_level_args args = {.offsets = t->offsets,
                                  .columns = t->columns,
                                  .values = t->values,
                                  .diagonal = s->diagonal,
                                  .order = schedule->order,
                                  .b = vectors.b,
                                  .z = s->solution,
                                  .y = vectors.y,
                                  .end = t->rows,
                                  .group_bits = group_bits_for(ctx, t),
                                  .backward = s->backward,
                                  .gathers_b = vectors.gathers_b};
    if (t->rows == 0)
        return SPF_OK;
    return schedule->launches_levels ? launch_each_level(ctx, t->type, schedule, &args)
                                     : launch_all_levels(ctx, t->type, schedule, &args);
}

double spfi_substitution_microseconds(const spfi_schedule *schedule, const spfi_substitution *s)
{
    const double entry_bytes = (double)(spf_type_size(s->strict.type) + sizeof(int32_t));
    return (double)schedule->levels +
           spfi_kernel_microseconds(entry_bytes * (double)(s->strict.nnz + 3 * s->strict.rows));
}
