/* Inverting the coarsest level's S A S, transposed. */
#ifndef SPFI_PRECOND_AMG_COARSEST_KERNELS_H
#define SPFI_PRECOND_AMG_COARSEST_KERNELS_H

#include "precond/amg/weight.h"

typedef struct {
    spfi_csr a;
    const double *scale;
    spfi_diagonal diagonal;
    int64_t pivot;
    const spfi_wide *from;
    spfi_wide *to;
} amg_inversion, amg_densify_args, amg_eliminate_args;

#ifdef SPFI_TYPED

SPFI_INLINE void amg_densify(const amg_inversion *k, int32_t row, int64_t position)
{
    const int32_t column = k->a.columns[position];
    k->to[column * k->a.rows + row] =
        k->scale[row] * spfi_entry_value(&k->a, position) * fabs(k->scale[column]);
}

/* A pivot is z^H A z, where z is 1 at its own unknown and solves the earlier rows. The weight of z
 * tells whether that is only noise. If so it gets 0, which holds its unknown at 0. */
SPFI_TEAM_INLINE spfi_wide amg_reciprocal_pivot(const amg_inversion *k)
{
    const spfi_wide *row = k->from + k->pivot * k->a.rows;
    const spfi_wide pivot = row[k->pivot];
    double weight = 0;
    for (int64_t j = spfi_team_lane(); j <= k->pivot; j += SPFI_TEAM_LANES) {
        const double root =
            (j < k->pivot ? spfi_magnitude(row[j]) : 1) * (k->scale[j] * k->diagonal.weights[j]);
        weight += root * root;
    }
    weight = spfi_team_add(weight);
    /* A negative one is the more suspect, and the more harmful. */
    const double noise = (spfi_real_part(pivot) < 0 ? 1024 : 4) * SPFI_EPSILON;
    return weight > 0 && spfi_judge_pivot(&k->diagonal, spfi_magnitude(pivot) / weight, noise)
               ? spfi_divide(1, pivot)
               : 0;
}

/* One row's part in a step of Gauss-Jordan elimination. */
SPFI_TEAM_INLINE void amg_eliminate(const amg_inversion *k, int64_t row)
{
    const int64_t n = k->a.rows;
    const bool is_pivot = row == k->pivot;
    const spfi_wide factor =
        amg_reciprocal_pivot(k) * (is_pivot ? 1 : -k->from[row * n + k->pivot]);
    for (int64_t j = spfi_team_lane(); j < n; j += SPFI_TEAM_LANES)
        k->to[row * n + j] = j == k->pivot ? factor
                                           : (is_pivot ? 0 : k->from[row * n + j]) +
                                                 factor * k->from[k->pivot * n + j];
}

#endif

SPFI_TYPED_KERNEL(ENTRY, amg_densify)
SPFI_TYPED_KERNEL(TEAM, amg_eliminate)

#endif
