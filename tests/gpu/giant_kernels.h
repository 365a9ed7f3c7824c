/* A matrix given by formulas, so that it can be built and checked on the device at any size.
 * Rows hold 31 to 34 entries near the diagonal, and all sums of its small integers are exact. */
#ifndef TESTS_GPU_GIANT_KERNELS_H
#define TESTS_GPU_GIANT_KERNELS_H

#include "backend/kernel.h"
#include "formats/rows.h"

enum { GIANT_BAND = 34 * 7 };

typedef struct {
    int64_t rows;
    int64_t spread; /* 1 puts the entries on whole diagonals, and up to 7 scatters them */
    int64_t *offsets;
    int32_t *columns;
    float *values, *x, *y;
    float factor; /* the checks expect the values times this */
} giant;

SPFI_INLINE int64_t giant_offset(int64_t row)
{
    const int64_t rest = row % 4;
    return row / 4 * 130 + 31 * rest + rest * (rest - 1) / 2;
}

SPFI_INLINE int64_t giant_hash(int64_t n)
{
    return (int64_t)(((uint64_t)n * 0x9e3779b97f4a7c15U) >> 40);
}

SPFI_INLINE int32_t giant_column(const giant *g, int64_t row, int64_t position)
{
    return (int32_t)(row + 7 * (position - giant_offset(row)) + giant_hash(position) % g->spread);
}

SPFI_INLINE float giant_value(int64_t position)
{
    return (float)(giant_hash(position) % 1001 - 500);
}

typedef giant giant_fill_rows_args;

SPFI_INLINE void giant_fill_rows(const giant *g, int64_t i)
{
    g->x[i] = (float)(1 + giant_hash(i) % 9);
    if (i <= g->rows)
        g->offsets[i] = giant_offset(i);
}
SPFI_MAP_KERNEL(giant_fill_rows)

typedef giant giant_fill_entries_args;

SPFI_INLINE void giant_fill_entries(const giant *g, int32_t row, int64_t position)
{
    g->columns[position] = giant_column(g, row, position);
    g->values[position] = giant_value(position);
}
SPFI_ENTRY_KERNEL(giant_fill_entries)

typedef giant giant_wrong_sum_args;

SPFI_INLINE bool giant_wrong_sum(const giant *g, int64_t row)
{
    float sum = 0;
    for (int64_t position = giant_offset(row); position < giant_offset(row + 1); position++)
        sum += giant_value(position) * g->x[giant_column(g, row, position)];
    return g->y[row] != g->factor * sum;
}
SPFI_FIND_KERNEL(giant_wrong_sum)

typedef giant giant_wrong_diagonal_args;

SPFI_INLINE bool giant_wrong_diagonal(const giant *g, int64_t row)
{
    const int64_t first = giant_offset(row);
    return g->y[row] != (giant_column(g, row, first) == row ? g->factor * giant_value(first) : 0);
}
SPFI_FIND_KERNEL(giant_wrong_diagonal)

typedef struct {
    giant g;
    spfi_rows transposed;
} giant_wrong_mirror_args;

SPFI_INLINE bool giant_wrong_mirror(const giant_wrong_mirror_args *k, int64_t row)
{
    for (int64_t position = giant_offset(row); position < giant_offset(row + 1); position++) {
        const spfi_entry mirror =
            spfi_find_entry(&k->transposed, giant_column(&k->g, row, position), (int32_t)row);
        if (mirror.values == NULL ||
            ((const float *)mirror.values)[mirror.slot] != giant_value(position))
            return true;
    }
    return false;
}
SPFI_FIND_KERNEL(giant_wrong_mirror)

typedef giant giant_wrong_row_args;

SPFI_INLINE bool giant_wrong_row(const giant *g, int64_t row)
{
    for (int64_t position = giant_offset(row); position < giant_offset(row + 1); position++)
        if (g->columns[position] != giant_column(g, row, position) ||
            g->values[position] != g->factor * giant_value(position))
            return true;
    return g->offsets[row + 1] != giant_offset(row + 1);
}
SPFI_FIND_KERNEL(giant_wrong_row)

#endif
