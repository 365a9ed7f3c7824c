/* Finding each block row's blocks, and their mirrors. */
#ifndef SPFI_FORMATS_PACKED_BSR_KERNELS_H
#define SPFI_FORMATS_PACKED_BSR_KERNELS_H

#include "backend/kernel.h"
#include "formats/block_rows.h"
#include "formats/packed/bsr.h"

typedef struct {
    spfi_csr source;
    int32_t size, longest;
    spfi_indices blocks, entries; /* of each block row */
} count_blocks_args;

SPFI_TEAM_INLINE void count_blocks(const count_blocks_args *k, int64_t block_row)
{
    const int32_t count = spfi_count_blocks(&k->source, k->size, block_row);
    const bool is_taken = count > 0 && count <= k->longest;
    if (spfi_team_lane() != 0)
        return;
    spfi_set_index(k->blocks, block_row, is_taken ? count : 0);
    spfi_set_index(k->entries, block_row,
                   is_taken ? spfi_block_row_entries(k->source.offsets, k->size, block_row) : 0);
}
SPFI_TEAM_KERNEL(count_blocks)

typedef struct {
    spfi_csr source;
    spfi_bsr bsr;
} list_blocks_args;

/* The masks start out full. */
SPFI_TEAM_INLINE void list_blocks(const list_blocks_args *k, int64_t block_row)
{
    const int size = k->bsr.size;
    const int64_t first = spfi_index(k->bsr.offsets, block_row);
    const int64_t count = spfi_row_length(k->bsr.offsets, block_row);
    const int32_t *columns = k->source.columns + spfi_index(k->source.offsets, block_row * size);
    spfi_block_merge m;
    if (spfi_block_row_entries(k->source.offsets, size, block_row) == count * size * size) {
        for (int64_t i = spfi_team_lane(); i < count; i += SPFI_TEAM_LANES)
            k->bsr.columns[first + i] = columns[i * size];
    } else if (spfi_team_lane() == 0 && count > 0) {
        spfi_begin_block_row(&k->source, size, block_row, &m);
        for (int64_t block = first; block < first + count; block++)
            k->bsr.columns[block] = spfi_next_block(&m, k->bsr.masks + block * size);
    }
}
SPFI_TEAM_KERNEL(list_blocks)

typedef struct {
    spfi_bsr bsr;
    int64_t reach; /* in blocks */
} find_block_mirrors_args;

SPFI_INLINE void find_block_mirrors(const find_block_mirrors_args *k, int32_t block_row,
                                    int64_t block)
{
    const spfi_bsr *bsr = &k->bsr;
    const int32_t opposite = bsr->columns[block] / bsr->size;
    int32_t distance = 0;
    if (opposite < block_row) {
        const int64_t end = spfi_index(bsr->offsets, opposite + 1);
        const int32_t column = block_row * bsr->size;
        const int64_t mirror = spfi_lower_bound(spfi_narrow_indices(bsr->columns),
                                                spfi_index(bsr->offsets, opposite), end, column);
        if (mirror < end && bsr->columns[mirror] == column && block - mirror <= k->reach)
            distance = (int32_t)(block - mirror);
    }
    bsr->mirrors[block] = -distance;
}
SPFI_ENTRY_KERNEL(find_block_mirrors)

typedef struct {
    spfi_bsr bsr;
    size_t value_size;
} compare_blocks_args;

typedef int64_t compare_blocks_state;

SPFI_INLINE bool are_transposes(const compare_blocks_args *k, int64_t block, int64_t mirror)
{
    const int size = k->bsr.size;
    for (int c = 0; c < size; c++) {
        uint64_t differences = 0;
        for (int r = 0; r < size; r++)
            differences |= spfi_bits_differ(
                spfi_get_bits(k->bsr.values, k->value_size, (block * size + c) * size + r),
                spfi_get_bits(k->bsr.values, k->value_size, (mirror * size + r) * size + c));
        if (differences != 0)
            return false;
    }
    return true;
}

SPFI_INLINE void compare_blocks(const compare_blocks_args *k, int64_t block, int64_t *mirrored)
{
    const int32_t before = k->bsr.mirrors[block];
    const int32_t distance = before < 0 ? -before : before;
    const bool holds = distance > 0 && are_transposes(k, block, block - distance);
    if (holds != (before > 0))
        k->bsr.mirrors[block] = -before;
    *mirrored += holds;
}

SPFI_INLINE void compare_blocks_merge(int64_t *mirrored, const int64_t *other)
{
    *mirrored += *other;
}

SPFI_INLINE void compare_blocks_finish(const compare_blocks_args *k, const int64_t *mirrored)
{
    *k->bsr.mirrored = *mirrored;
}
SPFI_REDUCE_KERNEL(compare_blocks)

#endif
