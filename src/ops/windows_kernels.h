/* Cutting each row at a window of columns, and keeping what is inside it or what is outside. */
#ifndef SPFI_OPS_WINDOWS_KERNELS_H
#define SPFI_OPS_WINDOWS_KERNELS_H

#include "backend/kernel.h"
#include "formats/matrix.h"

typedef struct {
    spfi_csr source, result;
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
    return k->inserted != NULL && spfi_load(k->source.type, k->inserted, row) != 0;
}

SPFI_INLINE void measure_window(const measure_window_args *k, int64_t row)
{
    const spfi_indices columns = spfi_narrow_indices(k->source.columns);
    const int64_t begin = spfi_index(k->source.offsets, k->first_row + row);
    const int64_t end = spfi_index(k->source.offsets, k->first_row + row + 1);
    const int64_t low = window_low(k, row);
    const int64_t high = window_high(k, row);
    const int64_t from = low == 0 ? begin : spfi_lower_bound(columns, begin, end, low);
    const int64_t to =
        high >= k->source.cols
            ? end
            : spfi_lower_bound(columns, from, spfi_min(end, from + high - low), high);
    const int64_t outside = end - begin - (to - from) + window_inserts(k, row);
    k->before[row] = (int32_t)(from - begin);
    spfi_set_index(k->counts, row, k->keeps_outside ? outside : to - from);
}
SPFI_MAP_KERNEL(measure_window)

typedef measure_window_args fill_window_args;

SPFI_INLINE void fill_window(const fill_window_args *k, int32_t row, int64_t position)
{
    const int64_t entry = position - spfi_index(k->result.offsets, row);
    const int64_t before = k->before[row];
    int64_t source = spfi_index(k->source.offsets, k->first_row + row) + entry;
    if (!k->keeps_outside) {
        source += before;
    } else if (entry == before && window_inserts(k, row)) {
        k->result.columns[position] = (int32_t)k->low;
        spfi_move(k->result.type, k->result.values, position, k->inserted, row);
        return;
    } else if (entry >= before) {
        source += spfi_row_length(k->source.offsets, row) - spfi_row_length(k->result.offsets, row);
    }
    const int32_t column = k->source.columns[source];
    spfi_move(k->result.type, k->result.values, position, k->source.values, source);
    k->result.columns[position] = column - (int32_t)k->first_column;
}
SPFI_ENTRY_KERNEL(fill_window)

#endif
