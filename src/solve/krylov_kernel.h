/* What the kernels of every Krylov method are built from. */
#ifndef SPFI_SOLVE_KRYLOV_KERNEL_H
#define SPFI_SOLVE_KRYLOV_KERNEL_H

#include "backend/kernel.h"
#include "solve/krylov.h"
#include "vector/squares.h"

enum { SPFI_NORM_SUMS = 3 };

#ifdef SPFI_TYPED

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

/* The rounding errors of the largest residual stay in x, whatever the recurrence says later. */
SPFI_INLINE void spfi_track_best(const spfi_krylov *k, double residual)
{
    spfi_krylov_state *state = k->state;
    const double peak = fmax(state->peak, residual);
    const double credible = residual + SPFI_EPSILON * peak;
    if (spfi_improves(credible, state->best_residual)) {
        state->best_residual = credible;
        state->best_iteration = state->iterations;
    }
    if (state->before_rise == 0 && state->best_iteration > 0 &&
        residual > 100 * state->best_residual)
        state->before_rise = state->best_residual;
    state->peak = peak;
}

/* Ends the method, and returns true, once `measure` has stayed `growth` times above its least. */
SPFI_INLINE bool spfi_end_if_diverged(const spfi_krylov *k, double measure, double growth)
{
    spfi_krylov_state *state = k->state;
    const double least = fmin(state->least_measure, measure);
    const int32_t excursion = measure > growth * least ? state->excursion + 1 : 0;
    state->least_measure = least;
    state->excursion = excursion;
    return spfi_end_if(k, excursion == SPFI_LONGEST_EXCURSION, SPF_REASON_BREAKDOWN);
}

/* Counts an iteration that reached this residual, and returns whether the method goes on. */
SPFI_INLINE bool spfi_count_iteration(const spfi_krylov *k, double residual)
{
    if (k->starting)
        return true;
    k->state->iterations++;
    k->state->residual = residual;
    spfi_track_best(k, residual);
    return !spfi_end_if(k, !isfinite(residual), SPF_REASON_NOT_FINITE) &&
           !spfi_end_if(k, residual <= k->state->target, SPF_REASON_CONVERGED);
}

/* A term of a dot product that the compiler may not fuse with its sum. */
SPFI_INLINE spfi_wide spfi_dot_term(spfi_wide a, spfi_wide b)
{
    return SPFI_WIDE(_multiply)(spfi_conjugate(a), b);
}

/* The same for a dot product that is real, such as r'r, or p'Ap for a Hermitian A. */
SPFI_INLINE double spfi_real_dot_term(spfi_wide a, spfi_wide b)
{
    const double term = spfi_f64_multiply(spfi_real_part(a), spfi_real_part(b));
    return SPFI_COMPLEX ? term + spfi_f64_multiply(spfi_imaginary_part(a), spfi_imaginary_part(b))
                        : term;
}

SPFI_INLINE void spfi_add_square(spfi_squares *squares, spfi_wide value)
{
    spfi_squares_add(squares, spfi_real_part(value));
    if (SPFI_COMPLEX)
        spfi_squares_add(squares, spfi_imaginary_part(value));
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

/* The same for sums that are complex if the vectors are. */
SPFI_INLINE bool spfi_total_wide(const spfi_krylov *k, spfi_wide *sums, int count)
{
    return spfi_total(k, (double *)sums, count * (1 + SPFI_COMPLEX));
}

/* The same for a sum of squares, whose root it gives. */
SPFI_INLINE bool spfi_total_norm(const spfi_krylov *k, const spfi_squares *own, double *norm)
{
    double sums[SPFI_NORM_SUMS] = {own->small, own->medium, own->large};
    if (!spfi_total(k, sums, SPFI_NORM_SUMS))
        return false;
    const spfi_squares squares = {sums[0], sums[1], sums[2]};
    *norm = spfi_squares_root(&squares);
    return true;
}

/* Element i of the fused preconditioner. */
SPFI_INLINE spfi_wide spfi_weight(const spfi_krylov *k, int64_t i)
{
    return k->diagonal != NULL ? spfi_widen(k->diagonal[i]) : 1;
}

/* v[i] = value, and z[i] to match if the preconditioner is fused. */
SPFI_INLINE void spfi_store_preconditioned(const spfi_krylov *k, spfi_element *v, int64_t i,
                                           spfi_wide value)
{
    if (k->diagonal != NULL)
        k->z[i] = spfi_narrow(spfi_weight(k, i) * spfi_rounded(value));
    v[i] = spfi_narrow(value);
}

#endif

/* A typed kernel whose arguments are an spfi_krylov. */
#define SPFI_KRYLOV_KERNEL(KIND, name)                                                             \
    typedef spfi_krylov name##_args;                                                               \
    SPFI_TYPED_KERNEL(KIND, name)

#endif
