/* The kernels of BiCGStab. q is A M p, and r holds the half step's residual s while t is A M s. */
#ifndef SPFI_SOLVE_BICGSTAB_KERNELS_H
#define SPFI_SOLVE_BICGSTAB_KERNELS_H

#include "solve/krylov_kernel.h"
#include "vector/noise.h"

#ifdef SPFI_TYPED

#define BICGSTAB_SCALAR(k, name) spfi_from_scalar((k)->state->bicgstab.name)

SPFI_INLINE void bicgstab_set(spf_complex *scalar, spfi_wide value)
{
    scalar->re = spfi_real_part(value);
    if (SPFI_COMPLEX)
        scalar->im = spfi_imaginary_part(value);
}

/* Element i of M v, for the v that was last multiplied. */
SPFI_INLINE spfi_wide bicgstab_preconditioned(const spfi_krylov *k, const spfi_element *v,
                                              int64_t i)
{
    return spfi_widen((k->z != NULL ? k->z : v)[i]);
}

/* p = r + beta (p - omega q). */
SPFI_INLINE void bicgstab_direction(const spfi_krylov *k, int64_t i)
{
    const spfi_wide beta = BICGSTAB_SCALAR(k, beta);
    spfi_wide p = spfi_widen(k->r[i]);
    if (beta != 0)
        p += beta * (spfi_widen(k->p[i]) - BICGSTAB_SCALAR(k, omega) * spfi_widen(k->q[i]));
    if (!spfi_has_ended(k))
        spfi_store_preconditioned(k, k->p, i, p);
}

typedef spfi_wide bicgstab_alpha_state;

SPFI_INLINE void bicgstab_alpha(const spfi_krylov *k, int64_t i, spfi_wide *sum)
{
    *sum += spfi_dot_term(spfi_widen(k->shadow[i]), spfi_widen(k->q[i]));
}

SPFI_INLINE void bicgstab_alpha_merge(spfi_wide *sum, const spfi_wide *other)
{
    *sum += *other;
}

SPFI_INLINE void bicgstab_alpha_finish(const spfi_krylov *k, const spfi_wide *own)
{
    spfi_wide sum = *own;
    if (spfi_total_wide(k, &sum, 1) &&
        !spfi_end_if(k, !isfinite(spfi_magnitude(sum)), SPF_REASON_NOT_FINITE) &&
        !spfi_end_if(k, sum == 0, SPF_REASON_BREAKDOWN))
        bicgstab_set(&k->state->bicgstab.alpha, BICGSTAB_SCALAR(k, rho) / sum);
}

/* x += alpha M p, and s = r - alpha q. */
SPFI_INLINE void bicgstab_half(const spfi_krylov *k, int64_t i)
{
    const spfi_wide alpha = BICGSTAB_SCALAR(k, alpha);
    const spfi_wide x = spfi_widen(k->x[i]) + alpha * bicgstab_preconditioned(k, k->p, i);
    const spfi_wide s = spfi_widen(k->r[i]) - alpha * spfi_widen(k->q[i]);
    if (spfi_has_ended(k))
        return;
    spfi_store_preconditioned(k, k->r, i, s);
    k->x[i] = spfi_narrow(x);
}

typedef struct {
    spfi_wide of[2];
} bicgstab_pair;

typedef bicgstab_pair bicgstab_omega_state;

/* t's and t't, with t times alpha so that its square stays in range whatever A's magnitude. */
SPFI_INLINE void bicgstab_omega(const spfi_krylov *k, int64_t i, bicgstab_pair *sums)
{
    const spfi_wide t = BICGSTAB_SCALAR(k, alpha) * spfi_widen(k->t[i]);
    sums->of[0] += spfi_conjugate(t) * spfi_widen(k->r[i]);
    sums->of[1] += spfi_conjugate(t) * t;
}

SPFI_INLINE void bicgstab_omega_merge(bicgstab_pair *sums, const bicgstab_pair *other)
{
    sums->of[0] += other->of[0];
    sums->of[1] += other->of[1];
}

