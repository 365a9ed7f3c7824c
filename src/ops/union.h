/* Comparing the two terms of a sum. Every entry finds its partner by a search of its own, so a long
 * row is shared out like any other. */
#ifndef SPFI_OPS_UNION_H
#define SPFI_OPS_UNION_H

#include "ops/calls.h"

SPF_BEGIN_DECLARATIONS

/* Also rounds the scalars to the matrices' type. */
spf_status spfi_check_terms(const spf_matrix *a, const spf_matrix *b, spf_complex *alpha,
                            spf_complex *beta);

/* A temporary with a 1 for each entry of B that is not in A, and room for a prefix sum. */
spf_status spfi_list_extra(spf_context *ctx, const spfi_rows *a, const spfi_csr *b,
                           spfi_indices *extra);

/* Refuses the first such entry. Synchronous. */
spf_status spfi_require_subset(const spf_matrix *a, const spfi_csr *b);

SPF_END_DECLARATIONS

#endif
