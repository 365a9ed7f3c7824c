/* sparsefmt solve: A x = b by a Krylov method. */
#include "clock.h"
#include "commands.h"
#include "json.h"
#include "levels.h"
#include "load.h"
#include "output.h"
#include "printable.h"
#include "progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { NOT_GIVEN = -1 };

enum {
    PRECOND_NONE,
    PRECOND_JACOBI,
    PRECOND_CHEBYSHEV,
    PRECOND_AMG,
    PRECOND_ILU0,
    PRECOND_IC0,
    PRECOND_BLOCK_JACOBI
};

static const cli_choice preconditioners[] = {{"none", PRECOND_NONE},
                                             {"jacobi", PRECOND_JACOBI},
                                             {"chebyshev", PRECOND_CHEBYSHEV},
                                             {"amg", PRECOND_AMG},
                                             {"ilu0", PRECOND_ILU0},
                                             {"ic0", PRECOND_IC0},
                                             {"block-jacobi", PRECOND_BLOCK_JACOBI},
                                             {0}};

static const cli_choice methods[] = {{"cg", SPF_METHOD_CG},
                                     {"bicgstab", SPF_METHOD_BICGSTAB},
                                     {"gmres", SPF_METHOD_GMRES},
                                     {"minres", SPF_METHOD_MINRES},
                                     {"fgmres", SPF_METHOD_FGMRES},
                                     {"lsqr", SPF_METHOD_LSQR},
                                     {0}};

/* The most unknowns at a node that multigrid takes. */
enum { LARGEST_NODE = 16 };

typedef struct {
    const char *rhs, *output, *coordinates;
    int method, preconditioner, format;
    bool is_automatic;
    spf_solver_options options;

    spf_matrix *a;
    spf_array b, x;
    spf_dense nodes;
    spf_operator *op, *m;
    spf_solver *solver;
    spf_auto_choice choice; /* the solver's, or else the user's */
    spf_solver_result result;
    double setup_seconds, seconds;
    spf_factor_info factors;
} solve_job;

static int show_progress(int64_t iteration, double residual, double relative_residual, void *data)
{
    (void)residual;
    (void)data;
    progress_update("iteration %" PRId64 ", relative residual %.2e", iteration, relative_residual);
    return 0;
}

static bool can_use_coordinates(const solve_job *job)
{
    return job->is_automatic || job->preconditioner == PRECOND_AMG;
}

/* Without --type, the system is complex if either side is. */
static spf_status load_rhs(const cli_session *session, solve_job *job)
{
    const spf_type type = spf_matrix_type(job->a);
    spf_convert_options options = SPF_CONVERT_OPTIONS_INIT;
    spf_status status =
        spf_array_read(session->ctx, job->rhs, type == SPF_F64 ? session->type : type, &job->b);
    if (status != SPF_OK || job->b.type == type)
        return status;
    spf_matrix *real = job->a;
    options.value_type = job->b.type;
    status = spf_convert(real, SPF_FORMAT_CSR, &options, &job->a);
    spf_matrix_destroy(real);
    return status;
}

static spf_status load_system(const cli_session *session, solve_job *job)
{
    spf_status status = load_matrix(session->ctx, session->operands[0], session->type, &job->a);
    if (status == SPF_OK && job->rhs != NULL)
        status = load_rhs(session, job);
    if (status == SPF_OK && can_use_coordinates(job))
        status =
            load_coordinates(session->ctx, job->coordinates, session->operands[0], &job->nodes);
    if (job->coordinates == NULL && spf_matrix_rows(job->a) > LARGEST_NODE * job->nodes.rows)
        job->nodes.cols = 0;
    return status;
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
                                      .coordinates = job->nodes,
                                      .format = (spf_format)job->format};
    return spf_solver_create_auto(job->a, &options, &job->solver);
}

