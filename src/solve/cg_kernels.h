/* The kernels of conjugate gradients; cg.c says how they fit together. */
#ifndef SPFI_SOLVE_CG_KERNELS_H
#define SPFI_SOLVE_CG_KERNELS_H

#include "solve/krylov_kernel.h"

/* w is q times the last alpha, which gives it r's magnitude whatever that of A. */
enum { CG_RR, CG_RZ, CG_PQ, CG_WZ, CG_WDW, CG_SUMS };

enum { CG_ZQ = CG_RZ + 1, CG_BETA_SUMS };

#ifdef SPFI_TYPED

/* r'z keeps one sign if the preconditioner is definite, and p'Ap if A is. */
SPFI_INLINE bool cg_keeps_sign(const spfi_krylov *k, double value, int32_t *sign)
{
    const int32_t known = *sign != 0 ? *sign : (value < 0 ? -1 : 1);
    *sign = known;
    return !spfi_end_if(k, !isfinite(value), SPF_REASON_NOT_FINITE) &&
           !spfi_end_if(k, known * value <= 0, SPF_REASON_INDEFINITE);
}

/* Only a negative A has a negative preconditioner. CG lowers the energy norm of the error, so r'z
 * cannot grow by more than the condition number of the preconditioned system. That takes a
 * Hermitian A, which keeps successive directions conjugate. */
SPFI_INLINE bool cg_accepts_rz(const spfi_krylov *k, double rz, bool conjugate)
{
    if (rz < 0 && k->state->matrix_sign == 0)
        k->state->matrix_sign = -1;
    return cg_keeps_sign(k, rz, &k->state->preconditioner_sign) &&
           !spfi_end_if_diverged(k, fabs(rz), conjugate ? 1 / DBL_EPSILON : 1e6);
}

SPFI_INLINE bool cg_accepts_pq(const spfi_krylov *k, double pq)
{
    return cg_keeps_sign(k, pq, &k->state->matrix_sign);
}

/* p = D r. */
SPFI_INLINE void cg_start(const spfi_krylov *k, int64_t i)
{
    k->p[i] = spfi_narrow(spfi_weight(k, i) * spfi_widen(k->r[i]));
}

/* x += alpha p, r -= alpha q, and p = D r + beta p. */
SPFI_INLINE void cg_update(const spfi_krylov *k, int64_t i)
{
    const double alpha = k->state->alpha;
    const spfi_wide weight = spfi_weight(k, i);
    const spfi_wide p = spfi_widen(k->p[i]);
    const spfi_wide x = spfi_widen(k->x[i]) + alpha * p;
    const spfi_wide r = spfi_rounded(spfi_widen(k->r[i]) - alpha * spfi_widen(k->q[i]));
    const spfi_wide next_p = SPFI_WIDE(_multiply)(weight, r) + k->state->beta * p;
    if (spfi_has_ended(k))
        return;
    k->x[i] = spfi_narrow(x);
    k->r[i] = spfi_narrow(r);
    k->p[i] = spfi_narrow(next_p);
}

typedef struct {
    double of[CG_SUMS];
} cg_predict_state;

SPFI_INLINE void cg_predict(const spfi_krylov *k, int64_t i, cg_predict_state *sums)
{
    const spfi_wide weight = spfi_weight(k, i);
    const spfi_wide r = spfi_widen(k->r[i]);
    const spfi_wide q = spfi_widen(k->q[i]);
    const spfi_wide z = weight * r;
    const spfi_wide w = k->state->alpha * q;
    sums->of[CG_RR] += spfi_real_dot_term(r, r);
    sums->of[CG_RZ] += spfi_real_dot_term(r, z);
    sums->of[CG_PQ] += spfi_real_dot_term(spfi_widen(k->p[i]), q);
    sums->of[CG_WZ] += spfi_real_dot_term(w, z);
    sums->of[CG_WDW] += spfi_real_dot_term(w, weight * w);
}

SPFI_INLINE void cg_predict_merge(cg_predict_state *sums, const cg_predict_state *other)
{
    spfi_add_sums(sums->of, other->of, CG_SUMS);
}

/* z'Ap = p'Ap if p is conjugate to the direction before it. */
SPFI_INLINE bool cg_is_conjugate(const cg_predict_state *sums, double last_alpha)
{
    return fabs(sums->of[CG_WZ] / last_alpha - sums->of[CG_PQ]) <= fabs(sums->of[CG_PQ]) / 2;
}

