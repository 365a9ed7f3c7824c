/* The kernels of GMRES. r holds the vector that is being made orthogonal to the basis V. */
#ifndef SPFI_SOLVE_GMRES_KERNELS_H
#define SPFI_SOLVE_GMRES_KERNELS_H

#include "solve/krylov_kernel.h"

#ifdef SPFI_TYPED

/* Row i of V, up to the current column, times `weights`. */
SPFI_INLINE spfi_wide gmres_combination(const spfi_krylov *k, const spfi_wide *weights, int64_t i)
{
    spfi_wide sum = 0;
    for (int64_t j = 0; j <= k->arnoldi.column; j++)
        sum += weights[j] * spfi_widen(k->arnoldi.basis[j * k->arnoldi.stride + i]);
    return sum;
}

SPFI_INLINE spfi_wide *gmres_triangle_column(const spfi_arnoldi *arnoldi, int64_t column)
{
    return arnoldi->triangle + column * (column + 1) / 2;
}

/* The current column of V = r / |r|. */
SPFI_INLINE void gmres_extend(const spfi_krylov *k, int64_t i)
{
    if (!spfi_has_ended(k))
        spfi_store_preconditioned(k, k->arnoldi.basis + k->arnoldi.column * k->arnoldi.stride, i,
                                  spfi_widen(k->r[i]) / k->state->length);
}

enum { GMRES_COLUMNS = SPFI_MAX_SUMS / (1 + SPFI_COMPLEX) };

typedef struct {
    spfi_wide of[GMRES_COLUMNS];
} gmres_project_state;

/* V'r, for the GMRES_COLUMNS columns from `first` on. */
SPFI_INLINE void gmres_project(const spfi_krylov *k, int64_t i, gmres_project_state *sums)
{
    const spfi_arnoldi *arnoldi = &k->arnoldi;
    const spfi_wide r = spfi_widen(k->r[i]);
    for (int j = 0; j < GMRES_COLUMNS; j++) {
        /* Repeating the last column costs less than a branch between the loads. */
        const int64_t column = spfi_min(arnoldi->first + j, arnoldi->column);
        sums->of[j] += spfi_dot_term(spfi_widen(arnoldi->basis[column * arnoldi->stride + i]), r);
    }
}

SPFI_INLINE void gmres_project_merge(gmres_project_state *sums, const gmres_project_state *other)
{
    for (int j = 0; j < GMRES_COLUMNS; j++)
        sums->of[j] += other->of[j];
}

SPFI_INLINE void gmres_project_finish(const spfi_krylov *k, const gmres_project_state *sums)
{
    for (int j = 0; j < GMRES_COLUMNS; j++)
        if (k->arnoldi.first + j <= k->arnoldi.column)
            k->arnoldi.output[k->arnoldi.first + j] = sums->of[j];
}

/* r -= V times the first round's projections. */
SPFI_INLINE void gmres_subtract(const spfi_krylov *k, int64_t i)
{
    k->r[i] = spfi_narrow(spfi_widen(k->r[i]) - gmres_combination(k, k->arnoldi.projections[0], i));
}

/* Applies the earlier reflections to the Hessenberg matrix's new column, and returns the entry on
 * the diagonal. `size` becomes the sum of the column's magnitudes.
 *
 * A reflection is [c' s; s -c]. Its sine is real, as the subdiagonal is, and so it leaves a real
 * pivot and a real residual. */
SPFI_INLINE spfi_wide gmres_reflect(const spfi_arnoldi *arnoldi, double *size)
{
    spfi_wide *column = gmres_triangle_column(arnoldi, arnoldi->column);
    spfi_wide upper = arnoldi->projections[0][0] + arnoldi->projections[1][0];
    *size += spfi_magnitude(upper);
    for (int64_t j = 0; j < arnoldi->column; j++) {
        const spfi_wide lower = arnoldi->projections[0][j + 1] + arnoldi->projections[1][j + 1];
        const spfi_wide cosine = arnoldi->cosines[j];
        const double sine = arnoldi->sines[j];
        column[j] = spfi_conjugate(cosine) * upper + sine * lower;
        upper = sine * upper - cosine * lower;
        *size += spfi_magnitude(lower);
    }
    return upper;
}

typedef spfi_squares gmres_complete_state;

/* r -= V times the second round's projections, with the norm of what is left. */
SPFI_INLINE void gmres_complete(const spfi_krylov *k, int64_t i, spfi_squares *squares)
{
    const spfi_wide r =
        spfi_rounded(spfi_widen(k->r[i]) - gmres_combination(k, k->arnoldi.projections[1], i));
    k->r[i] = spfi_narrow(r);
    spfi_add_square(squares, r);
}

SPFI_INLINE void gmres_complete_merge(spfi_squares *squares, const spfi_squares *other)
{
    spfi_squares_merge(squares, other);
}

/* Adds the column to the triangle, unless it is within rounding of those before it. */
SPFI_INLINE void gmres_complete_finish(const spfi_krylov *k, const spfi_squares *own)
{
    const spfi_arnoldi *arnoldi = &k->arnoldi;
    const int64_t j = arnoldi->column;
    double length = 0;
    if (!spfi_total_norm(k, own, &length))
        return;
    double size = length;
    const spfi_wide diagonal = gmres_reflect(arnoldi, &size);
    const double pivot = hypot(spfi_magnitude(diagonal), length);
    const double noise = 4 * SPFI_EPSILON * size;
    if (spfi_end_if(k, !isfinite(size), SPF_REASON_NOT_FINITE) ||
        spfi_end_if(k, pivot <= noise, SPF_REASON_BREAKDOWN))
        return;
    gmres_triangle_column(arnoldi, j)[j] = pivot;
    arnoldi->cosines[j] = diagonal / pivot;
    arnoldi->sines[j] = length / pivot;
    arnoldi->rhs[j] = spfi_conjugate(arnoldi->cosines[j]) * k->state->residual;
    k->state->length = length;
    if (spfi_count_iteration(k, arnoldi->sines[j] * k->state->residual))
        spfi_end_if(k, length <= noise, SPF_REASON_BREAKDOWN);
}

/* Back substitution in place, run by one thread. */
SPFI_INLINE void gmres_substitute(const spfi_krylov *k, int64_t first)
{
    spfi_wide *rhs = k->arnoldi.rhs;
    for (int64_t j = k->arnoldi.column; j >= first; j--) {
        const spfi_wide *column = gmres_triangle_column(&k->arnoldi, j);
        const spfi_wide weight = rhs[j] / spfi_real_part(column[j]);
        rhs[j] = weight;
        for (int64_t i = first; i < j; i++)
            rhs[i] -= column[i] * weight;
    }
}

/* x = V times the least-squares solution. */
SPFI_INLINE void gmres_combine(const spfi_krylov *k, int64_t i)
{
    k->x[i] = spfi_narrow(gmres_combination(k, k->arnoldi.rhs, i));
}

#endif

SPFI_KRYLOV_KERNEL(MAP, gmres_extend)
SPFI_KRYLOV_KERNEL(REDUCE, gmres_project)
SPFI_KRYLOV_KERNEL(MAP, gmres_subtract)
SPFI_KRYLOV_KERNEL(REDUCE, gmres_complete)
SPFI_KRYLOV_KERNEL(MAP, gmres_substitute)
SPFI_KRYLOV_KERNEL(MAP, gmres_combine)

#endif
