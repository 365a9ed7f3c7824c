/* z[i] = (b[i] - sum of T[i, j] z[j]) / D[i].
 *
 * A group of 1 to 32 lanes takes a row. Within one level it only sums. Across levels it polls for
 * each z[j], as in the synchronization-free solve of Liu, Li, Hogg, Duff and Vinter (2016), but by
 * rows, so that no sum is atomic. The weakness is a row far longer than the mean, which has no more
 * lanes than the rest. */
#ifndef SPFI_PRECOND_FACTOR_SUBSTITUTION_KERNELS_H
#define SPFI_PRECOND_FACTOR_SUBSTITUTION_KERNELS_H

#include "precond/factor/pending.h"
#include "precond/factor/sync_free.h"

/* The terms that a lane polls for at once. */
enum { POLLED_TERMS = 4 };

typedef struct {
    spfi_indices offsets;
    const int32_t *columns;
    const spfi_value *values, *diagonal;
    const int32_t *order;
    const spfi_element *b;
    spfi_element *z, *y;
    int64_t first, end; /* the rows of this launch */
    int group_bits;     /* a group has 2^group_bits lanes */
    bool backward, gathers_b, polls;
} substitute_level_args, substitute_levels_args, mark_solution_pending_args;

#ifdef SPFI_TYPED

/* One lane's share of a row. */
typedef struct {
    bool exists, leads;
    int lanes;
    int64_t row, position, end;
    int32_t matrix_row;
    spfi_wide b, diagonal, sum;
} row_share;

typedef struct {
    spfi_polled z;
    spfi_value value;
    int32_t column;
} polled_term;

SPFI_TEAM_INLINE row_share share_row(const substitute_level_args *k, int64_t call)
{
    const int bits = SPFI_TEAM_LANES > 1 ? k->group_bits : 0;
    const int64_t i = spfi_lane_of_call(call) >> bits;
    const int member = spfi_team_lane() & ((1 << bits) - 1);
    row_share s = {i < k->end - k->first, false, 1 << bits, 0, 0, 0, 0, 0, 1, 0};
    if (!s.exists)
        return s;
    s.leads = member == 0;
    s.row = k->backward ? k->end - 1 - i : k->first + i;
    s.position = spfi_index(k->offsets, s.row) + member;
    s.end = spfi_index(k->offsets, s.row + 1);
    s.matrix_row = k->order[s.row];
    s.b = spfi_widen(k->b[k->gathers_b ? s.matrix_row : s.row]);
    if (k->diagonal != NULL)
        s.diagonal = spfi_widen(k->diagonal[s.row]);
    return s;
}

/* The whole team calls this, and a lane that `stores` has finished its row. */
SPFI_TEAM_INLINE void finish_rows(const substitute_level_args *k, const row_share *s, bool stores)
{
#ifdef __CUDACC__
    spfi_wide z = s->b - spfi::group_sum(s->sum, s->lanes);
#else
    spfi_wide z = s->b - s->sum;
#endif
    if (!stores)
        return;
    if (k->diagonal != NULL)
        z = spfi_divide(z, s->diagonal);
    if (k->polls)
        spfi_publish(k->z + s->row, z);
    else
        k->z[s->row] = spfi_narrow(z);
    if (k->y != NULL)
        k->y[s->matrix_row] = spfi_narrow(z);
}

/* For rows whose terms are all known. */
SPFI_TEAM_INLINE void substitute_level(const substitute_level_args *k, int64_t call)
{
    row_share s = share_row(k, call);
    for (; s.position < s.end; s.position += s.lanes)
        s.sum += spfi_widen(k->values[s.position]) * spfi_widen(k->z[k->columns[s.position]]);
    finish_rows(k, &s, s.leads);
}

/* A term past the row's end is 0 times 0, and not pending. */
SPFI_INLINE void load_terms(const substitute_level_args *k, const row_share *s, polled_term *terms)
{
    SPFI_UNROLL
    for (int t = 0; t < POLLED_TERMS; t++) {
        const int64_t position = s->position + t * s->lanes;
        const bool exists = position < s->end;
        terms[t].z = spfi_pending_if(exists);
        terms[t].value = exists ? k->values[position] : spfi_narrow(0);
        terms[t].column = exists ? k->columns[position] : 0;
    }
}

/* Polls once. If all terms have come, adds them in order, and loads the next. */
SPFI_INLINE void poll_terms(const substitute_level_args *k, row_share *s, polled_term *terms)
{
    bool pending = false;
    SPFI_UNROLL
    for (int t = 0; t < POLLED_TERMS; t++)
        if (spfi_is_pending(terms[t].z))
            terms[t].z = spfi_poll(k->z + terms[t].column);
    SPFI_UNROLL
    for (int t = 0; t < POLLED_TERMS; t++)
        pending = pending || spfi_is_pending(terms[t].z);
    if (pending)
        return;
    SPFI_UNROLL
    for (int t = 0; t < POLLED_TERMS; t++)
        s->sum += spfi_widen(terms[t].value) * spfi_polled_value(terms[t].z);
    s->position += POLLED_TERMS * s->lanes;
    if (s->position < s->end)
        load_terms(k, s, terms);
}

SPFI_TEAM_INLINE void substitute_by_polling(const substitute_level_args *k, int64_t call)
{
    row_share s = share_row(k, call);
    polled_term terms[POLLED_TERMS];
    const uint32_t group = UINT32_MAX >> (32 - s.lanes) << (spfi_team_lane() & -s.lanes);
    bool owes_result = s.leads;
    load_terms(k, &s, terms);
    do {
        if (s.position < s.end)
            poll_terms(k, &s, terms);
        const uint32_t summing = spfi_team_vote(s.position < s.end);
        const bool stores = owes_result && (summing & group) == 0;
        if (spfi_team_any(stores))
            finish_rows(k, &s, stores);
        owes_result = owes_result && !stores;
    } while (spfi_team_any(owes_result));
}

/* A single thread that takes the rows in order need not poll. */
SPFI_TEAM_INLINE void substitute_levels(const substitute_levels_args *k, int64_t call)
{
    if (SPFI_TEAM_LANES == 1 && !k->polls)
        substitute_level(k, call);
    else
        substitute_by_polling(k, call);
}

SPFI_INLINE void mark_solution_pending(const mark_solution_pending_args *k, int64_t i)
{
    spfi_mark_pending(k->z + i);
}

#endif

SPFI_TYPED_KERNEL(TEAM, substitute_level)
SPFI_TYPED_KERNEL(SYNC_FREE, substitute_levels)
SPFI_TYPED_KERNEL(MAP, mark_solution_pending)

#endif
