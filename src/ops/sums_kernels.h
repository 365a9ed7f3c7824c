/* The elementwise parts of alpha A + beta B. */
#ifndef SPFI_OPS_SUMS_KERNELS_H
#define SPFI_OPS_SUMS_KERNELS_H

#include "backend/kernel.h"
#include "formats/matrix.h"

/* Finds `column` in a row. If it is absent, the slot is the one where it would go. */
SPFI_INLINE void place_in_row(const spfi_csr *m, int32_t row, int32_t column, spfi_entry *entry)
{
    const int64_t end = spfi_index(m->offsets, row + 1);
    entry->slot =
        spfi_lower_bound(spfi_narrow_indices(m->columns), spfi_index(m->offsets, row), end, column);
    entry->values = entry->slot < end && m->columns[entry->slot] == column ? m->values : NULL;
}

typedef struct {
    spfi_rows a;
    const int32_t *columns; /* of B */
    uint32_t *any;          /* raised if an entry of B is not in A, unless `extra` is given */
    spfi_indices extra;     /* 1 for each such entry and 0 for the others */
} flag_extra_args;

SPFI_INLINE void flag_extra(const flag_extra_args *k, int32_t row, int64_t position)
{
    const bool extra = spfi_find_entry(&k->a, row, k->columns[position]).values == NULL;
    if (k->extra.data != NULL)
        spfi_set_index(k->extra, position, extra);
    else if (extra)
        spfi_atomic_raise(k->any);
}
SPFI_ENTRY_KERNEL(flag_extra)

typedef struct {
    spfi_indices counts;
    int64_t value;
} count_exceeds_args;

SPFI_INLINE bool count_exceeds(const count_exceeds_args *k, int64_t i)
{
    return spfi_index(k->counts, i) > k->value;
}
SPFI_FIND_KERNEL(count_exceeds)

/* An entry's place in the sum is the number of A's entries before it, plus that of B's extra ones.
 */
typedef struct {
    double alpha, beta;
    spfi_csr a, b, sum;
    spfi_indices extra_before; /* for each position in B */
} sum_offset_args;

SPFI_INLINE void sum_offset(const sum_offset_args *k, int64_t row)
{
    spfi_set_index(k->sum.offsets, row,
                   spfi_index(k->a.offsets, row) +
                       spfi_index(k->extra_before, spfi_index(k->b.offsets, row)));
}
SPFI_MAP_KERNEL(sum_offset)

SPFI_INLINE void put_sum(const sum_offset_args *k, int32_t column, spfi_entry in_a, spfi_entry in_b)
{
    const int64_t place = in_a.slot + spfi_index(k->extra_before, in_b.slot);
    k->sum.columns[place] = column;
    spfi_store(k->sum.type, k->sum.values, place,
               spfi_combine(k->sum.type, k->alpha, in_a, k->beta, in_b));
}

typedef sum_offset_args sum_over_a_args;

SPFI_INLINE void sum_over_a(const sum_offset_args *k, int32_t row, int64_t position)
{
    const spfi_entry in_a = {k->a.values, position};
    spfi_entry in_b;
    place_in_row(&k->b, row, k->a.columns[position], &in_b);
    put_sum(k, k->a.columns[position], in_a, in_b);
}
SPFI_ENTRY_KERNEL(sum_over_a)

typedef sum_offset_args sum_over_extra_args;

SPFI_INLINE void sum_over_extra(const sum_offset_args *k, int32_t row, int64_t position)
{
    const spfi_entry in_b = {k->b.values, position};
    spfi_entry in_a;
    if (spfi_row_length(k->extra_before, position) == 0)
        return;
    place_in_row(&k->a, row, k->b.columns[position], &in_a);
    put_sum(k, k->b.columns[position], in_a, in_b);
}
SPFI_ENTRY_KERNEL(sum_over_extra)

#endif
