/* Finding a window of columns in each row. */
#ifndef SPFI_OPS_WINDOWS_KERNELS_H
#define SPFI_OPS_WINDOWS_KERNELS_H

#include "backend/kernel.h"
#include "formats/fill.h"

typedef struct {
    spfi_selection selection; /* receives `before` */
    spf_type type;
    /* The window is this part's columns, or for SPF_PART_ALL those from `low` to before `high`. */
    spf_part part;
    int64_t low, high;
    spfi_indices counts; /* receives the entries of each new row */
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

SPFI_INLINE void measure_window(const measure_window_args *k, int64_t row)
{
    const spfi_selection *s = &k->selection;
    const int64_t source_row = s->first_row + row;
    const int64_t length = spfi_row_length(s->from.offsets, source_row);
    const int64_t left = window_low(k, row);
    const int64_t right = window_high(k, row);
    const int64_t from = spfi_rank_in_row(&s->from, source_row, 0, left == 0 ? 0 : length, left);
    const int64_t to =
        spfi_rank_in_row(&s->from, source_row, from, spfi_min(length, from + right - left), right);
    const int64_t outside = length - (to - from) + spfi_selection_inserts(s, k->type, row);
    if (s->before != NULL)
        s->before[row] = (int32_t)from;
    spfi_set_index(k->counts, row, s->keeps_outside ? outside : to - from);
}
SPFI_MAP_KERNEL(measure_window)

#endif
