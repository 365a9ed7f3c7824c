/* A level's diagonal, and its scale. Long rows take a team each. */
#ifndef SPFI_PRECOND_AMG_SCALING_KERNELS_H
#define SPFI_PRECOND_AMG_SCALING_KERNELS_H

#include "formats/mirror.h"
#include "precond/amg/weight.h"

typedef struct {
    spfi_csr a;
    spfi_diagonal diagonal;
    double *scale;
    /* Except on the finest level: */
    spfi_csr restriction;
    spfi_diagonal finer;
} amg_scaling, amg_root_args, amg_weigh_args, amg_judge_args, amg_scale_args, amg_scale_long_args,
    amg_is_bad_row_args;

#ifdef SPFI_TYPED

SPFI_INLINE void amg_root(const amg_scaling *k, int64_t row)
{
    const int64_t position = spfi_csr_position(&k->a, row, row);
    const spfi_wide value = position >= 0 ? spfi_entry_value(&k->a, position) : 0;
    k->diagonal.roots[row] = copysign(sqrt(spfi_magnitude(value)), spfi_real_part(value));
}

/* Leaves the square of the weight over the root, or this process's part of that. */
SPFI_TEAM_INLINE void amg_weigh(const amg_scaling *k, int64_t row)
{
    const spfi_csr *r = &k->restriction;
    const int64_t end = spfi_index(r->offsets, row + 1);
    const double root = fabs(k->diagonal.roots[row]);
    const double reciprocal = root != 0 ? 1 / root : 0;
    double sum = 0;
    for (int64_t i = spfi_index(r->offsets, row) + spfi_team_lane(); i < end;
         i += SPFI_TEAM_LANES) {
        const double share =
            spfi_magnitude(spfi_entry_value(r, i)) * (k->finer.weights[r->columns[i]] * reciprocal);
        sum += share * share;
    }
    sum = spfi_team_add(sum);
    if (spfi_team_lane() == 0)
        k->diagonal.weights[row] = sum;
}

SPFI_INLINE void amg_judge(const amg_scaling *k, int64_t row)
{
    const double root = fabs(k->diagonal.roots[row]);
    const double sum = k->diagonal.weights[row];
    const bool is_kept = sum > 0 && spfi_judge_pivot(&k->diagonal, 1 / sum, 16 * SPFI_EPSILON);
    k->diagonal.weights[row] = is_kept ? root * sqrt(sum) : 0;
    if (!is_kept)
        k->diagonal.roots[row] = 0;
}

/* A lane's part of the row's 1-norm, with each column over its root. An entry that no definite
 * matrix could have leads to an unknown that an identity row holds, whose root says nothing of its
 * units. */
SPFI_INLINE double amg_row_norm(const amg_scaling *k, int64_t row, int lane, int lanes)
{
    const int64_t end = spfi_index(k->a.offsets, row + 1);
    const double own = fabs(k->diagonal.roots[row]);
    double sum = 0;
    for (int64_t i = spfi_index(k->a.offsets, row) + lane; i < end; i += lanes) {
        const double other = fabs(k->diagonal.roots[k->a.columns[i]]);
        const double entry = spfi_magnitude(spfi_entry_value(&k->a, i));
        const bool is_held = 4 * other < own && entry > 2 * other * own;
        sum += other != 0 ? entry / (is_held ? own : other) : 0;
    }
    return sum;
}

/* The 1-norms, once the diagonal is 1, bound the eigenvalues whatever the unknowns' units are
 * (Baker, Falgout, Kolev and Yang's l1-Jacobi, 2011). */
SPFI_INLINE void amg_put_scale(const amg_scaling *k, int64_t row, double norm)
{
    const double root = k->diagonal.roots[row];
    k->scale[row] = root != 0 ? sqrt(SPFI_AMG_RADIUS * fabs(root) / norm) / root : 0;
}

SPFI_INLINE void amg_scale(const amg_scaling *k, int64_t row)
{
    amg_put_scale(k, row, amg_row_norm(k, row, 0, 1));
}

SPFI_TEAM_INLINE void amg_scale_long(const amg_scaling *k, int64_t row)
{
    const double norm = spfi_team_add(amg_row_norm(k, row, spfi_team_lane(), SPFI_TEAM_LANES));
    if (spfi_team_lane() == 0)
        amg_put_scale(k, row, norm);
}

SPFI_INLINE bool amg_is_bad_row(const amg_scaling *k, int64_t row)
{
    return k->scale[row] == 0 || !isfinite(k->scale[row]);
}

#endif

SPFI_TYPED_KERNEL(MAP, amg_root)
SPFI_TYPED_KERNEL(TEAM, amg_weigh)
SPFI_TYPED_KERNEL(MAP, amg_judge)
SPFI_TYPED_KERNEL(MAP, amg_scale)
SPFI_TYPED_KERNEL(TEAM, amg_scale_long)
SPFI_TYPED_KERNEL(FIND, amg_is_bad_row)

#endif
