/* The norms of all rows in one pass over the values, in a fixed order and without allocating. */
#ifndef SPFI_OPS_ROW_NORMS_H
#define SPFI_OPS_ROW_NORMS_H

#include "backend/context.h"
#include "backend/squares.h"
#include "formats/rows.h"

SPF_BEGIN_DECLARATIONS

typedef struct {
    spfi_rows rows;
    int64_t count; /* of rows */
    spf_type type;
    spf_norm norm; /* of each row, as a vector */
    /* Either may be NULL. `overall` gets the 2-norm of the rows' 2-norms, or else their largest. */
    void *of_rows;
    double *overall;
} spfi_row_norms;

/* A norm in the making starts as zero bytes. Other norms than the 2-norm use only `medium`. */
typedef spfi_squares spfi_partial_norm;

SPFI_INLINE void spfi_norm_add(spf_norm norm, spfi_partial_norm *partial, double value)
{
    const double magnitude = fabs(value);
    if (norm == SPF_NORM_FROBENIUS)
        spfi_squares_add(partial, value);
    else if (norm == SPF_NORM_ONE)
        partial->medium += magnitude;
    else if (magnitude > partial->medium || isnan(magnitude))
        partial->medium = magnitude;
}

SPFI_INLINE void spfi_norm_merge(spf_norm norm, spfi_partial_norm *partial,
                                 const spfi_partial_norm *other)
{
    if (norm == SPF_NORM_FROBENIUS)
        spfi_squares_merge(partial, other);
    else
        spfi_norm_add(norm, partial, other->medium);
}

SPFI_INLINE double spfi_norm_value(spf_norm norm, const spfi_partial_norm *partial)
{
    return norm == SPF_NORM_FROBENIUS ? spfi_squares_root(partial) : partial->medium;
}

SPFI_INLINE void spfi_overall_merge(spf_norm norm, spfi_partial_norm *overall,
                                    const spfi_partial_norm *other)
{
    spfi_norm_merge(norm == SPF_NORM_FROBENIUS ? norm : SPF_NORM_INF, overall, other);
}

/* Hands in a row whose entries have all been added. */
SPFI_INLINE void spfi_finish_row(const spfi_row_norms *job, spf_norm norm, int64_t row,
                                 const spfi_partial_norm *partial, spfi_partial_norm *overall)
{
    if (job->of_rows != NULL)
        spfi_store(job->type, job->of_rows, row, spfi_norm_value(norm, partial));
    spfi_overall_merge(norm, overall, partial);
}

/* The work that comes before a row: a unit for each row, head slot and tail entry. */
SPFI_INLINE int64_t spfi_work_before(const spfi_rows *rows, int64_t row)
{
    return row * (rows->width + 1) + spfi_tail_start(rows, row);
}

SPFI_INLINE int64_t spfi_row_norms_work(const spfi_row_norms *job)
{
    return job->count * (job->rows.width + 1) + job->rows.tail_entries;
}

/* The row in which the given unit of work lies, or the number of rows if it is past them. */
SPFI_INLINE int64_t spfi_row_at_work(const spfi_row_norms *job, int64_t work)
{
    int64_t low = 0;
    for (int64_t high = job->count; low < high;) {
        const int64_t middle = high - (high - low) / 2;
        if (spfi_work_before(&job->rows, middle) <= work)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* These only launch. */
spf_status spfi_row_norms_cpu(const spf_context *ctx, const spfi_row_norms *job);
spf_status spfi_row_norms_cuda(const spf_context *ctx, const spfi_row_norms *job);

SPF_END_DECLARATIONS

#endif
