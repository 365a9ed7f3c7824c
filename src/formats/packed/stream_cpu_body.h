/* The CPU kernel for the stream. CSR's kernels take 16-bit offsets as they are. Any other columns
 * of a task, and its values if they are coded, are first unpacked into the cache with vectors. */
#ifndef SPFI_FORMATS_PACKED_STREAM_CPU_BODY_H
#define SPFI_FORMATS_PACKED_STREAM_CPU_BODY_H

#include "formats/packed/runs_cpu_body.h"

/* A task's ends may each move by half a row, and it is unpacked in whole vectors from its origin.
 */
enum { TASK_BUFFER = 2 * SPFI_CPU_TASK_WORK + 8 * SPFI_STEP_ALIGNMENT + CSR_OVERRUN };

/* Unpacks all of a tile's codes, which come in multiples of 16. */
SPFI_KERNEL void unpack_codes(const spfi_columns *columns, spfi_column_tile tile, int32_t *to)
{
    const uint16_t *low = spfi_low_codes(columns, &tile);
    const uint8_t *high_bytes = spfi_high_bytes(columns, &tile);
    const uint16_t *high_halves = spfi_high_halves(columns, &tile);
    if (tile.kind == SPFI_COLUMNS_OFFSET16) {
        for (int i = 0; i < tile.codes; i += WORDS)
            words_store(to + i, words_of_halves(low + i) + tile.base);
    } else if (tile.kind == SPFI_COLUMNS_PAGED16) {
        int32_t pages[SPFI_PAGES];
        memcpy(pages, spfi_page_table(columns, &tile), sizeof pages);
        for (int i = 0; i < tile.codes; i += WORDS) {
            const lane_words codes = words_of_halves(low + i);
            words_store(to + i,
                        words_look_up(pages, codes >> SPFI_PAGE_BITS) + (codes & SPFI_PAGE_MASK));
        }
    } else if (tile.kind == SPFI_COLUMNS_OFFSET24) {
        for (int i = 0; i < tile.codes; i += WORDS)
            words_store(to + i, words_of_halves(low + i) + (words_of_bytes(high_bytes + i) << 16) +
                                    tile.base);
    } else {
        for (int i = 0; i < tile.codes; i += WORDS)
            words_store(to + i, words_of_halves(low + i) +
                                    (words_of_halves(high_halves + i) << 16) + tile.base);
    }
}

/* Each run's vectors reach into the next run, which then overwrites them. */
SPFI_KERNEL void unpack_runs(const int32_t *firsts, int64_t run, int64_t count, int32_t *to)
{
    typedef uint32_t four __attribute__((vector_size(4 * sizeof(uint32_t))));
    for (int64_t within = (run - 1) / 4 * 4; within >= 0; within -= 4) {
        const four steps = (four){0, 1, 2, 3} + (uint32_t)within;
        const int32_t *first = firsts;
        for (int64_t i = within; i < count; i += run) {
            const four columns = steps + (uint32_t)*first++;
            memcpy(to + i, &columns, sizeof columns);
        }
    }
}

SPFI_KERNEL void unpack_values(const spfi_dictionary *dictionary, int64_t origin, int64_t end,
                               real *to)
{
    const real *table = dictionary->table;
    const uint8_t *codes = dictionary->codes + origin;
    int64_t i = 0;
    for (; i + LANES <= end - origin; i += LANES) {
        real elements[LANES];
        SPFI_UNROLL
        for (int lane = 0; lane < LANES; lane++)
            elements[lane] = table[codes[i + lane]];
        lanes_store(to + i, lanes_of(elements));
    }
    for (; i < end - origin; i++)
        to[i] = table[codes[i]];
    memset(to + i, 0, LINE_REALS * sizeof *to);
}

