/* Each slot fetches its own entry, since scattered loads cost far less than scattered stores. */
#ifndef SPFI_FORMATS_FILL_KERNELS_H
#define SPFI_FORMATS_FILL_KERNELS_H

#include "backend/kernel.h"
#include "formats/fill.h"

typedef struct {
    spfi_selection selection;
    spfi_rows to;
    int64_t rows;
    spf_type type;
    bool only_pads;
} fill_head_args;

/* Stores entry `rank` of the new row. */
SPFI_INLINE void fill_slot(const fill_head_args *k, int64_t row, int64_t rank, int32_t *columns,
                           void *values, int64_t slot)
{
    const spfi_selection *s = &k->selection;
    const int64_t before = s->before != NULL ? s->before[row] : 0;
    int32_t column = 0;
    if (!s->keeps_outside) {
        rank += before;
    } else if (rank == before && spfi_selection_inserts(s, k->type, row)) {
        columns[slot] = s->inserted_column;
        spfi_move(k->type, values, slot, s->inserted, row);
        return;
    } else if (rank >= before) {
        rank += spfi_row_length(s->from.offsets, row) - spfi_row_length(k->to.offsets, row);
    }
    const spfi_entry entry = spfi_entry_in_row(&s->from, s->first_row + row, rank, &column);
    spfi_move(k->type, values, slot, entry.values, entry.slot);
    columns[slot] = column - s->first_column;
}

SPFI_INLINE void fill_head(const fill_head_args *k, int64_t place)
{
    int64_t rank = 0;
    const int64_t row = spfi_row_at_place(k->to.width, place, &rank);
    const int64_t slot = rank * k->to.stride + row;
    if (row < k->rows && rank < spfi_row_length(k->to.offsets, row)) {
        if (!k->only_pads)
            fill_slot(k, row, rank, k->to.head_columns, k->to.head_values, slot);
    } else if (row < k->to.stride) {
        k->to.head_columns[slot] = -1;
        spfi_store(k->type, k->to.head_values, slot, 0);
    }
}
SPFI_MAP_KERNEL(fill_head)

typedef fill_head_args fill_tail_args;

SPFI_INLINE void fill_tail(const fill_tail_args *k, int32_t row, int64_t slot)
{
    fill_slot(k, row, k->to.width + slot - spfi_index(k->to.tail_offsets, row), k->to.tail_columns,
              k->to.tail_values, slot);
}
SPFI_ENTRY_KERNEL(fill_tail)

#endif
