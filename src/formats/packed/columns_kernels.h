/* Choosing and writing each task's column codes. */
#ifndef SPFI_FORMATS_PACKED_COLUMNS_KERNELS_H
#define SPFI_FORMATS_PACKED_COLUMNS_KERNELS_H

#include "backend/kernel.h"
#include "formats/packed/columns.h"

/* Each task's codes start on a cache line, and so a page table takes a whole one. */
enum { CODE_ALIGNMENT = 16, TILE_ALIGNMENT = 128 };

typedef struct {
    const spfi_task *tasks;
    const int32_t *plain;
    int64_t *starts; /* each task's bytes, and later their prefix sums */
    spfi_columns out;
    int spare_codes; /* zeros after a task's own, for the CPU's vectors to run on into */
} choose_columns_args;

typedef struct {
    int32_t first_columns[SPFI_PAGES];
    int count;
} page_set;

/* The number of the page of each lane's column. New pages are added while there is room, and a lane
 * whose page finds none gets SPFI_PAGES. */
SPFI_TEAM_INLINE int page_of(page_set *pages, int32_t column)
{
    const int32_t first = column & ~SPFI_PAGE_MASK;
    int page = 0;
    while (page < pages->count && pages->first_columns[page] != first)
        page++;
    while (pages->count < SPFI_PAGES && spfi_team_any(page == pages->count)) {
        const bool is_new = page == pages->count;
        const int32_t added = spfi_team_min(is_new ? first : INT32_MAX);
        pages->first_columns[pages->count++] = added;
        page += is_new && first != added;
    }
    return page;
}

/* This lane's index in a round of the team that starts at `round`. Lanes past the end repeat the
 * last index, so that they can keep in step. */
SPFI_TEAM_INLINE int index_in_round(int round, int count)
{
    return (int)spfi_min(round + spfi_team_lane(), count - 1);
}

SPFI_TEAM_INLINE bool fits_pages(const int32_t *columns, int count)
{
    page_set pages;
    pages.count = 0;
    for (int round = 0; round < count; round += SPFI_TEAM_LANES) {
        const int i = index_in_round(round, count);
        if (spfi_team_any(i == 0 || (columns[i] ^ columns[i - 1]) > SPFI_PAGE_MASK) &&
            spfi_team_any(page_of(&pages, columns[i]) == SPFI_PAGES))
            return false;
    }
    return true;
}

