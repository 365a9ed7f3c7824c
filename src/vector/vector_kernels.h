/* BLAS-1. */
#ifndef SPFI_VECTOR_VECTOR_KERNELS_H
#define SPFI_VECTOR_VECTOR_KERNELS_H

#include "backend/kernel.h"
#include "vector/epilogue.h"
#include "vector/squares.h"

typedef struct {
    spf_complex alpha;
    spfi_element *x;
} vector_fill_args, vector_scale_args;

typedef struct {
    spfi_element *x;
} vector_conjugate_args;

typedef struct {
    spf_complex alpha, beta;
    const spfi_element *x;
    spfi_element *y;
} vector_axpby_args;

typedef struct {
    const spfi_element *x, *y;
    spfi_element *z;
} vector_multiply_args;

typedef struct {
    const spfi_element *x, *y;
    double *re, *im; /* the second may be NULL */
} vector_dot_args;

typedef struct {
    const spfi_element *x;
    spf_norm norm;
    double *result;
} vector_norm_args;

typedef struct {
    spfi_element *x;
    int64_t size;
    spfi_indices indices;
    spfi_element *packed;
} vector_gather_args, vector_scatter_add_args;

typedef struct {
    const spfi_element *x;
    uint8_t *flags;
} flag_nonzero_args;

#ifdef SPFI_TYPED

SPFI_INLINE void flag_nonzero(const flag_nonzero_args *k, int64_t i)
{
    k->flags[i] = k->x[i] != 0;
}

SPFI_INLINE void vector_fill(const vector_fill_args *k, int64_t i)
{
    k->x[i] = spfi_element_of(k->alpha);
}

SPFI_INLINE void vector_scale(const vector_scale_args *k, int64_t i)
{
    k->x[i] = spfi_scaled(k->alpha, k->x + i);
}

SPFI_INLINE void vector_conjugate(const vector_conjugate_args *k, int64_t i)
{
    k->x[i] = (spfi_element)spfi_factor_of(k->x[i], true);
}

/* alpha is not 0. */
SPFI_INLINE void vector_axpby(const vector_axpby_args *k, int64_t i)
{
    const spfi_wide x = spfi_widen(k->x[i]);
    k->y[i] = spfi_narrow(SPFI_EPILOGUE(spfi_from_scalar(k->alpha), x, spfi_from_scalar(k->beta),
                                        spfi_widen(k->y[i])));
}

SPFI_INLINE void vector_multiply(const vector_multiply_args *k, int64_t i)
{
    k->z[i] = spfi_narrow(spfi_widen(k->x[i]) * spfi_widen(k->y[i]));
}

typedef spfi_wide vector_dot_state;

SPFI_INLINE void vector_dot(const vector_dot_args *k, int64_t i, spfi_wide *sum)
{
    *sum += spfi_conjugate(spfi_widen(k->x[i])) * spfi_widen(k->y[i]);
}

SPFI_INLINE void vector_dot_merge(spfi_wide *sum, const spfi_wide *other)
{
    *sum += *other;
}

SPFI_INLINE void vector_dot_finish(const vector_dot_args *k, const spfi_wide *sum)
{
    *k->re = spfi_real_part(*sum);
    if (k->im != NULL)
        *k->im = spfi_imaginary_part(*sum);
}

typedef struct {
    double sum, largest;
    spfi_squares squares;
} vector_norm_state;

SPFI_INLINE void vector_norm(const vector_norm_args *k, int64_t i, vector_norm_state *state)
{
    const double magnitude = spfi_magnitude(spfi_widen(k->x[i]));
    if (k->norm == SPF_NORM_FROBENIUS) {
        spfi_squares_add(&state->squares, magnitude);
    } else {
        state->sum += magnitude;
        state->largest = magnitude > state->largest ? magnitude : state->largest;
    }
}

SPFI_INLINE void vector_norm_merge(vector_norm_state *state, const vector_norm_state *other)
{
    state->sum += other->sum;
    state->largest = fmax(state->largest, other->largest);
    spfi_squares_merge(&state->squares, &other->squares);
}

/* The largest magnitude passes over a NaN, but the sum keeps it. */
SPFI_INLINE void vector_norm_finish(const vector_norm_args *k, const vector_norm_state *state)
{
    if (k->norm == SPF_NORM_FROBENIUS)
        *k->result = spfi_squares_root(&state->squares);
    else
        *k->result = k->norm == SPF_NORM_ONE || isnan(state->sum) ? state->sum : state->largest;
}

SPFI_INLINE void vector_gather(const vector_gather_args *k, int64_t i)
{
    const int64_t j = spfi_index(k->indices, i);
    k->packed[i] = j >= 0 && j < k->size ? k->x[j] : spfi_narrow((double)NAN);
}

SPFI_INLINE void vector_scatter_add(const vector_scatter_add_args *k, int64_t i)
{
    const int64_t j = spfi_index(k->indices, i);
    if (j >= 0 && j < k->size)
        k->x[j] = spfi_narrow(spfi_widen(k->x[j]) + spfi_widen(k->packed[i]));
}

#endif

SPFI_TYPED_KERNEL(MAP, flag_nonzero)
SPFI_TYPED_KERNEL(MAP, vector_fill)
SPFI_TYPED_KERNEL(MAP, vector_scale)
SPFI_TYPED_KERNEL(MAP, vector_conjugate)
SPFI_TYPED_KERNEL(MAP, vector_axpby)
SPFI_TYPED_KERNEL(MAP, vector_multiply)
SPFI_TYPED_KERNEL(REDUCE, vector_dot)
SPFI_TYPED_KERNEL(REDUCE, vector_norm)
SPFI_TYPED_KERNEL(MAP, vector_gather)
SPFI_TYPED_KERNEL(MAP, vector_scatter_add)

#endif
