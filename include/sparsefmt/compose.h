/* Operators made from other operators and from solvers.
 *
 * Each keeps its parts alive, and spf_operator_update reaches them. The parts share a context and a
 * value type, and one that is split over processes gives SPF_ERROR_UNSUPPORTED. Every function here
 * is synchronous. */
#ifndef SPARSEFMT_COMPOSE_H
#define SPARSEFMT_COMPOSE_H

#include <sparsefmt/solver.h>

SPF_BEGIN_DECLARATIONS

/* Makes y = A' x, which does not conjugate, for a matrix, a diagonal, a callback after
 * spf_operator_set_transpose or spf_operator_set_adjoint, or a transposed, adjoint, product or
 * block operator made of those. Any other gives SPF_ERROR_UNSUPPORTED. A matrix gets its transposed
 * copy now; if that is dropped, the next application builds it again. */
SPF_API spf_status spf_operator_transposed(spf_operator *a, spf_operator **out);

/* The same for the conjugate transpose, which for a real type is the transpose. Unless A is a
 * matrix or has the callback for it, a complex one has a work vector. */
SPF_API spf_status spf_operator_adjoint(spf_operator *a, spf_operator **out);

/* Makes y = A (B x), with a work vector for B x. */
SPF_API spf_status spf_operator_product(spf_operator *a, spf_operator *b, spf_operator **out);

/* Makes diag(blocks[0], ..., blocks[count - 1]), from one block or more of any shapes. Each takes
 * the next elements of x, and gives the next of y. */
SPF_API spf_status spf_operator_block_diagonal(int64_t count, spf_operator *const *blocks,
                                               spf_operator **out);

/* Makes the inverse of [A 0; C D] for SPF_PART_LOWER, or of [A C; 0 D] for SPF_PART_UPPER, by block
 * substitution. `coupling` is C itself, while the square `first_inverse` and `second_inverse` apply
 * the inverses of A and D, or approximations. Nest it for more than two blocks. */
SPF_API spf_status spf_operator_block_triangular(spf_part part, spf_operator *first_inverse,
                                                 spf_operator *coupling,
                                                 spf_operator *second_inverse, spf_operator **out);

/* Makes the operator that solves A y = x from y = 0, under the solver's options at the time. Where
 * a solve does not converge, y is what it reached, or NaN if it met a value that is not finite.
 * Short of a tight tolerance the operator is not linear, so precondition FGMRES with it. Applying
 * it is synchronous, and allocates only if the solve does. */
SPF_API spf_status spf_operator_from_solver(spf_solver *solver, spf_operator **out);

SPF_END_DECLARATIONS

#endif
