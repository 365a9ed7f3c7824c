/* A sliced DIA times a vector on the CPU, by diagonals (Madsen, Rodrigue and Karush, 1976). A lane
 * takes a row, so x is loaded and not gathered. Threads take runs of slices of equal work. */
#ifndef SPFI_FORMATS_PACKED_DIA_CPU_H
#define SPFI_FORMATS_PACKED_DIA_CPU_H

#include "formats/cpu/row_sums.h"
#include "formats/packed/packed.h"

/* Rows whose sums stay in registers while the diagonals pass: a mask word's, or 8 vectors'. */
enum { STRIP_ROWS = 8 * LANES < 32 ? 8 * LANES : 32, STRIP_VECTORS = STRIP_ROWS / LANES };

typedef struct {
    const spfi_dia *dia;
    const element *x;
    spfi_slice slice;
    spfi_shortcuts shortcuts;
    int64_t row; /* its first */
    bool conjugates;
} slice_view;

/* Adds one diagonal. It is called with constant flags, so each of its four forms has no branch. */
SPFI_KERNEL_INLINE void strip_add(lanes sums[STRIP_VECTORS], const spfi_value *values,
                                  bool constant, bool conjugates, const element *x, uint32_t mask,
                                  bool masked)
{
    typedef uint32_t lane_bits __attribute__((vector_size(SPFI_VECTOR_BYTES)));
    const lane_bits first_bits = ((lane_bits){0} + 1) << (lane_bits)lane_numbers();
    SPFI_UNROLL
    for (int v = 0; v < STRIP_VECTORS; v++) {
        const int64_t first = (int64_t)v * LANES;
        const lanes terms =
            constant ? spfi_factor_of(*values, conjugates) * lanes_load(x + first)
                     : lanes_of_values(values + first, conjugates) * lanes_load(x + first);
        const lane_bits bits = first_bits << (uint32_t)first;
        sums[v] += masked ? lanes_keep(terms, (bits & mask) == bits) : terms;
    }
}

/* The mirrors of a strip of diagonal d. Those that lie in two slices are brought together. */
SPFI_KERNEL_INLINE const spfi_value *mirrors_of(const spfi_dia *dia, int64_t d, int64_t within,
                                                spfi_value joined[2 * STRIP_ROWS])
{
    const spfi_value *own = (const spfi_value *)dia->values + spfi_dia_slot(d, within);
    const spfi_mirror mirror = dia->mirrors[d];
    const int64_t low_rows = spfi_mirror_split(dia->offsets[d]) - within;
    if (low_rows <= 0 || low_rows >= STRIP_ROWS)
        return own + (low_rows <= 0 ? mirror.high : mirror.low);
    if (mirror.low == 0 || mirror.high == 0)
        return own;
    memcpy(joined, own + (low_rows - STRIP_ROWS + mirror.low), STRIP_ROWS * sizeof *own);
    memcpy(joined + STRIP_ROWS, own + (low_rows + mirror.high), STRIP_ROWS * sizeof *own);
    return joined + STRIP_ROWS - low_rows;
}

/* The strip that begins `within` rows into a slice, all of whose diagonals lie inside the matrix.
 */
