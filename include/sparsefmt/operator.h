/* Linear operators: what a solver multiplies by, and what it preconditions with.
 *
 * An operator keeps its context, and any matrix or operator that it is made from, alive. */
#ifndef SPARSEFMT_OPERATOR_H
#define SPARSEFMT_OPERATOR_H

#include <sparsefmt/matrix.h>

SPF_BEGIN_DECLARATIONS

typedef struct spf_operator spf_operator;

/* Computes y = A x, overwriting y and leaving x alone. Both are in the context's memory and do not
 * overlap. On a GPU the context's device is current, and the work belongs on
 * spf_context_stream(ctx); there is no need to wait for it. Any status but SPF_OK ends the calling
 * function, which returns it. A solve on a GPU may call it for a few iterations past its last, and
 * ignores those results. */
typedef spf_status (*spf_apply_function)(spf_context *ctx, spf_array x, spf_array y, void *data);

/* Replaces each of `count` values in host memory by its sum over all processes, with the same bits
 * on each. A complex sum comes as two values. */
typedef spf_status (*spf_sum_function)(double *values, int count, void *data);

/* For callbacks: makes `message` this thread's spf_last_error(), and returns `status`. NULL stands
 * for the status's name. Never waits. */
SPF_API spf_status spf_set_error(spf_status status, const char *message);

/* Makes a matrix-free operator of any value type; `data` is handed to `apply`. Never
 * waits, but may give SPF_ERROR_OUT_OF_MEMORY. A dimension past 2^31 - 1 gives
 * SPF_ERROR_SIZE_LIMIT. */
SPF_API spf_status spf_operator_create(spf_context *ctx, int64_t rows, int64_t cols, spf_type type,
                                       spf_apply_function apply, void *data, spf_operator **out);

/* Gives an operator from spf_operator_create the callback for the transpose, y = A' x, or that for
 * the conjugate transpose. Either serves LSQR, spf_operator_transposed and spf_operator_adjoint,
 * and replaces an earlier one of both kinds. It gets the same `data`. Neither waits. */
SPF_API spf_status spf_operator_set_transpose(spf_operator *op, spf_apply_function apply);
SPF_API spf_status spf_operator_set_adjoint(spf_operator *op, spf_apply_function apply);

/* Makes the operator y = A x, which follows later changes to the matrix's values. Never waits, but
 * may give SPF_ERROR_OUT_OF_MEMORY. */
SPF_API spf_status spf_operator_from_matrix(const spf_matrix *a, spf_operator **out);

/* Makes the operator y[i] = d[i] x[i] from a copy of d, which is in host or device memory. Given
 * the reciprocals of a matrix-free operator's diagonal, this is its Jacobi preconditioner.
 * Synchronous.
 */
SPF_API spf_status spf_operator_from_diagonal(spf_context *ctx, spf_array d, spf_operator **out);

/* Makes the Jacobi preconditioner of a square matrix, y[i] = x[i] / A[i, i]. Synchronous. A zero or
 * missing diagonal entry gives SPF_ERROR_ZERO_DIAGONAL and names the row. */
SPF_API spf_status spf_operator_jacobi(const spf_matrix *a, spf_operator **out);

/* Start from SPF_CHEBYSHEV_OPTIONS_INIT. Zero in any other field means its default. */
typedef struct {
    size_t size;
    /* The polynomial's degree, which is the products by A in one application, up to 1,000. An even
     * one stays positive definite even if max_eigenvalue is too low. Default: 4. */
    int degree;
    /* The interval on which the polynomial approximates 1 / t. Defaults: a thirtieth of the upper
     * end, and 1.1 times an estimate from 20 power iterations. */
    double min_eigenvalue;
    double max_eigenvalue;
} spf_chebyshev_options;

/* clang-format off */
#define SPF_CHEBYSHEV_OPTIONS_INIT {sizeof(spf_chebyshev_options), 0, 0.0, 0.0}
/* clang-format on */

/* Makes the Chebyshev preconditioner y = p(D A) D x, for a square A such that the eigenvalues of
 * D A are real and positive, or nearly so. D is `scaling`, from spf_operator_jacobi or
 * spf_operator_from_diagonal, or the identity if that is NULL. `options` may be NULL. Synchronous.
 * Gives SPF_ERROR_INVALID_ARGUMENT if the estimate of the largest eigenvalue is zero or not finite.
 */
SPF_API spf_status spf_operator_chebyshev(spf_operator *a, spf_operator *scaling,
                                          const spf_chebyshev_options *options, spf_operator **out);

/* Recomputes a Jacobi preconditioner, a Chebyshev one and its scaling, an operator from factor.h or
 * multigrid after the matrix's values have changed; solvers that use it need not be made again. An
 * operator from compose.h updates each of its parts once, up to the first that fails. Other
 * operators have nothing to recompute. Synchronous, and fails as making the preconditioner would,
 * leaving it usable. */
SPF_API spf_status spf_operator_update(spf_operator *op);

/* Declares that the operator is one process's block of rows of a larger one, and that its vectors
 * are split likewise; `data` is handed to `sum`. Applying it, making a solver or a Chebyshev
 * preconditioner from it, and solving are then collective: an error in one process's arguments
 * fails on all. Never waits. Gives SPF_ERROR_UNSUPPORTED while a solver or another operator refers
 * to this one. */
SPF_API spf_status spf_operator_set_sum(spf_operator *op, spf_sum_function sum, void *data);

/* y = op x. x and y are in the context's memory, have the operator's type and sizes, and do not
 * overlap. Asynchronous, unless a callback waits or a part is a solver. Returns a callback's
 * failure. */
SPF_API spf_status spf_operator_apply(spf_operator *op, spf_array x, spf_array y);

/* Gives up the caller's reference to the operator, which lasts until the solvers and operators that
 * use it are destroyed too. Waits if that frees memory. NULL is ignored. */
SPF_API void spf_operator_destroy(spf_operator *op);

/* Getters; none waits, and a NULL operator gives 0 or NULL. */
SPF_API int64_t spf_operator_rows(const spf_operator *op);
SPF_API int64_t spf_operator_cols(const spf_operator *op);
SPF_API spf_type spf_operator_type(const spf_operator *op);
SPF_API spf_context *spf_operator_context(const spf_operator *op);

SPF_END_DECLARATIONS

#endif
