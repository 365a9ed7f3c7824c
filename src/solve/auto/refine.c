/* An automatic solve, by iterative refinement: the inner solver finds a correction for the true
 * residual, until that passes the tests or the plan runs out. One pass is mostly enough. */
#include "operator/collective.h"
#include "solve/auto/auto.h"
#include "solve/auto/refine_kernels.h"

#include <sparsefmt/vector.h>

/* An attempt is given up after so many passes that converge by their own account. */
enum { MOST_PASSES = 8 };

/* The scaled residual may miss the tolerance by the first factor, or be the second times
 * epsilon |x|. */
enum { SCALED_SLACK = 10, SCALED_ROUNDING = 8 };

/* The norms of W r, W b and x, where W divides each row by its 1-norm. */
typedef struct {
    double r, b, x;
} scaled_norms;

typedef struct {
    solve_run *run;
    spfi_automatic *automatic;
    scaled_norms scaled; /* as of the last test that needed them */
    int passes;          /* that converged, in this attempt */
    double start;        /* the true residual before this pass */
} refinement;

static double epsilon_of(const solve_run *run)
{
    return spfi_value_type_of(run->x.type)->epsilon;
}

/* |W v|, or |v| without weights. */
static spf_status norm_of(const spf_solver *s, spfi_dense v, void *weights, double *norm)
{
    const spf_array work = spfi_auto_vector(s, s->saved_x);
    SPFI_TRY(spfi_load_column(s->ctx, v, work.data));
    if (weights != NULL)
        SPFI_TRY(spf_vector_multiply(s->ctx, work, spfi_auto_vector(s, weights), work));
    return s->a->sum != NULL ? spfi_norm_over_processes(s->a, work, norm)
                             : spf_vector_norm(s->ctx, work, SPF_NORM_FROBENIUS, norm);
}

static spf_status measure_scaled(refinement *f)
{
    const spf_solver *s = f->run->solver;
    const spfi_dense r = {s->k.r, s->a->type, s->a->rows, 1, 1, 1};
    SPFI_TRY(norm_of(s, r, f->automatic->weights, &f->scaled.r));
    SPFI_TRY(norm_of(s, f->run->b, f->automatic->weights, &f->scaled.b));
    return norm_of(s, f->run->x, NULL, &f->scaled.x);
}

static double scaled_tolerance(const refinement *f, double slack)
{
    return fmax(slack * (f->run->tolerance / f->run->b_norm) * f->scaled.b,
                SCALED_ROUNDING * epsilon_of(f->run) * f->scaled.x);
}

static spf_status test_small_rows(refinement *f)
{
    solve_run *run = f->run;
    run->small_rows_lag = false;
    if (!spfi_is_badly_scaled(&f->automatic->statistics) || run->result.residual == 0 ||
        spfi_verdict(run) != SPF_REASON_CONVERGED)
        return SPF_OK;
    SPFI_TRY(measure_scaled(f));
    run->small_rows_lag = f->scaled.r > scaled_tolerance(f, SCALED_SLACK);
    return SPF_OK;
}

/* The inner solver's right-hand side, which is r itself or else lies in q. */
static spf_status form_right_hand_side(const refinement *f, spf_array *rhs)
{
    const solve_run *run = f->run;
    const spf_solver *s = run->solver;
    const spf_operator *scaling = f->automatic->row_scaling;
    *rhs = spfi_auto_vector(s, s->k.r);
    if (run->small_rows_lag) {
        const auto_drop_settled_args args = {
            s->k.r, f->automatic->weights, run->b.values, run->b.row_stride,
            scaled_tolerance(f, 1) / (2 * sqrt((double)f->automatic->statistics.rows))};
        SPFI_TRY(run_auto_drop_settled(s->ctx, rhs->type, rhs->size, &args));
    }
    if (f->automatic->system.permutation.size > 0) {
        SPFI_TRY(spfi_system_permute(&f->automatic->system, *rhs, spfi_auto_vector(s, s->k.q)));
        rhs->data = s->k.q;
    }
    return scaling != NULL
               ? spf_vector_multiply(s->ctx, *rhs, spfi_auto_vector(s, scaling->diagonal), *rhs)
               : SPF_OK;
}

/* Numbers the inner iterations on from those before, and gives their residuals the caller's scale.
 */
static int relay(int64_t iteration, double residual, double relative_residual, void *data)
{
    const refinement *f = data;
    const spf_solver_options *options = &f->run->solver->options;
    const double estimate = relative_residual * f->start;
    (void)residual;
    return iteration > 0 && options->monitor(f->run->result.iterations + iteration, estimate,
                                             estimate / f->run->b_norm, options->monitor_data) != 0;
}

static spf_solver_options inner_options(refinement *f)
{
    const solve_run *run = f->run;
    const spf_solver_options *options = &run->solver->options;
    const double reduction = run->small_rows_lag ? scaled_tolerance(f, 1) / f->scaled.r
                                                 : run->tolerance / run->result.residual;
    /* After a pass that fell short, leave a margin. */
    const double margin = f->passes > 0 ? 0.5 : 1;
    return (spf_solver_options){
        .size = sizeof *options,
        .relative_tolerance = fmax(margin * reduction, SCALED_ROUNDING * epsilon_of(run)),
        .max_iterations = spfi_min(options->max_iterations - run->result.iterations,
                                   spfi_current_attempt(f->automatic)->patience),
        .restart = options->restart,
        .monitor = options->monitor != NULL ? relay : NULL,
        .monitor_data = f};
}

