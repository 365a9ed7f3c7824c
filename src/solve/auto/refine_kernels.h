/* The vector work around an inner solve. */
#ifndef SPFI_SOLVE_AUTO_REFINE_KERNELS_H
#define SPFI_SOLVE_AUTO_REFINE_KERNELS_H

#include "backend/kernel.h"

typedef struct {
    spfi_element *x;
} auto_invert_args;

typedef struct {
    spfi_element *r;
    const spfi_element *weights, *b;
    int64_t b_stride;
    double negligible;
} auto_drop_settled_args;

typedef struct {
    spfi_element *x;
    int64_t x_stride;
    const spfi_element *correction;
    const int32_t *permutation; /* or NULL */
} auto_correct_args;

#ifdef SPFI_TYPED

/* The weights are real. */
SPFI_INLINE void auto_invert(const auto_invert_args *k, int64_t i)
{
    k->x[i] = spfi_narrow(1 / spfi_real_part(spfi_widen(k->x[i])));
}

/* The rounding errors of a huge row may outweigh the whole residual of the others. */
SPFI_INLINE void auto_drop_settled(const auto_drop_settled_args *k, int64_t i)
{
    const double r = spfi_magnitude(spfi_widen(k->r[i]));
    if (r * spfi_real_part(spfi_widen(k->weights[i])) <= k->negligible ||
        r <= 4 * SPFI_EPSILON * spfi_magnitude(spfi_widen(k->b[i * k->b_stride])))
        k->r[i] = spfi_narrow(0);
}

SPFI_INLINE void auto_correct(const auto_correct_args *k, int64_t i)
{
    const spfi_wide step =
        spfi_widen(k->correction[k->permutation != NULL ? k->permutation[i] : i]);
    k->x[i * k->x_stride] = spfi_narrow(spfi_widen(k->x[i * k->x_stride]) + step);
}

#endif

SPFI_TYPED_KERNEL(MAP, auto_invert)
SPFI_TYPED_KERNEL(MAP, auto_drop_settled)
SPFI_TYPED_KERNEL(MAP, auto_correct)

#endif