SPFI_INLINE void cg_predict_finish(const spfi_krylov *k, const cg_predict_state *own)
{
    cg_predict_state sums = *own;
    const double last_alpha = k->state->alpha;
    if (!spfi_total(k, sums.of, CG_SUMS) || !spfi_count_iteration(k, sqrt(sums.of[CG_RR])) ||
        !cg_accepts_rz(k, sums.of[CG_RZ], cg_is_conjugate(&sums, last_alpha)) ||
        !cg_accepts_pq(k, sums.of[CG_PQ]))
        return;
    const double rz = sums.of[CG_RZ];
    const double alpha = rz / sums.of[CG_PQ];
    const double growth = alpha / last_alpha;
    const double next_rz = rz - growth * (2 * sums.of[CG_WZ] - growth * sums.of[CG_WDW]);
    k->state->alpha = alpha;
    k->state->beta = fmax(next_rz / rz, 0.0);
}

/* p = z + beta p. */
SPFI_INLINE void cg_direction(const spfi_krylov *k, int64_t i)
{
    const double beta = k->state->beta;
    const spfi_wide z = spfi_widen(k->z[i]);
    if (!spfi_has_ended(k))
        k->p[i] = spfi_narrow(beta == 0 ? z : z + beta * spfi_widen(k->p[i]));
}

typedef double cg_alpha_state;

SPFI_INLINE void cg_alpha(const spfi_krylov *k, int64_t i, double *pq)
{
    *pq += spfi_real_dot_term(spfi_widen(k->p[i]), spfi_widen(k->q[i]));
}

SPFI_INLINE void cg_alpha_merge(double *pq, const double *other)
{
    *pq += *other;
}

SPFI_INLINE void cg_alpha_finish(const spfi_krylov *k, const double *own)
{
    double pq = *own;
    if (spfi_total(k, &pq, 1) && cg_accepts_pq(k, pq))
        k->state->alpha = k->state->rho / pq;
}

/* x += alpha p, and r -= alpha q. */
SPFI_INLINE void cg_move(const spfi_krylov *k, int64_t i)
{
    const spfi_wide x = spfi_widen(k->x[i]) + k->state->alpha * spfi_widen(k->p[i]);
    const spfi_wide r = spfi_widen(k->r[i]) - k->state->alpha * spfi_widen(k->q[i]);
    if (spfi_has_ended(k))
        return;
    k->x[i] = spfi_narrow(x);
    k->r[i] = spfi_narrow(r);
}

typedef struct {
    double of[CG_BETA_SUMS];
} cg_beta_state;

SPFI_INLINE void cg_beta(const spfi_krylov *k, int64_t i, cg_beta_state *sums)
{
    const spfi_wide r = spfi_widen(k->r[i]);
    const spfi_wide z = spfi_widen(k->z[i]);
    sums->of[CG_RR] += spfi_real_dot_term(r, r);
    sums->of[CG_RZ] += spfi_real_part(spfi_conjugate(r) * z);
    sums->of[CG_ZQ] += spfi_real_part(spfi_conjugate(z) * spfi_widen(k->q[i]));
}

SPFI_INLINE void cg_beta_merge(cg_beta_state *sums, const cg_beta_state *other)
{
    spfi_add_sums(sums->of, other->of, CG_BETA_SUMS);
}

/* -alpha z'Ap = r'z if beta will make the next direction conjugate to p. */
SPFI_INLINE bool cg_will_be_conjugate(const cg_beta_state *sums, double alpha)
{
    return fabs(alpha * sums->of[CG_ZQ] + sums->of[CG_RZ]) <= fabs(sums->of[CG_RZ]) / 2;
}

SPFI_INLINE void cg_beta_finish(const spfi_krylov *k, const cg_beta_state *own)
{
    cg_beta_state sums = *own;
    if (!spfi_total(k, sums.of, CG_BETA_SUMS) || !spfi_count_iteration(k, sqrt(sums.of[CG_RR])) ||
        !cg_accepts_rz(k, sums.of[CG_RZ], cg_will_be_conjugate(&sums, k->state->alpha)))
        return;
    k->state->beta = k->starting ? 0 : sums.of[CG_RZ] / k->state->rho;
    k->state->rho = sums.of[CG_RZ];
}

#endif

SPFI_KRYLOV_KERNEL(MAP, cg_start)
SPFI_KRYLOV_KERNEL(MAP, cg_update)
SPFI_KRYLOV_KERNEL(REDUCE, cg_predict)
SPFI_KRYLOV_KERNEL(MAP, cg_direction)
SPFI_KRYLOV_KERNEL(REDUCE, cg_alpha)
SPFI_KRYLOV_KERNEL(MAP, cg_move)
SPFI_KRYLOV_KERNEL(REDUCE, cg_beta)

#endif