SPFI_INLINE int common_divisor(int a, int b)
{
    while (b != 0) {
        const int rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* The longest run, up to SPFI_LONGEST_RUN, into which the columns divide. */
SPFI_TEAM_INLINE int run_length_of(const int32_t *columns, int count)
{
    int period = count;
    for (int round = 1; round < count; round += SPFI_TEAM_LANES) {
        const int i = index_in_round(round, count);
        if (columns[i] - 1 != columns[i - 1])
            period = common_divisor(i, period);
        if (spfi_team_any(period == 1))
            return 1;
    }
    int run = SPFI_LONGEST_RUN;
    while (spfi_team_any(period % run != 0))
        run--;
    return run;
}

SPFI_TEAM_INLINE void choose_columns(const choose_columns_args *k, int64_t task)
{
    const int64_t begin = k->tasks[task].position;
    const int count = (int)(k->tasks[task + 1].position - begin);
    const int32_t *columns = k->plain + begin;
    int32_t least = INT32_MAX;
    int32_t most = 0;
    for (int i = spfi_team_lane(); i < count; i += SPFI_TEAM_LANES) {
        least = columns[i] < least ? columns[i] : least;
        most = columns[i] > most ? columns[i] : most;
    }
    least = spfi_team_min(least);
    most = spfi_team_max(most);
    spfi_column_tile tile = {0, least, SPFI_COLUMNS_OFFSET16, 1, 0};
    int64_t code_bytes = 2;
    if (most - least >= 1 << 16 && fits_pages(columns, count)) {
        tile.kind = SPFI_COLUMNS_PAGED16;
        tile.start = TILE_ALIGNMENT;
    } else if (most - least >= 1 << 16) {
        tile.kind = most - least < 1 << 24 ? SPFI_COLUMNS_OFFSET24 : SPFI_COLUMNS_PLAIN;
        code_bytes = tile.kind == SPFI_COLUMNS_OFFSET24 ? 3 : 4;
    }
    if (count > 0) {
        tile.run = (uint8_t)(code_bytes == 2 ? run_length_of(columns, count) : 1);
        /* A lane of the product holds the codes of four runs, and would meet five of these. */
        if (tile.run == 2 && begin % 2 != 0)
            tile.run = 1;
        const int64_t used =
            tile.run > 1 ? count / tile.run : begin + count - spfi_task_origin(begin);
        tile.codes = (uint16_t)(spfi_round_up(used, CODE_ALIGNMENT) + k->spare_codes);
    }
    if (spfi_team_lane() != 0)
        return;
    k->out.tiles[task] = tile;
    k->starts[task] = tile.start + spfi_round_up(tile.codes * code_bytes, TILE_ALIGNMENT);
}
SPFI_TEAM_KERNEL(choose_columns)

typedef choose_columns_args place_columns_args;

SPFI_INLINE void place_columns(const place_columns_args *k, int64_t task)
{
    k->out.tiles[task].start += k->starts[task];
    for (int64_t step = spfi_ceil_div(k->tasks[task].position, SPFI_STEP_ENTRIES);
         step * SPFI_STEP_ENTRIES < k->tasks[task + 1].position; step++)
        k->out.task_hints[step] = (int32_t)task;
}
SPFI_MAP_KERNEL(place_columns)

typedef choose_columns_args write_columns_args;

SPFI_TEAM_INLINE void write_columns(const write_columns_args *k, int64_t task)
{
    const spfi_column_tile tile = k->out.tiles[task];
    const int64_t begin = k->tasks[task].position;
    const int count = (int)(k->tasks[task + 1].position - begin) / tile.run;
    const int first_code = tile.run > 1 ? 0 : (int)(begin - spfi_task_origin(begin));
    page_set pages;
    pages.count = 0;
    for (int round = 0; round < count; round += SPFI_TEAM_LANES) {
        const int i = index_in_round(round, count);
        const int32_t column = k->plain[begin + (int64_t)i * tile.run];
        int32_t offset = column - tile.base;
        if (tile.kind == SPFI_COLUMNS_PAGED16)
            offset = page_of(&pages, column) << SPFI_PAGE_BITS | (column & SPFI_PAGE_MASK);
        else if (tile.kind == SPFI_COLUMNS_OFFSET24)
            spfi_high_bytes(&k->out, &tile)[first_code + i] = (uint8_t)(offset >> 16);
        else if (tile.kind == SPFI_COLUMNS_PLAIN)
            spfi_high_halves(&k->out, &tile)[first_code + i] = (uint16_t)(offset >> 16);
        spfi_low_codes(&k->out, &tile)[first_code + i] = (uint16_t)offset;
    }
    for (int page = spfi_team_lane(); page < pages.count; page += SPFI_TEAM_LANES)
        spfi_page_table(&k->out, &tile)[page] = pages.first_columns[page];
}
SPFI_TEAM_KERNEL(write_columns)

typedef spfi_column_census column_census_state;

typedef struct {
    const spfi_task *tasks;
    const spfi_column_tile *tiles;
    spfi_column_census *result;
} column_census_args;

SPFI_INLINE void column_census(const column_census_args *k, int64_t task,
                               spfi_column_census *census)
{
    const int64_t entries = k->tasks[task + 1].position - k->tasks[task].position;
    census->of_kind[k->tiles[task].kind] += entries;
    census->in_runs += k->tiles[task].run > 1 ? entries : 0;
}

SPFI_INLINE void column_census_merge(spfi_column_census *census, const spfi_column_census *other)
{
    for (int kind = 0; kind < SPFI_COLUMN_KINDS; kind++)
        census->of_kind[kind] += other->of_kind[kind];
    census->in_runs += other->in_runs;
}

SPFI_INLINE void column_census_finish(const column_census_args *k, const spfi_column_census *census)
{
    *k->result = *census;
}
SPFI_REDUCE_KERNEL(column_census)

#endif
