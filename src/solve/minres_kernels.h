/* The kernels of MINRES. v is the Lanczos vector, z = M v, q = A z, and w the direction in which x
 * moves. alpha and beta are the diagonal and subdiagonal of the tridiagonal matrix. */
#ifndef SPFI_SOLVE_MINRES_KERNELS_H
#define SPFI_SOLVE_MINRES_KERNELS_H

#include "solve/krylov_kernel.h"

enum { MINRES_ZQ, MINRES_Q_SIZE, MINRES_V_SIZE, MINRES_SUMS };

#ifdef SPFI_TYPED

SPFI_INLINE void minres_start(const spfi_krylov *k, int64_t i)
{
    spfi_store_preconditioned(k, k->v, i, spfi_widen(k->r[i]));
    k->old_v[i] = k->w[i] = k->old_w[i] = spfi_narrow(0);
}

/* What normalizes z and q. It turns a negative M into a positive one. */
SPFI_INLINE double minres_z_scale(const spfi_krylov_state *state)
{
    return state->preconditioner_sign * state->minres.inverse_length;
}

/* A z - beta old_v, for normalized vectors. */
SPFI_INLINE spfi_wide minres_product(const spfi_krylov *k, int64_t i)
{
    const spfi_krylov_state *state = k->state;
    return minres_z_scale(state) * spfi_widen(k->q[i]) -
           state->beta * (state->minres.old_inverse_length * spfi_widen(k->old_v[i]));
}

typedef struct {
    double of[MINRES_SUMS];
} minres_alpha_state;

SPFI_INLINE void minres_alpha(const spfi_krylov *k, int64_t i, minres_alpha_state *sums)
{
    const spfi_wide z = minres_z_scale(k->state) * spfi_widen(k->z[i]);
    sums->of[MINRES_ZQ] += spfi_real_dot_term(z, minres_product(k, i));
    sums->of[MINRES_Q_SIZE] += spfi_magnitude(spfi_widen(k->q[i]));
    sums->of[MINRES_V_SIZE] += spfi_magnitude(spfi_widen(k->v[i]));
}

SPFI_INLINE void minres_alpha_merge(minres_alpha_state *sums, const minres_alpha_state *other)
{
    spfi_add_sums(sums->of, other->of, MINRES_SUMS);
}

/* The next direction is a new Lanczos vector less multiples of the last two directions. */
SPFI_INLINE void minres_plan_direction(spfi_minres_state *m, double delta)
{
    const double last = delta / m->pivots[0];
    const double older = m->epsilon / m->pivots[1];
    const double square =
        1 + last * (last * m->squares[0] + 2 * older * m->overlap) + older * older * m->squares[1];
    m->overlap = -(last * m->squares[0] + older * m->overlap);
    m->squares[1] = m->squares[0];
    m->squares[0] = fmax(square, 1.0);
    m->weights[0] = last;
    m->weights[1] = older;
}

/* Applies the last reflection to the new column. */
SPFI_INLINE void minres_alpha_finish(const spfi_krylov *k, const minres_alpha_state *own)
{
    spfi_minres_state *m = &k->state->minres;
    minres_alpha_state sums = *own;
    if (!spfi_total(k, sums.of, MINRES_SUMS))
        return;
    const double alpha = sums.of[MINRES_ZQ];
    const double growth = sums.of[MINRES_Q_SIZE] / sums.of[MINRES_V_SIZE];
    k->state->alpha = alpha;
    m->growth = growth > 0 ? growth : 1;
    m->gamma_bar = m->sine * m->delta_bar - m->cosine * alpha;
    minres_plan_direction(m, m->cosine * m->delta_bar + m->sine * alpha);
}

/* The next direction, and the next Lanczos vector. Without a preconditioner z is v itself. */
SPFI_INLINE void minres_lanczos(const spfi_krylov *k, int64_t i)
{
    const spfi_minres_state *m = &k->state->minres;
    if (spfi_has_ended(k))
        return;
    const spfi_element v = k->v[i];
    const spfi_element w = k->w[i];
    const spfi_wide next_v =
        (minres_product(k, i) - k->state->alpha * (m->inverse_length * spfi_widen(v))) / m->growth;
    k->w[i] = spfi_narrow(minres_z_scale(k->state) * spfi_widen(k->z[i]) -
                          m->weights[0] * spfi_widen(w) - m->weights[1] * spfi_widen(k->old_w[i]));
    k->old_w[i] = w;
    k->old_v[i] = v;
    spfi_store_preconditioned(k, k->v, i, next_v);
}

