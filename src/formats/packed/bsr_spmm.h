/* SpMM of the BSR. An entry is a column of a block, so each row of X that is gathered serves all
 * the block's rows. */
#ifndef SPFI_FORMATS_PACKED_BSR_SPMM_H
#define SPFI_FORMATS_PACKED_BSR_SPMM_H

#include "formats/packed/spmm.h"
#include "formats/spmm/layout.h"

#define SPMM_LEAST_HEIGHT 2
#define SPMM_MOST_HEIGHT SPFI_LARGEST_BLOCK

typedef struct {
    spmm_shape shape;
    spfi_bsr bsr;
} spmm_layout;

static spmm_layout layout_of(const spf_matrix *a, const spfi_spmm_plan *plan)
{
    const spfi_bsr *bsr = &spfi_packed_of(a)->bsr;
    const spmm_layout layout = {
        {a->rows / bsr->size, bsr->count * bsr->size, bsr->size, a->offsets, NULL, false, false},
        *bsr};
    (void)plan;
    return layout;
}

typedef struct {
    int32_t length;
    const int32_t *columns;
    const spfi_value *values;
} spmm_row;

SPFI_INLINE spmm_row open_row(const spmm_layout *layout, int64_t number)
{
    const spfi_bsr *bsr = &layout->bsr;
    const int64_t first = spfi_index(bsr->offsets, number);
    spmm_row row = {(int32_t)spfi_row_length(bsr->offsets, number) * bsr->size,
                    bsr->columns + first,
                    (const spfi_value *)bsr->values + first * bsr->size * bsr->size};
    SPFI_PIN(row.columns);
    SPFI_PIN(row.values);
    return row;
}

SPFI_INLINE spmm_entry block_column_of(const spmm_row *row, int height, uint32_t k)
{
    const uint32_t block = k / (uint32_t)height;
    const spmm_entry entry = {row->columns + block, (int32_t)(k - block * (uint32_t)height),
                              row->values + (uint64_t)k * (uint32_t)height};
    return entry;
}

SPFI_INLINE spfi_element unpadded_sum(const spmm_layout *layout, int64_t row, const spfi_element *x,
                                      int64_t stride, bool conjugates)
{
    return spfi_masked_row_sum(&layout->bsr, row, x, stride, conjugates);
}

#include "formats/spmm/kernel.h"

SPFI_SPMM_KERNEL(spfi_bsr_spmm)

#endif
