/* From the products of entries to y.
 *
 * A loop over each short row mispredicts its end about once a row, which can cost more than the
 * row. So a kernel may first write the products of a block of rows to a buffer, with no regard to
 * rows. Then every row adds up the same number of vectors from there, masked to its own length. */
#ifndef SPFI_FORMATS_CPU_ROW_SUMS_H
#define SPFI_FORMATS_CPU_ROW_SUMS_H

#include "backend/cpu/lanes.h"
#include "formats/cpu/share.h"

enum {
    BLOCK_ROWS = 16,
    /* Rows longer than this on average are better taken one at a time. */
    LONGEST_BUFFERED_MEAN = 24,
    MOST_WIDTH = 32,
    /* The last row's vectors reach past the products. */
    BLOCK_BUFFER = BLOCK_ROWS * LONGEST_BUFFERED_MEAN + MOST_WIDTH + LINE_ELEMENTS,
    /* Rows that share one choice of width. */
    STRETCH_ROWS = 32 * BLOCK_ROWS,
    /* How far ahead the matrix's arrays are prefetched, in entries. */
    ENTRIES_AHEAD = 4 * 64 * 8 / SPFI_ELEMENT_BYTES
};

/* y = alpha sum + beta y. */
typedef struct {
    element alpha, beta;
    element *y;
} output;

SPFI_KERNEL_INLINE output output_of(const spfi_spmv *spmv)
{
    return (output){spfi_element_of(spmv->alpha), spfi_element_of(spmv->beta), spmv->y};
}

SPFI_KERNEL_INLINE void put_row(output out, int64_t row, element sum)
{
    out.y[row] = SPFI_EPILOGUE(out.alpha, sum, out.beta, out.y[row]);
}

SPFI_KERNEL_INLINE void put_lanes(output out, int64_t row, lanes sums)
{
    lanes_store(out.y + row, SPFI_EPILOGUE(out.alpha, sums, out.beta, lanes_load(out.y + row)));
}

SPFI_KERNEL_INLINE void put_four_rows(output out, int64_t row, const lanes parts[4])
{
    typedef quad __attribute__((aligned(_Alignof(element)), may_alias)) unaligned_quad;
    SPFI_UNROLL
    for (int i = 0; i < 4; i += QUAD_LANES) {
        unaligned_quad *y = (unaligned_quad *)(out.y + row + i);
        quad sums;
        lanes_sums(parts + i, &sums);
        *y = SPFI_EPILOGUE(out.alpha, sums, out.beta, *y);
    }
}

/* Prefetches what may lie past the end of its array, where a pointer may not be formed. */
SPFI_KERNEL_INLINE void prefetch_at(uintptr_t address, int64_t bytes)
{
    __builtin_prefetch((const void *)(address + (uintptr_t)bytes)); /* NOLINT(*-to-ptr) */
}

SPFI_KERNEL_INLINE void prefetch_to_l2(uintptr_t address, int64_t bytes)
{
    __builtin_prefetch((const void *)(address + (uintptr_t)bytes), 0, 2); /* NOLINT(*-to-ptr) */
}

/* Hides how an index came about. GCC would otherwise give each array in a loop its own pointer, and
 * setting those up takes longer than a short row. */
SPFI_KERNEL_INLINE int64_t sole_counter(int64_t i)
{
    __asm__("" : "+r"(i));
    return i;
}

/* How many products each of at least four rows adds up: enough for all but a few rows of a typical
 * spread, or for just the common length if they seem to have one. */
SPFI_KERNEL_INLINE int32_t width_for(spfi_indices offsets, int64_t begin, int64_t end)
{
    const int64_t entries = spfi_index(offsets, end) - spfi_index(offsets, begin);
    const int64_t mean = spfi_ceil_div(entries, end - begin);
    int64_t differences = 0;
    SPFI_UNROLL
    for (int i = 1; i <= 4; i++)
        differences |= spfi_row_length(offsets, end - i) - mean;
    const int64_t width = differences == 0 ? mean : entries * 11 / (8 * (end - begin)) + 2;
    return (int32_t)spfi_min(spfi_round_up(spfi_max(width, 1), LANES), MOST_WIDTH);
}

/* Finishes `count` rows from `row` on. The i-th has the products from starts[i] - starts[0] to
 * starts[i + 1] - starts[0]. */
SPFI_KERNEL_INLINE void sum_block(const element *terms, const int32_t *starts, int count,
                                  int32_t width, output out, int64_t row)
{
    const int64_t origin = starts[0];
    for (int first = 0; first < count; first += 4) {
        const element *from[4];
        lane_words lengths[4];
        lanes sums[4];
        lane_words places = lane_numbers();
        SPFI_UNROLL
        for (int i = 0; i < 4; i++) {
            const int32_t length = starts[first + i + 1] - starts[first + i];
            from[i] = terms + (starts[first + i] - origin);
            lengths[i] = (lane_words){0} + length;
            sums[i] = lanes_keep(lanes_load(from[i]), places < lengths[i]);
            if (__builtin_expect(length > width, 0))
                for (int32_t k = width; k < length; k += LANES)
                    sums[i] += lanes_keep(lanes_load(from[i] + k), places + k < lengths[i]);
        }
        for (int64_t k = LANES; k < width; k += LANES) {
            places += LANES;
            SPFI_UNROLL
            for (int i = 0; i < 4; i++)
                sums[i] += lanes_keep(lanes_load(from[i] + k), places < lengths[i]);
        }
        put_four_rows(out, row + first, sums);
    }
}

/* A short block's offsets as sum_block takes them. */
SPFI_KERNEL_INLINE const int32_t *block_starts(spfi_indices offsets, int64_t row, int count,
                                               int32_t *narrowed)
{
    if (!offsets.wide)
        return (const int32_t *)offsets.data + row;
    narrowed[0] = 0;
    for (int i = 1; i <= count; i++)
        narrowed[i] = (int32_t)(spfi_index(offsets, row + i) - spfi_index(offsets, row));
    return narrowed;
}

#endif
