/* The end of SpMV by column blocks: adding up each row's segments. */
#ifndef SPFI_FORMATS_PACKED_SEGMENT_SUMS_KERNELS_H
#define SPFI_FORMATS_PACKED_SEGMENT_SUMS_KERNELS_H

#include "backend/kernel.h"
#include "formats/format.h"
#include "vector/epilogue.h"

typedef struct {
    const spfi_element *segment_sums;
    int64_t rows, column_blocks;
    spfi_spmv spmv;
} add_segments_args;

#ifdef SPFI_TYPED

SPFI_INLINE void add_segments(const add_segments_args *k, int64_t row)
{
    enum { BATCH = 16 };
    spfi_element *y = (spfi_element *)k->spmv.y;
    spfi_wide sum = 0;
    for (int64_t first = 0; first < k->column_blocks; first += BATCH) {
        spfi_element terms[BATCH];
        for (int i = 0; i < BATCH; i++)
            terms[i] =
                first + i < k->column_blocks ? k->segment_sums[(first + i) * k->rows + row] : 0;
        for (int i = 0; i < BATCH; i++)
            sum += spfi_widen(terms[i]);
    }
    y[row] = spfi_narrow(SPFI_EPILOGUE(spfi_from_scalar(k->spmv.alpha), sum,
                                       spfi_from_scalar(k->spmv.beta), spfi_widen(y[row])));
}

#endif

SPFI_TYPED_KERNEL(MAP, add_segments)

#endif
