/* The way into the cycle's scale and type, and out of it; and its dense solve. */
#ifndef SPFI_PRECOND_AMG_CYCLE_KERNELS_H
#define SPFI_PRECOND_AMG_CYCLE_KERNELS_H

#include "precond/amg/weight.h"

/* The cycle's values, in single precision if `is_narrow` and otherwise in A's type. */
typedef struct {
    void *data;
    bool is_narrow;
} amg_values;

typedef struct {
    spfi_csr a;
    const double *scale;
    amg_values iteration;
} amg_scale_iteration_args;

typedef struct {
    spfi_csr r;                  /* P^H */
    spfi_indices sources;        /* where its entries are in P */
    const double *coarse, *fine; /* the scales of its rows and columns */
    amg_values restriction, prolongation;
} amg_scale_transfers_args;

typedef struct {
    const double *scale;
    double *magnitude;
    spfi_element *outside;
    amg_values inside, first; /* b or x, and x after the first step */
    double weight;            /* of that step */
} amg_boundary, amg_measure_args, amg_enter_args, amg_leave_args;

typedef struct {
    double largest;
} amg_measure_state;

typedef struct {
    int64_t n;
    const spfi_wide *inverse;
    const spfi_element *b;
    spfi_element *x;
} amg_solve_dense_args;

typedef struct {
    double alpha, beta;
    const spfi_element *x, *b;
    spfi_element *y;
} amg_combine_args;

#ifdef SPFI_TYPED

#if SPFI_COMPLEX
typedef spfi_c64 amg_single;
#else
typedef spfi_f32 amg_single;
#endif

SPFI_INLINE void amg_combine(const amg_combine_args *k, int64_t i)
{
    k->y[i] = (spfi_real)k->alpha * k->x[i] + (spfi_real)k->beta * k->b[i];
}

SPFI_INLINE void amg_store(amg_values values, int64_t i, spfi_wide value)
{
    if (values.is_narrow)
        ((amg_single *)values.data)[i] = (amg_single)value;
    else
        ((spfi_element *)values.data)[i] = spfi_narrow(value);
}

SPFI_INLINE spfi_wide amg_load(amg_values values, int64_t i)
{
    return values.is_narrow ? (spfi_wide)((const amg_single *)values.data)[i]
                            : spfi_widen(((const spfi_element *)values.data)[i]);
}

/* Mirrored entries stay conjugates to the bit. */
SPFI_INLINE void amg_scale_iteration(const amg_scale_iteration_args *k, int32_t row,
                                     int64_t position)
{
    const int32_t column = k->a.columns[position];
    const double scale = k->scale[row] * fabs(k->scale[column]);
    amg_store(k->iteration, position, (row == column) - spfi_entry_value(&k->a, position) * scale);
}

SPFI_INLINE void amg_scale_transfers(const amg_scale_transfers_args *k, int32_t row,
                                     int64_t position)
{
    const double coarse = k->coarse[row];
    const double fine = k->fine[k->r.columns[position]];
    const bool is_kept = coarse != 0 && fine != 0;
    const double ratio = is_kept ? coarse / fine : 0;
    const spfi_wide value = is_kept ? spfi_entry_value(&k->r, position) : 0;
    amg_store(k->restriction, position, value * ratio);
    amg_store(k->prolongation, spfi_index(k->sources, position),
              spfi_conjugate(value) * fabs(ratio));
}

SPFI_INLINE void amg_measure_merge(amg_measure_state *state, const amg_measure_state *other)
{
    state->largest = other->largest > state->largest ? other->largest : state->largest;
}

/* It stores b too, which stands unless the magnitude proves extreme. */
SPFI_INLINE void amg_measure(const amg_boundary *k, int64_t i, amg_measure_state *state)
{
    const spfi_wide value = k->scale[i] * spfi_widen(k->outside[i]);
    const amg_measure_state own = {spfi_magnitude(value)};
    amg_store(k->inside, i, value);
    amg_measure_merge(state, &own);
}

/* A power of two and its reciprocal, so that the result does not depend on it. */
SPFI_INLINE void amg_measure_finish(const amg_boundary *k, const amg_measure_state *state)
{
    enum { HARMLESS = 40 };
    int exponent = 0;
    (void)frexp(fmin(fmax(state->largest, 1e-300), 1e300), &exponent);
    exponent = exponent > -HARMLESS && exponent < HARMLESS ? 0 : exponent;
    k->magnitude[0] = ldexp(1.0, exponent);
    k->magnitude[1] = ldexp(1.0, -exponent);
}

SPFI_INLINE void amg_enter(const amg_boundary *k, int64_t i)
{
    if (k->magnitude[1] != 1)
        amg_store(k->inside, i, k->scale[i] * spfi_widen(k->outside[i]) * k->magnitude[1]);
    amg_store(k->first, i, k->weight * amg_load(k->inside, i));
}

SPFI_INLINE void amg_leave(const amg_boundary *k, int64_t i)
{
    k->outside[i] = spfi_narrow(amg_load(k->inside, i) * k->magnitude[0] * fabs(k->scale[i]));
}

SPFI_INLINE void amg_solve_dense(const amg_solve_dense_args *k, int64_t i)
{
    enum { BATCH = 16 };
    spfi_wide sum = 0;
    int64_t j = 0;
    for (; j + BATCH <= k->n; j += BATCH)
        for (int step = 0; step < BATCH; step++)
            sum += k->inverse[(j + step) * k->n + i] * spfi_widen(k->b[j + step]);
    for (; j < k->n; j++)
        sum += k->inverse[j * k->n + i] * spfi_widen(k->b[j]);
    k->x[i] = spfi_narrow(sum);
}

#endif

SPFI_TYPED_KERNEL(MAP, amg_combine)
SPFI_TYPED_KERNEL(ENTRY, amg_scale_iteration)
SPFI_TYPED_KERNEL(ENTRY, amg_scale_transfers)
SPFI_TYPED_KERNEL(REDUCE, amg_measure)
SPFI_TYPED_KERNEL(MAP, amg_enter)
SPFI_TYPED_KERNEL(MAP, amg_leave)
SPFI_TYPED_KERNEL(MAP, amg_solve_dense)

#endif
