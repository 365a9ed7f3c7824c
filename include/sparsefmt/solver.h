/* Krylov solvers for A x = b, and for least squares.
 *
 * Here A' is the conjugate transpose, and a Hermitian A has A' = A. So a real symmetric matrix is
 * Hermitian, but a complex symmetric one is not. */
#ifndef SPARSEFMT_SOLVER_H
#define SPARSEFMT_SOLVER_H

#include <sparsefmt/dense.h>
#include <sparsefmt/operator.h>

SPF_BEGIN_DECLARATIONS

typedef struct spf_solver spf_solver;

typedef enum {
    SPF_METHOD_CG = 1,       /* A and the preconditioner are Hermitian and definite */
    SPF_METHOD_BICGSTAB = 2, /* any A; two products in an iteration */
    SPF_METHOD_GMRES = 3,    /* any A; restarted, with one stored vector for each iteration */
    SPF_METHOD_MINRES = 4,   /* A is Hermitian, and the preconditioner Hermitian and definite */
    SPF_METHOD_FGMRES = 5,   /* flexible GMRES: the preconditioner may vary, as a solver does */
    SPF_METHOD_LSQR = 6      /* minimizes |b - A x| for an A of any shape, with A and A' */
} spf_method;

/* Why a solve ended. Zero is not success, so neither is a result that was never filled. */
typedef enum {
    SPF_REASON_NONE = 0,       /* the call failed with an error of another kind */
    SPF_REASON_CONVERGED = 1,  /* the recomputed b - A x meets the tolerance */
    SPF_REASON_LIMIT = 2,      /* max_iterations were done */
    SPF_REASON_BREAKDOWN = 3,  /* it stagnates, diverges or is stuck, even after restarting */
    SPF_REASON_NOT_FINITE = 4, /* an Inf or NaN appeared */
    SPF_REASON_INDEFINITE = 5, /* the preconditioner, or in CG A, is not definite */
    SPF_REASON_STOPPED = 6     /* the monitor asked to stop */
} spf_reason;

/* Short lower-case names such as "cg" and "not finite". The strings are static, and a value outside
 * its enumeration gives "unknown". Neither waits. */
SPF_API const char *spf_method_name(spf_method method);
SPF_API const char *spf_reason_name(spf_reason reason);

/* Called for the start, as iteration 0, and after each iteration, with the method's running value
 * of |b - A x| and that over |b|. Returns 0 to go on and anything else to stop. x is brought up to
 * date only when the solve returns. */
typedef int (*spf_monitor_function)(int64_t iteration, double residual, double relative_residual,
                                    void *data);

/* Start from SPF_SOLVER_OPTIONS_INIT. Zero in any other field means its default. */
typedef struct {
    size_t size;
    /* A solve has converged when |b - A x| <= max(relative_tolerance |b|, absolute_tolerance) in
     * the 2-norm. If both are 0, the relative one is 1e-8 in double and 1e-5 in float, real or
     * complex. LSQR has also converged when r = b - A x has |A' r| <= relative_tolerance |A| |r|,
     * up to rounding. */
    double relative_tolerance;
    double absolute_tolerance;
    /* Default: 10,000. */
    int64_t max_iterations;
    /* The iterations between restarts of GMRES and FGMRES. Default: 30. */
    int64_t restart;
    /* With a monitor, the host waits for the GPU at every iteration. Default: none. */
    spf_monitor_function monitor;
    void *monitor_data;
} spf_solver_options;

/* Start from SPF_SOLVER_RESULT_INIT. */
typedef struct {
    size_t size;
    spf_reason reason;
    int64_t iterations;
    /* |b - A x|, recomputed from the x returned, and that over |b|. Both are 0 when b is. */
    double residual;
    double relative_residual;
} spf_solver_result;

/* clang-format off */
#define SPF_SOLVER_OPTIONS_INIT {sizeof(spf_solver_options), 0.0, 0.0, 0, 0, NULL, NULL}
#define SPF_SOLVER_RESULT_INIT {sizeof(spf_solver_result), SPF_REASON_NONE, 0, 0.0, 0.0}
/* clang-format on */

/* Makes a solver for the square operator `a`, with all its workspace. The preconditioner is a fixed
 * linear operator that approximates the inverse of `a` and has its context, type and shape; it and
 * `options` may be NULL. The solver keeps both operators alive. Synchronous.
 *
 * FGMRES also takes a preconditioner that varies. For LSQR, `a` has any shape, and a preconditioner
 * M is square and nonsingular, and makes the columns of A M more nearly orthonormal. It takes the
 * adjoints of both as spf_operator_adjoint does, and fails as that would. */
SPF_API spf_status spf_solver_create(spf_method method, spf_operator *a,
                                     spf_operator *preconditioner,
                                     const spf_solver_options *options, spf_solver **out);

/* Replaces the options for later solves; NULL restores the defaults. Here the default `restart` is
 * the one that the solver was made with, and GMRES refuses a longer one. Never waits. */
SPF_API spf_status spf_solver_set_options(spf_solver *solver, const spf_solver_options *options);

/* Declares that the columns of `vectors` span the null space of A, as the constants do in a pure
 * Neumann problem. Later solves project it out of x and of b - A x, wherever that is measured or
 * reported, so b need not be consistent. The vectors are in the context's memory, and need not be
 * orthonormal; the solver keeps a copy. A block without columns removes the null space.
 * Synchronous. Refuses vectors that are linearly dependent, or that A does not take to nearly 0,
 * and then keeps the earlier ones. LSQR needs none, and gives SPF_ERROR_UNSUPPORTED. */
SPF_API spf_status spf_solver_set_null_space(spf_solver *solver, spf_dense vectors);

/* Solves A x = b, starting from the x given, with the same bits on every run. b and x are in the
 * context's memory, have the operator's type and sizes, and do not overlap. `result` may be NULL.
 * Synchronous, and allocates nothing.
 *
 * Returns SPF_OK only if the solve converged. If it ended for another reason, returns
 * SPF_ERROR_NOT_CONVERGED with `result` filled. At the limit or the monitor's word, x is the latest
 * iterate. Otherwise it is near the best one, and finite if the first guess was; getting back to it
 * repeats iterations, which are neither counted nor monitored. A callback's failure is returned as
 * it is. */
SPF_API spf_status spf_solver_solve(spf_solver *solver, spf_array b, spf_array x,
                                    spf_solver_result *result);

/* Solves A X = B one column after another, each with the bits that spf_solver_solve gives. The
 * blocks have either order. `results` is NULL, or has an initialized element for each column.
 * Synchronous, and allocates nothing. If columns do not converge, it still solves the rest, and
 * returns SPF_ERROR_NOT_CONVERGED with a message that names the first. */
SPF_API spf_status spf_solver_solve_block(spf_solver *solver, spf_dense b, spf_dense x,
                                          spf_solver_result *results);

/* Frees a solver, once the operators made from it are destroyed too. Synchronous. NULL is ignored.
 */
SPF_API void spf_solver_destroy(spf_solver *solver);

SPF_END_DECLARATIONS

#endif
