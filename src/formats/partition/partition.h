/* The one way in which entries are shared out: as tiles of nearly equal work, one to a warp.
 *
 * Work is counted as entries plus a quarter of the rows, so long runs of empty rows are shared too.
 * A tile boundary moves to the nearer end of its row, unless the row is long. Then the row is
 * split: each tile leaves its part of the sum in scratch, and the last to do so adds the parts in
 * tile order. */
#ifndef SPFI_FORMATS_PARTITION_PARTITION_H
#define SPFI_FORMATS_PARTITION_PARTITION_H

#include "backend/memory.h"

SPF_BEGIN_DECLARATIONS

enum {
    /* A warp works through its tile in steps, each lane taking a run of consecutive entries. */
    SPFI_LANE_ENTRIES = 8,
    SPFI_STEP_ENTRIES = 32 * SPFI_LANE_ENTRIES,
    /* The first step starts at the multiple of this at or before the tile's first entry. */
    SPFI_STEP_ALIGNMENT = 32,
    /* The work of a tile on the CPU, where a tile has at most twice as many entries. */
    SPFI_CPU_TILE_WORK = 2048
};

/* The warps that a multiprocessor runs at once: as many as leave a step's values and elements of x
 * in registers. Spilling any costs more than further warps gain. */
#define SPFI_RESIDENT_WARPS(element_size) ((element_size) == 4 ? 32 : (element_size) == 8 ? 24 : 16)

/* Where a tile begins. It ends where the next begins. */
typedef struct {
    int64_t position;
    int32_t row; /* the first row not finished before `position` */
    /* If that row is split here, the first and last tiles that hold part of it; otherwise -1. */
    int32_t first_tile, last_tile;
} spfi_tile;

typedef struct {
    int32_t count;
    spfi_tile *tiles; /* count + 1 */
    /* For split rows: two sums to a tile, and a counter that returns to 0 after each product. */
    void *carries;
    unsigned *tickets;
    /* Only after spfi_partition_flag_rows: a bit for each entry, set on the last of its row, and a
     * bit for each row, set if it has entries. The second is NULL if every row has. */
    uint32_t *row_ends;
    uint32_t *occupied;
} spfi_partition;

/* What to partition: `blocks` column blocks of `rows` rows each, one after another under one array
 * of offsets. No tile spans two column blocks. */
typedef struct {
    spfi_indices offsets;
    int64_t rows, nnz;
    int32_t blocks;
    spf_type type;
    bool needs_equal_tiles; /* since they are dealt out beforehand, or in column blocks */
} spfi_workload;

/* `first_tiles` is a host array that receives each column block's first tile and then the count.
 * With one column block it may be NULL. */
spf_status spfi_partition_build(spfi_pool *pool, const spfi_workload *work, spfi_partition *out,
                                int32_t *first_tiles);

spf_status spfi_partition_flag_rows(spfi_pool *pool, const spfi_workload *work,
                                    spfi_partition *partition);

spf_status spfi_has_empty_rows(spf_context *ctx, const spfi_workload *work, bool *answer);

static inline int64_t spfi_resident_warps(spf_type type)
{
    return SPFI_RESIDENT_WARPS(spf_type_size(type));
}

SPFI_INLINE int64_t spfi_tile_origin(int64_t position)
{
    return position & ~(int64_t)(SPFI_STEP_ALIGNMENT - 1);
}

SPF_END_DECLARATIONS

#endif