/* Points the prefetches of a task at the next one's codes, which follow its own. */
SPFI_KERNEL_INLINE void prefetch_next_task(const spfi_columns *columns, spfi_column_tile tile,
                                           csr_entries *e)
{
    const int64_t code_bytes =
        2 + (tile.kind == SPFI_COLUMNS_OFFSET24) + 2 * (tile.kind == SPFI_COLUMNS_PLAIN);
    e->upcoming = (uintptr_t)spfi_low_codes(columns, &tile) + tile.codes * code_bytes;
    e->upcoming_stride = tile.run > 1 ? 1 : code_bytes;
}

/* Completes the view with the task's columns, and multiplies. */
SPFI_KERNEL_INLINE void stream_task(const spfi_stream *stream, spfi_column_tile tile, csr_view view,
                                    spfi_cpu_boundary from, spfi_cpu_boundary to, int64_t cols,
                                    spfi_cpu_pieces *pieces)
{
    _Alignas(64) int32_t columns[TASK_BUFFER];
    _Alignas(64) int32_t firsts[TASK_BUFFER / 2];
    csr_entries *e = &view.entries;
    if (tile.run > 1) {
        unpack_codes(&stream->columns, tile, firsts);
        e->columns = firsts;
        if (runs_are_whole(&view, from, to, tile, cols)) {
            runs_rows(&view, from.row, to.row, tile.run);
            return;
        }
        unpack_runs(firsts, tile.run, to.position - from.position, columns);
    } else if (tile.kind == SPFI_COLUMNS_OFFSET16) {
        e->narrow_columns = spfi_low_codes(&stream->columns, &tile);
        e->x += tile.codes > 0 ? tile.base : 0;
        csr_view_range(&view, from, to, pieces);
        return;
    } else {
        unpack_codes(&stream->columns, tile, columns);
    }
    e->columns = columns;
    memset(columns + (to.position - e->origin), 0, CSR_OVERRUN * sizeof *columns);
    for (int i = 0; e->scattered && i < X_AHEAD; i++)
        __builtin_prefetch(e->x + columns[from.position - e->origin + i]);
    csr_view_range(&view, from, to, pieces);
}

/* Pieces are numbered from `first_piece`, which is y's first row. */
SPFI_KERNEL void stream_tasks(const spf_matrix *a, const spfi_product *product, int64_t first_piece,
                              int64_t begin, int64_t end, spfi_cpu_pieces *pieces)
{
    _Alignas(64) real values[TASK_BUFFER];
    const spfi_packed *packed = spfi_packed_of(a);
    const spfi_stream *stream = &packed->stream;
    const int64_t cols = stream->locality.order != NULL ? stream->locality.used_columns : a->cols;
    const int32_t coded_values = spfi_values_are_intact(packed) ? stream->dictionary.size : 0;
    csr_view view = {
        {.x = product->x, .scattered = stream->scattered}, stream->offsets, output_of(product)};
    csr_entries *e = &view.entries;
    view.offsets.data = (char *)view.offsets.data + first_piece * spfi_index_size(view.offsets);
    for (int i = 0; coded_values == 1 && i < TASK_BUFFER; i++)
        values[i] = *(const real *)stream->dictionary.table;
    for (int64_t task = begin; task < end; task++) {
        const spfi_task *t = stream->schedule.tasks + task;
        const spfi_column_tile tile = stream->columns.tiles[task];
        e->origin = tile.run > 1 || tile.codes == 0 ? t->position : spfi_task_origin(t->position);
        e->values = coded_values > 0 ? values : (const real *)stream->values + e->origin;
        e->safe_end = stream->nnz - LINE_REALS - e->origin;
        if (coded_values > 1)
            unpack_values(&stream->dictionary, e->origin, t[1].position, values);
        prefetch_next_task(&stream->columns, tile, e);
        stream_task(stream, tile, view, (spfi_cpu_boundary){t[0].row - first_piece, t[0].position},
                    (spfi_cpu_boundary){t[1].row - first_piece, t[1].position}, cols, pieces);
    }
}

#endif
