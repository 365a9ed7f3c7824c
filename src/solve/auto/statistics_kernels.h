/* Measuring the diagonal against the rows, and a sample of the entries against their conjugated
 * mirrors. */
#ifndef SPFI_SOLVE_AUTO_STATISTICS_KERNELS_H
#define SPFI_SOLVE_AUTO_STATISTICS_KERNELS_H

#include "backend/kernel.h"
#include "core/mix.h"
#include "formats/mirror.h"
#include "solve/auto/statistics.h"

#include <math.h>

typedef spfi_diagonal_statistics auto_weigh_row_state;

typedef struct {
    const spfi_element *diagonal;
    spfi_element *weights; /* the rows' norms, which become their reciprocals */
    spfi_diagonal_statistics *result;
} auto_weigh_row_args;

typedef struct {
    spfi_csr a;
    const spfi_element *weights;
    int64_t stride; /* one entry is taken from each so many */
} auto_is_not_hermitian_args;

#ifdef SPFI_TYPED

SPFI_INLINE void auto_weigh_row(const auto_weigh_row_args *k, int64_t row,
                                spfi_diagonal_statistics *s)
{
    const spfi_wide diagonal = spfi_widen(k->diagonal[row]);
    const double norm = spfi_magnitude(spfi_widen(k->weights[row]));
    const double weight = spfi_real_part(spfi_rounded(1 / norm));
    const bool is_usable = weight > 0 && isfinite(weight);
    k->weights[row] = spfi_narrow(is_usable ? weight : 1);
    s->positive += spfi_real_part(diagonal) > 0;
    s->negative += spfi_real_part(diagonal) < 0;
    s->weak += 10 * spfi_magnitude(diagonal) < norm;
    s->dominant += 1.9 * spfi_magnitude(diagonal) > norm;
    if (is_usable) {
        s->largest_norm = fmax(s->largest_norm, norm);
        s->largest_inverse_norm = fmax(s->largest_inverse_norm, weight);
    }
}

SPFI_INLINE void auto_weigh_row_merge(spfi_diagonal_statistics *s,
                                      const spfi_diagonal_statistics *other)
{
    s->positive += other->positive;
    s->negative += other->negative;
    s->weak += other->weak;
    s->dominant += other->dominant;
    s->largest_norm = fmax(s->largest_norm, other->largest_norm);
    s->largest_inverse_norm = fmax(s->largest_inverse_norm, other->largest_inverse_norm);
}

SPFI_INLINE void auto_weigh_row_finish(const auto_weigh_row_args *k,
                                       const spfi_diagonal_statistics *s)
{
    *k->result = *s;
}

/* The difference is set against the smaller of the two rows, since an entry that assembly has
 * nearly cancelled keeps the rounding errors of its terms. */
SPFI_INLINE bool auto_is_not_hermitian(const auto_is_not_hermitian_args *k, int64_t sample)
{
    const spfi_value *values = (const spfi_value *)k->a.values;
    const int64_t position =
        sample * k->stride + (int64_t)(spfi_mix((uint64_t)sample) % (uint64_t)k->stride);
    const int32_t row = spfi_row_of_position(k->a.offsets, 0, k->a.rows - 1, position);
    const int32_t column = k->a.columns[position];
    const int64_t mirror = spfi_mirror_of(&k->a, row, column, position);
    const spfi_wide difference = spfi_widen(values[position]) -
                                 (mirror >= 0 ? spfi_conjugate(spfi_widen(values[mirror])) : 0);
    const double weight = fmax(spfi_real_part(spfi_widen(k->weights[row])),
                               spfi_real_part(spfi_widen(k->weights[column])));
    return spfi_magnitude(difference) * weight > fmax(1e-9, 32 * SPFI_EPSILON);
}

#endif

SPFI_TYPED_KERNEL(REDUCE, auto_weigh_row)
SPFI_TYPED_KERNEL(FIND, auto_is_not_hermitian)

#endif
