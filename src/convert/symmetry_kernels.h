/* Comparing entries with their mirrors. Those above the diagonal answer for both. */
#ifndef SPFI_CONVERT_SYMMETRY_KERNELS_H
#define SPFI_CONVERT_SYMMETRY_KERNELS_H

#include "backend/kernel.h"
#include "convert/structure.h"
#include "formats/mirror.h"

enum { COMPARED_RUN = 32 };

typedef spfi_symmetry compare_mirrors_state;

typedef struct {
    spfi_csr a;
    size_t value_size;
    spfi_symmetry *result;
} compare_mirrors_args;

SPFI_INLINE void compare_mirror(const compare_mirrors_args *k, int32_t row, int64_t position,
                                spfi_symmetry *s)
{
    const int32_t column = k->a.columns[position];
    s->bandwidth = spfi_max(s->bandwidth, spfi_max(column - row, row - column));
    s->mirrored += column == row;
    s->equal += column == row;
    if (column <= row || column >= k->a.rows)
        return;
    const int64_t mirror = spfi_mirror_of(&k->a, row, column, position);
    if (mirror < 0)
        return;
    s->mirrored += 2;
    if (spfi_same_bits(k->a.values, k->value_size, position, mirror))
        s->equal += 2;
}

SPFI_INLINE void compare_mirrors(const compare_mirrors_args *k, int64_t run, spfi_symmetry *s)
{
    const int64_t end = spfi_min(k->a.nnz, (run + 1) * COMPARED_RUN);
    int32_t row = 0;
    for (int64_t position = run * COMPARED_RUN; position < end; position++) {
        /* Mostly it is in the same row or the next. */
        row += spfi_index(k->a.offsets, row + 1) <= position;
        if (spfi_index(k->a.offsets, row + 1) <= position)
            row = spfi_row_of_position(k->a.offsets, 0, k->a.rows - 1, position);
        spfi_prefetch_mirrors(&k->a, position);
        compare_mirror(k, row, position, s);
    }
}

SPFI_INLINE void compare_mirrors_merge(spfi_symmetry *s, const spfi_symmetry *other)
{
    s->bandwidth = spfi_max(s->bandwidth, other->bandwidth);
    s->mirrored += other->mirrored;
    s->equal += other->equal;
}

SPFI_INLINE void compare_mirrors_finish(const compare_mirrors_args *k, const spfi_symmetry *s)
{
    *k->result = *s;
}
SPFI_REDUCE_KERNEL(compare_mirrors)

#endif
