/* Block-diagonal preconditioners for A = [K B'; B -C], in any numbering (Murphy, Golub and Wathen,
 * 2000). K has the rows whose diagonal entry has a real part of the given sign. The Schur
 * complement is replaced by S, the diagonal of C + B diag(K)^-1 B'. Both are definite if K is, as
 * MINRES needs.
 *
 * Neither follows new values. Both are synchronous. */
#ifndef SPFI_SOLVE_AUTO_SCHUR_H
#define SPFI_SOLVE_AUTO_SCHUR_H

#include <sparsefmt/operator.h>

/* Jacobi, and multigrid, for diag(K, S). */
spf_status spfi_schur_jacobi(const spf_matrix *a, double sign, spf_operator **out);
spf_status spfi_schur_amg(const spf_matrix *a, double sign, spf_operator **out);

#endif