static spf_status make_solver(solve_job *job)
{
    const double start = wall_seconds();
    /* A monitor makes the host wait at every iteration, so it is there only if somebody watches. */
    if (isatty(STDERR_FILENO))
        job->options.monitor = show_progress;
    const spf_status status =
        job->is_automatic ? make_automatic_solver(job) : make_named_solver(job);
    job->setup_seconds = wall_seconds() - start;
    return status;
}

static spf_status make_vectors(const cli_session *session, solve_job *job)
{
    spf_context *ctx = session->ctx;
    const spf_type type = spf_matrix_type(job->a);
    spf_status status = spf_array_alloc(ctx, type, spf_matrix_cols(job->a), &job->x);
    if (status != SPF_OK || job->rhs != NULL)
        return status;
    status = spf_array_alloc(ctx, type, spf_matrix_rows(job->a), &job->b);
    if (status == SPF_OK)
        status = spf_vector_fill(ctx, 1, job->x);
    if (status == SPF_OK)
        status = spf_spmv(SPF_NO_TRANSPOSE, 1, job->a, job->x, 0, job->b);
    return status == SPF_OK ? spf_vector_fill(ctx, 0, job->x) : status;
}

static void print_json(const cli_session *session, const solve_job *job)
{
    json_writer json = {0};
    json_begin_object(&json, NULL);
    json_string(&json, "matrix", session->operands[0]);
    json_integer(&json, "rows", spf_matrix_rows(job->a));
    json_integer(&json, "nnz", spf_matrix_nnz(job->a));
    json_string(&json, "format", spf_format_name(job->choice.format));
    json_string(&json, "type", spf_type_name(job->x.type));
    json_string(&json, "backend", spf_backend_name(spf_context_backend(session->ctx)));
    json_string(&json, "method", spf_method_name(job->choice.method));
    json_string(&json, "preconditioner", job->choice.preconditioner);
    json_bool(&json, "converged", job->result.reason == SPF_REASON_CONVERGED);
    json_string(&json, "reason", spf_reason_name(job->result.reason));
    json_integer(&json, "iterations", job->result.iterations);
    json_number(&json, "residual", job->result.residual);
    json_number(&json, "relative_residual", job->result.relative_residual);
    json_number(&json, "seconds", job->seconds);
    json_number(&json, "setup_seconds", job->setup_seconds);
    json_string(&json, "choice", job->is_automatic ? job->choice.reason : NULL);
    json_bool(&json, "reordered", job->choice.reordered);
    json_bool(&json, "scaled", job->choice.scaled);
    json_integer(&json, "fallbacks", job->choice.fallbacks);
    if (job->factors.shift != 0)
        json_number(&json, "shift", job->factors.shift);
    levels_json(&json, job->choice.multigrid);
    json_end_object(&json);
}

static void print_text(FILE *stream, const cli_session *session, const solve_job *job)
{
    const spf_solver_result *result = &job->result;
    fprintf(stream, "matrix             %s: %" PRId64 " rows, %" PRId64 " entries\n",
            printable(session->operands[0]).text, spf_matrix_rows(job->a), spf_matrix_nnz(job->a));
    fprintf(stream, "storage            %s, %s, on %s\n", spf_format_name(job->choice.format),
            spf_type_name(job->x.type), spf_context_device_name(session->ctx));
    fprintf(stream, "method             %s\n", spf_method_name(job->choice.method));
    fprintf(stream, "preconditioner     %s\n", job->choice.preconditioner);
    if (job->factors.shift != 0)
        fprintf(stream, "  diagonal shift   %g, after the pivot of row %" PRId64 " failed\n",
                job->factors.shift, job->factors.failed_row);
    levels_print(stream, job->choice.multigrid);
    if (job->is_automatic)
        fprintf(stream, "chosen because     %s\n", job->choice.reason);
    fprintf(
        stream, "result             %s%s\n",
        result->reason == SPF_REASON_CONVERGED ? "" : "failed: ", spf_reason_name(result->reason));
    fprintf(stream, "iterations         %" PRId64 "\n", result->iterations);
    fprintf(stream, "relative residual  %.3e\n", result->relative_residual);
    fprintf(stream, "set-up             %.3g s\n", job->setup_seconds);
    fprintf(stream, "time               %.3g s\n", job->seconds);
}

