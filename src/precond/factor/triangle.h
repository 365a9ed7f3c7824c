/* One triangle of a matrix as CSR in a schedule's numbering. Its rows need not be sorted. */
#ifndef SPFI_PRECOND_FACTOR_TRIANGLE_H
#define SPFI_PRECOND_FACTOR_TRIANGLE_H

#include "precond/factor/schedule.h"

SPF_BEGIN_DECLARATIONS

typedef struct {
    bool upper;
    /* Whether the new numbers say which triangle an entry is in, or the matrix's own. */
    bool after_renumbering;
    /* Whether each row ends with a diagonal entry, stored in the matrix or not, or has none. */
    bool with_diagonal;
} spfi_triangle_kind;

/* The triangle's pattern, in the pool. Synchronous. */
spf_status spfi_triangle_pattern(spfi_pool *pool, const spfi_csr *a, const spfi_schedule *schedule,
                                 spfi_triangle_kind kind, spfi_csr *out);

/* The same with room for its values. */
spf_status spfi_triangle_start(spfi_pool *pool, const spfi_csr *a, const spfi_schedule *schedule,
                               spfi_triangle_kind kind, spfi_csr *out);

/* T[i, j] = A[order[i], order[j]] for each entry of T, where a NULL order is the identity. A has
 * sorted rows, and stores all those entries. Asynchronous. */
spf_status spfi_triangle_fill(spf_context *ctx, const spfi_csr *a, const int32_t *order,
                              const spfi_csr *triangle);

/* Likewise from a matrix with two values for each entry (i, j): L[i, j] and U[j, i]. */
spf_status spfi_triangles_fill(spf_context *ctx, const spfi_csr *pairs, const spfi_csr *lower,
                               const spfi_csr *upper);

SPF_END_DECLARATIONS

#endif
