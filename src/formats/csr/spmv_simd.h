/* CSR's CPU kernels, which PACKED's compressed CSR uses too. Entries are multiplied a vector or a
 * cache line of values at a time, running on into the next row; only the last few are taken singly,
 * so that nothing is read past the arrays. */
#ifndef SPFI_FORMATS_CSR_SPMV_SIMD_H
#define SPFI_FORMATS_CSR_SPMV_SIMD_H

#include "formats/cpu/row_sums.h"

/* How far ahead x is prefetched, in entries, and the offsets, in rows. */
enum { X_AHEAD = 144, OFFSETS_AHEAD = 2 * STRETCH_ROWS, CSR_OVERRUN = X_AHEAD + LINE_ELEMENTS };
/* Summing directly reads the matrix at a steadier pace, which counts for more with wider values. */
enum { SHORTEST_DIRECT_MEAN = LANES == 1 ? 2 : sizeof(spfi_value) > sizeof(float) ? 6 : 20 };

/* The entries from the position `origin` on, numbered from 0. */
typedef struct {
    int64_t origin;
    /* One of these is NULL. */
    const int32_t *columns;
    const uint16_t *narrow_columns;
    const spfi_value *values;
    const element *x;
    int64_t safe_end; /* entries before this may run on */
    bool scattered, conjugates;
    bool uniform; /* all of `values` equal `value` */
    spfi_factor value;
    /* With entry i, the address upcoming + i * upcoming_stride is prefetched for later columns. */
    uintptr_t upcoming;
    int64_t upcoming_stride;
} csr_entries;

/* What a kernel is compiled for, so that its loops need not ask. Beside 32-bit columns, reading a
 * uniform value again costs nothing that can be measured. */
typedef struct {
    bool narrow, uniform;
} csr_form;

/* Calls kernel(form, ...) with the entries' form as a constant. A file that has more than CSR's own
 * defines CSR_EVERY_FORM first. */
#ifdef CSR_EVERY_FORM
#define CSR_IN_FORM(e, kernel, ...)                                                                \
    ((e).narrow_columns == NULL ? kernel((csr_form){false, false}, __VA_ARGS__)                    \
     : (e).uniform              ? kernel((csr_form){true, true}, __VA_ARGS__)                      \
                                : kernel((csr_form){true, false}, __VA_ARGS__))
#else
#define CSR_IN_FORM(e, kernel, ...) kernel((csr_form){false, false}, __VA_ARGS__)
#endif

SPFI_KERNEL_INLINE void csr_prefetch_values(csr_form form, csr_entries e, int64_t i)
{
    if (!form.uniform)
        prefetch_at((uintptr_t)(e.values + i), ENTRIES_AHEAD * sizeof *e.values);
}

/* Asks for what follows the line of entries at i. */
SPFI_KERNEL_INLINE void csr_prefetch(csr_form form, csr_entries e, int64_t i)
{
    csr_prefetch_values(form, e, i);
    prefetch_at(e.upcoming, i * e.upcoming_stride);
    if (!form.narrow && e.scattered) {
        SPFI_UNROLL
        for (int k = 0; k < LINE_ELEMENTS; k++)
            __builtin_prefetch(e.x + e.columns[i + X_AHEAD + k]);
    }
}

SPFI_KERNEL_INLINE element csr_term(csr_form form, csr_entries e, int64_t i)
{
    return spfi_factor_of(e.values[i], e.conjugates) *
           e.x[form.narrow ? e.narrow_columns[i] : e.columns[i]];
}

SPFI_KERNEL_INLINE lanes csr_terms(csr_form form, csr_entries e, int64_t i)
{
    const lanes of_x =
        form.narrow ? lanes_gather16(e.x, e.narrow_columns + i) : lanes_gather(e.x, e.columns + i);
    if (form.uniform)
        return e.value * of_x;
    return lanes_of_values(e.values + i, e.conjugates) * of_x;
}

