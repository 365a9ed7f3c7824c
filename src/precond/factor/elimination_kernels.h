/* ILU(0) and IC(0), entry by entry. For j < i, with sums over the k < j that rows i and j share:
 *
 *     L[i, j] = (A[i, j] - sum of L[i, k] U[k, j]) / U[j, j]
 *     U[j, i] =  A[j, i] - sum of L[j, k] U[k, i]
 *
 * The second, with j = i, gives the pivots. These are the equations of Chow and Patel (2015), but
 * each is evaluated once, when its terms are final, so the result is that of serial elimination.
 * A lane takes one (i, j), and polls for its terms, which all come earlier in the pattern. IC(0) is
 * the case U = D L^H, with a real D. */
#ifndef SPFI_PRECOND_FACTOR_ELIMINATION_KERNELS_H
#define SPFI_PRECOND_FACTOR_ELIMINATION_KERNELS_H

#include "formats/mirror.h"
#include "precond/factor/pending.h"
#include "precond/factor/sync_free.h"

typedef struct {
    spfi_csr a, pattern;
    const int32_t *order;
    int32_t *rows;              /* of the pattern's entries */
    spfi_value *pairs, *pivots; /* as in spfi_incomplete_factors */
    double shift;
    bool is_cholesky;
    int64_t failed_row; /* in A's numbering */
} eliminate_entry_args, pivot_has_failed_args, row_is_not_finite_args, defeats_shift_args,
    has_complex_diagonal_args;

#ifdef SPFI_TYPED

enum {
    /* A row with more entries left than this is searched, and not stepped through. */
    MOST_STEPPED_ENTRIES = 64,
    /* A pivot within so many epsilons of its largest term is taken for zero. */
    PIVOT_EPSILONS = 16
};

typedef struct {
    int32_t i, j;
    int64_t position;
    int64_t in_i, in_j, end_j; /* where the search for shared columns stands */
    bool has_term;             /* it has found one, which is still to be subtracted */
    bool has_lower, has_upper; /* A[i, j] and A[j, i] are stored */
    spfi_wide lower, upper;    /* those, less the terms so far */
    double largest_term;
} entry_sums;

SPFI_INLINE spfi_wide value_at(const spfi_csr *a, int64_t position)
{
    return position >= 0 ? spfi_widen(((const spfi_value *)a->values)[position]) : 0;
}

SPFI_INLINE spfi_wide diagonal_entry(const spfi_csr *a, int64_t row)
{
    return value_at(a, spfi_csr_position(a, row, row));
}

/* False if either is zero or not finite. */
SPFI_INLINE bool have_one_sign(spfi_wide a, spfi_wide b)
{
    return spfi_magnitude(a / spfi_magnitude(a) - b / spfi_magnitude(b)) < 1;
}

SPFI_INLINE void read_entries(const eliminate_entry_args *k, entry_sums *s)
{
    const int32_t i = k->order[s->i];
    const int32_t j = k->order[s->j];
    const int64_t own = spfi_csr_position(&k->a, i, j);
    const int64_t mirror = i == j ? own : spfi_csr_position(&k->a, j, i);
    s->has_lower = own >= 0 || k->is_cholesky;
    s->has_upper = mirror >= 0 || k->is_cholesky;
    s->lower = value_at(&k->a, own);
    s->upper = value_at(&k->a, mirror);
    if (k->is_cholesky && (own < 0 || (i < j && mirror >= 0)))
        s->lower = spfi_conjugate(s->upper);
    if (i == j)
        s->lower *= 1 + k->shift;
}

SPFI_INLINE void start_sums(const eliminate_entry_args *k, int64_t position, entry_sums *s)
{
    s->position = position;
    s->i = k->rows[position];
    s->j = k->pattern.columns[position];
    s->in_i = spfi_index(k->pattern.offsets, s->i);
    s->in_j = spfi_index(k->pattern.offsets, s->j);
    s->end_j = spfi_index(k->pattern.offsets, s->j + 1) - 1;
    s->has_term = false;
    read_entries(k, s);
    s->largest_term = spfi_magnitude(s->lower);
}

/* Moves on from a position whose column is less than `column`, but passes none that is not. */
SPFI_INLINE int64_t step_towards(const int32_t *columns, int64_t position, int64_t end,
                                 int32_t column)
{
    return end - position > MOST_STEPPED_ENTRIES
               ? spfi_lower_bound(spfi_narrow_indices(columns), position + 1, end, column)
               : position + 1;
}

SPFI_INLINE bool find_shared_column(const int32_t *columns, entry_sums *s)
{
    while (s->in_i < s->position && s->in_j < s->end_j) {
        const int32_t of_i = columns[s->in_i];
        const int32_t of_j = columns[s->in_j];
        if (of_i == of_j)
            return true;
        if (of_i < of_j)
            s->in_i = step_towards(columns, s->in_i, s->position, of_j);
        else
            s->in_j = step_towards(columns, s->in_j, s->end_j, of_i);
    }
    return false;
}

