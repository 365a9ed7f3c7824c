/* Sharing SpMV among threads, for typed files. A share may end inside a row. */
#ifndef SPFI_FORMATS_CPU_SHARE_H
#define SPFI_FORMATS_CPU_SHARE_H

#include "backend/cpu/cpu.h"
#include "formats/matrix.h"
#include "formats/partition/fix_up.h"
#include "vector/epilogue.h"

/* Where a share begins: at `position`, with `row` the first that is not finished. */
typedef struct {
    int64_t row, position;
} spfi_cpu_boundary;

/* What a share leaves of split rows: its part of the first one that it ends, or a row of -1, and
 * its part of one that goes on past it. */
typedef struct {
    int64_t ended_row;
    spfi_wide ended_sum, carry_out;
} spfi_cpu_carry;

/* A row costs about as much as two entries. */
static inline int64_t spfi_cpu_work(int64_t rows, int64_t entries)
{
    return 2 * rows + entries;
}

_Static_assert(sizeof(spfi_cpu_carry) <= SPFI_REDUCE_STATE_BYTES, "a carry must fit the scratch");

/* The first of `count` units in a share, for shares of equal work. */
SPFI_INLINE int64_t spfi_first_unit(int64_t count, int64_t (*work_before)(const void *, int64_t),
                                    const void *args, int part, int parts)
{
    if (part == 0 || part == parts)
        return part == 0 ? 0 : count;
    return spfi_last_within(spfi_cpu_split(work_before(args, count), part, parts), count,
                            work_before, args);
}

typedef void spfi_cpu_share(const void *args, int part, int parts, spfi_cpu_carry *carry);

typedef struct {
    spfi_cpu_share *share;
    const void *args;
    spfi_cpu_carry *carries;
} shared_spmv;

SPFI_CALLBACK void run_share(void *args, int part, int parts)
{
    const shared_spmv *job = args;
    spfi_cpu_carry carry = {.ended_row = -1};
    job->share(job->args, part, parts, &carry);
    job->carries[part] = carry;
}

SPFI_CALLBACK void add_carry(void *sum, const void *carries, int32_t share, bool ends_row)
{
    const spfi_cpu_carry *carry = (const spfi_cpu_carry *)carries + share;
    *(spfi_wide *)sum += ends_row ? carry->ended_sum : carry->carry_out;
}

/* Runs as many shares as the work is worth, and finishes the rows that they split. */
SPFI_INLINE spf_status spfi_cpu_share_spmv(const spf_context *ctx, const spfi_spmv *spmv,
                                           int64_t work, spfi_cpu_share *share, const void *args)
{
    const int parts = spfi_cpu_parts(ctx, work);
    shared_spmv job = {share, args, ctx->reduce_parts};
    const spfi_wide beta = spfi_from_scalar(spmv->beta);
    spfi_element *y = spmv->y;
    spfi_cpu_parallel(parts, run_share, &job);
    for (int first = 0, last = 0; last < parts; last++) {
        const int64_t row = job.carries[last].ended_row;
        spfi_wide sum = 0;
        if (row < 0)
            continue;
        spfi_fix_up(first, last, first, 1, add_carry, &sum, job.carries);
        y[row] = spfi_narrow(SPFI_AXPBY(spfi_from_scalar(spmv->alpha), sum, beta,
                                        beta == 0 ? 0 : spfi_widen(y[row])));
        first = last;
    }
    return SPF_OK;
}

#endif
