/* The solver handle: its life, its options, and the steps that the methods share. */
#include "solve/solver.h"

#include "core/sized.h"
#include "operator/collective.h"
#include "operator/transposed.h"
#include "solve/auto/auto.h"
#include "solve/run_ahead.h"

#include <stdlib.h>

enum { DEFAULT_MAX_ITERATIONS = 10000, DEFAULT_RESTART = 30 };

const char *spf_method_name(spf_method method)
{
    static const char *const names[] = {"unknown", "cg",     "bicgstab", "gmres",
                                        "minres",  "fgmres", "lsqr"};
    return (unsigned)method < SPFI_COUNT(names) ? names[method] : "unknown";
}

const char *spf_reason_name(spf_reason reason)
{
    static const char *const names[] = {"none",       "converged",  "limit",  "breakdown",
                                        "not finite", "indefinite", "stopped"};
    return (unsigned)reason < SPFI_COUNT(names) ? names[reason] : "unknown";
}

spf_status spfi_solver_vector(spf_solver *s, void **vector)
{
    return spfi_alloc_zeroed(&s->memory, spfi_max(s->a->rows, s->a->cols),
                             spf_type_size(s->a->type), vector);
}

spf_status spfi_solver_apply(const spf_solver *s, void *x, void *y)
{
    SPFI_TRY(spfi_operator_apply(s->a, x, y));
    return spfi_remove_null_space(s, y);
}

spf_status spfi_solver_precondition(const spf_solver *s, void *x, void *y)
{
    SPFI_TRY(spfi_operator_apply(s->preconditioner, x, y));
    /* A diagonal is mostly fused, and processes may differ in whether they have one. */
    return s->preconditioner->is_diagonal ? SPF_OK : spfi_remove_null_space(s, y);
}

spf_status spfi_solver_reduce(const spf_solver *s, spfi_reduction *run, const spfi_krylov *k,
                              int count)
{
    if (s->a->sum == NULL)
        return run(s->ctx, s->a->type, s->a->rows, k);
    spfi_krylov staged = *k;
    staged.stage = SPFI_SUM_ONLY;
    SPFI_TRY(run(s->ctx, s->a->type, s->a->rows, &staged));
    SPFI_TRY(spfi_sum_resident(s->a, k->sums, count, s->host_sums));
    staged.stage = SPFI_DECIDE_ONLY;
    return run(s->ctx, s->a->type, 0, &staged);
}

spf_status spfi_solver_multiply(const spf_solver *s, void *v, void *product)
{
    if (s->preconditioner == NULL)
        return spfi_solver_apply(s, v, product);
    if (!s->preconditioner->is_diagonal)
        SPFI_TRY(spfi_solver_precondition(s, v, s->k.z));
    return spfi_solver_apply(s, s->k.z, product);
}

static spf_status check_tolerance(const char *name, double tolerance)
{
    return tolerance >= 0 && isfinite(tolerance)
               ? SPF_OK
               : SPFI_INVALID("%s is %g, but must be finite and not negative", name, tolerance);
}

static spf_status read_options(const spf_operator *a, const spf_solver_options *given,
                               int64_t default_restart, spf_solver_options *options)
{
    *options = (spf_solver_options)SPF_SOLVER_OPTIONS_INIT;
    SPFI_TRY(spfi_sized_read("options struct", given,
                             SPFI_SIZE_THROUGH(spf_solver_options, monitor_data), options,
                             sizeof *options));
    SPFI_TRY(check_tolerance("relative_tolerance", options->relative_tolerance));
    SPFI_TRY(check_tolerance("absolute_tolerance", options->absolute_tolerance));
    if (options->max_iterations < 0)
        return SPFI_INVALID("max_iterations is negative: %" PRId64, options->max_iterations);
    if (options->restart < 0)
        return SPFI_INVALID("restart is negative: %" PRId64, options->restart);
    if (options->relative_tolerance == 0 && options->absolute_tolerance == 0)
        options->relative_tolerance =
            spfi_value_type_of(a->type)->epsilon > DBL_EPSILON ? 1e-5 : 1e-8;
    if (options->max_iterations == 0)
        options->max_iterations = DEFAULT_MAX_ITERATIONS;
    if (options->restart == 0)
        options->restart = default_restart;
    /* A basis has no more vectors than there are rows, but one process does not know how many. */
    options->restart =
        spfi_min(options->restart, a->sum == NULL ? spfi_max(a->rows, 1) : INT32_MAX);
    return SPF_OK;
}

spf_status spf_solver_set_options(spf_solver *solver, const spf_solver_options *options)
{
    spf_solver_options checked;
    SPFI_REQUIRE(solver);
    SPFI_TRY(read_options(solver->a, options, solver->basis_size, &checked));
    if (solver->method->restarts && checked.restart > solver->basis_size)
        return SPFI_INVALID("restart is %" PRId64 ", but the solver was made for at most %" PRId64,
                            checked.restart, solver->basis_size);
    solver->options = checked;
    return SPF_OK;
}

