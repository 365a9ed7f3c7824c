/* Counting, listing and filling the entries of a renumbered triangle. */
#ifndef SPFI_PRECOND_FACTOR_TRIANGLE_KERNELS_H
#define SPFI_PRECOND_FACTOR_TRIANGLE_KERNELS_H

#include "backend/kernel.h"
#include "formats/mirror.h"
#include "precond/factor/triangle.h"

typedef struct {
    spfi_csr a, triangle;
    const int32_t *order, *numbers;
    spfi_triangle_kind kind;
} count_renumbered_row_args, list_renumbered_row_args;

SPFI_INLINE bool is_in_triangle(const count_renumbered_row_args *k, int32_t row, int64_t new_row,
                                int32_t column)
{
    const int64_t distance =
        k->kind.after_renumbering ? k->numbers[column] - new_row : (int64_t)column - row;
    return k->kind.upper ? distance > 0 : distance < 0;
}

SPFI_INLINE void count_renumbered_row(const count_renumbered_row_args *k, int64_t new_row)
{
    const int32_t row = k->order[new_row];
    const int64_t end = spfi_index(k->a.offsets, row + 1);
    int64_t count = k->kind.with_diagonal;
    for (int64_t position = spfi_index(k->a.offsets, row); position < end; position++)
        count += is_in_triangle(k, row, new_row, k->a.columns[position]);
    spfi_set_index(k->triangle.offsets, new_row, count);
}
SPFI_MAP_KERNEL(count_renumbered_row)

SPFI_INLINE void list_renumbered_row(const list_renumbered_row_args *k, int64_t new_row)
{
    const int32_t row = k->order[new_row];
    const int64_t end = spfi_index(k->a.offsets, row + 1);
    int64_t next = spfi_index(k->triangle.offsets, new_row);
    for (int64_t position = spfi_index(k->a.offsets, row); position < end; position++) {
        const int32_t column = k->a.columns[position];
        if (is_in_triangle(k, row, new_row, column))
            k->triangle.columns[next++] = k->numbers[column];
    }
    if (k->kind.with_diagonal)
        k->triangle.columns[next] = (int32_t)new_row;
}
SPFI_MAP_KERNEL(list_renumbered_row)

typedef struct {
    spfi_csr a, triangle;
    const int32_t *order; /* or NULL */
    int stride;           /* of the values of A */
    bool transposed;
    size_t value_size;
} fill_renumbered_entry_args;

SPFI_INLINE void fill_renumbered_entry(const fill_renumbered_entry_args *k, int32_t row,
                                       int64_t position)
{
    const int32_t column = k->triangle.columns[position];
    const int32_t i = k->order != NULL ? k->order[row] : row;
    const int32_t j = k->order != NULL ? k->order[column] : column;
    spfi_move(k->value_size, k->triangle.values, position, k->a.values,
              k->stride * spfi_csr_position(&k->a, k->transposed ? j : i, k->transposed ? i : j));
}
SPFI_ENTRY_KERNEL(fill_renumbered_entry)

#endif