/* The products at the positions from `first` to `last`, summed into lanes. */
SPFI_KERNEL_INLINE lanes csr_row_parts(csr_form form, csr_entries e, int64_t first, int64_t last)
{
    const int64_t end = last - e.origin;
    const int64_t vector_end = spfi_min(end, e.safe_end);
    int64_t i = first - e.origin;
    lanes sums = {0};
    for (; i + LINE_ELEMENTS <= vector_end; i += LINE_ELEMENTS) {
        lanes line = csr_terms(form, e, i);
        csr_prefetch(form, e, i);
        SPFI_UNROLL
        for (int k = LANES; k < LINE_ELEMENTS; k += LANES)
            line += csr_terms(form, e, i + k);
        sums += line;
    }
    if (end > e.safe_end) {
        element rest = 0;
        for (; i < end; i++)
            rest += csr_term(form, e, i);
        return sums + (lanes){rest};
    }
    csr_prefetch(form, e, i);
    for (; i < end; i += LANES)
        sums += lanes_keep_first(csr_terms(form, e, i), spfi_min(end - i, LANES));
    return sums;
}

/* Rows are numbered from the first of `offsets`, which is also the first of out.y. */
typedef struct {
    csr_entries entries;
    spfi_indices offsets;
    output out;
} csr_view;

SPFI_KERNEL spfi_wide csr_view_sum(const csr_view *view, int64_t first, int64_t last)
{
    return lanes_sum(CSR_IN_FORM(view->entries, csr_row_parts, view->entries, first, last));
}

SPFI_KERNEL_INLINE void csr_each_row(csr_form form, csr_view v, int64_t row, int64_t end)
{
    int64_t first = spfi_index(v.offsets, row);
    while (row < end) {
        const int count = (int)spfi_min(4, end - row);
        lanes parts[4];
        for (int i = 0; i < count; i++) {
            const int64_t last = spfi_index(v.offsets, row + i + 1);
            parts[i] = csr_row_parts(form, v.entries, first, last);
            first = last;
        }
        if (count == 4)
            put_four_rows(v.out, row, parts);
        else
            for (int i = 0; i < count; i++)
                put_row(v.out, row + i, lanes_sum(parts[i]));
        row += count;
    }
}

SPFI_KERNEL void csr_rows_singly(const csr_view *view, int64_t row, int64_t end)
{
    CSR_IN_FORM(view->entries, csr_each_row, *view, row, end);
}

SPFI_KERNEL_INLINE void csr_fill(csr_form form, csr_entries e, int64_t first, int64_t last,
                                 element *terms)
{
    const int64_t end = last - e.origin;
    if (end > e.safe_end) {
        for (int64_t i = first - e.origin; i < end; i++)
            *terms++ = csr_term(form, e, i);
        return;
    }
    for (int64_t i = first - e.origin; i < end; i += LINE_ELEMENTS, terms += LINE_ELEMENTS) {
        csr_prefetch(form, e, i);
        SPFI_UNROLL
        for (int k = 0; k < LINE_ELEMENTS; k += LANES)
            lanes_store(terms + k, csr_terms(form, e, i + k));
    }
}

/* The rows from `row` to `end`, whose number is a multiple of 4. */
SPFI_KERNEL void csr_blocks(const csr_view *view, int64_t row, int64_t end, int32_t width)
{
    _Alignas(64) element terms[BLOCK_BUFFER];
    int32_t narrowed[BLOCK_ROWS + 1] = {0};
    const csr_view v = *view;
    for (; row < end; row += BLOCK_ROWS) {
        const int count = (int)spfi_min(BLOCK_ROWS, end - row);
        const int64_t first = spfi_index(v.offsets, row);
        const int64_t last = spfi_index(v.offsets, row + count);
        prefetch_at((uintptr_t)v.offsets.data, (row + OFFSETS_AHEAD) * spfi_index_size(v.offsets));
        if (last == first && v.out.beta == 1)
            continue;
        if (last - first > (int64_t)count * LONGEST_BUFFERED_MEAN) {
            csr_rows_singly(view, row, row + count);
            continue;
        }
        const int32_t *starts = block_starts(v.offsets, row, count, narrowed);
        CSR_IN_FORM(v.entries, csr_fill, v.entries, first, last, terms);
        sum_block(terms, starts, count, width, v.out, row);
    }
}

/* As csr_row_parts, for the entries from i to `end`, if they may run on and x is not scattered. */
SPFI_KERNEL_INLINE lanes csr_direct_parts(csr_form form, csr_entries e, int64_t i, int64_t end)
{
    lanes sums = {0};
    csr_prefetch_values(form, e, i);
    if (form.narrow)
        prefetch_at(e.upcoming, i * (int64_t)sizeof *e.narrow_columns);
    while (i < end - LANES) {
        sums += csr_terms(form, e, i);
        i = sole_counter(i + LANES);
        csr_prefetch_values(form, e, i);
    }
    return sums + lanes_keep_first(csr_terms(form, e, i), end - i);
}

