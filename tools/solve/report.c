/* The outcome of a solve, for people and as JSON. */
#include "../describe.h"
#include "../levels.h"
#include "../printable.h"
#include "job.h"

#include <inttypes.h>

static void json_result(json_writer *json, const spf_solver_result *result)
{
    json_bool(json, "converged", result->reason == SPF_REASON_CONVERGED);
    json_string(json, "reason", spf_reason_name(result->reason));
    json_integer(json, "iterations", result->iterations);
    json_number(json, "residual", result->residual);
    json_number(json, "relative_residual", result->relative_residual);
}

static void json_columns(json_writer *json, const solve_job *job)
{
    json_begin_array(json, "columns");
    for (int64_t j = 0; j < job->b.cols; j++) {
        json_begin_object(json, NULL);
        json_result(json, &job->results[j]);
        if (job->plots) {
            json_begin_array(json, "history");
            for (int64_t i = 0; i < job->history.curves[j].count; i++)
                json_number(json, NULL, job->history.curves[j].residuals[i]);
            json_end_array(json);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

void job_print_json(const cli_session *session, const solve_job *job)
{
    json_writer json = {0};
    json_begin_object(&json, NULL);
    json_string(&json, "matrix", session->operands[0]);
    json_integer(&json, "rows", spf_matrix_rows(job->a));
    json_integer(&json, "nnz", spf_matrix_nnz(job->a));
    json_string(&json, "format", spf_format_name(job->choice.format));
    json_string(&json, "type", spf_type_name(job->x.values.type));
    json_string(&json, "backend", spf_backend_name(spf_context_backend(session->ctx)));
    json_string(&json, "method", spf_method_name(job->choice.method));
    json_string(&json, "preconditioner", job->choice.preconditioner);
    json_result(&json, &job->result);
    json_number(&json, "seconds", job->seconds);
    json_number(&json, "setup_seconds", job->setup_seconds);
    json_string(&json, "choice", job->is_automatic ? job->choice.reason : NULL);
    json_bool(&json, "reordered", job->choice.reordered);
    json_bool(&json, "scaled", job->choice.scaled);
    json_integer(&json, "fallbacks", job->choice.fallbacks);
    if (job->factors.shift != 0)
        json_number(&json, "shift", job->factors.shift);
    levels_json(&json, job->choice.multigrid);
    if (job->b.cols > 1 || job->plots)
        json_columns(&json, job);
    json_end_object(&json);
}

/* Rows that sum to zero, as a Laplacian's do, leave the default nothing to solve. */
static void print_rhs(FILE *stream, const solve_job *job)
{
    const bool is_zero = job->result.iterations == 0 && job->result.residual == 0;
    fprintf(stream, "right-hand side    %s%s\n",
            job->rhs != NULL ? printable(job->rhs).text : "A times ones",
            job->rhs == NULL && is_zero ? ", which is zero; give another with --rhs" : "");
}

static void print_results(FILE *stream, const solve_job *job)
{
    const spf_solver_result *all = &job->result;
    const bool several = job->b.cols > 1;
    fprintf(stream, "result             %s%s\n",
            all->reason == SPF_REASON_CONVERGED ? "" : "failed: ", spf_reason_name(all->reason));
    for (int64_t j = 0; j < job->b.cols && several; j++)
        fprintf(stream, "  column %-9" PRId64 " %s at iteration %" PRId64 ", with %.3e\n", j + 1,
                spf_reason_name(job->results[j].reason), job->results[j].iterations,
                job->results[j].relative_residual);
    fprintf(stream, "iterations         %" PRId64 "%s\n", all->iterations,
            several ? " in all" : "");
    fprintf(stream, "relative residual  %.3e%s\n", all->relative_residual,
            several ? " at most" : "");
}

void job_print_text(FILE *stream, const cli_session *session, const solve_job *job)
{
    fputs("matrix             ", stream);
    describe_shape_to(stream, session->operands[0], shape_of(job->a));
    print_rhs(stream, job);
    fprintf(stream, "storage            %s, %s, on %s\n", spf_format_name(job->choice.format),
            spf_type_name(job->x.values.type), spf_context_device_name(session->ctx));
    fprintf(stream, "method             %s\n", spf_method_name(job->choice.method));
    fprintf(stream, "preconditioner     %s\n", job->choice.preconditioner);
    if (job->factors.shift != 0)
        fprintf(stream, "  diagonal shift   %g, after the pivot of row %" PRId64 " failed\n",
                job->factors.shift, job->factors.failed_row);
    levels_print(stream, job->choice.multigrid);
    if (job->is_automatic)
        describe_wrapped(stream, "chosen because     ", job->choice.reason);
    print_results(stream, job);
    fprintf(stream, "set-up             %.3g s\n", job->setup_seconds);
    fprintf(stream, "time               %.3g s\n", job->seconds);
    if (job->plots && job->result.iterations == 0)
        fputs("\nThere is no iteration to plot.\n", stream);
    else if (job->plots)
        plot_text(stream, &job->history);
}
