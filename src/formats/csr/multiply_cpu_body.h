/* CSR's CPU kernels. Entries are multiplied a cache line of values at a time, running on into the
 * next row; only the last few of the matrix are taken singly, so nothing is read past the arrays.
 */
#ifndef SPFI_FORMATS_CSR_MULTIPLY_CPU_BODY_H
#define SPFI_FORMATS_CSR_MULTIPLY_CPU_BODY_H

#include "formats/cpu/row_sums.h"

enum { X_AHEAD = 48, CSR_OVERRUN = X_AHEAD + LINE_REALS };

typedef struct {
    const int32_t *columns;
    const real *values, *x;
    int64_t safe_end; /* entries before this may run on */
    bool scattered;
} csr_entries;

SPFI_KERNEL_INLINE csr_entries csr_entries_of(const spfi_cpu_rows *a, const void *x)
{
    return (csr_entries){a->columns, a->values, x, a->nnz - CSR_OVERRUN, a->scattered};
}

/* Asks for what follows the line of entries at `position`. */
SPFI_KERNEL_INLINE void csr_prefetch(csr_entries e, int64_t position)
{
    prefetch_at(e.values + position, STREAM_AHEAD * sizeof *e.values);
    prefetch_at(e.columns + position, STREAM_AHEAD * sizeof *e.columns);
    if (e.scattered) {
        SPFI_UNROLL
        for (int i = 0; i < LINE_REALS; i++)
            __builtin_prefetch(e.x + e.columns[position + X_AHEAD + i]);
    }
}

SPFI_KERNEL_INLINE lanes csr_products(csr_entries e, int64_t position)
{
    return lanes_load(e.values + position) * lanes_gather(e.x, e.columns + position);
}

SPFI_KERNEL_INLINE real csr_row_sum(csr_entries e, int64_t position, int64_t end)
{
    const int64_t vector_end = spfi_min(end, e.safe_end);
    lanes sums = {0};
    real rest = 0;
    for (; position + LINE_REALS <= vector_end; position += LINE_REALS) {
        lanes line = csr_products(e, position);
        csr_prefetch(e, position);
        SPFI_UNROLL
        for (int i = LANES; i < LINE_REALS; i += LANES)
            line += csr_products(e, position + i);
        sums += line;
    }
    if (end <= e.safe_end) {
        csr_prefetch(e, position);
        for (; position < end; position += LANES)
            sums += lanes_keep_first(csr_products(e, position), (int32_t)(end - position));
    }
    for (; position < end; position++)
        rest += e.values[position] * e.x[e.columns[position]];
    return lanes_sum(sums) + rest;
}

SPFI_KERNEL double csr_sum(const spfi_cpu_rows *a, const void *x, int64_t begin, int64_t end)
{
    return csr_row_sum(csr_entries_of(a, x), begin, end);
}

SPFI_KERNEL void csr_rows_singly(const spfi_cpu_rows *a, const spfi_product *product, int64_t row,
                                 int64_t end)
{
    const csr_entries e = csr_entries_of(a, product->x);
    const spfi_indices offsets = a->offsets;
    const output out = output_of(product);
    for (; row < end; row++)
        put_row(out, row, csr_row_sum(e, spfi_index(offsets, row), spfi_index(offsets, row + 1)));
}

SPFI_KERNEL_INLINE void csr_fill(csr_entries e, int64_t position, int64_t end, real *products)
{
    for (; position < end; position += LINE_REALS, products += LINE_REALS) {
        csr_prefetch(e, position);
        SPFI_UNROLL
        for (int i = 0; i < LINE_REALS; i += LANES)
            lanes_store(products + i, csr_products(e, position + i));
    }
}

/* The rows from `row` to `end`, which are whole blocks. */
SPFI_KERNEL void csr_blocks(const spfi_cpu_rows *a, const spfi_product *product, int64_t row,
                            int64_t end, real *products)
{
    const csr_entries e = csr_entries_of(a, product->x);
    const spfi_indices offsets = a->offsets;
    const output out = output_of(product);
    const int32_t width = width_for(spfi_index(offsets, end) - spfi_index(offsets, row), end - row);
    int32_t narrowed[BLOCK_ROWS + 1];
    for (; row < end; row += BLOCK_ROWS) {
        const int64_t first = spfi_index(offsets, row);
        const int64_t last = spfi_index(offsets, row + BLOCK_ROWS);
        if (last == first && out.beta == 1)
            continue;
        if (last - first > BLOCK_ENTRIES) {
            csr_rows_singly(a, product, row, row + BLOCK_ROWS);
            continue;
        }
        if (last <= e.safe_end)
            csr_fill(e, first, last, products);
        else
            for (int64_t i = first; i < last; i++)
                products[i - first] = e.values[i] * e.x[e.columns[i]];
        sum_block(products, block_starts(offsets, row, narrowed), width, out, row);
    }
}

SPFI_KERNEL void csr_rows(const spfi_cpu_rows *a, const spfi_product *product, int64_t begin,
                          int64_t end)
{
    _Alignas(64) real products[BLOCK_BUFFER];
    const int64_t blocks_end = end - (end - begin) % BLOCK_ROWS;
    for (int64_t row = begin; row < blocks_end; row += STRETCH_ROWS)
        csr_blocks(a, product, row, spfi_min(row + STRETCH_ROWS, blocks_end), products);
    csr_rows_singly(a, product, blocks_end, end);
}

#endif