/* Row r of the view has the entries from starts[r] - origin to starts[r + 1] - origin. */
SPFI_KERNEL_INLINE void csr_each_direct_row(csr_form form, csr_view v, const int32_t *starts,
                                            int64_t origin, int64_t count)
{
    int64_t first = starts[0] - origin;
    int64_t row = 0;
    for (; row + 4 <= count; row += 4) {
        lanes parts[4];
        prefetch_at((uintptr_t)(starts + row), OFFSETS_AHEAD * sizeof *starts);
        SPFI_UNROLL
        for (int i = 0; i < 4; i++) {
            const int64_t last = starts[row + i + 1] - origin;
            parts[i] = csr_direct_parts(form, v.entries, first, last);
            first = last;
        }
        put_four_rows(v.out, row, parts);
    }
    for (; row < count; row++)
        put_row(v.out, row,
                lanes_sum(csr_direct_parts(form, v.entries, starts[row] - origin,
                                           starts[row + 1] - origin)));
}

/* At most a stretch of rows, with no buffer. Inlined, it would run short of registers. */
SPFI_KERNEL __attribute__((noinline)) void csr_direct_rows(const csr_view *view, int64_t row,
                                                           int64_t end)
{
    int32_t narrowed[STRETCH_ROWS + 1];
    csr_view v = *view;
    const int32_t *starts = block_starts(v.offsets, row, (int)(end - row), narrowed);
    const int64_t origin = starts[0] - (spfi_index(v.offsets, row) - v.entries.origin);
    v.out.y += row;
    CSR_IN_FORM(v.entries, csr_each_direct_row, v, starts, origin, end - row);
}

/* Where x is gathered by separate loads, those still queue while a row's mispredicted end is put
 * right, and the buffer would only add to them. It pays for the shortest rows, and for a scattered
 * x, whose misses its long loops overlap. */
SPFI_KERNEL_INLINE bool csr_sums_directly(const csr_view *view, int64_t row, int64_t end)
{
    const int64_t last = spfi_index(view->offsets, end);
    const int64_t entries = last - spfi_index(view->offsets, row);
    const bool prefetches_x = view->entries.scattered && view->entries.narrow_columns == NULL;
    return !prefetches_x && entries >= (end - row) * SHORTEST_DIRECT_MEAN && entries <= INT32_MAX &&
           last - view->entries.origin <= view->entries.safe_end;
}

SPFI_KERNEL void csr_view_rows(const csr_view *view, int64_t begin, int64_t end)
{
    for (int64_t row = begin; row < end; row += STRETCH_ROWS) {
        const int64_t stop = spfi_min(row + STRETCH_ROWS, end);
        const int64_t blocks_end = stop - (stop - row) % 4;
        if (!FAST_GATHER && csr_sums_directly(view, row, stop)) {
            csr_direct_rows(view, row, stop);
            continue;
        }
        if (row < blocks_end)
            csr_blocks(view, row, blocks_end, width_for(view->offsets, row, blocks_end));
        if (blocks_end < stop)
            csr_rows_singly(view, blocks_end, stop);
    }
}

/* Does the rows that lie wholly between two boundaries, and adds the rest to `carry`. */
SPFI_KERNEL void csr_view_range(const csr_view *view, spfi_cpu_boundary from, spfi_cpu_boundary to,
                                spfi_cpu_carry *carry)
{
    if (from.row < to.row && from.position > spfi_index(view->offsets, from.row)) {
        const spfi_wide sum =
            carry->carry_out +
            csr_view_sum(view, from.position, spfi_index(view->offsets, from.row + 1));
        if (carry->ended_row >= 0)
            put_row(view->out, from.row, (element)sum);
        else
            *carry = (spfi_cpu_carry){.ended_row = from.row, .ended_sum = sum};
        carry->carry_out = 0;
        from.row++;
    }
    csr_view_rows(view, from.row, to.row);
    const int64_t open = spfi_max(from.position, spfi_index(view->offsets, to.row));
    if (open < to.position)
        carry->carry_out += csr_view_sum(view, open, to.position);
}

#endif