/* Subtracts the terms of the shared column, unless one is pending. */
SPFI_INLINE bool subtract_terms(const eliminate_entry_args *k, entry_sums *s)
{
    spfi_polled l_ik;
    spfi_polled u_ki;
    spfi_polled l_jk;
    spfi_polled u_kj;
    spfi_poll_pair(k->pairs + 2 * s->in_i, &l_ik, &u_ki);
    spfi_poll_pair(k->pairs + 2 * s->in_j, &l_jk, &u_kj);
    if (spfi_is_pending(l_ik) || spfi_is_pending(u_kj) || spfi_is_pending(l_jk) ||
        spfi_is_pending(u_ki))
        return false;
    const spfi_wide term = spfi_polled_value(l_ik) * spfi_polled_value(u_kj);
    if (spfi_magnitude(term) > s->largest_term)
        s->largest_term = spfi_magnitude(term);
    s->lower -= term;
    s->upper -= spfi_polled_value(l_jk) * spfi_polled_value(u_ki);
    s->in_i++;
    s->in_j++;
    return true;
}

/* An Inf or NaN anywhere in row i of L or column i of U has reached this pivot. */
SPFI_INLINE bool pivot_is_sound(const eliminate_entry_args *k, const entry_sums *s)
{
    const spfi_wide pivot = spfi_rounded(s->lower);
    const double magnitude = spfi_magnitude(pivot);
    return isfinite(magnitude) && magnitude > PIVOT_EPSILONS * SPFI_EPSILON * s->largest_term &&
           isfinite(spfi_magnitude(spfi_rounded(spfi_divide(1, pivot)))) &&
           (!k->is_cholesky || have_one_sign(pivot, diagonal_entry(&k->a, 0)));
}

/* Takes one term at most, so that a team's lanes poll together, and says whether the results are
 * published. A failed pivot is a NaN. */
SPFI_INLINE bool advance_sums(const eliminate_entry_args *k, entry_sums *s)
{
    if (s->has_term && !subtract_terms(k, s))
        return false;
    s->has_term = find_shared_column(k->pattern.columns, s);
    if (s->has_term)
        return false;
    if (s->i == s->j) {
        const spfi_wide pivot = k->is_cholesky ? (spfi_wide)spfi_real_part(s->lower) : s->lower;
        spfi_publish(k->pivots + s->i, pivot_is_sound(k, s) ? pivot : (spfi_wide)NAN);
        return true;
    }
    const spfi_polled pivot = spfi_poll(k->pivots + s->j);
    if (spfi_is_pending(pivot))
        return false;
    const spfi_wide upper = k->is_cholesky ? spfi_conjugate(s->lower) : s->upper;
    spfi_publish(k->pairs + 2 * s->position + 1, s->has_upper ? upper : 0);
    spfi_publish(k->pairs + 2 * s->position,
                 s->has_lower ? spfi_divide(s->lower, spfi_polled_value(pivot)) : 0);
    return true;
}

SPFI_TEAM_INLINE void eliminate_entry(const eliminate_entry_args *k, int64_t call)
{
    const int64_t position = spfi_lane_of_call(call);
    bool done = position >= k->pattern.nnz;
    entry_sums s;
    start_sums(k, done ? 0 : position, &s);
    while (spfi_team_any(!done))
        done = done || advance_sums(k, &s);
}

SPFI_INLINE bool pivot_has_failed(const pivot_has_failed_args *k, int64_t i)
{
    return isnan(spfi_magnitude(spfi_widen(k->pivots[i])));
}

SPFI_INLINE bool row_is_not_finite(const row_is_not_finite_args *k, int64_t row)
{
    const int64_t end = spfi_index(k->a.offsets, row + 1);
    for (int64_t position = spfi_index(k->a.offsets, row); position < end; position++)
        if (!isfinite(spfi_magnitude(value_at(&k->a, position))))
            return true;
    return false;
}

/* By more than the rounding errors of assembling a Hermitian matrix. */
SPFI_INLINE bool has_complex_diagonal(const has_complex_diagonal_args *k, int64_t row)
{
    const spfi_wide entry = diagonal_entry(&k->a, row);
    return fabs(spfi_imaginary_part(entry)) > sqrt(SPFI_EPSILON) * spfi_magnitude(entry);
}

/* A shift multiplies the diagonal, so it cannot change a zero or a sign. */
SPFI_INLINE bool defeats_shift(const defeats_shift_args *k, int64_t row)
{
    if (k->is_cholesky)
        return !have_one_sign(diagonal_entry(&k->a, row), diagonal_entry(&k->a, 0));
    return row == k->failed_row && spfi_magnitude(diagonal_entry(&k->a, row)) == 0;
}

#endif

SPFI_TYPED_KERNEL(SYNC_FREE, eliminate_entry)
SPFI_TYPED_KERNEL(FIND, pivot_has_failed)
SPFI_TYPED_KERNEL(FIND, row_is_not_finite)
SPFI_TYPED_KERNEL(FIND, has_complex_diagonal)
SPFI_TYPED_KERNEL(FIND, defeats_shift)

#endif
