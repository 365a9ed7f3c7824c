/* Products of sparse matrices.
 *
 * The factors may have any formats, and share a context and a value type. The result is CSR with
 * sorted rows. It keeps entries that cancel, so its pattern depends on the factors' patterns alone.
 * Its bits are the same on every run, whatever the factors' formats and the number of threads. */
#ifndef SPARSEFMT_SPGEMM_H
#define SPARSEFMT_SPGEMM_H

#include <sparsefmt/matrix.h>

SPF_BEGIN_DECLARATIONS

/* The result keeps what an update needs, which spf_matrix_bytes counts. It does not keep the
 * factors. */
enum { SPF_KEEP_PLAN = 1 };

/* *out = A B. `flags` is 0 or SPF_KEEP_PLAN. The entries are counted first, and a result that does
 * not fit gives SPF_ERROR_OUT_OF_MEMORY, with the bytes that it needs. Synchronous. */
SPF_API spf_status spf_spgemm(const spf_matrix *a, const spf_matrix *b, unsigned flags,
                              spf_matrix **out);

/* Gives c, which spf_spgemm made with SPF_KEEP_PLAN, the values of A B. Factors with other patterns
 * than the first ones are refused, and so is c as a factor.
 *
 * Asynchronous with a pair of matrices that c was made from or has been updated from. The first
 * update from another pair may have to read its patterns, and is then synchronous. */
SPF_API spf_status spf_spgemm_update(spf_matrix *c, const spf_matrix *a, const spf_matrix *b);

/* *out = P'(A P), for a square A with as many rows as P, where a complex P' is conjugated.
 * Otherwise as spf_spgemm. P' and A P are formed whole, and a plan holds them. */
SPF_API spf_status spf_galerkin(const spf_matrix *a, const spf_matrix *p, unsigned flags,
                                spf_matrix **out);

/* As spf_spgemm_update, for a c that spf_galerkin made. */
SPF_API spf_status spf_galerkin_update(spf_matrix *c, const spf_matrix *a, const spf_matrix *p);

SPF_END_DECLARATIONS

#endif
