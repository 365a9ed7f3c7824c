/* Row norms on the CPU. Each thread takes whole rows that hold an equal share of the entries. */
#include "backend/cpu/cpu.h"
#include "ops/row_norms.h"

typedef struct {
    spfi_row_norms job;
    spfi_partial_norm *of_parts;
} shared_job;

SPFI_INLINE spfi_partial_norm add_rows(const spfi_row_norms *job, spf_norm norm, int64_t begin,
                                       int64_t end)
{
    const spfi_rows *rows = &job->rows;
    spfi_partial_norm overall = {0};
    for (int64_t row = begin; row < end; row++) {
        const spfi_head head = spfi_head_of(job, row);
        const int64_t tail_end = spfi_tail_start(rows, row + 1);
        spfi_partial_norm partial = {0};
        for (int64_t k = 0; k < head.length; k++)
            spfi_norm_add(norm, &partial,
                          spfi_load(job->type, rows->head_values, head.first + k * head.stride));
        for (int64_t i = spfi_tail_start(rows, row); i < tail_end; i++)
            spfi_norm_add(norm, &partial,
                          spfi_load(job->type, rows->tail_values, spfi_tail_slot(job, i)));
        spfi_finish_row(job, norm, row, &partial, &overall);
    }
    return overall;
}

static void add_part(void *args, int part, int parts)
{
    const shared_job *shared = args;
    const spfi_row_norms job = shared->job;
    const int64_t work = spfi_row_norms_work(&job);
    const int64_t begin = spfi_row_at_work(&job, spfi_cpu_split(work, part, parts));
    const int64_t end = spfi_row_at_work(&job, spfi_cpu_split(work, part + 1, parts));
    /* A constant norm gives each its own loop. */
    if (job.norm == SPF_NORM_ONE)
        shared->of_parts[part] = add_rows(&job, SPF_NORM_ONE, begin, end);
    else if (job.norm == SPF_NORM_INF)
        shared->of_parts[part] = add_rows(&job, SPF_NORM_INF, begin, end);
    else
        shared->of_parts[part] = add_rows(&job, SPF_NORM_FROBENIUS, begin, end);
}

spf_status spfi_row_norms_cpu(const spf_context *ctx, const spfi_row_norms *job)
{
    shared_job shared = {*job, ctx->reduce_parts};
    const int parts = spfi_cpu_parts(ctx, spfi_row_norms_work(job));
    spfi_cpu_parallel(parts, add_part, &shared);
    for (int part = 1; part < parts; part++)
        spfi_overall_merge(job->norm, shared.of_parts, shared.of_parts + part);
    if (job->overall != NULL)
        *job->overall = spfi_norm_value(job->norm, shared.of_parts);
    return SPF_OK;
}