typedef double minres_beta_state;

SPFI_INLINE void minres_beta(const spfi_krylov *k, int64_t i, double *vz)
{
    *vz += spfi_real_dot_term(spfi_widen(k->v[i]), spfi_widen(k->z[i]));
}

SPFI_INLINE void minres_beta_merge(double *vz, const double *other)
{
    *vz += *other;
}

/* Finds the reflection that removes the new beta. The norm of the direction over the pivot bounds
 * that of R's inverse from below, and so shows when A is singular to working precision. */
SPFI_INLINE void minres_reflect(const spfi_krylov *k, double beta)
{
    spfi_minres_state *m = &k->state->minres;
    const double pivot = hypot(m->gamma_bar, beta);
    m->norm = fmax(m->norm, hypot(hypot(k->state->alpha, k->state->beta), beta));
    if (spfi_end_if(k, pivot <= 4 * SPFI_EPSILON * m->norm * sqrt(m->squares[0]),
                    SPF_REASON_BREAKDOWN))
        return;
    k->state->beta = beta;
    m->epsilon = m->sine * beta;
    m->delta_bar = -m->cosine * beta;
    m->cosine = m->gamma_bar / pivot;
    m->sine = beta / pivot;
    m->pivots[1] = m->pivots[0];
    m->pivots[0] = pivot;
    m->x_step = m->cosine * m->phi_bar / pivot;
    m->phi_bar *= m->sine;
    m->r_step = m->cosine * m->phi_bar * m->inverse_length;
}

SPFI_INLINE void minres_beta_finish(const spfi_krylov *k, const double *own)
{
    spfi_minres_state *m = &k->state->minres;
    double vz = *own;
    if (!spfi_total(k, &vz, 1) || spfi_end_if(k, !isfinite(vz), SPF_REASON_NOT_FINITE))
        return;
    if (k->starting)
        k->state->preconditioner_sign = vz < 0 ? -1 : 1;
    vz *= k->state->preconditioner_sign;
    if (spfi_end_if(k, vz < 0 || (vz == 0 && k->starting), SPF_REASON_INDEFINITE))
        return;
    const double length = sqrt(vz);
    m->old_inverse_length = m->inverse_length;
    m->inverse_length = length > 0 ? 1 / length : 0;
    if (k->starting) {
        m->phi_bar = length;
        m->cosine = -1;
        m->pivots[0] = m->pivots[1] = 1;
    } else {
        minres_reflect(k, m->growth * length);
    }
}

typedef double minres_move_state;

/* Updates x and r, with the norm of r. */
SPFI_INLINE void minres_move(const spfi_krylov *k, int64_t i, double *rr)
{
    const spfi_minres_state *m = &k->state->minres;
    if (spfi_has_ended(k))
        return;
    const spfi_wide r =
        spfi_rounded(m->sine * m->sine * spfi_widen(k->r[i]) - m->r_step * spfi_widen(k->v[i]));
    k->x[i] = spfi_narrow(spfi_widen(k->x[i]) + m->x_step * spfi_widen(k->w[i]));
    k->r[i] = spfi_narrow(r);
    *rr += spfi_real_dot_term(r, r);
}

SPFI_INLINE void minres_move_merge(double *rr, const double *other)
{
    *rr += *other;
}

SPFI_INLINE void minres_move_finish(const spfi_krylov *k, const double *own)
{
    double rr = *own;
    if (spfi_total(k, &rr, 1))
        spfi_count_iteration(k, sqrt(rr));
}

#endif

SPFI_KRYLOV_KERNEL(MAP, minres_start)
SPFI_KRYLOV_KERNEL(REDUCE, minres_alpha)
SPFI_KRYLOV_KERNEL(MAP, minres_lanczos)
SPFI_KRYLOV_KERNEL(REDUCE, minres_beta)
SPFI_KRYLOV_KERNEL(REDUCE, minres_move)

#endif
