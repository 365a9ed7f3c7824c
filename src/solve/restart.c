/* A solve, as a series of restarts. Each computes the true residual b - A x, lets the method solve
 * for a correction, and adds that to x. So only the true residual ever decides convergence, a
 * method that breaks down or deceives itself starts afresh, and the size of b cannot overflow a dot
 * product. */
#include "solve/restart.h"

#include "core/sized.h"
#include "operator/collective.h"
#include "solve/auto/auto.h"
#include "solve/restart_kernels.h"
#include "solve/run_ahead.h"

/* A solve gives up after so many restarts in a row that come no closer. */
enum {
    MOST_STALLS = 5,        /* that ended early, or were flat by the method's own account */
    MOST_NOISY_STALLS = 20, /* that each had a new shadow residual, and so a new chance */
    MOST_IDLE_RESTARTS = 50 /* whose progress was lost to rounding */
};

enum { LARGEST_SCALE_EXPONENT = 1000 };

/* The error of a computed b - A x, as a multiple of epsilon |b|. */
enum { RESIDUAL_ROUNDING = 16 };

/* The squares of b and of r come first among the sums. */
enum { NORM_SUMS = 6, OVERFLOWS = NORM_SUMS };

static spf_status form_residual(const solve_run *run)
{
    const spf_solver *s = run->solver;
    const bool has_gaps = run->x.row_stride != 1;
    restart_residual_args args = {run->b.values, s->k.q, s->k.r, (void *)s->k.sums,
                                  run->b.row_stride};
    if (has_gaps)
        SPFI_TRY(spfi_load_column(s->ctx, run->x, s->k.r));
    SPFI_TRY(spfi_operator_apply(s->a, has_gaps ? s->k.r : run->x.values, s->k.q));
    SPFI_TRY(run_restart_residual(s->ctx, s->a->type, s->a->rows, &args));
    if (s->null_space.dimension == 0)
        return SPF_OK;
    SPFI_TRY(spfi_remove_null_space(s, s->k.r));
    args.product = NULL;
    return run_restart_residual(s->ctx, s->a->type, s->a->rows, &args);
}

static spf_status measure_residual(solve_run *run, int count)
{
    const spf_solver *s = run->solver;
    double sums[OVERFLOWS + 1] = {0};
    SPFI_TRY(form_residual(run));
    SPFI_TRY(spfi_read_back(s->ctx, sums, s->k.sums, count * (int64_t)sizeof *sums));
    SPFI_TRY(spfi_sum_on_host(s->a, sums, count));
    run->b_norm = spfi_squares_root(&(spfi_squares){sums[0], sums[1], sums[2]});
    run->result.residual = sums[OVERFLOWS] > 0
                               ? (double)INFINITY
                               : spfi_squares_root(&(spfi_squares){sums[3], sums[4], sums[5]});
    return SPF_OK;
}

spf_status spfi_measure_residual(solve_run *run)
{
    return measure_residual(run, NORM_SUMS);
}

static double relative(const solve_run *run, double residual)
{
    return residual == 0 ? 0 : residual / run->b_norm;
}

/* One process's monitor stops them all. */
static spf_status report(solve_run *run, int64_t iteration, double residual)
{
    const spf_solver_options *options = &run->solver->options;
    if (!run->monitored)
        return SPF_OK;
    double stops =
        options->monitor != NULL &&
        options->monitor(iteration, residual, relative(run, residual), options->monitor_data) != 0;
    SPFI_TRY(spfi_sum_on_host(run->solver->a, &stops, 1));
    if (stops > 0)
        run->ending = SPF_REASON_STOPPED;
    return SPF_OK;
}

static spf_status read_state(const spf_solver *s, spfi_krylov_state *state)
{
    return spfi_read_back(s->ctx, state, s->k.state, sizeof *state);
}

static spf_status iterate_in_step(solve_run *run, int64_t steps, spfi_krylov_state *state)
{
    spf_solver *s = run->solver;
    for (int64_t step = 0;
         step < steps && state->ending == SPF_REASON_NONE && run->ending == SPF_REASON_NONE;
         step++) {
        SPFI_TRY(s->method->step(s, step));
        SPFI_TRY(read_state(s, state));
        if (state->iterations > step)
            SPFI_TRY(report(run, run->result.iterations + step + 1, state->residual * run->unit));
    }
    return SPF_OK;
}

