/* The kernels of the Chebyshev preconditioner. */
#ifndef SPFI_PRECOND_CHEBYSHEV_KERNELS_H
#define SPFI_PRECOND_CHEBYSHEV_KERNELS_H

#include "backend/kernel.h"

/* change = of_change * change + of_residual * D (x - A y). These stay in the context's memory, so
 * that a solver's graph sees new ones. */
typedef struct {
    double of_change, of_residual;
} chebyshev_weights;

typedef struct {
    double least, most;
    int degree;
    chebyshev_weights *weights;
} chebyshev_plan_args;

typedef struct {
    const chebyshev_weights *weights;
    const spfi_element *scaling; /* or NULL */
    const spfi_element *x;
    const spfi_element *product; /* A y, or NULL for the first term */
    spfi_element *change, *y;
} chebyshev_term_args;

#ifdef SPFI_TYPED

/* The three-term recurrence, run by one thread. */
SPFI_INLINE void chebyshev_plan(const chebyshev_plan_args *k, int64_t first)
{
    const double centre = k->most / 2 + k->least / 2;
    const double radius = k->most / 2 - k->least / 2;
    double rho = radius / centre;
    k->weights[first].of_change = 0;
    k->weights[first].of_residual = 1 / centre;
    for (int64_t term = first + 1; term <= k->degree; term++) {
        const double next = 1 / (2 * centre / radius - rho);
        k->weights[term].of_change = next * rho;
        k->weights[term].of_residual = 2 * next / radius;
        rho = next;
    }
}

SPFI_INLINE void chebyshev_term(const chebyshev_term_args *k, int64_t i)
{
    const spfi_wide scaling = k->scaling != NULL ? spfi_widen(k->scaling[i]) : 1;
    spfi_wide residual = spfi_widen(k->x[i]);
    spfi_wide change = 0;
    spfi_wide y = 0;
    if (k->product != NULL) {
        residual -= spfi_widen(k->product[i]);
        change = k->weights->of_change * spfi_widen(k->change[i]);
        y = spfi_widen(k->y[i]);
    }
    change += k->weights->of_residual * scaling * residual;
    k->change[i] = spfi_narrow(change);
    k->y[i] = spfi_narrow(y + change);
}

#endif

SPFI_TYPED_KERNEL(MAP, chebyshev_plan)
SPFI_TYPED_KERNEL(MAP, chebyshev_term)

#endif