/* t is 0 when the half step has already solved the system. */
SPFI_INLINE void bicgstab_omega_finish(const spfi_krylov *k, const bicgstab_pair *own)
{
    bicgstab_pair sums = *own;
    if (spfi_total_wide(k, sums.of, 2))
        bicgstab_set(&k->state->bicgstab.omega,
                     sums.of[1] == 0
                         ? 0
                         : BICGSTAB_SCALAR(k, alpha) * (sums.of[0] / spfi_real_part(sums.of[1])));
}

typedef bicgstab_pair bicgstab_complete_state;

/* x += omega M s, and r = s - omega t, with r'r and the next rho. */
SPFI_INLINE void bicgstab_complete(const spfi_krylov *k, int64_t i, bicgstab_pair *sums)
{
    const spfi_wide omega = BICGSTAB_SCALAR(k, omega);
    const spfi_wide x = spfi_widen(k->x[i]) + omega * bicgstab_preconditioned(k, k->r, i);
    const spfi_wide r = spfi_rounded(spfi_widen(k->r[i]) - omega * spfi_widen(k->t[i]));
    sums->of[0] += spfi_conjugate(r) * r;
    sums->of[1] += r * spfi_conjugate(spfi_widen(k->shadow[i]));
    if (spfi_has_ended(k))
        return;
    k->x[i] = spfi_narrow(x);
    k->r[i] = spfi_narrow(r);
}

SPFI_INLINE void bicgstab_complete_merge(bicgstab_pair *sums, const bicgstab_pair *other)
{
    bicgstab_omega_merge(sums, other);
}

/* No element of the shadow residual is much above 1, so a rho this far below |r| is only r's
 * rounding error. On convective problems the residual can rise past 1 / epsilon and still come
 * down, so divergence takes far more. */
SPFI_INLINE void bicgstab_complete_finish(const spfi_krylov *k, const bicgstab_pair *own)
{
    bicgstab_pair sums = *own;
    spfi_krylov_state *state = k->state;
    if (!spfi_total_wide(k, sums.of, 2) ||
        !spfi_count_iteration(k, sqrt(spfi_real_part(sums.of[0]))))
        return;
    const spfi_wide rho = sums.of[1];
    const spfi_wide omega = BICGSTAB_SCALAR(k, omega);
    const double epsilon = SPFI_EPSILON;
    const bool lost = omega == 0 || spfi_magnitude(rho) <= epsilon * state->residual;
    if (spfi_end_if(k, lost, SPF_REASON_BREAKDOWN) ||
        spfi_end_if_diverged(k, state->residual, 1 / (epsilon * epsilon)))
        return;
    bicgstab_set(&state->bicgstab.beta,
                 rho / BICGSTAB_SCALAR(k, rho) * (BICGSTAB_SCALAR(k, alpha) / omega));
    bicgstab_set(&state->bicgstab.rho, rho);
}

typedef spfi_wide bicgstab_shadow_state;

/* A shadow residual of noise, and the first rho. */
SPFI_INLINE void bicgstab_shadow(const spfi_krylov *k, int64_t i, spfi_wide *rho)
{
    const double shadow = spfi_noise(k->shadow_seed, i);
    *rho += shadow * spfi_widen(k->r[i]);
    k->shadow[i] = spfi_narrow(shadow);
}

SPFI_INLINE void bicgstab_shadow_merge(spfi_wide *rho, const spfi_wide *other)
{
    *rho += *other;
}

SPFI_INLINE void bicgstab_shadow_finish(const spfi_krylov *k, const spfi_wide *own)
{
    spfi_wide rho = *own;
    if (spfi_total_wide(k, &rho, 1) && !spfi_end_if(k, rho == 0, SPF_REASON_BREAKDOWN))
        bicgstab_set(&k->state->bicgstab.rho, rho);
}

#endif

SPFI_KRYLOV_KERNEL(MAP, bicgstab_direction)
SPFI_KRYLOV_KERNEL(REDUCE, bicgstab_alpha)
SPFI_KRYLOV_KERNEL(MAP, bicgstab_half)
SPFI_KRYLOV_KERNEL(REDUCE, bicgstab_omega)
SPFI_KRYLOV_KERNEL(REDUCE, bicgstab_complete)
SPFI_KRYLOV_KERNEL(REDUCE, bicgstab_shadow)

#endif