static spf_status iterate(solve_run *run, int64_t steps, spfi_krylov_state *state)
{
    spf_solver *s = run->solver;
    if (s->method->restarts)
        steps = spfi_min(steps, s->options.restart);
    if (steps == 0)
        return read_state(s, state);
    if (run->monitored || s->ahead.batch == 0)
        return iterate_in_step(run, steps, state);
    SPFI_TRY(SPFI_DISPATCH(s->ctx, spfi_run_ahead_for(s, steps), SPF_OK));
    return read_state(s, state);
}

static spfi_optimality optimality_test(const solve_run *run)
{
    const double epsilon = spfi_value_type_of(run->x.type)->epsilon;
    spfi_optimality test = run->optimality;
    test.tolerance = fmax(run->solver->options.relative_tolerance, epsilon);
    test.rounding = RESIDUAL_ROUNDING * epsilon * (run->b_norm / run->result.residual);
    return test;
}

static spf_status open_restart(solve_run *run, spfi_krylov_state *state)
{
    spf_solver *s = run->solver;
    const int exponent = ilogb(run->result.residual);
    run->unit = ldexp(1, (int)spfi_max(exponent, -LARGEST_SCALE_EXPONENT));
    const double residual = run->result.residual / run->unit;
    /* Far past the type's precision a recurrence means nothing, and would go on to underflow. */
    const double least = residual * spfi_value_type_of(s->a->type)->epsilon *
                         spfi_value_type_of(s->a->type)->epsilon;
    *state = (spfi_krylov_state){.residual = residual,
                                 .target = fmax(run->target / run->unit, least),
                                 .alpha = 1,
                                 .bicgstab.rho.re = residual * residual,
                                 .best_residual = residual,
                                 .peak = residual,
                                 .least_measure = INFINITY,
                                 .length = residual,
                                 .ended = s->ahead.ended_on_device,
                                 .optimality = optimality_test(run)};
    if (s->ahead.ended != NULL)
        *s->ahead.ended = 0;
    s->k.shadow_seed = run->shadow_seed;
    const restart_open_args args = {s->k, *state, s->a->rows, s->a->cols, 1 / run->unit};
    SPFI_TRY(
        run_restart_open(s->ctx, s->a->type, spfi_max(spfi_max(args.rows, args.cols), 1), &args));
    return s->method->begin != NULL ? s->method->begin(s) : SPF_OK;
}

static spf_status close_restart(solve_run *run, int64_t iterations)
{
    spf_solver *s = run->solver;
    if (s->method->end != NULL)
        SPFI_TRY(s->method->end(s, iterations));
    SPFI_TRY(spfi_remove_null_space(s, s->k.x));
    const restart_close_args args = {run->x.values, s->k.x, run->unit, s->k.sums + OVERFLOWS,
                                     run->x.row_stride};
    SPFI_TRY(run_restart_close(s->ctx, s->a->type, s->a->cols, &args));
    return measure_residual(run, OVERFLOWS + 1);
}

spf_status spfi_run_restart(solve_run *run, int64_t steps, spfi_krylov_state *state)
{
    SPFI_TRY(open_restart(run, state));
    SPFI_TRY(iterate(run, steps, state));
    return spfi_restart_moved_x(state) ? close_restart(run, state->iterations) : SPF_OK;
}

/* Returns the number of restarts in a row that have not set a new least residual. */
static int count_stall(spfi_stalls *stalls, double residual)
{
    stalls->count = residual < stalls->least ? 0 : stalls->count + 1;
    stalls->least = fmin(stalls->least, residual);
    return stalls->count;
}

/* A restart that changes nothing will be repeated for ever. Close to the tolerance, rounding errors
 * alone may yet carry the residual below it. */
static void judge_restart(solve_run *run, double start, const spfi_krylov_state *state)
{
    const bool flat =
        state->residual * run->unit >= start * (1 - spfi_value_type_of(run->x.type)->epsilon);
    const int idle = count_stall(&run->restarts, run->result.residual);
    run->flat_restarts = flat && idle > 0 ? run->flat_restarts + 1 : 0;
    if (run->flat_restarts == MOST_STALLS ||
        (idle >= MOST_IDLE_RESTARTS && run->restarts.least > 2 * run->tolerance))
        run->ending = SPF_REASON_BREAKDOWN;
}

