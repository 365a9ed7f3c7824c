/* What the solver tests share. Everything made here is freed when the test ends. */
#ifndef TESTS_SOLVE_SYSTEMS_H
#define TESTS_SOLVE_SYSTEMS_H

#include "../support/support.h"

Suite *vector_suite(void);
Suite *operator_suite(void);
Suite *method_suite(void);
Suite *ending_suite(void);
Suite *failure_suite(void);
Suite *minres_suite(void);
Suite *lsqr_suite(void);
Suite *compose_suite(void);
Suite *null_space_suite(void);
Suite *block_suite(void);
Suite *auto_suite(void);
Suite *real_system_suite(void);
Suite *complex_method_suite(void);
Suite *complex_operator_suite(void);
Suite *complex_auto_suite(void);

typedef enum { NO_PRECONDITIONER, JACOBI, CHEBYSHEV } preconditioner_kind;

/* LSQR cannot transpose a polynomial. */
static inline preconditioner_kind last_kind(spf_method method)
{
    return method == SPF_METHOD_LSQR ? JACOBI : CHEBYSHEV;
}

/* Options whose size is filled in later. */
#define OPTIONS(...) ((spf_solver_options){__VA_ARGS__})
#define DEFAULTS OPTIONS(0)

spf_operator *keep_operator(spf_operator *op);
spf_operator *operator_of(const spf_matrix *a);
spf_operator *diagonal_of(spf_context *ctx, spf_array d);
/* The block of one of two processes that hold the same numbers, and so of diag(A, A). */
spf_operator *twin_operator(const spf_matrix *a);
spf_operator *preconditioner_of(const spf_matrix *a, preconditioner_kind kind);

spf_solver *new_solver(spf_method method, spf_operator *a, spf_operator *preconditioner,
                       spf_solver_options options);
spf_solver *solver_of(const spf_matrix *a, spf_method method, preconditioner_kind kind,
                      spf_solver_options options);

#define AUTO_OPTIONS(...) ((spf_auto_options){__VA_ARGS__})
#define AUTO_DEFAULTS AUTO_OPTIONS(0)
spf_solver *automatic_solver(const spf_matrix *a, spf_auto_options options);
spf_auto_choice choice_of(const spf_solver *solver);

/* Solves, and expects this reason and the status that goes with it. */
spf_solver_result expect_solve(test_place place, spf_solver *solver, spf_array b, spf_array x,
                               spf_reason reason);
#define EXPECT_SOLVE(solver, b, x, reason) expect_solve(TEST_HERE, solver, b, x, reason)
#define EXPECT_CONVERGED(solver, b, x) EXPECT_SOLVE(solver, b, x, SPF_REASON_CONVERGED)

/* |b - A x| / |b|, computed without the library. */
double reference_residual(spf_context *ctx, test_reference a, spf_array b, spf_array x);

/* |x - wanted| / |wanted|. */
double distance(spf_context *ctx, spf_array x, const double *wanted);

/* An array as so many columns, one after another. */
spf_dense columns_of(spf_array values, int64_t count);

/* The pure Neumann Laplacian, whose null space is the constants. */
test_reference neumann_system(int64_t side);

/* A grid problem with an uneven diagonal, symmetric only for CG and MINRES. Its values are exact in
 * float. */
test_reference model_system(int64_t side, spf_method method);

/* Central differences for convection and diffusion on a grid, at this cell Peclet number. */
test_reference convective_system(int64_t side, double peclet);

#endif
