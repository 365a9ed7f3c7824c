/* From the triplets of one triangle to those of the whole matrix. */
#ifndef SPFI_CONSTRUCT_TRIANGLE_KERNELS_H
#define SPFI_CONSTRUCT_TRIANGLE_KERNELS_H

#include "backend/kernel.h"
#include "construct/assemble.h"

typedef struct {
    spfi_indices greater, less;
} index_is_greater_args;

SPFI_INLINE bool index_is_greater(const index_is_greater_args *k, int64_t i)
{
    return spfi_index(k->greater, i) > spfi_index(k->less, i);
}
SPFI_FIND_KERNEL(index_is_greater)

typedef struct {
    spfi_triplets given;
    spfi_indices mirrors_before;
    int32_t *rows, *columns;
    spfi_indices sources;
    bool conjugates;
} flag_off_diagonal_args, mirror_triplet_args;

SPFI_INLINE void flag_off_diagonal(const flag_off_diagonal_args *k, int64_t i)
{
    spfi_set_index(k->mirrors_before, i,
                   spfi_index(k->given.row_indices, i) != spfi_index(k->given.columns, i));
}
SPFI_MAP_KERNEL(flag_off_diagonal)

SPFI_INLINE void put_triplet(const mirror_triplet_args *k, int64_t place, int64_t row,
                             int64_t column, int64_t source)
{
    k->rows[place] = (int32_t)(row - k->given.base);
    k->columns[place] = (int32_t)(column - k->given.base);
    spfi_set_index(k->sources, place, source);
}

/* The mirrors keep the order of their originals, so duplicates sum to the same bits in both. */
SPFI_INLINE void mirror_triplet(const mirror_triplet_args *k, int64_t place)
{
    const int64_t i = spfi_index(k->given.row_indices, place);
    const int64_t j = spfi_index(k->given.columns, place);
    const int64_t source =
        k->given.sources.data != NULL ? spfi_index(k->given.sources, place) : place;
    put_triplet(k, place, i, j, source);
    if (i != j)
        put_triplet(k, k->given.count + spfi_index(k->mirrors_before, place), j, i,
                    k->conjugates ? ~source : source);
}
SPFI_MAP_KERNEL(mirror_triplet)

#endif