static const spfi_method *find_method(spf_method name, const spf_operator *preconditioner)
{
    const bool is_fused = preconditioner == NULL || preconditioner->is_diagonal;
    switch (name) {
    case SPF_METHOD_CG:
        return is_fused ? &spfi_fused_cg : &spfi_general_cg;
    case SPF_METHOD_BICGSTAB:
        return &spfi_bicgstab;
    case SPF_METHOD_GMRES:
        return &spfi_gmres;
    case SPF_METHOD_MINRES:
        return &spfi_minres;
    case SPF_METHOD_FGMRES:
        return is_fused ? &spfi_gmres : &spfi_fgmres;
    case SPF_METHOD_LSQR:
        return &spfi_lsqr;
    }
    return NULL;
}

static spf_status allocate_workspace(spf_solver *s)
{
    spfi_krylov *k = &s->k;
    k->diagonal = s->preconditioner != NULL ? s->preconditioner->diagonal : NULL;
    SPFI_TRY(spfi_alloc_zeroed(&s->memory, 1, sizeof *k->state, &k->state));
    SPFI_TRY(spfi_alloc_zeroed(&s->memory, SPFI_MAX_SUMS, sizeof *k->sums, &k->sums));
    SPFI_TRY(spfi_solver_vector(s, &k->x));
    SPFI_TRY(spfi_solver_vector(s, &k->r));
    SPFI_TRY(spfi_solver_vector(s, &k->q));
    SPFI_TRY(spfi_solver_vector(s, &s->saved_x));
    SPFI_TRY(s->method->allocate(s));
    SPFI_TRY(spfi_host_alloc(spfi_max(SPFI_MAX_SUMS, s->basis_size), spfi_work_element(s->a->type),
                             &s->host_sums));
    if (s->method->step != NULL)
        SPFI_TRY(SPFI_DISPATCH(s->ctx, spfi_run_ahead_prepare(s), SPF_OK));
    return spfi_keep_transposed_copies(s->adjoint);
}

static spf_status check_least_squares(const spf_operator *a, const spf_operator *m)
{
    SPFI_TRY(spfi_check_not_split(a, "LSQR"));
    if (m == NULL)
        return SPF_OK;
    SPFI_TRY(spfi_check_alike("A", a, "preconditioner", m));
    if (m->rows != a->cols || m->cols != a->cols)
        return SPFI_INVALID("the preconditioner is %" PRId64 " x %" PRId64 ", but A has %" PRId64
                            " columns",
                            m->rows, m->cols, a->cols);
    return SPF_OK;
}

spf_status spfi_solver_create(const spfi_method *method, spf_operator *a,
                              spf_operator *preconditioner, const spf_solver_options *options,
                              spf_solver **out)
{
    spfi_call call;
    SPFI_TRY(method->least_squares ? check_least_squares(a, preconditioner)
                                   : spfi_check_square_pair(a, "preconditioner", preconditioner));
    SPFI_TRY(spfi_host_alloc(1, sizeof **out, out));
    spf_solver *s = *out;
    s->ctx = s->memory.ctx = a->ctx;
    s->method = method;
    s->a = spfi_operator_retain(a);
    s->preconditioner = spfi_operator_retain(preconditioner);
    SPFI_TRY(read_options(a, options, DEFAULT_RESTART, &s->options));
    SPFI_TRY(spfi_enter(s->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave(&call, allocate_workspace(s));
}

static spf_status create(spf_method name, spf_operator *a, spf_operator *preconditioner,
                         const spf_solver_options *options, spf_solver **out)
{
    const spfi_method *method = find_method(name, preconditioner);
    SPFI_REQUIRE(out);
    if (method == NULL)
        return SPFI_INVALID("%d is not a method", (int)name);
    SPFI_TRY(spfi_solver_create(method, a, preconditioner, options, out));
    (*out)->name = name;
    return SPF_OK;
}

spf_status spf_solver_create(spf_method method, spf_operator *a, spf_operator *preconditioner,
                             const spf_solver_options *options, spf_solver **out)
{
    if (out != NULL)
        *out = NULL;
    SPFI_REQUIRE(a);
    spf_status status = spfi_agree(a, create(method, a, preconditioner, options, out));
    if (status == SPF_OK)
        status = spfi_agree_on_method(a, method, preconditioner);
    if (status != SPF_OK && out != NULL) {
        spf_solver_destroy(*out);
        *out = NULL;
    }
    return status;
}

void spf_solver_destroy(spf_solver *solver)
{
    if (solver == NULL || solver->holders-- > 0)
        return;
    SPFI_DISPATCH(solver->ctx, spfi_run_ahead_release(solver), (void)0);
    spfi_pool_release(&solver->memory);
    spfi_auto_destroy(solver->automatic);
    spfi_pool_release(&solver->null_space.memory);
    spf_operator_destroy(solver->adjoint);
    spf_operator_destroy(solver->product);
    spf_operator_destroy(solver->preconditioner);
    spf_operator_destroy(solver->a);
    free(solver->host_sums);
    free(solver);
}
