/* Where DIA keeps an entry. */
#ifndef SPFI_CONSTRUCT_LAYOUTS_DIA_KERNELS_H
#define SPFI_CONSTRUCT_LAYOUTS_DIA_KERNELS_H

#include "construct/layouts/common.h"
#include "construct/slots.h"
#include "ops/selection.h"

typedef struct {
    int64_t rows;
    spfi_indices diagonals;
    spfi_dense block;
} dia_slots;

/* The slots are numbered column by column, since a tall matrix has far more rows than values. */
SPFI_INLINE spfi_given_entry dia_slot(const dia_slots *k, int64_t slot)
{
    const int64_t j = slot / k->block.rows;
    const int64_t diagonal = spfi_index(k->diagonals, slot % k->block.rows);
    spfi_given_entry entry = {-1, j, spfi_place_in(k->block, slot % k->block.rows, j)};
    if (diagonal <= j && diagonal > j - k->rows)
        entry.row = j - diagonal;
    return entry;
}
SPFI_SLOT_KERNEL(dia)

/* The diagonals that hold an entry. Bit 0 is the lowest that a matrix of this shape has. */
typedef struct {
    spfi_csr a;
    spfi_ranked_bitmask held;
    spfi_indices diagonals;
    size_t size;
    spfi_dense to;
} select_diagonal_args, list_diagonal_args, scatter_to_dia_args;

SPFI_INLINE int64_t diagonal_bit(const spfi_csr *a, int32_t row, int64_t position)
{
    return a->rows - 1 - row + a->columns[position];
}

SPFI_INLINE void select_diagonal(const select_diagonal_args *k, int32_t row, int64_t position)
{
    const int64_t bit = diagonal_bit(&k->a, row, position);
    const int32_t *word = (const int32_t *)k->held.words + bit / SPFI_WORD_BITS;
    /* Nearly every entry finds its bit set, and need not queue for it. */
    if (((uint32_t)spfi_peek32(word) >> bit % SPFI_WORD_BITS & 1U) == 0)
        spfi_select(&k->held, bit);
}
SPFI_ENTRY_KERNEL(select_diagonal)

SPFI_INLINE void list_diagonal(const list_diagonal_args *k, int64_t bit)
{
    if (spfi_bit_is_set(k->held.words, bit))
        spfi_set_index(k->diagonals, spfi_bit_rank(&k->held, bit), bit - (k->a.rows - 1));
}
SPFI_MAP_KERNEL(list_diagonal)

SPFI_INLINE void scatter_to_dia(const scatter_to_dia_args *k, int32_t row, int64_t position)
{
    const int64_t rank = spfi_bit_rank(&k->held, diagonal_bit(&k->a, row, position));
    spfi_move(k->size, k->to.values, spfi_place_in(k->to, rank, k->a.columns[position]),
              k->a.values, position);
}
SPFI_ENTRY_KERNEL(scatter_to_dia)

#endif
