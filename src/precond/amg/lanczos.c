/* Tightening a level's scale, by an estimate of its largest eigenvalue. The 1-norms overrate that
 * by a third where signs are mixed, as in elasticity, which weakens the smoother. */
#include "precond/amg/distributed/share.h"
#include "precond/amg/lanczos_kernels.h"

enum { STEPS = 10 };

static spf_status sum_over_processes(const spfi_level *level, amg_project_state *resident)
{
    amg_project_state sums;
    if (level->share == NULL)
        return SPF_OK;
    SPFI_TRY(spfi_read_back(level->memory.ctx, &sums, resident, sizeof sums));
    SPFI_TRY(spfi_reduce(spfi_network_of(level), (double *)&sums, 2, SPFI_SUM));
    return spfi_copy_bytes(level->memory.ctx, resident, &sums, sizeof sums);
}

static spf_status run_steps(const spfi_level *level, const spf_matrix *a, amg_lanczos args)
{
    const int64_t rows = level->a.rows;
    SPFI_TRY(run_amg_seed(a->ctx, a->type, rows, &args));
    for (; args.step < STEPS; args.step++) {
        void *next = args.previous;
        SPFI_TRY(spfi_fetch_to_multiply(level, args.current));
        SPFI_TRY(
            spfi_matrix_spmv(1, a, (spf_array){args.current, a->cols, a->type}, 0, args.product));
        SPFI_TRY(run_amg_project(a->ctx, a->type, rows, &args));
        SPFI_TRY(sum_over_processes(level, args.steps + args.step));
        if (args.step + 1 < STEPS)
            SPFI_TRY(run_amg_advance(a->ctx, a->type, rows, &args));
        args.previous = args.current;
        args.current = next;
    }
    return SPF_OK;
}

/* Sturm's test of the tridiagonal matrix, as far as the vectors did not vanish. */
static bool is_above_all(const amg_project_state steps[STEPS], double bound)
{
    double pivot = bound - steps->product / steps->square;
    for (int i = 1; i < STEPS && pivot > 0 && steps[i].square > 1e-10 * steps[i - 1].square; i++)
        pivot = bound - steps[i].product / steps[i].square -
                steps[i].square / steps[i - 1].square / pivot;
    return pivot > 0;
}

spf_status spfi_tighten_scale(const spfi_level *level, const spf_matrix *a)
{
    /* The estimate is from below, and the cycle is definite up to 2. */
    const double aim = 1.7;
    const int64_t bytes = spfi_round_up(a->rows * (int64_t)spf_type_size(a->type), 256);
    amg_project_state steps[STEPS];
    char *block = NULL;
    SPFI_TRY(spfi_alloc(&a->ctx->temporaries, 3 * bytes + (int64_t)sizeof steps, 1, &block));
    amg_lanczos args = {
        level->scale, block, block + bytes, block + 2 * bytes, (void *)(block + 3 * bytes),
        .factor = 1};
    SPFI_TRY(run_steps(level, a, args));
    SPFI_TRY(spfi_read_back(a->ctx, steps, args.steps, sizeof steps));
    spfi_free(&a->ctx->temporaries, block);
    for (int bit = 1; bit <= 8; bit++) {
        const double factor = args.factor + ldexp(1, -bit);
        if (is_above_all(steps, aim / (factor * factor)))
            args.factor = factor;
    }

    return run_amg_stretch(a->ctx, a->type, level->a.rows, &args);
}
