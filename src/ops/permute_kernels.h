/* Checking a permutation, and renumbering entries by two of them. */
#ifndef SPFI_OPS_PERMUTE_KERNELS_H
#define SPFI_OPS_PERMUTE_KERNELS_H

#include "backend/kernel.h"

typedef struct {
    spfi_indices permutation;
    int32_t *uses; /* of each index */
} count_uses_args;

SPFI_INLINE void count_uses(const count_uses_args *k, int64_t i)
{
    spfi_atomic_add32(k->uses + spfi_index(k->permutation, i), 1);
}
SPFI_MAP_KERNEL(count_uses)

typedef count_uses_args is_repeated_args;

SPFI_INLINE bool is_repeated(const count_uses_args *k, int64_t i)
{
    return k->uses[spfi_index(k->permutation, i)] > 1;
}
SPFI_FIND_KERNEL(is_repeated)

typedef struct {
    spfi_indices p, q; /* NULL for the identity */
    const int32_t *columns;
    int32_t *new_rows, *new_columns;
} renumber_entry_args;

SPFI_INLINE int32_t renumbered(spfi_indices permutation, int32_t index)
{
    return permutation.data != NULL ? (int32_t)spfi_index(permutation, index) : index;
}

SPFI_INLINE void renumber_entry(const renumber_entry_args *k, int32_t row, int64_t position)
{
    k->new_columns[position] = renumbered(k->q, k->columns[position]);
    k->new_rows[position] = renumbered(k->p, row);
}
SPFI_ENTRY_KERNEL(renumber_entry)

#endif
