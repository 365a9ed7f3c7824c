/* Making the solver, and running it on each right-hand side. */
#include "../clock.h"
#include "../progress.h"
#include "job.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

const cli_choice preconditioners[] = {{"none", PRECOND_NONE},
                                      {"jacobi", PRECOND_JACOBI},
                                      {"chebyshev", PRECOND_CHEBYSHEV},
                                      {"amg", PRECOND_AMG},
                                      {"ilu0", PRECOND_ILU0},
                                      {"ic0", PRECOND_IC0},
                                      {"block-jacobi", PRECOND_BLOCK_JACOBI},
                                      {0}};

/* It stops the solve only if there is no memory for the history. */
static int monitor(int64_t iteration, double residual, double relative_residual, void *data)
{
    const solve_job *job = data;
    char column[64] = "";
    (void)residual;
    if (job->b.cols > 1)
        snprintf(column, sizeof column, "column %" PRId64 " of %" PRId64 ", ", job->column + 1,
                 job->b.cols);
    progress_update("%siteration %" PRId64 ", relative residual %.2e", column, iteration,
                    relative_residual);
    return job->history.count > 0 &&
           !curve_record(&job->history.curves[job->column], iteration, relative_residual);
}

static spf_status make_chebyshev(solve_job *job)
{
    spf_operator *jacobi = NULL;
    spf_status status = spf_operator_jacobi(job->a, &jacobi);
    if (status == SPF_OK)
        status = spf_operator_chebyshev(job->op, jacobi, NULL, &job->m);
    spf_operator_destroy(jacobi);
    return status;
}

static spf_status make_preconditioner(solve_job *job)
{
    const spf_amg_options multigrid = {.size = sizeof multigrid, .coordinates = job->nodes};
    switch (job->preconditioner) {
    case PRECOND_JACOBI:
        return spf_operator_jacobi(job->a, &job->m);
    case PRECOND_CHEBYSHEV:
        return make_chebyshev(job);
    case PRECOND_AMG:
        return spf_operator_amg(job->a, &multigrid, &job->m);
    case PRECOND_ILU0:
        return spf_operator_ilu0(job->a, NULL, &job->m);
    case PRECOND_IC0:
        return spf_operator_ic0(job->a, NULL, &job->m);
    case PRECOND_BLOCK_JACOBI:
        return spf_operator_block_jacobi(job->a, 0, &job->m);
    default:
        return SPF_OK;
    }
}

static spf_status make_named_solver(solve_job *job)
{
    spf_matrix *csr = job->a;
    spf_status status = spf_convert(csr, (spf_format)job->format, NULL, &job->a);
    spf_matrix_destroy(csr);
    if (status == SPF_OK)
        status = spf_operator_from_matrix(job->a, &job->op);
    if (status == SPF_OK)
        status = make_preconditioner(job);
    if (status == SPF_OK &&
        (job->preconditioner == PRECOND_ILU0 || job->preconditioner == PRECOND_IC0))
        status = spf_operator_factor_info(job->m, &job->factors);
    if (status != SPF_OK)
        return status;
    job->choice.method = (spf_method)job->method;
    job->choice.format = spf_matrix_format(job->a);
    job->choice.preconditioner = preconditioners[job->preconditioner].name;
    job->choice.multigrid = job->m;
    return spf_solver_create(job->choice.method, job->op, job->m, &job->options, &job->solver);
}

static spf_status make_automatic_solver(solve_job *job)
{
    const spf_auto_options options = {.size = sizeof options,
                                      .relative_tolerance = job->options.relative_tolerance,
                                      .max_iterations = job->options.max_iterations,
                                      .restart = job->options.restart,
                                      .monitor = job->options.monitor,
                                      .monitor_data = job,
                                      .coordinates = job->nodes,
                                      .format = (spf_format)job->format};
    return spf_solver_create_auto(job->a, &options, &job->solver);
}

spf_status job_make_solver(solve_job *job)
{
    const double start = wall_seconds();
    /* A monitor makes the host wait at every iteration, so it is there only if somebody watches. */
    if (isatty(STDERR_FILENO) || job->plots || job->svg != NULL)
        job->options.monitor = monitor;
    job->options.monitor_data = job;
    progress_announce("Setting up");
    const spf_status status =
        job->is_automatic ? make_automatic_solver(job) : make_named_solver(job);
    job->setup_seconds = wall_seconds() - start;
    progress_end();
    return status;
}

static spf_status allocate_results(solve_job *job)
{
    const size_t count = (size_t)job->b.cols;
    job->results = calloc(count, sizeof *job->results);
    job->history.curves = calloc(count, sizeof *job->history.curves);
    if (job->results == NULL || job->history.curves == NULL)
        return spf_set_error(SPF_ERROR_OUT_OF_MEMORY, NULL);
    job->history.count = job->plots || job->svg != NULL ? job->b.cols : 0;
    return SPF_OK;
}

/* Unlike fmax, this keeps a NaN. */
static double worse(double a, double b)
{
    return isnan(a) || a > b ? a : b;
}

static void add_result(solve_job *job, const spf_solver_result *one)
{
    spf_solver_result *all = &job->result;
    char column[48] = "";
    all->iterations += one->iterations;
    all->residual = worse(all->residual, one->residual);
    all->relative_residual = worse(all->relative_residual, one->relative_residual);
    if (all->reason != SPF_REASON_CONVERGED || one->reason == SPF_REASON_CONVERGED)
        return;
    all->reason = one->reason;
    if (job->b.cols > 1)
        snprintf(column, sizeof column, "column %" PRId64 " of b: ", job->column + 1);
    snprintf(job->failure, sizeof job->failure, "%s%s", column, spf_last_error());
}

static spf_status solve_column(solve_job *job)
{
    spf_solver_result *result = &job->results[job->column];
    *result = (spf_solver_result)SPF_SOLVER_RESULT_INIT;
    const spf_status status = spf_solver_solve(job->solver, job_column(job->b, job->column),
                                               job_column(job->x, job->column), result);
    if (status != SPF_OK && status != SPF_ERROR_NOT_CONVERGED)
        return status;
    if (result->reason == SPF_REASON_STOPPED)
        return spf_set_error(SPF_ERROR_OUT_OF_MEMORY, "out of memory for the plot's residuals");
    add_result(job, result);
    return SPF_OK;
}

spf_status job_solve(solve_job *job)
{
    spf_status status = allocate_results(job);
    const double start = wall_seconds();
    job->result.reason = SPF_REASON_CONVERGED;
    for (; job->column < job->b.cols && status == SPF_OK; job->column++)
        status = solve_column(job);
    job->seconds = wall_seconds() - start;
    progress_end();
    return status == SPF_OK && job->is_automatic ? spf_solver_choice(job->solver, &job->choice)
                                                 : status;
}
