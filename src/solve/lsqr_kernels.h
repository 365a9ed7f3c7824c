/* The kernels of LSQR. r holds the left vector u of the bidiagonalization and v the right one, q
 * the latest product, and w the direction in which x moves. `length` is beta, the norm of u. */
#ifndef SPFI_SOLVE_LSQR_KERNELS_H
#define SPFI_SOLVE_LSQR_KERNELS_H

#include "solve/krylov_kernel.h"

#ifdef SPFI_TYPED

typedef spfi_squares lsqr_beta_state;

/* u = A v - alpha u, with its norm. */
SPFI_INLINE void lsqr_beta(const spfi_krylov *k, int64_t i, spfi_squares *squares)
{
    if (spfi_has_ended(k))
        return;
    const spfi_wide u = spfi_rounded(spfi_widen(k->q[i]) - k->state->alpha * spfi_widen(k->r[i]));
    k->r[i] = spfi_narrow(u);
    spfi_add_square(squares, u);
}

SPFI_INLINE void lsqr_beta_merge(spfi_squares *squares, const spfi_squares *other)
{
    spfi_squares_merge(squares, other);
}

/* Finds the rotation that removes beta from the bidiagonal matrix. */
SPFI_INLINE void lsqr_beta_finish(const spfi_krylov *k, const spfi_squares *squares)
{
    spfi_krylov_state *state = k->state;
    spfi_lsqr_state *l = &state->lsqr;
    double beta = 0;
    if (!spfi_total_norm(k, squares, &beta) ||
        spfi_end_if(k, !isfinite(beta), SPF_REASON_NOT_FINITE))
        return;
    state->length = beta;
    state->optimality.norm = fmax(state->optimality.norm, hypot(state->alpha, beta));
    state->rho = hypot(l->rho_bar, beta);
    l->cosine = l->rho_bar / state->rho;
    l->sine = beta / state->rho;
    l->x_step = l->cosine * l->phi_bar / state->rho;
    l->phi_bar *= l->sine;
}

/* u /= beta. */
SPFI_INLINE void lsqr_normalize(const spfi_krylov *k, int64_t i)
{
    if (!spfi_has_ended(k) && k->state->length > 0)
        k->r[i] = spfi_narrow(spfi_widen(k->r[i]) / k->state->length);
}

typedef spfi_squares lsqr_alpha_state;

/* Moves x along w, and makes v = A'u - beta v, with its norm. */
SPFI_INLINE void lsqr_alpha(const spfi_krylov *k, int64_t i, spfi_squares *squares)
{
    if (spfi_has_ended(k))
        return;
    spfi_wide v = spfi_widen(k->q[i]);
    if (!k->starting) {
        v = spfi_rounded(v - k->state->length * spfi_widen(k->v[i]));
        k->x[i] = spfi_narrow(spfi_widen(k->x[i]) + k->state->lsqr.x_step * spfi_widen(k->w[i]));
    }
    k->v[i] = spfi_narrow(v);
    spfi_add_square(squares, v);
}

SPFI_INLINE void lsqr_alpha_merge(spfi_squares *squares, const spfi_squares *other)
{
    spfi_squares_merge(squares, other);
}

/* The first alpha is |A'r| / |r| for the true residual. */
SPFI_INLINE void lsqr_start(const spfi_krylov *k, double alpha)
{
    spfi_optimality *test = &k->state->optimality;
    const double tolerance = test->tolerance + (test->is_claimed ? test->rounding : 0);
    test->is_claimed = false;
    k->state->lsqr.rho_bar = alpha;
    k->state->lsqr.phi_bar = k->state->length;
    spfi_end_if(k, alpha <= tolerance * test->norm, SPF_REASON_CONVERGED);
}

/* |rho_bar| is the recurrence's |A'r| / |r|, which must leave a margin for the true one. */
SPFI_INLINE void lsqr_alpha_finish(const spfi_krylov *k, const spfi_squares *squares)
{
    spfi_krylov_state *state = k->state;
    spfi_optimality *test = &state->optimality;
    spfi_lsqr_state *l = &state->lsqr;
    double alpha = 0;
    if (!spfi_total_norm(k, squares, &alpha) ||
        spfi_end_if(k, !isfinite(alpha), SPF_REASON_NOT_FINITE))
        return;
    state->alpha = alpha;
    if (k->starting) {
        lsqr_start(k, alpha);
        return;
    }
    l->w_step = l->sine * alpha / state->rho;
    l->rho_bar = -l->cosine * alpha;
    if (spfi_count_iteration(k, l->phi_bar))
        test->is_claimed = spfi_end_if(k, 2 * fabs(l->rho_bar) <= test->tolerance * test->norm,
                                       SPF_REASON_CONVERGED);
}

/* v /= alpha, and w = v - (theta / rho) w. */
SPFI_INLINE void lsqr_direction(const spfi_krylov *k, int64_t i)
{
    if (spfi_has_ended(k))
        return;
    const spfi_wide v = spfi_rounded(spfi_widen(k->v[i]) / k->state->alpha);
    k->v[i] = spfi_narrow(v);
    k->w[i] = spfi_narrow(k->starting ? v : v - k->state->lsqr.w_step * spfi_widen(k->w[i]));
}

#endif

SPFI_KRYLOV_KERNEL(REDUCE, lsqr_beta)
SPFI_KRYLOV_KERNEL(MAP, lsqr_normalize)
SPFI_KRYLOV_KERNEL(REDUCE, lsqr_alpha)
SPFI_KRYLOV_KERNEL(MAP, lsqr_direction)

#endif