/* Decides whether a method that ended by itself gets another restart, should it need one. */
static void judge_ending(solve_run *run, const spfi_krylov_state *state)
{
    if (state->iterations == 0 || state->ending == SPF_REASON_NOT_FINITE ||
        state->ending == SPF_REASON_INDEFINITE || state->excursion == SPFI_LONGEST_EXCURSION) {
        run->ending = state->ending;
        return;
    }
    /* The recurrence ran ahead of the truth, so next time it must leave a margin. */
    if (state->ending == SPF_REASON_CONVERGED)
        run->target = run->tolerance / 2;
    if (count_stall(&run->early_endings, run->result.residual) ==
        (run->shadow_seed == 0 ? MOST_STALLS : MOST_NOISY_STALLS))
        run->ending = SPF_REASON_BREAKDOWN;
}

static bool is_at_limit(const solve_run *run)
{
    return run->result.iterations >= run->solver->options.max_iterations;
}

static void judge(solve_run *run, double start, const spfi_krylov_state *state)
{
    if (!isfinite(run->result.residual))
        run->ending =
            state->ending == SPF_REASON_BREAKDOWN ? SPF_REASON_BREAKDOWN : SPF_REASON_NOT_FINITE;
    if (run->ending != SPF_REASON_NONE)
        return;
    if (state->ending != SPF_REASON_NONE)
        judge_ending(run, state);
    else if (!is_at_limit(run))
        judge_restart(run, start, state);
    if (is_at_limit(run) && run->result.residual > run->first_attempt)
        run->ending = SPF_REASON_BREAKDOWN;
}

/* A method that has broken down for good with the residual as its shadow gets a second attempt, in
 * which each restart takes new noise. */
static void choose_shadow(solve_run *run, const spfi_krylov_state *state)
{
    if (run->shadow_seed != 0) {
        run->shadow_seed++;
    } else if (run->solver->method->has_shadow && run->ending == SPF_REASON_BREAKDOWN &&
               state->ending == SPF_REASON_BREAKDOWN && !is_at_limit(run)) {
        run->shadow_seed = 1;
        if (run->result.iterations > 0)
            run->first_attempt = run->result.residual;
        run->ending = SPF_REASON_NONE;
        run->early_endings = (spfi_stalls){.least = INFINITY};
    }
}

/* LSQR's iterates keep improving long after the residual's norm has ceased to show it. */
static bool keeps_latest(const solve_run *run)
{
    return run->ending == SPF_REASON_NONE || run->ending == SPF_REASON_STOPPED ||
           (run->solver->method->least_squares && isfinite(run->result.residual));
}

static spf_status restart(solve_run *run)
{
    const double start = run->result.residual;
    spfi_krylov_state state;
    SPFI_TRY(spfi_run_restart(run, run->solver->options.max_iterations - run->result.iterations,
                              &state));
    run->result.iterations += state.iterations;
    run->optimality = state.optimality;
    if (run->result.residual <= run->tolerance)
        return SPF_OK;
    judge(run, start, &state);
    SPFI_TRY(spfi_remember_best(run, start, &state));
    if (!keeps_latest(run))
        SPFI_TRY(spfi_return_to_best(run));
    choose_shadow(run, &state);
    return SPF_OK;
}

spf_reason spfi_verdict(const solve_run *run)
{
    if (!isfinite(run->result.residual) || !isfinite(run->b_norm))
        return SPF_REASON_NOT_FINITE;
    if (run->result.residual <= run->tolerance && !run->small_rows_lag)
        return SPF_REASON_CONVERGED;
    if (run->ending != SPF_REASON_NONE)
        return run->ending;
    /* Checking a least-squares solution takes a restart, but no iteration. */
    return is_at_limit(run) && !run->optimality.is_claimed ? SPF_REASON_LIMIT : SPF_REASON_NONE;
}

/* Processes that took different numbers of steps would wait for each other for ever. */
static spf_status check_together(solve_run *run)
{
    const spf_solver *s = run->solver;
    const spf_solver_options *options = &s->options;
    /* The absolute tolerance comes first, since giving it changes the relative one's default. */
    const spfi_setting settings[] = {
        {"absolute_tolerance", options->absolute_tolerance},
        {"relative_tolerance", options->relative_tolerance},
        {"max_iterations", (double)options->max_iterations},
        {"restart", s->method->restarts ? (double)options->restart : 0},
        {"the null space's dimension", (double)s->null_space.dimension}};
    double monitors = options->monitor != NULL;
    SPFI_TRY(spfi_agree_on_method(s->a, s->name, s->preconditioner));
    SPFI_TRY(spfi_agree_on(s->a, settings, SPFI_COUNT(settings)));
    SPFI_TRY(spfi_sum_on_host(s->a, &monitors, 1));
    run->monitored = monitors > 0;
    return SPF_OK;
}

