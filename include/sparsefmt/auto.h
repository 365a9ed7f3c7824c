/* A solver that chooses its own method, preconditioner, ordering, scaling and formats. */
#ifndef SPARSEFMT_AUTO_H
#define SPARSEFMT_AUTO_H

#include <sparsefmt/solver.h>

SPF_BEGIN_DECLARATIONS

/* Start from SPF_AUTO_OPTIONS_INIT. Zero in any other field means its default. */
typedef struct {
    size_t size;
    /* As in spf_solver_options. The limit and the monitor count on through every fallback. */
    double relative_tolerance;
    double absolute_tolerance;
    int64_t max_iterations;
    int64_t restart;
    spf_monitor_function monitor;
    void *monitor_data;
    /* As in spf_amg_options: in host or device memory, and read only while the solver is made. */
    spf_dense coordinates;
    spf_dense near_null_space;
    /* The format in which the method multiplies by A. Default: A's own, unless that is CSR and
     * another repays the conversion. */
    spf_format format;
} spf_auto_options;

/* Start from SPF_AUTO_CHOICE_INIT. */
typedef struct {
    size_t size;
    spf_method method;
    spf_format format; /* in which the method multiplies by A */
    /* A static string: "amg", "ic0", "ilu0", "jacobi", "schur-amg", "schur-jacobi" or "none". Later
     * versions may add others. */
    const char *preconditioner;
    /* For spf_operator_amg_level, or NULL. It lasts until the solver is next used or destroyed. */
    const spf_operator *multigrid;
    int reordered; /* 1 if it works in the order of reverse Cuthill-McKee */
    int scaled;    /* 1 if the rows are badly scaled, so that the scaled residual is tested too */
    int fallbacks; /* the choices that it gave up before this one */
    char reason[1020];
} spf_auto_choice;

/* clang-format off */
#define SPF_AUTO_OPTIONS_INIT {sizeof(spf_auto_options), 0.0, 0.0, 0, 0, NULL, NULL, {{NULL, 0, (spf_type)0}, 0, 0, 0, (spf_order)0}, {{NULL, 0, (spf_type)0}, 0, 0, 0, (spf_order)0}, SPF_FORMAT_AUTO}
#define SPF_AUTO_CHOICE_INIT {sizeof(spf_auto_choice), (spf_method)0, SPF_FORMAT_AUTO, NULL, NULL, 0, 0, 0, {0}}
/* clang-format on */

/* Makes a solver for a square A in any format, and keeps A alive. It chooses from A's diagonal and
 * rows and from whether it is symmetric, or if complex Hermitian, and times nothing. `options` may
 * be NULL. Synchronous.
 *
 * Every function that takes a solver takes this one, with vectors in the caller's numbering. Its
 * solves differ in three ways:
 * - If the method fails or stalls, a sturdier one goes on from the best x, and stays if it
 *   converges. The result counts the iterations of all.
 * - If A's values have changed, the solver first renews what it derived from them. That and
 *   falling back are the only times that a solve allocates, along with a longer `restart`.
 * - If A's rows differ in size by more than 1,000 times, the system with each row divided by its
 *   1-norm must converge too, to ten times the tolerance or to rounding. */
SPF_API spf_status spf_solver_create_auto(const spf_matrix *a, const spf_auto_options *options,
                                          spf_solver **out);

/* Says what an automatic solver has chosen and why; after a solve, what that ended with. Refuses
 * any other solver. Never waits. */
SPF_API spf_status spf_solver_choice(const spf_solver *solver, spf_auto_choice *choice);

/* Says what spf_solver_create_auto would try first under the default options, and why, at the cost
 * of a few SpMVs. Nothing is set up, so the format is SPF_FORMAT_AUTO and there is no multigrid.
 * Synchronous. */
SPF_API spf_status spf_solver_predict(const spf_matrix *a, spf_auto_choice *choice);

/* Makes an automatic solver, solves A x = b from the x given as spf_solver_solve does, and destroys
 * the solver. `options` and `result` may be NULL. Synchronous. */
SPF_API spf_status spf_solve(const spf_matrix *a, spf_array b, spf_array x,
                             const spf_auto_options *options, spf_solver_result *result);

SPF_END_DECLARATIONS

#endif
