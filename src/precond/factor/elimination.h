/* Gaussian elimination without fill, in a schedule's numbering. */
#ifndef SPFI_PRECOND_FACTOR_ELIMINATION_H
#define SPFI_PRECOND_FACTOR_ELIMINATION_H

#include "precond/factor/schedule.h"

#include <sparsefmt/factor.h>

SPF_BEGIN_DECLARATIONS

typedef struct {
    spfi_schedule schedule;
    /* The lower triangle of A + A' with the whole diagonal, in sorted rows. */
    spfi_csr pattern;
    bool is_cholesky;
    spf_factor_options options;
} spfi_elimination;

/* Temporaries. For the pattern's entry (i, j) below the diagonal, `pairs` has L[i, j] and then U[j,
 * i], since they are read together. L has a unit diagonal, and the pivots are U's. */
typedef struct {
    spfi_csr pairs;
    void *pivots;
    double shift;
    int64_t failed_row;
} spfi_incomplete_factors;

/* Given the options, makes the schedule and the pattern from the graph of A + A'. Synchronous. */
spf_status spfi_elimination_analyze(spfi_pool *pool, const spfi_csr *graph, spfi_elimination *e);

/* Factorizes A, with as much of a shift as it needs. Synchronous. */
spf_status spfi_eliminate(spf_context *ctx, const spfi_elimination *e, const spfi_csr *a,
                          spfi_incomplete_factors *out);

SPF_END_DECLARATIONS

#endif
