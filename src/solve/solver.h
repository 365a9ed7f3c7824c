/* The solver handle, and what each method must supply. */
#ifndef SPFI_SOLVE_SOLVER_H
#define SPFI_SOLVE_SOLVER_H

#include "operator/operator.h"
#include "solve/krylov.h"

SPF_BEGIN_DECLARATIONS

/* All but `allocate` only launch, unless the operator is split over processes. */
typedef struct {
    /* Adds the method's own vectors to x, r and q. */
    spf_status (*allocate)(spf_solver *s);
    /* Readies the method for the residual in r. May be NULL. */
    spf_status (*begin)(spf_solver *s);
    /* One iteration. Only a method that restarts may depend on the count before it. NULL in the
     * automatic solver, which takes none itself. */
    spf_status (*step)(spf_solver *s, int64_t iteration);
    /* Forms x after so many iterations. NULL if the steps keep it up to date. */
    spf_status (*end)(spf_solver *s, int64_t iterations);
    int products; /* in a step */
    bool restarts;
    bool has_shadow; /* another k.shadow_seed may get past a breakdown */
    /* A may have any shape, and `begin` ends as converged at a least-squares solution. */
    bool least_squares;
} spfi_method;

extern const spfi_method spfi_fused_cg, spfi_general_cg, spfi_bicgstab, spfi_gmres, spfi_fgmres,
    spfi_minres, spfi_lsqr;

/* An orthonormal basis, laid out as GMRES's is. */
typedef struct {
    int64_t dimension;
    spfi_arnoldi vectors;
    spfi_pool memory;
} spfi_null_space;

/* How the host feeds a GPU while it does not wait for each iteration; see run_ahead.h. */
typedef struct {
    int64_t batch;    /* steps between looks at the flag; 0 if the host cannot run ahead */
    bool replayable;  /* every operator is */
    bool awaits_each; /* batch, and not the one before it */
    void *graph;      /* one batch, or NULL */
    void *events[2];
    int32_t *ended, *ended_on_device;
} spfi_run_ahead;

struct spf_solver {
    spf_context *ctx;
    spf_method name;
    const spfi_method *method;
    spf_operator *a, *preconditioner;
    spf_solver_options options; /* with the defaults filled in */
    int64_t basis_size;         /* the longest restart that the workspace allows */
    spfi_krylov k;
    void *saved_x; /* see best.c */
    spfi_pool memory;
    double *host_sums; /* for SPFI_MAX_SUMS sums, or one for each vector of a basis */
    spfi_run_ahead ahead;
    spf_operator *product, *adjoint; /* LSQR: A M and its adjoint */
    spfi_null_space null_space;
    struct spfi_automatic *automatic; /* or NULL; see auto/auto.h */
    int holders; /* the operators made from it; each is a reference beside the caller's */
};

/* spf_solver_create on one process, but for the name. A failure may leave a solver to destroy. */
spf_status spfi_solver_create(const spfi_method *method, spf_operator *a,
                              spf_operator *preconditioner, const spf_solver_options *options,
                              spf_solver **out);

/* The checks before a solve: of a result, which may be NULL and is cleared, and of the vectors. */
spf_status spfi_clear_result(spf_solver_result *result);
spf_status spfi_check_system(const spf_context *ctx, spf_type type, int64_t rows, int64_t cols,
                             spf_array b, spf_array x);

/* The doubles in a dot product of the solver's vectors. */
static inline int spfi_solver_parts(const spf_solver *s)
{
    return spfi_value_type_of(s->a->type)->parts;
}

/* Adds a work vector, with room for an element for each row or each column of A. */
spf_status spfi_solver_vector(spf_solver *s, void **vector);

/* y = A x and y = M x, without their parts in the null space. */
spf_status spfi_solver_apply(const spf_solver *s, void *x, void *y);
spf_status spfi_solver_precondition(const spf_solver *s, void *x, void *y);

/* Projects the null space, if there is one, out of v. */
spf_status spfi_remove_null_space(const spf_solver *s, void *v);

/* Room for so many vectors of a basis, and the address of one of them. */
spf_status spfi_alloc_basis(const spf_solver *s, spfi_pool *pool, int64_t count,
                            spfi_arnoldi *arnoldi);
void *spfi_basis_vector(const spf_solver *s, const spfi_arnoldi *arnoldi, int64_t column);

/* One round of classical Gram-Schmidt on v, against the basis up to its current column. */
spf_status spfi_orthogonalize(const spf_solver *s, const spfi_arnoldi *arnoldi, void *v);

/* Runs a reduction kernel of `count` sums over the vectors of every process. */
typedef spf_status spfi_reduction(spf_context *ctx, spf_type type, int64_t n, const spfi_krylov *k);
spf_status spfi_solver_reduce(const spf_solver *s, spfi_reduction *run, const spfi_krylov *k,
                              int count);

/* product = A M v, for a v written by spfi_store_preconditioned. With a preconditioner, z = M v. */
spf_status spfi_solver_multiply(const spf_solver *s, void *v, void *product);

SPF_END_DECLARATIONS

#endif
