/* The kernels of C = alpha A + beta B. */
#ifndef SPFI_OPS_ADD_KERNELS_H
#define SPFI_OPS_ADD_KERNELS_H

#include "backend/kernel.h"
#include "formats/matrix.h"

/* An entry's place in the sum is the number of A's entries before it, plus that of B's extra ones.
 */
typedef struct {
    spf_complex alpha, beta;
    spfi_csr a, b, sum;
    spfi_indices extra_before; /* for each position in B */
} sum_offset_args;

typedef sum_offset_args sum_over_a_args;

typedef sum_offset_args sum_over_extra_args;

#ifdef SPFI_TYPED

#include "ops/combine.h"

/* Finds `column` in a row. If it is absent, the slot is the one where it would go. */
SPFI_INLINE void place_in_row(const spfi_csr *m, int32_t row, int32_t column, spfi_entry *entry)
{
    const int64_t end = spfi_index(m->offsets, row + 1);
    entry->slot =
        spfi_lower_bound(spfi_narrow_indices(m->columns), spfi_index(m->offsets, row), end, column);
    entry->values = entry->slot < end && m->columns[entry->slot] == column ? m->values : NULL;
}

SPFI_INLINE void sum_offset(const sum_offset_args *k, int64_t row)
{
    spfi_set_index(k->sum.offsets, row,
                   spfi_index(k->a.offsets, row) +
                       spfi_index(k->extra_before, spfi_index(k->b.offsets, row)));
}

SPFI_INLINE void put_sum(const sum_offset_args *k, int32_t column, spfi_entry in_a, spfi_entry in_b)
{
    const int64_t place = in_a.slot + spfi_index(k->extra_before, in_b.slot);
    k->sum.columns[place] = column;
    ((spfi_value *)k->sum.values)[place] =
        spfi_combine(k->alpha, spfi_value_of(in_a), k->beta, spfi_value_of(in_b));
}

SPFI_INLINE void sum_over_a(const sum_offset_args *k, int32_t row, int64_t position)
{
    const spfi_entry in_a = {k->a.values, position};
    spfi_entry in_b;
    place_in_row(&k->b, row, k->a.columns[position], &in_b);
    put_sum(k, k->a.columns[position], in_a, in_b);
}

SPFI_INLINE void sum_over_extra(const sum_offset_args *k, int32_t row, int64_t position)
{
    const spfi_entry in_b = {k->b.values, position};
    spfi_entry in_a;
    if (spfi_row_length(k->extra_before, position) == 0)
        return;
    place_in_row(&k->a, row, k->b.columns[position], &in_a);
    put_sum(k, k->b.columns[position], in_a, in_b);
}

#endif

SPFI_TYPED_KERNEL(MAP, sum_offset)
SPFI_TYPED_KERNEL(ENTRY, sum_over_a)
SPFI_TYPED_KERNEL(ENTRY, sum_over_extra)

#endif
