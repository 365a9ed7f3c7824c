/* The kernels that open and close a restart of a solve. */
#ifndef SPFI_SOLVE_RESTART_KERNELS_H
#define SPFI_SOLVE_RESTART_KERNELS_H

#include "solve/krylov_kernel.h"

typedef struct {
    spfi_squares b, r;
} restart_residual_state;

typedef struct {
    const spfi_element *b, *product;
    spfi_element *r;
    restart_residual_state *result;
    int64_t b_stride;
} restart_residual_args;

typedef struct {
    spfi_krylov work;
    spfi_krylov_state start;
    int64_t rows, cols;
    double scale;
} restart_open_args;

typedef struct {
    spfi_element *x, *correction;
    double unit;
    double *overflows;
    int64_t x_stride;
} restart_close_args;

typedef struct {
    spfi_element *to;
    int64_t to_stride;
    const spfi_element *from;
    int64_t from_stride;
} strided_copy_args;

#ifdef SPFI_TYPED

/* r = b - A x, with the norms of b and r. Without a product, r stays as it is. */
SPFI_INLINE void restart_residual(const restart_residual_args *k, int64_t i,
                                  restart_residual_state *state)
{
    const spfi_wide b = spfi_widen(k->b[i * k->b_stride]);
    const spfi_wide r =
        k->product != NULL ? spfi_rounded(b - spfi_widen(k->product[i])) : spfi_widen(k->r[i]);
    k->r[i] = spfi_narrow(r);
    spfi_add_square(&state->b, b);
    spfi_add_square(&state->r, r);
}

SPFI_INLINE void restart_residual_merge(restart_residual_state *state,
                                        const restart_residual_state *other)
{
    spfi_squares_merge(&state->b, &other->b);
    spfi_squares_merge(&state->r, &other->r);
}

SPFI_INLINE void restart_residual_finish(const restart_residual_args *k,
                                         const restart_residual_state *state)
{
    *k->result = *state;
}

/* Runs for one element at least, since a process without rows has a state too. */
SPFI_INLINE void restart_open(const restart_open_args *k, int64_t i)
{
    if (i == 0)
        *k->work.state = k->start;
    if (i < k->rows)
        k->work.r[i] = spfi_narrow(k->scale * spfi_widen(k->work.r[i]));
    if (i < k->cols)
        k->work.x[i] = spfi_narrow(0);
}

typedef double restart_close_state;

/* Adds the correction to x, and leaves the old x in its place. Counts the elements that overflow,
 * since the residual does not show those in an empty column. */
SPFI_INLINE void restart_close(const restart_close_args *k, int64_t i, double *overflows)
{
    const spfi_wide old = spfi_widen(k->x[i * k->x_stride]);
    const spfi_wide x = spfi_rounded(old + k->unit * spfi_widen(k->correction[i]));
    k->x[i * k->x_stride] = spfi_narrow(x);
    k->correction[i] = spfi_narrow(old);
    *overflows += spfi_is_finite(spfi_narrow(old)) && !spfi_is_finite(spfi_narrow(x)) ? 1 : 0;
}

SPFI_INLINE void restart_close_merge(double *overflows, const double *other)
{
    *overflows += *other;
}

SPFI_INLINE void restart_close_finish(const restart_close_args *k, const double *overflows)
{
    *k->overflows = *overflows;
}

SPFI_INLINE void strided_copy(const strided_copy_args *k, int64_t i)
{
    k->to[i * k->to_stride] = k->from[i * k->from_stride];
}

#endif

SPFI_TYPED_KERNEL(MAP, strided_copy)
SPFI_TYPED_KERNEL(REDUCE, restart_residual)
SPFI_TYPED_KERNEL(MAP, restart_open)
SPFI_TYPED_KERNEL(REDUCE, restart_close)

#endif
