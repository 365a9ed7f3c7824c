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

/* The number of the column's page, which is added if it is new. SPFI_PAGES if there is no room. */
SPFI_INLINE int page_of(page_set *pages, int32_t column)
{
    const int32_t first = column & ~SPFI_PAGE_MASK;
    int page = 0;
    while (page < pages->count && pages->first_columns[page] != first)
        page++;
    if (page == pages->count && page < SPFI_PAGES)
        pages->first_columns[pages->count++] = first;
    return page;
}

SPFI_INLINE bool fits_pages(const int32_t *columns, int count)
{
    page_set pages;
    pages.count = 0;
    for (int i = 0; i < count; i++)
        if ((i == 0 || (columns[i] ^ columns[i - 1]) > SPFI_PAGE_MASK) &&
            page_of(&pages, columns[i]) == SPFI_PAGES)
            return false;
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
SPFI_INLINE int run_length_of(const int32_t *columns, int count)
{
    int period = count;
    for (int i = 1; i < count && period > 1; i++)
        if (columns[i] - 1 != columns[i - 1])
            period = common_divisor(i, period);
    int run = SPFI_LONGEST_RUN;
    while (period % run != 0)
        run--;
    return run;
}

SPFI_INLINE void choose_columns(const choose_columns_args *k, int64_t task)
{
    const int64_t begin = k->tasks[task].position;
    const int count = (int)(k->tasks[task + 1].position - begin);
    const int32_t *columns = k->plain + begin;
    int32_t least = INT32_MAX;
    int32_t most = 0;
    for (int i = 0; i < count; i++) {
        least = columns[i] < least ? columns[i] : least;
        most = columns[i] > most ? columns[i] : most;
    }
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
    k->out.tiles[task] = tile;
    k->starts[task] = tile.start + spfi_round_up(tile.codes * code_bytes, TILE_ALIGNMENT);
}
SPFI_MAP_KERNEL(choose_columns)

typedef choose_columns_args write_columns_args;

SPFI_INLINE void write_columns(const write_columns_args *k, int64_t task)
{
    const int64_t begin = k->tasks[task].position;
    const int64_t end = k->tasks[task + 1].position;
    spfi_column_tile tile = k->out.tiles[task];
    page_set pages;
    pages.count = 0;
    tile.start += k->starts[task];
    k->out.tiles[task] = tile;
    for (int64_t step = spfi_ceil_div(begin, SPFI_STEP_ENTRIES); step * SPFI_STEP_ENTRIES < end;
         step++)
        k->out.task_hints[step] = (int32_t)task;

    int64_t code = tile.run > 1 ? 0 : begin - spfi_task_origin(begin);
    for (int64_t i = begin; i < end; i += tile.run, code++) {
        int32_t offset = k->plain[i] - tile.base;
        if (tile.kind == SPFI_COLUMNS_PAGED16)
            offset =
                page_of(&pages, k->plain[i]) << SPFI_PAGE_BITS | (k->plain[i] & SPFI_PAGE_MASK);
        else if (tile.kind == SPFI_COLUMNS_OFFSET24)
            spfi_high_bytes(&k->out, &tile)[code] = (uint8_t)(offset >> 16);
        else if (tile.kind == SPFI_COLUMNS_PLAIN)
            spfi_high_halves(&k->out, &tile)[code] = (uint16_t)(offset >> 16);
        spfi_low_codes(&k->out, &tile)[code] = (uint16_t)offset;
    }
    for (int page = 0; page < pages.count; page++)
        spfi_page_table(&k->out, &tile)[page] = pages.first_columns[page];
}
SPFI_MAP_KERNEL(write_columns)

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
