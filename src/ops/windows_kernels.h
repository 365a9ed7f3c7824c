/* Cutting each row at a window of columns, and keeping what is inside it or what is outside. */
#ifndef SPFI_OPS_WINDOWS_KERNELS_H
#define SPFI_OPS_WINDOWS_KERNELS_H

#include "backend/kernel.h"
#include "formats/matrix.h"

typedef struct {
    spfi_rows source;
    spfi_csr result;
    /* The source's row and column that become the result's first. */
    int64_t first_row, first_column;
    /* The window is this part's columns, or for SPF_PART_ALL those from `low` to before `high`. */
    spf_part part;
    int64_t low, high;
    bool keeps_outside;
    /* If not NULL, the nonzeros of this vector go into column `low`. */
    const void *inserted;
    /* For each row: the entries before its window, and those that the result gets. */
    int32_t *before;
    spfi_indices counts;
} measure_window_args;

SPFI_INLINE int64_t window_low(const measure_window_args *k, int64_t row)
{
    if (k->part == SPF_PART_DIAGONAL || k->part == SPF_PART_UPPER)
        return row;
    return k->part == SPF_PART_STRICT_UPPER ? row + 1 : k->low;
}

SPFI_INLINE int64_t window_high(const measure_window_args *k, int64_t row)
{
    if (k->part == SPF_PART_DIAGONAL || k->part == SPF_PART_LOWER)
        return row + 1;
    return k->part == SPF_PART_STRICT_LOWER ? row : k->high;
}

SPFI_INLINE bool window_inserts(const measure_window_args *k, int64_t row)
{
    return k->inserted != NULL && spfi_load(k->result.type, k->inserted, row) != 0;
}

SPFI_INLINE void measure_window(const measure_window_args *k, int64_t row)
{
    const int64_t source_row = k->first_row + row;
    const int64_t length = spfi_row_length(k->source.offsets, source_row);
    const int64_t left = window_low(k, row);
    const int64_t right = window_high(k, row);
    const int64_t from = spfi_rank_in_row(&k->source, source_row, 0, left == 0 ? 0 : length, left);
    const int64_t to = spfi_rank_in_row(&k->source, source_row, from,
                                        spfi_min(length, from + right - left), right);
    const int64_t outside = length - (to - from) + window_inserts(k, row);
    k->before[row] = (int32_t)from;
    spfi_set_index(k->counts, row, k->keeps_outside ? outside : to - from);
}
SPFI_MAP_KERNEL(measure_window)

typedef measure_window_args fill_window_args;

SPFI_INLINE void fill_window(const fill_window_args *k, int32_t row, int64_t position)
{
    const int64_t before = k->before[row];
    int64_t rank = position - spfi_index(k->result.offsets, row);
    int32_t column = 0;
    if (!k->keeps_outside) {
        rank += before;
    } else if (rank == before && window_inserts(k, row)) {
        k->result.columns[position] = (int32_t)k->low;
        spfi_move(k->result.type, k->result.values, position, k->inserted, row);
        return;
    } else if (rank >= before) {
        rank += spfi_row_length(k->source.offsets, row) - spfi_row_length(k->result.offsets, row);
    }
    const spfi_entry entry = spfi_entry_in_row(&k->source, k->first_row + row, rank, &column);
    spfi_move(k->result.type, k->result.values, position, entry.values, entry.slot);
    k->result.columns[position] = column - (int32_t)k->first_column;
}
SPFI_ENTRY_KERNEL(fill_window)

#endif
