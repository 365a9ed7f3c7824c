/* The time from a CSR matrix to a solution for b = 1: with Jacobi, and with the automatic solver.
 * Every run makes a new solver, so that the solve pays for whatever a first one prepares. */
#include "../progress.h"
#include "checks.h"
#include "counted_context.h"
#include "nodes.h"
#include "suites.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

enum { RUNS = 3 };

static const double long_run_seconds = 0.5;

typedef struct {
    spf_matrix *a; /* a copy in CSR, whose values the updates change */
    spf_array b, x;
    spf_dense coordinates;
    spf_method method; /* with Jacobi */
    solution_way way;
    spf_format format; /* of the copy that Jacobi's solver has */
    spf_solver *solver;
    spf_solver_result result;
} solution_call;

static double tolerance_of(spf_type type)
{
    return type_is_single(type) ? 1e-5 : 1e-8;
}

static spf_status set_up_jacobi(solution_call *c)
{
    const spf_solver_options options = {sizeof options,
                                        .relative_tolerance = tolerance_of(c->b.type)};
    spf_matrix *a = NULL;
    BENCH_TRY(spf_convert(c->a, SPF_FORMAT_AUTO, NULL, &a));
    c->format = spf_matrix_format(a);
    const spf_status status = make_jacobi_solver(a, c->method, &options, &c->solver);
    spf_matrix_destroy(a);
    return status;
}

static spf_status set_up(void *state)
{
    solution_call *c = state;
    const spf_auto_options options = {sizeof options, .relative_tolerance = tolerance_of(c->b.type),
                                      .coordinates = c->coordinates};
    return c->way == SOLUTION_JACOBI ? set_up_jacobi(c)
                                     : spf_solver_create_auto(c->a, &options, &c->solver);
}

/* A system that is too hard is not a wrong result. */
static spf_status solve(void *state)
{
    solution_call *c = state;
    const spf_status status = spf_solver_solve(c->solver, c->b, c->x, &c->result);
    return status == SPF_ERROR_NOT_CONVERGED ? SPF_ERROR_UNSUPPORTED : status;
}

/* The next solve then renews what it derived from the values, and finds x to be a solution. */
static spf_status change_values(void *state)
{
    const solution_call *c = state;
    BENCH_TRY(spf_matrix_scale(c->a, SPF_PART_ALL, 0.5));
    return spf_vector_scale(spf_matrix_context(c->a), 2, c->x);
}

static spf_status start_afresh(const bench_setup *setup, solution_call *c)
{
    spf_solver_destroy(c->solver);
    c->solver = NULL;
    return fill_vector(setup, c->x, 0);
}

static spf_status solve_counted(const problem *p, counted_context *heap, solution_call *c)
{
    BENCH_TRY(start_afresh(p->setup, c));
    BENCH_TRY(counted_context_open(p->setup, heap));
    BENCH_TRY(counted_context_borrow(heap, p->a, &c->a));
    BENCH_TRY(set_up(c));
    return solve(c);
}

/* This untimed run also loads the kernels. */
static spf_status measure_peak(const problem *p, solution_call c, int64_t *peak_bytes)
{
    counted_context heap = {0};
    c.a = NULL;
    const spf_status status = solve_counted(p, &heap, &c);
    *peak_bytes = heap.peak;
    spf_solver_destroy(c.solver);
    spf_matrix_destroy(c.a);
    spf_context_destroy(heap.ctx);
    return status;
}

/* On the caller's CSR, whose sums round differently from the solver's. */
static timing check_solution(const problem *p, const solution_call *c, double *residual)
{
    spf_status status = spf_spmv(SPF_NO_TRANSPOSE, 1, p->a, c->x, 0, p->data.y);
    if (status == SPF_OK)
        status = relative_difference(p->setup->ctx, p->data.y, c->b, residual);
    if (status == SPF_OK && !(*residual <= 2 * tolerance_of(c->b.type)))
        return timing_note(TIMING_FAILED, "the relative residual is %.1e", *residual);
    return check_status(status);
}

static bool run_once(const problem *p, solution_call *c, solution_result *r)
{
    timing t = check_status(start_afresh(p->setup, c));
    if (t.outcome == TIMING_MEASURED)
        t = r->set_up = measure_one_wait(p->setup, set_up, c);
    if (t.outcome == TIMING_MEASURED)
        t = r->solve = measure_one_wait(p->setup, solve, c);
    if (t.outcome == TIMING_MEASURED)
        t = check_solution(p, c, &r->relative_residual);
    if (t.outcome != TIMING_MEASURED) {
        *r = (solution_result){.total = t};
        return false;
    }
    r->total = (timing){TIMING_MEASURED, r->set_up.seconds + r->solve.seconds, ""};
    r->iterations = c->result.iterations;
    return true;
}

