/* The state of a Krylov method, which its kernels and the host share.
 *
 * A method solves A x = r from x = 0, on the solver's own vectors, with r scaled to a norm near 1.
 * Its scalars stay in the context's memory: the last thread of each reduction computes them and
 * decides whether to go on. Once it has ended, further steps change neither x nor the count, so the
 * host may queue steps without waiting to see whether they are needed.
 *
 * In the methods' comments, x' is the conjugate transpose of x. */
#ifndef SPFI_SOLVE_KRYLOV_H
#define SPFI_SOLVE_KRYLOV_H

#include "core/value/traits.h"

#include <sparsefmt/solver.h>

/* Sums are counted in doubles, so a complex one is two. */
enum { SPFI_MAX_SUMS = 8, SPFI_LONGEST_EXCURSION = 16 };

/* BiCGStab's scalars, which are complex if the vectors are. */
typedef struct {
    spf_complex alpha, beta, omega, rho;
} spfi_bicgstab_state;

/* MINRES's scalars. Its vectors are stored without their normalization. */
typedef struct {
    double inverse_length, old_inverse_length; /* they normalize v and the v before it */
    double growth;                             /* about |A M v| / |v|, which keeps v in range */
    double norm;                               /* of the tridiagonal matrix so far */
    /* Its QR factorization: the last reflection, the new column of R, and the pivots before it. */
    double cosine, sine, epsilon, delta_bar, gamma_bar, pivots[2];
    double phi_bar;
    /* The multiples of the last two directions that the next one loses; their squared norms and
     * their inner product, in the Lanczos basis. */
    double weights[2], squares[2], overlap;
    double x_step, r_step;
} spfi_minres_state;

/* LSQR's scalars, under Paige and Saunders's names. */
typedef struct {
    double cosine, sine, rho_bar, phi_bar;
    double x_step, w_step;
} spfi_lsqr_state;

/* The test |A'r| <= tolerance |A| |r| for a least-squares solution, which outlasts a restart. */
typedef struct {
    double tolerance;
    double norm;     /* a lower bound on |A| */
    bool is_claimed; /* the recurrence has passed the test, and the true residual has yet to */
    double rounding; /* what the tolerance gains then, for the errors of computing r */
} spfi_optimality;

typedef struct {
    /* SPF_REASON_NONE while the method goes on. Convergence here is only the recurrence's word. */
    spf_reason ending;
    int64_t iterations;
    double residual, target;
    double alpha, beta, rho; /* of CG, MINRES and LSQR, in which they are always real */
    spfi_bicgstab_state bicgstab;
    /* The best iteration so far, its residual, and the largest residual. */
    int64_t best_iteration;
    double best_residual, peak;
    /* The best residual when the recurrence first rose far above it, or 0. */
    double before_rise;
    /* Divergence: the least of the method's own measure, and for how long it has been far above. */
    double least_measure;
    int32_t excursion;
    int32_t preconditioner_sign, matrix_sign; /* CG: 0 until they are known */
    double length;                            /* GMRES: the norm of the next basis vector */
    int32_t *ended;                           /* raised for the host to see, or NULL */
    spfi_minres_state minres;
    spfi_lsqr_state lsqr;
    spfi_optimality optimality;
} spfi_krylov_state;

/* Over several processes a reduction runs twice, before and after its sums are added up. */
typedef enum { SPFI_SUM_AND_DECIDE, SPFI_SUM_ONLY, SPFI_DECIDE_ONLY } spfi_stage_of_sum;

/* GMRES's basis and its small least-squares problem. */
typedef struct {
    spfi_element *basis;
    spfi_element *preconditioned; /* FGMRES: M times each vector of the basis */
    int64_t stride;
    spfi_wide *projections[2]; /* from each round of Gram-Schmidt */
    spfi_wide *cosines, *rhs;  /* one for each column */
    double *sines;
    spfi_wide *triangle; /* packed by columns */
    /* What this launch works on: the newest column, and for a projection its first and its place.
     */
    int64_t column, first;
    spfi_wide *output;
} spfi_arnoldi;

/* The arguments of every method's kernels. */
typedef struct {
    spfi_stage_of_sum stage;
    bool starting;        /* no iteration has been done, so none is counted */
    uint32_t shadow_seed; /* BiCGStab: 0 takes the residual as the shadow, and any other noise */
    spfi_krylov_state *state;
    double *sums;
    const spfi_element *diagonal; /* a preconditioner that is fused in, or NULL */
    spfi_element *x, *r, *q;      /* every method's */
    spfi_element *z;              /* a preconditioned vector */
    spfi_element *p, *shadow, *t;
    spfi_element *v, *old_v, *w, *old_w; /* MINRES and LSQR: basis vectors and directions */
    spfi_arnoldi arnoldi;
} spfi_krylov;

/* A later iterate must be clearly better, since on a singular system x drifts along the null space
 * while the residual stays the same. */
SPFI_INLINE bool spfi_improves(double later, double earlier)
{
    return later < 0.99 * earlier;
}

#endif
