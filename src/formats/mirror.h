/* Searching CSR arrays for an entry, or for its mirror across the diagonal. */
#ifndef SPFI_FORMATS_MIRROR_H
#define SPFI_FORMATS_MIRROR_H

#include "formats/matrix.h"

/* The position that entry (row, column) has, or would have if it were stored. */
SPFI_INLINE int64_t spfi_entries_before(const spfi_csr *a, int64_t row, int64_t column)
{
    return spfi_lower_bound(spfi_narrow_indices(a->columns), spfi_index(a->offsets, row),
                            spfi_index(a->offsets, row + 1), column);
}

/* The position of entry (row, column), or -1. */
SPFI_INLINE int64_t spfi_csr_position(const spfi_csr *a, int64_t row, int64_t column)
{
    const int64_t position = spfi_entries_before(a, row, column);
    return position < spfi_index(a->offsets, row + 1) && a->columns[position] == column ? position
                                                                                        : -1;
}

/* The position of entry (column, row), or -1. In a stencil it lies as far from the end of its row
 * as entry (row, column) does from the start of its own, so the search begins there. */
SPFI_INLINE int64_t spfi_mirror_of(const spfi_csr *a, int32_t row, int32_t column, int64_t position)
{
    const int64_t first = spfi_index(a->offsets, column);
    const int32_t *columns = a->columns + first;
    int32_t begin = 0;
    int32_t end = (int32_t)(spfi_index(a->offsets, column + 1) - first);
    int32_t probe = end - 1 - (int32_t)(position - spfi_index(a->offsets, row));
    for (probe = probe < 0 ? 0 : probe; begin < end; probe = begin + (end - begin) / 2) {
        const int32_t found = columns[probe];
        if (found == row)
            return first + probe;
        begin = found < row ? probe + 1 : begin;
        end = found < row ? end : probe;
    }
    return -1;
}

/* For a CPU that goes through the entries in order: asks for the rows that the next few will
 * search. In a scattered numbering each would otherwise be two misses in a row. */
SPFI_INLINE void spfi_prefetch_mirrors(const spfi_csr *a, int64_t position)
{
#ifdef __CUDA_ARCH__
    (void)a;
    (void)position;
#else
    enum { AHEAD = 12 };
    if (a->rows != a->cols || position + 2 * AHEAD >= a->nnz)
        return;
    const int32_t row = a->columns[position + AHEAD];
    __builtin_prefetch((const char *)a->offsets.data +
                       a->columns[position + 2 * AHEAD] * spfi_index_size(a->offsets));
    __builtin_prefetch(a->columns + spfi_index(a->offsets, row));
    __builtin_prefetch(a->columns + spfi_index(a->offsets, row + 1));
#endif
}

#endif