spf_status spfi_project_x(const solve_run *run)
{
    const spf_solver *s = run->solver;
    if (s->null_space.dimension == 0)
        return SPF_OK;
    SPFI_TRY(spfi_load_column(s->ctx, run->x, s->k.x));
    SPFI_TRY(spfi_remove_null_space(s, s->k.x));
    return spfi_store_column(s->ctx, s->k.x, run->x);
}

static spf_status solve(solve_run *run)
{
    const spf_solver *s = run->solver;
    SPFI_TRY(check_together(run));
    SPFI_TRY(spfi_project_x(run));
    SPFI_TRY(spfi_measure_residual(run));
    if (run->b_norm == 0) {
        SPFI_TRY(spfi_scale_dense(s->ctx, spfi_real_scalar(0), run->x));
        run->result.residual = 0;
    }
    run->target = run->tolerance =
        fmax(s->options.relative_tolerance * run->b_norm, s->options.absolute_tolerance);
    SPFI_TRY(report(run, 0, run->result.residual));
    if (s->automatic != NULL)
        return spfi_auto_refine(run);
    while (spfi_verdict(run) == SPF_REASON_NONE)
        SPFI_TRY(restart(run));
    return SPF_OK;
}

static const char *cause_of(const solve_run *run)
{
    static const char *const causes[] = {
        [SPF_REASON_LIMIT] = "it reached the iteration limit",
        /* NOLINTNEXTLINE(bugprone-suspicious-missing-comma): one message on two lines */
        [SPF_REASON_BREAKDOWN] = "it broke down, stagnated or diverged: A may be singular, the "
                                 "tolerance too small, or the method unsuited to A",
        [SPF_REASON_NOT_FINITE] = "it met a value that is not finite",
        [SPF_REASON_STOPPED] = "the monitor stopped it"};
    const bool is_complex = spfi_is_complex(run->x.type);
    if (run->cause != NULL)
        return run->cause;
    if (run->result.reason != SPF_REASON_INDEFINITE)
        return causes[run->result.reason];
    if (run->solver->name == SPF_METHOD_MINRES)
        return is_complex ? "the preconditioner is not Hermitian and definite"
                          : "the preconditioner is not symmetric and definite; try gmres";
    return is_complex ? "A or the preconditioner is not Hermitian and definite"
                      : "A or the preconditioner is not symmetric and definite; try bicgstab or "
                        "gmres, or minres if A is symmetric";
}

static const char *advice_for(const solve_run *run)
{
    const spf_solver *s = run->solver;
    const bool needs_hermitian = s->name == SPF_METHOD_CG || s->name == SPF_METHOD_MINRES;
    if (s->automatic != NULL && s->name == SPF_METHOD_LSQR &&
        run->result.reason == SPF_REASON_LIMIT)
        return ", after the other methods had failed; if A is singular, declare its null space";
    /* A complex symmetric matrix is easily taken for one that CG and MINRES can solve. */
    return needs_hermitian && spfi_is_complex(run->x.type) && s->automatic == NULL &&
                   run->result.reason != SPF_REASON_STOPPED
               ? "; if A is complex symmetric rather than Hermitian, try bicgstab or gmres"
               : "";
}

static spf_status explain(const solve_run *run)
{
    const spf_solver_result *result = &run->result;
    if (result->reason == SPF_REASON_CONVERGED)
        return SPF_OK;
    return SPFI_FAIL(SPF_ERROR_NOT_CONVERGED,
                     "%s did not converge (relative residual %.3g at iteration %" PRId64 "): %s%s",
                     spf_method_name(run->solver->name), result->relative_residual,
                     result->iterations, cause_of(run), advice_for(run));
}

spf_status spfi_solve_column(spf_solver *s, spfi_dense b, spfi_dense x, spf_solver_result *result)
{
    spfi_call call;
    solve_run run = {s,
                     b,
                     x,
                     .result = SPFI_NO_RESULT,
                     .first_attempt = INFINITY,
                     .early_endings.least = INFINITY,
                     .restarts.least = INFINITY,
                     .best.residual = INFINITY};
    spf_status status = spfi_enter(s->ctx, SPFI_SYNCHRONOUS, &call);
    if (status != SPF_OK)
        return spfi_agree(s->a, status);
    status = spfi_agree(s->a, SPF_OK);
    SPFI_TRY(spfi_leave(&call, status == SPF_OK ? solve(&run) : status));
    run.result.reason = spfi_verdict(&run);
    run.result.relative_residual = relative(&run, run.result.residual);
    if (result != NULL)
        spfi_sized_write(result, &run.result, sizeof run.result);
    return explain(&run);
}
