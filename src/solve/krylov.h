/* What the kernels of every Krylov method share.
 *
 * A method solves A x = r from x = 0, on the solver's own vectors, with r scaled to a norm near 1.
 * Its scalars stay in the context's memory: the last thread of each reduction computes them and
 * decides whether to go on. Once it has ended, further steps change neither x nor the count, so the
 * host may queue steps without waiting to see whether they are needed. */
#ifndef SPFI_SOLVE_KRYLOV_H
#define SPFI_SOLVE_KRYLOV_H

#include "core/numeric.h"

#include <sparsefmt/solver.h>

#include <float.h>
#include <math.h>

enum { SPFI_MAX_SUMS = 8 };

typedef struct {
    /* SPF_REASON_NONE while the method goes on. Convergence here is only the recurrence's word. */
    spf_reason ending;
    int64_t iterations;
    double residual, target;
    double alpha, beta, omega, rho;
    double length;  /* GMRES: the norm of the next basis vector */
    int32_t *ended; /* raised for the host to see, or NULL */
} spfi_krylov_state;

/* Over several processes a reduction runs twice, before and after its sums are added up. */
typedef enum { SPFI_SUM_AND_DECIDE, SPFI_SUM_ONLY, SPFI_DECIDE_ONLY } spfi_stage_of_sum;

/* GMRES's basis and its small least-squares problem. */
typedef struct {
    void *basis;
    int64_t stride;
    double *projections[2];        /* from each round of Gram-Schmidt */
    double *cosines, *sines, *rhs; /* one for each column */
    double *triangle;              /* packed by columns */
    /* What this launch works on: the newest column, and for a projection its first and its place.
     */
    int64_t column, first;
    double *output;
} spfi_arnoldi;

/* The arguments of every method's kernels. */
typedef struct {
    spf_type type;
    spfi_stage_of_sum stage;
    bool starting; /* no iteration has been done, so none is counted */
    spfi_krylov_state *state;
    double *sums;
    const void *diagonal; /* a preconditioner that is fused in, or NULL */
    void *x, *r, *q;      /* every method's */
    void *z;              /* a preconditioned vector */
    void *p, *shadow, *t;
    spfi_arnoldi arnoldi;
} spfi_krylov;

SPFI_INLINE double spfi_epsilon(spf_type type)
{
    return type == SPF_F32 ? (double)FLT_EPSILON : DBL_EPSILON;
}

SPFI_INLINE bool spfi_has_ended(const spfi_krylov *k)
{
    return k->state->ending != SPF_REASON_NONE;
}

/* Ends the method if `condition` holds, and returns it. */
SPFI_INLINE bool spfi_end_if(const spfi_krylov *k, bool condition, spf_reason reason)
{
    if (condition) {
        k->state->ending = reason;
        if (k->state->ended != NULL)
            *(volatile int32_t *)k->state->ended = 1;
    }
    return condition;
}

/* Counts an iteration that reached this residual, and returns whether the method goes on. */
SPFI_INLINE bool spfi_count_iteration(const spfi_krylov *k, double residual)
{
    if (k->starting)
        return true;
    k->state->iterations++;
    k->state->residual = residual;
    return !spfi_end_if(k, !isfinite(residual), SPF_REASON_NOT_FINITE) &&
           !spfi_end_if(k, residual <= k->state->target, SPF_REASON_CONVERGED);
}

SPFI_INLINE void spfi_add_sums(double *sums, const double *other, int count)
{
    for (int i = 0; i < count; i++)
        sums[i] += other[i];
}

/* Every reduction's finish starts here. Turns this process's sums into those of all processes, and
 * returns whether to act on them now. */
SPFI_INLINE bool spfi_total(const spfi_krylov *k, double *sums, int count)
{
    for (int i = 0; i < count; i++) {
        if (k->stage == SPFI_SUM_ONLY)
            k->sums[i] = sums[i];
        else if (k->stage == SPFI_DECIDE_ONLY)
            sums[i] = k->sums[i];
    }
    return k->stage != SPFI_SUM_ONLY && !spfi_has_ended(k);
}

/* Element i of the fused preconditioner. */
SPFI_INLINE double spfi_weight(const spfi_krylov *k, int64_t i)
{
    return k->diagonal != NULL ? spfi_load(k->type, k->diagonal, i) : 1;
}

/* v[i] = value, and z[i] to match if the preconditioner is fused. */
SPFI_INLINE void spfi_store_preconditioned(const spfi_krylov *k, void *v, int64_t i, double value)
{
    if (k->diagonal != NULL)
        spfi_store(k->type, k->z, i, spfi_weight(k, i) * spfi_round(k->type, value));
    spfi_store(k->type, v, i, value);
}

#endif