/* Leaves the correction in the solver's own x. */
static spf_status solve_for_correction(refinement *f, spf_solver_result *result)
{
    const spf_solver *s = f->run->solver;
    const spf_solver_options options = inner_options(f);
    const spf_array correction = spfi_auto_vector(s, s->k.x);
    const spfi_saved_error earlier = spfi_save_error();
    spf_array rhs;
    f->start = f->run->result.residual;
    SPFI_TRY(form_right_hand_side(f, &rhs));
    SPFI_TRY(spf_vector_fill(s->ctx, 0, correction));
    SPFI_TRY(spf_solver_set_options(f->automatic->inner, &options));
    const spf_status status = spf_solver_solve(f->automatic->inner, rhs, correction, result);
    if (status != SPF_ERROR_NOT_CONVERGED)
        return status;
    spfi_restore_error(&earlier);
    return SPF_OK;
}

static spf_status correct(const refinement *f)
{
    const solve_run *run = f->run;
    const spf_solver *s = run->solver;
    const auto_correct_args args = {run->x.values, run->x.row_stride, s->k.x,
                                    f->automatic->system.permutation.data};
    SPFI_TRY(run_auto_correct(s->ctx, s->a->type, s->a->rows, &args));
    /* The other methods have the null space themselves. */
    return s->name == SPF_METHOD_LSQR ? spfi_project_x(run) : SPF_OK;
}

/* What went wrong in a pass that has not ended the solve, or NULL if the attempt may go on. */
static const char *find_failure(refinement *f, const spf_solver_result *pass)
{
    switch (pass->reason) {
    case SPF_REASON_CONVERGED:
        return ++f->passes < MOST_PASSES ? NULL : "stalled";
    case SPF_REASON_LIMIT:
        return pass->relative_residual <= 0.1 ? NULL : "stalled";
    case SPF_REASON_INDEFINITE:
        return "found A or the preconditioner indefinite";
    case SPF_REASON_NOT_FINITE:
        return "met a value that is not finite";
    default:
        return "broke down";
    }
}

static spf_status fall_back(refinement *f, const char *failure)
{
    solve_run *run = f->run;
    SPFI_TRY(measure_scaled(f));
    if (f->scaled.r <= epsilon_of(run) * f->scaled.x &&
        (run->result.residual > 4 * run->tolerance || spfi_is_last_attempt(f->automatic))) {
        run->ending = SPF_REASON_BREAKDOWN;
        run->cause = "what is left is rounding error; try a larger tolerance or a wider type, or "
                     "declare the null space if A is singular";
    } else if (f->automatic->is_reused) {
        spfi_auto_switch(f->automatic, f->automatic->attempt);
    } else if (spfi_is_last_attempt(f->automatic)) {
        run->ending = SPF_REASON_BREAKDOWN;
        run->cause = "nor did the methods before it. If A is singular, b may lie outside its "
                     "range: try declaring the null space; otherwise try a direct solver";
    } else {
        spfi_auto_give_up(f->automatic, failure);
    }
    f->passes = 0;
    return SPF_OK;
}

static spf_status run_pass(refinement *f)
{
    solve_run *run = f->run;
    spf_solver_result pass = SPF_SOLVER_RESULT_INIT;
    SPFI_TRY(spfi_auto_prepare(run->solver));
    SPFI_TRY(solve_for_correction(f, &pass));
    run->result.iterations += pass.iterations;
    if (pass.reason == SPF_REASON_STOPPED)
        run->ending = SPF_REASON_STOPPED;
    /* A solve that ends here returns its latest iterate, and one that goes on takes the best. */
    const bool is_cut_short = spfi_verdict(run) != SPF_REASON_NONE;
    if (pass.relative_residual < (is_cut_short ? (double)INFINITY : 1))
        SPFI_TRY(correct(f));
    SPFI_TRY(spfi_measure_residual(run));
    SPFI_TRY(test_small_rows(f));
    const char *failure = spfi_verdict(run) == SPF_REASON_NONE ? find_failure(f, &pass) : NULL;
    return failure != NULL ? fall_back(f, failure) : SPF_OK;
}

spf_status spfi_auto_refine(solve_run *run)
{
    spfi_automatic *automatic = run->solver->automatic;
    refinement f = {.run = run, .automatic = automatic};
    if (automatic->attempt != automatic->first_attempt)
        spfi_auto_switch(automatic, automatic->first_attempt);
    SPFI_TRY(spfi_auto_update(run->solver));
    SPFI_TRY(test_small_rows(&f));
    while (spfi_verdict(run) == SPF_REASON_NONE)
        SPFI_TRY(run_pass(&f));
    if (spfi_verdict(run) == SPF_REASON_CONVERGED)
        automatic->first_attempt = automatic->attempt;
    else if (run->small_rows_lag && run->cause == NULL)
        run->cause = "the rows of A are badly scaled, and the small ones are not solved yet; try "
                     "more iterations";
    return SPF_OK;
}
