/* sparsefmt solve: A x = b by a Krylov method. */
#include "../commands.h"
#include "../load.h"
#include "../output.h"
#include "job.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { NOT_GIVEN = -1 };

static const cli_choice methods[] = {{"cg", SPF_METHOD_CG},
                                     {"bicgstab", SPF_METHOD_BICGSTAB},
                                     {"gmres", SPF_METHOD_GMRES},
                                     {"minres", SPF_METHOD_MINRES},
                                     {"fgmres", SPF_METHOD_FGMRES},
                                     {"lsqr", SPF_METHOD_LSQR},
                                     {0}};

static bool is_square(const solve_job *job)
{
    return spf_matrix_rows(job->a) == spf_matrix_cols(job->a);
}

/* What to try next, where the library's message leaves that open. */
static const char *advice(const solve_job *job)
{
    if (job->result.reason == SPF_REASON_NOT_FINITE)
        return "; look for Inf, NaN or huge values in A and b";
    if (!is_square(job))
        return job->result.reason == SPF_REASON_LIMIT ? "; try a larger --max-iterations" : "";
    if (!job->is_automatic)
        return job->result.reason == SPF_REASON_LIMIT
                   ? "; try a larger --max-iterations, or neither --method nor --precond"
                   : "; with neither --method nor --precond, the solver chooses them";
    if (job->result.reason != SPF_REASON_LIMIT)
        return job->choice.method == SPF_METHOD_LSQR ? "; --method lsqr accepts the least residual"
                                                     : "";
    return job->choice.multigrid != NULL && job->nodes.cols == 0
               ? "; try a larger --max-iterations or --rtol, or --coordinates for a solid"
               : "; try a larger --max-iterations or --rtol";
}

static int check_method(const solve_job *job)
{
    if (job->coordinates != NULL && !job_can_use_coordinates(job))
        return cli_error(CLI_EXIT_USAGE,
                         "--coordinates needs --precond amg, or neither --method nor --precond");
    if (job->method == SPF_METHOD_LSQR && job->preconditioner != PRECOND_NONE &&
        job->preconditioner != PRECOND_JACOBI)
        return cli_error(CLI_EXIT_USAGE,
                         "lsqr takes --precond none, or jacobi for a square matrix");
    if (job->rhs_member != NULL && job->rhs == NULL)
        return cli_error(CLI_EXIT_USAGE, "--rhs-member needs --rhs, which names the archive");
    return CLI_EXIT_OK;
}

static int check_solution_file(const solve_job *job, spf_type type)
{
    return job->output.path != NULL ? save_check_array(&job->output, type) : CLI_EXIT_OK;
}

static int check_outputs(const cli_session *session, const solve_job *job)
{
    if (session->json && (output_is_stdout(job->output.path) || output_is_stdout(job->svg)))
        return cli_error(CLI_EXIT_USAGE, "--json uses standard output, so name an output file");
    if (output_is_same(job->output.path, job->svg))
        return cli_error(CLI_EXIT_USAGE, "the plot needs a file of its own, not '%s'", job->svg);
    const int exit_code = job->svg != NULL ? output_check_picture(job->svg, ".svg") : CLI_EXIT_OK;
    return exit_code != CLI_EXIT_OK ? exit_code
                                    : check_solution_file(job, load_generated_type(session->type));
}

static int write_svg(const cli_session *session, const solve_job *job)
{
    const char *slash = strrchr(session->operands[0], '/');
    char title[512];
    char subtitle[128];
    history titled = job->history;
    snprintf(title, sizeof title, "%.400s: %s", slash != NULL ? slash + 1 : session->operands[0],
             spf_method_name(job->choice.method));
    snprintf(subtitle, sizeof subtitle, "preconditioner %s%s", job->choice.preconditioner,
             job->choice.fallbacks > 0 ? ", after other choices failed" : "");
    titled.title = title;
    titled.subtitle = subtitle;
    return output_write(job->svg, plot_svg, &titled);
}

/* A plot is drawn after a failure too, when it tells most. */
static int report_and_save(const cli_session *session, const solve_job *job)
{
    const char *path = job->output.path;
    if (session->json)
        job_print_json(session, job);
    else
        job_print_text(output_is_stdout(path) || output_is_stdout(job->svg) ? stderr : stdout,
                       session, job);
    const int plotted = job->svg != NULL ? write_svg(session, job) : CLI_EXIT_OK;
    /* A file of that name could be taken for a solution, or could hold an earlier one. */
    if (job->result.reason != SPF_REASON_CONVERGED)
        return cli_error(CLI_EXIT_FAILED, "%s%s%s", job->failure, advice(job),
                         path != NULL ? "; no solution was written" : "");
    const int saved =
        path != NULL ? cli_report(save_array(session->ctx, job->x, &job->output)) : CLI_EXIT_OK;
    return saved != CLI_EXIT_OK ? saved : plotted;
}

