/* Finding the first fault in a caller's indices. */
#ifndef SPFI_CONSTRUCT_CONSTRUCT_KERNELS_H
#define SPFI_CONSTRUCT_CONSTRUCT_KERNELS_H

#include "backend/kernel.h"

typedef struct {
    spfi_indices indices;
    int64_t base, size;
    bool allows_negative;
} out_of_range_args;

SPFI_INLINE bool out_of_range(const out_of_range_args *k, int64_t i)
{
    const int64_t index = spfi_index(k->indices, i);
    return index < 0 ? !k->allows_negative : index < k->base || index >= k->base + k->size;
}
SPFI_FIND_KERNEL(out_of_range)

typedef struct {
    spfi_indices offsets;
} offsets_fall_args;

SPFI_INLINE bool offsets_fall(const offsets_fall_args *k, int64_t row)
{
    return spfi_index(k->offsets, row + 1) < spfi_index(k->offsets, row);
}
SPFI_FIND_KERNEL(offsets_fall)

typedef struct {
    spfi_indices from, to;
    int64_t shift;
} shift_index_args;

SPFI_INLINE void shift_index(const shift_index_args *k, int64_t i)
{
    spfi_set_index(k->to, i, spfi_index(k->from, i) + k->shift);
}
SPFI_MAP_KERNEL(shift_index)

typedef struct {
    spfi_indices offsets, columns;
    uint32_t *disordered;
} check_row_order_args;

/* Notes whether any entry is negative, or fails to come after the one before it in its row. */
SPFI_INLINE void check_row_order(const check_row_order_args *k, int32_t row, int64_t position)
{
    const int64_t column = spfi_index(k->columns, position);
    if (column < 0 || (position > 0 && column <= spfi_index(k->columns, position - 1) &&
                       position > spfi_index(k->offsets, row)))
        spfi_atomic_raise(k->disordered);
}
SPFI_ENTRY_KERNEL(check_row_order)

typedef struct {
    const int32_t *rows;
    spfi_indices columns;
} breaks_row_order_args;

SPFI_INLINE bool breaks_row_order(const breaks_row_order_args *k, int64_t i)
{
    return i > 0 && k->rows[i] == k->rows[i - 1] &&
           spfi_index(k->columns, i) <= spfi_index(k->columns, i - 1);
}
SPFI_FIND_KERNEL(breaks_row_order)

#endif
