/* Loading the system. */
#include "../load.h"
#include "job.h"

#include <inttypes.h>

/* The most unknowns at a node that multigrid takes. */
enum { LARGEST_NODE = 16 };

static spf_status allocate_zeros(const spf_matrix *a, int64_t rows, int64_t cols, spf_dense *out)
{
    spf_context *ctx = spf_matrix_context(a);
    *out = (spf_dense){.rows = rows, .cols = cols, .leading = rows, .order = SPF_COLUMN_MAJOR};
    const spf_status status = spf_array_alloc(ctx, spf_matrix_type(a), rows * cols, &out->values);
    return status == SPF_OK ? spf_vector_fill(ctx, 0, out->values) : status;
}

/* A single row is taken for a column. */
static spf_status fit_rhs(solve_job *job)
{
    const int64_t rows = spf_matrix_rows(job->a);
    spf_dense *b = &job->b;
    char message[256];
    if (b->rows == 1 && rows != 1)
        *b = (spf_dense){b->values, b->cols, 1, b->cols, SPF_COLUMN_MAJOR};
    if (b->rows == rows && b->cols > 0)
        return SPF_OK;
    if (b->cols == 1)
        snprintf(message, sizeof message,
                 "b has %" PRId64 " elements where %" PRId64 " are needed, one for each row of A",
                 b->rows, rows);
    else
        snprintf(message, sizeof message,
                 "b is %" PRId64 " x %" PRId64 ", but needs A's %" PRId64
                 " rows, and a column for each right-hand side",
                 b->rows, b->cols, rows);
    return spf_set_error(SPF_ERROR_INVALID_ARGUMENT, message);
}

/* Without --type, the system is complex if either side is. */
static spf_status read_rhs(const cli_session *session, solve_job *job)
{
    const spf_type type = spf_matrix_type(job->a);
    const spf_file_options input = {.size = sizeof input,
                                    .member = job->rhs_member,
                                    .petsc_scalar = session->input.petsc_scalar};
    spf_convert_options options = SPF_CONVERT_OPTIONS_INIT;
    spf_status status =
        load_rhs(session->ctx, job->rhs, type == SPF_F64 ? session->type : type, input, &job->b);
    if (status == SPF_OK)
        status = fit_rhs(job);
    if (status != SPF_OK || job->b.values.type == type)
        return status;
    spf_matrix *real = job->a;
    options.value_type = job->b.values.type;
    status = spf_convert(real, SPF_FORMAT_CSR, &options, &job->a);
    spf_matrix_destroy(real);
    return status;
}

static spf_status multiply_ones(spf_context *ctx, solve_job *job)
{
    spf_status status = allocate_zeros(job->a, spf_matrix_rows(job->a), 1, &job->b);
    if (status == SPF_OK)
        status = spf_vector_fill(ctx, 1, job->x.values);
    if (status == SPF_OK)
        status = spf_spmv(SPF_NO_TRANSPOSE, 1, job->a, job->x.values, 0, job->b.values);
    return status == SPF_OK ? spf_vector_fill(ctx, 0, job->x.values) : status;
}

spf_status job_load_system(const cli_session *session, solve_job *job)
{
    const char *name = session->operands[0];
    spf_status status = load_matrix(session->ctx, name, session->type, session->input, &job->a);
    if (status == SPF_OK && job->rhs != NULL)
        status = read_rhs(session, job);
    if (status == SPF_OK)
        status = allocate_zeros(job->a, spf_matrix_cols(job->a), job->rhs != NULL ? job->b.cols : 1,
                                &job->x);
    if (status == SPF_OK && job->rhs == NULL)
        status = multiply_ones(session->ctx, job);
    if (status == SPF_OK && job_can_use_coordinates(job))
        status = load_coordinates(session->ctx, job->coordinates, name, &job->nodes);
    if (job->coordinates == NULL && spf_matrix_rows(job->a) > LARGEST_NODE * job->nodes.rows)
        job->nodes.cols = 0;
    return status;
}