static int solve(const cli_session *session, solve_job *job)
{
    if (!is_square(job) && (job->method != SPF_METHOD_LSQR || job->preconditioner != PRECOND_NONE))
        return cli_error(CLI_EXIT_USAGE,
                         "A is %" PRId64 " x %" PRId64 ", not square, so it needs --method lsqr "
                         "without --precond, which finds a least-squares solution",
                         spf_matrix_rows(job->a), spf_matrix_cols(job->a));
    spf_status status = job_make_solver(job);
    if (status == SPF_ERROR_ZERO_DIAGONAL)
        return cli_error(CLI_EXIT_FAILED,
                         "%s; try --precond none, or neither --method nor --precond",
                         spf_last_error());
    if (status == SPF_OK)
        status = job_solve(job);
    return status == SPF_OK ? report_and_save(session, job) : cli_report(status);
}

static int prepare_and_solve(const cli_session *session, solve_job *job)
{
    int exit_code = check_method(job);
    if (exit_code == CLI_EXIT_OK)
        exit_code = check_outputs(session, job);
    if (exit_code == CLI_EXIT_OK)
        exit_code = cli_report(job_load_system(session, job));
    /* Only now is it known whether x is complex. */
    if (exit_code == CLI_EXIT_OK)
        exit_code = check_solution_file(job, job->x.values.type);
    return exit_code == CLI_EXIT_OK ? solve(session, job) : exit_code;
}

static void release(spf_context *ctx, solve_job *job)
{
    for (int64_t j = 0; j < job->history.count; j++)
        free(job->history.curves[j].residuals);
    free(job->history.curves);
    free(job->results);
    spf_solver_destroy(job->solver);
    spf_operator_destroy(job->m);
    spf_operator_destroy(job->op);
    spf_array_free(ctx, &job->nodes.values);
    spf_array_free(ctx, &job->b.values);
    spf_array_free(ctx, &job->x.values);
    spf_matrix_destroy(job->a);
}

static void fill_in_defaults(solve_job *job)
{
    job->is_automatic = job->method == NOT_GIVEN && job->preconditioner == NOT_GIVEN;
    if (job->method == NOT_GIVEN)
        job->method = job->preconditioner == PRECOND_ILU0 ? SPF_METHOD_BICGSTAB : SPF_METHOD_CG;
    if (job->preconditioner == NOT_GIVEN)
        job->preconditioner = PRECOND_NONE;
}

static int run(cli_session *session)
{
    solve_job job = {.method = NOT_GIVEN,
                     .preconditioner = NOT_GIVEN,
                     .format = SPF_FORMAT_AUTO,
                     .options = SPF_SOLVER_OPTIONS_INIT,
                     .choice = SPF_AUTO_CHOICE_INIT,
                     .factors = SPF_FACTOR_INFO_INIT,
                     .result = SPF_SOLVER_RESULT_INIT};
    const cli_option options[] = {
        {"rhs", .argument = "FILE", .text = &job.rhs,
         .help = "b, of one column or more (default: A times ones)"},
        {"rhs-member", .argument = "NAME", .text = &job.rhs_member,
         .help = "if that is an archive (default: NAME_b)"},
        {"method", .choice = &job.method, .choices = methods,
         .help = "with --precond alone: cg, or bicgstab for ilu0"},
        {"precond", .choice = &job.preconditioner, .choices = preconditioners,
         .help = "with --method alone: none"},
        {"coordinates", .argument = "FILE", .text = &job.coordinates,
         .help = "for multigrid: an array with a row for each node"},
        {"restart", .argument = "N", .integer = &job.options.restart, .least = 1,
         .help = "iterations between restarts of gmres (default: 30)"},
        {"rtol", .argument = "T", .number = &job.options.relative_tolerance, .least = 1e-300,
         .help = "stop at |b - Ax| <= T |b| (1e-8; f32 and c64: 1e-5)"},
        {"max-iterations", .argument = "N", .integer = &job.options.max_iterations, .least = 1,
         .help = "give up after N iterations (default: 10000)"},
        {"format", .choice = &job.format, .choices = cli_formats(),
         .help = "the storage format (default: auto)"},
        {"plot", .flag = &job.plots, .help = "plot the residual of each iteration"},
        {"svg", .argument = "FILE", .text = &job.svg, .help = "write that plot as a picture"},
        {"output", 'o', .argument = "FILE", .text = &job.output.path,
         .help = "write x, if it converged: .mtx, .npy, .petsc or .csv"},
        save_kind_option(&job.output, false),
        save_scalar_option(&job.output),
        save_index_option(&job.output),
        {0}};
    cli_start(session, options);
    fill_in_defaults(&job);
    const int exit_code = prepare_and_solve(session, &job);
    release(session->ctx, &job);
    return exit_code;
}

const cli_command solve_command = {
    .name = "solve",
    .summary = "solve Ax = b by a preconditioned Krylov method",
    .operands = "MATRIX",
    .least_operands = 1,
    .most_operands = 1,
    .description =
        "Solves Ax = b from x = 0. Exits with 0 only if the recomputed b - Ax meets the\n"
        "tolerance, or under --method lsqr is the least possible. With neither --method\n"
        "nor --precond it chooses both, says why, and falls back to sturdier ones.\n",
    .examples = "  sparsefmt solve stiffness.mtx --coordinates nodes.mtx\n"
                "  sparsefmt solve stiffness.npz --rhs loads.npy --plot -o x.npy\n"
                "  sparsefmt solve flow.mtx.gz --method gmres --restart 50 --svg residual.svg\n"
                "  sparsefmt solve poisson2d:n=500 --precond chebyshev --rtol 1e-10 --json\n",
    .reads = true,
    .run = run,
};