SPFI_KERNEL_INLINE void slice_strip(const slice_view *s, int64_t within, output out)
{
    const uint32_t full = UINT32_MAX >> (32 - STRIP_ROWS);
    const spfi_dia *dia = s->dia;
    /* The next slice is prefetched in the order of memory, as much as this one reads. Two
     * would not fit the L1 cache. */
    const uint32_t unread = s->shortcuts.constant | s->shortcuts.mirrored;
    const int skipped = spfi_bit_count(unread & ~(unread + 1));
    const spfi_value *upcoming = (const spfi_value *)dia->values +
                                 (s->slice.first + skipped) * SPFI_SLICE_ROWS +
                                 within * (s->slice.count - skipped);
    spfi_value joined[2 * STRIP_ROWS];
    const int64_t next_slice =
        (int64_t)s->slice.count * SPFI_SLICE_ROWS * (int64_t)sizeof *upcoming;
    lanes sums[STRIP_VECTORS] = {0};
    SPFI_UNROLL
    for (int line = 0; line < STRIP_ROWS; line += LINE_ELEMENTS)
        prefetch_at((uintptr_t)out.y,
                    (s->row + within + 2 * SPFI_SLICE_ROWS + line) * SPFI_ELEMENT_BYTES);
    for (int i = 0; i < s->slice.count; i++) {
        const int64_t d = s->slice.first + i;
        const int64_t slot = d * SPFI_SLICE_ROWS + within;
        const uint32_t mask =
            dia->masks[d * SPFI_SLICE_WORDS + (within >> 5)] >> (within & 31) & full;
        const element *x = s->x + s->row + within + dia->offsets[d];
        const spfi_value *values = (const spfi_value *)dia->values + slot;
        const spfi_value *constant = (const spfi_value *)dia->constants + d;
        if ((s->shortcuts.constant >> i & 1) != 0) {
            if (mask == full)
                strip_add(sums, constant, true, s->conjugates, x, mask, false);
            else
                strip_add(sums, constant, true, s->conjugates, x, mask, true);
            continue;
        }
        if ((s->shortcuts.mirrored >> i & 1) != 0)
            values = mirrors_of(dia, d, within, joined);
        SPFI_UNROLL
        for (int line = 0; line < STRIP_ROWS; line += LINE_ELEMENTS)
            if (i >= skipped)
                prefetch_to_l2((uintptr_t)(upcoming + (int64_t)(i - skipped) * STRIP_ROWS + line),
                               next_slice);
        if (mask == full)
            strip_add(sums, values, false, s->conjugates, x, mask, false);
        else
            strip_add(sums, values, false, s->conjugates, x, mask, true);
    }
    SPFI_UNROLL
    for (int v = 0; v < STRIP_VECTORS; v++)
        put_lanes(out, s->row + within + (int64_t)v * LANES, sums[v]);
}

/* The `rows` rows of a strip that the edge of the matrix cuts. */
SPFI_KERNEL void slice_edge(const slice_view *s, int64_t within, int64_t rows, output out)
{
    const spfi_dia *dia = s->dia;
    const spfi_value *values = dia->values;
    element sums[STRIP_ROWS] = {0};
    for (int64_t d = s->slice.first; d < s->slice.first + s->slice.count; d++) {
        const int64_t slot = d * SPFI_SLICE_ROWS + within;
        const int64_t column = s->row + within + dia->offsets[d];
        const uint32_t mask = dia->masks[slot / 32] >> slot % 32;
        for (int64_t i = 0; i < rows; i++)
            if ((mask >> i & 1) != 0)
                sums[i] += spfi_factor_of(values[slot + i], s->conjugates) * s->x[column + i];
    }
    for (int64_t i = 0; i < rows; i++)
        put_row(out, s->row + within + i, sums[i]);
}

SPFI_KERNEL void dia_slices(const spf_matrix *a, const spfi_spmv *spmv, int64_t begin, int64_t end)
{
    const spfi_dia dia = spfi_packed_of(a)->dia;
    const output out = output_of(spmv);
    for (int64_t index = begin; index < end; index++) {
        const slice_view s = {&dia,
                              spmv->x,
                              dia.slices[index],
                              dia.shortcuts[index],
                              index * SPFI_SLICE_ROWS,
                              spmv->conjugates};
        const int32_t count = s.slice.count;
        const int64_t least = count > 0 ? dia.offsets[s.slice.first] : 0;
        const int64_t most = count > 0 ? dia.offsets[s.slice.first + count - 1] : 0;
        for (int64_t within = 0; within < SPFI_SLICE_ROWS; within += STRIP_ROWS) {
            const int64_t row = s.row + within;
            if (row + least >= 0 && row + STRIP_ROWS <= spfi_min(a->rows, a->cols - most))
                slice_strip(&s, within, out);
            else
                slice_edge(&s, within, spfi_min(STRIP_ROWS, a->rows - row), out);
        }
    }
}

static int64_t slice_count(const spf_matrix *a)
{
    return spfi_ceil_div(a->rows, SPFI_SLICE_ROWS);
}

static int64_t work_before(const void *matrix, int64_t index)
{
    const int64_t slices = slice_count(matrix);
    const spfi_slice slice = spfi_packed_of(matrix)->dia.slices[spfi_min(index, slices - 1)];
    return spfi_cpu_work(index, slice.first + (index == slices ? slice.count : 0)) *
           SPFI_SLICE_ROWS;
}

static int64_t first_slice(const spf_matrix *a, int part, int parts)
{
    return spfi_first_unit(slice_count(a), work_before, a, part, parts);
}

/* In cache an entry on a diagonal takes about half the time of one with a column. */
static int parts_for(const spf_matrix *a, int64_t vectors)
{
    return spfi_cpu_parts(a->ctx, work_before(a, slice_count(a)) / 2 * vectors);
}

#endif