static int by_total(const void *left, const void *right)
{
    const double a = ((const solution_result *)left)->total.seconds;
    const double b = ((const solution_result *)right)->total.seconds;
    return (a > b) - (a < b);
}

static solution_result median_run(const problem *p, solution_call *c)
{
    solution_result runs[RUNS] = {0};
    for (int i = 0; i < RUNS; i++)
        if (!run_once(p, c, &runs[i]) || runs[0].total.seconds > long_run_seconds)
            return runs[i];
    qsort(runs, RUNS, sizeof *runs, by_total);
    return runs[RUNS / 2];
}

static void describe(const solution_call *c, solution_result *r)
{
    spf_auto_choice choice = {sizeof choice, c->method, c->format, .preconditioner = "jacobi"};
    if (c->way == SOLUTION_AUTO)
        (void)spf_solver_choice(c->solver, &choice);
    r->has_coordinates = c->way == SOLUTION_AUTO && c->coordinates.cols > 0;
    snprintf(r->choice, sizeof r->choice, "%s, %s, %s%s%s", spf_method_name(choice.method),
             choice.preconditioner, spf_format_name(choice.format), choice.reordered ? ", rcm" : "",
             choice.fallbacks > 0 ? ", after falling back" : "");
}

static solution_result measure_way(const problem *p, solution_call c)
{
    int64_t peak_bytes = 0;
    const spf_status status = measure_peak(p, c, &peak_bytes);
    if (status != SPF_OK)
        return (solution_result){.total = timing_from_error(status)};
    solution_result r = median_run(p, &c);
    if (r.total.outcome == TIMING_MEASURED) {
        r.peak_bytes = peak_bytes;
        describe(&c, &r);
        if (c.way == SOLUTION_AUTO)
            r.update = measure_long_wait(p->setup, solve, change_values, &c);
    }
    spf_solver_destroy(c.solver);
    return r;
}

/* CG if A and its conjugate transpose agree to within rounding, on a random x. */
static spf_status choose_method(const problem *p, solution_call *c)
{
    const double epsilon = type_is_single(c->x.type) ? (double)FLT_EPSILON : DBL_EPSILON;
    spf_matrix *transposed = NULL;
    double difference = 0;
    BENCH_TRY(spf_matrix_conjugate_transpose(p->a, &transposed));
    const spf_status status = spf_spmv(SPF_NO_TRANSPOSE, 1, transposed, p->data.x, 0, c->x);
    spf_matrix_destroy(transposed);
    BENCH_TRY(status);
    BENCH_TRY(spf_spmv(SPF_NO_TRANSPOSE, 1, p->a, p->data.x, 0, p->data.y));
    BENCH_TRY(relative_difference(p->setup->ctx, c->x, p->data.y, &difference));
    c->method = difference <= 100 * epsilon ? SPF_METHOD_CG : SPF_METHOD_BICGSTAB;
    return SPF_OK;
}

static spf_status prepare(const problem *p, const char *name, solution_call *c)
{
    BENCH_TRY(spf_convert(p->a, SPF_FORMAT_CSR, NULL, &c->a));
    BENCH_TRY(find_coordinates(p->setup, name, &c->coordinates));
    BENCH_TRY(spf_array_alloc(p->setup->ctx, p->data.x.type, p->data.x.size, &c->b));
    BENCH_TRY(spf_array_alloc(p->setup->ctx, p->data.x.type, p->data.x.size, &c->x));
    BENCH_TRY(fill_vector(p->setup, c->b, 1));
    return choose_method(p, c);
}

void suite_solution(const problem *p, bench_result *r)
{
    solution_call c = {.result = SPF_SOLVER_RESULT_INIT};
    timing ready = check_solvable(p);
    if (ready.outcome == TIMING_MEASURED)
        ready = check_status(prepare(p, r->name, &c));
    for (c.way = SOLUTION_JACOBI; c.way < SOLUTION_WAYS; c.way++) {
        progress_announce("%s: solving with %s", r->name, solution_names[c.way]);
        r->solution[c.way] = ready.outcome == TIMING_MEASURED ? measure_way(p, c)
                                                              : (solution_result){.total = ready};
    }
    spf_matrix_destroy(c.a);
    spf_array_free(p->setup->ctx, &c.coordinates.values);
    spf_array_free(p->setup->ctx, &c.b);
    spf_array_free(p->setup->ctx, &c.x);
}