/* What to try next, where the library's message leaves that open. */
static const char *advice(const solve_job *job)
{
    if (job->result.reason == SPF_REASON_NOT_FINITE)
        return "; look for Inf, NaN or huge values in A and b";
    if (job->is_automatic)
        return job->result.reason == SPF_REASON_LIMIT
                   ? "; try a larger --max-iterations or --rtol, or --coordinates for a solid"
                   : "";
    return job->result.reason == SPF_REASON_LIMIT
               ? "; try a larger --max-iterations, or neither --method nor --precond"
               : "; with neither --method nor --precond, the solver chooses them";
}

static int solve(const cli_session *session, solve_job *job)
{
    const double start = wall_seconds();
    const spf_status status = spf_solver_solve(job->solver, job->b, job->x, &job->result);
    job->seconds = wall_seconds() - start;
    progress_end();
    if (status != SPF_OK && status != SPF_ERROR_NOT_CONVERGED)
        return cli_report(status);
    if (job->is_automatic)
        (void)spf_solver_choice(job->solver, &job->choice); /* it refuses only other solvers */
    if (session->json)
        print_json(session, job);
    else
        print_text(output_is_stdout(job->output) ? stderr : stdout, session, job);
    /* A file of that name could be taken for a solution, or could hold an earlier one. */
    if (status != SPF_OK)
        return cli_error(CLI_EXIT_FAILED, "%s%s%s", spf_last_error(), advice(job),
                         job->output != NULL ? "; no solution was written" : "");
    if (job->output != NULL)
        output_guard(job->output);
    return job->output != NULL ? cli_report(spf_array_write(session->ctx, job->x, job->output))
                               : CLI_EXIT_OK;
}

static int prepare_and_solve(const cli_session *session, solve_job *job)
{
    if (session->json && output_is_stdout(job->output))
        return cli_error(CLI_EXIT_USAGE, "--json and --output - both need standard output");
    if (job->coordinates != NULL && !can_use_coordinates(job))
        return cli_error(CLI_EXIT_USAGE,
                         "--coordinates needs --precond amg, or neither --method nor --precond");
    if (job->method == SPF_METHOD_LSQR && job->preconditioner != PRECOND_NONE &&
        job->preconditioner != PRECOND_JACOBI)
        return cli_error(CLI_EXIT_USAGE,
                         "lsqr takes --precond none, or jacobi for a square matrix");
    spf_status status = load_system(session, job);
    if (status == SPF_OK)
        status = make_solver(job);
    if (status == SPF_ERROR_ZERO_DIAGONAL)
        return cli_error(CLI_EXIT_FAILED,
                         "%s; try --precond none, or neither --method nor --precond",
                         spf_last_error());
    if (status == SPF_OK)
        status = make_vectors(session, job);
    return status == SPF_OK ? solve(session, job) : cli_report(status);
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
         .help = "b, as a Matrix Market array (default: A times ones)"},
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
        {"output", 'o', .argument = "FILE", .text = &job.output,
         .help = "write x as a Matrix Market array, if it converged"},
        {0}};
    cli_start(session, options);
    fill_in_defaults(&job);
    const int exit_code = prepare_and_solve(session, &job);
    spf_solver_destroy(job.solver);
    spf_operator_destroy(job.m);
    spf_operator_destroy(job.op);
    spf_array_free(session->ctx, &job.nodes.values);
    spf_array_free(session->ctx, &job.b);
    spf_array_free(session->ctx, &job.x);
    spf_matrix_destroy(job.a);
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
                "  sparsefmt solve flow.mtx.gz --rhs b.mtx --method gmres --restart 50 -o x.mtx\n"
                "  sparsefmt solve poisson2d:n=500 --precond chebyshev --rtol 1e-10 --json\n",
    .run = run,
};
