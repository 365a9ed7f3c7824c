/* How far a level is from Hermitian, by a fixed sample of its entries. */
#ifndef SPFI_PRECOND_AMG_SKEW_KERNELS_H
#define SPFI_PRECOND_AMG_SKEW_KERNELS_H

#include "formats/mirror.h"
#include "precond/amg/weight.h"

typedef struct {
    spfi_csr a;
    const double *scale;
    int64_t samples;
    double *skew; /* the skew part's share in the off-diagonal entries */
} amg_skew_args;

typedef struct {
    double differences, magnitudes;
} amg_skew_state;

#ifdef SPFI_TYPED

SPFI_INLINE void amg_skew(const amg_skew_args *k, int64_t sample, amg_skew_state *state)
{
    const int64_t position = sample * (k->a.nnz / k->samples);
    const int32_t row = spfi_row_of_position(k->a.offsets, 0, k->a.rows - 1, position);
    const int32_t column = k->a.columns[position];
    if (column >= k->a.rows) /* another process has the mirror */
        return;
    const int64_t mirror = spfi_mirror_of(&k->a, row, column, position);
    const double scale = row != column ? fabs(k->scale[row] * k->scale[column]) : 0;
    const spfi_wide value = spfi_entry_value(&k->a, position);
    state->magnitudes += scale * spfi_magnitude(value);
    state->differences +=
        scale *
        spfi_magnitude(value - (mirror >= 0 ? spfi_conjugate(spfi_entry_value(&k->a, mirror)) : 0));
}

SPFI_INLINE void amg_skew_merge(amg_skew_state *state, const amg_skew_state *other)
{
    state->differences += other->differences;
    state->magnitudes += other->magnitudes;
}

SPFI_INLINE void amg_skew_finish(const amg_skew_args *k, const amg_skew_state *state)
{
    *k->skew = state->magnitudes > 0 ? state->differences / state->magnitudes : 0;
}

#endif

SPFI_TYPED_KERNEL(REDUCE, amg_skew)

#endif
