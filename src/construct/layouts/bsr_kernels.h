/* Where BSR keeps an entry. */
#ifndef SPFI_CONSTRUCT_LAYOUTS_BSR_KERNELS_H
#define SPFI_CONSTRUCT_LAYOUTS_BSR_KERNELS_H

#include "construct/slots.h"

typedef struct {
    int64_t height, width;
    bool by_rows;
} bsr_block;

/* The place of element (i, j) of a block. */
SPFI_INLINE int64_t bsr_place(bsr_block shape, int64_t block, int64_t i, int64_t j)
{
    return block * shape.height * shape.width +
           (shape.by_rows ? i * shape.width + j : j * shape.height + i);
}

typedef struct {
    bsr_block shape;
    int base;
    spfi_indices offsets, block_rows, block_columns; /* the last two count from `base` */
} bsr_slots;

/* A block row's slots are numbered along its whole rows, across the blocks. */
SPFI_INLINE spfi_given_entry bsr_slot(const bsr_slots *k, int64_t slot)
{
    const int64_t area = k->shape.height * k->shape.width;
    const int64_t block_row = spfi_index(k->block_rows, slot / area) - k->base;
    const int64_t first = spfi_index(k->offsets, block_row);
    const int64_t length = spfi_row_length(k->offsets, block_row) * k->shape.width;
    const int64_t i = (slot - first * area) / length;
    const int64_t along = (slot - first * area) % length;
    const int64_t block = first + along / k->shape.width;
    const int64_t j = along % k->shape.width;
    const int64_t block_column = spfi_index(k->block_columns, block);
    const spfi_given_entry entry = {
        block_row * k->shape.height + i + k->base,
        block_column < 0 ? -1 : (block_column - k->base) * k->shape.width + j + k->base,
        bsr_place(k->shape, block, i, j)};
    return entry;
}
SPFI_SLOT_KERNEL(bsr)

typedef struct {
    bsr_block shape;
    const int32_t *columns;
    int32_t *block_rows, *block_columns;
} find_bsr_block_args;

SPFI_INLINE void find_bsr_block(const find_bsr_block_args *k, int32_t row, int64_t position)
{
    k->block_rows[position] = row / (int32_t)k->shape.height;
    k->block_columns[position] = k->columns[position] / (int32_t)k->shape.width;
}
SPFI_ENTRY_KERNEL(find_bsr_block)

typedef struct {
    bsr_block shape;
    spfi_csr a, blocks;
    size_t size;
    void *values;
} scatter_to_bsr_args;

SPFI_INLINE void scatter_to_bsr(const scatter_to_bsr_args *k, int32_t row, int64_t position)
{
    const int32_t height = (int32_t)k->shape.height;
    const int32_t width = (int32_t)k->shape.width;
    const int32_t column = k->a.columns[position];
    const int64_t block = spfi_lower_bound(
        spfi_narrow_indices(k->blocks.columns), spfi_index(k->blocks.offsets, row / height),
        spfi_index(k->blocks.offsets, row / height + 1), column / width);
    spfi_move(k->size, k->values, bsr_place(k->shape, block, row % height, column % width),
              k->a.values, position);
}
SPFI_ENTRY_KERNEL(scatter_to_bsr)

#endif
