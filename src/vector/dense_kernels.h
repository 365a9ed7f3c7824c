/* Scaling and copying dense blocks. */
#ifndef SPFI_VECTOR_DENSE_KERNELS_H
#define SPFI_VECTOR_DENSE_KERNELS_H

#include "backend/kernel.h"
#include "vector/dense.h"
#include "vector/epilogue.h"

typedef struct {
    spf_complex beta;
    spfi_element *y;
    int64_t line_length, leading;
} dense_scale_args;

typedef struct {
    spfi_dense from;
    int bits; /* a row of the panel has 2^bits elements */
    spfi_element *panel;
} dense_to_panel_args;

#ifdef SPFI_TYPED

SPFI_INLINE void dense_scale(const dense_scale_args *k, int64_t i)
{
    spfi_element *y = k->y + i / k->line_length * k->leading + i % k->line_length;
    *y = spfi_scaled(k->beta, y);
}

SPFI_INLINE void dense_to_panel(const dense_to_panel_args *k, int64_t i)
{
    enum { PACK = SPFI_PACK_BYTES / SPFI_ELEMENT_BYTES };
    typedef struct __attribute__((aligned(SPFI_PACK_BYTES), may_alias)) {
        spfi_element elements[PACK];
    } pack;
    const spfi_dense *from = &k->from;
    pack copy;
    SPFI_UNROLL
    for (int place = 0; place < PACK; place++) {
        const int64_t row = (i * PACK + place) >> k->bits;
        const int64_t j = (i * PACK + place) & ((1 << k->bits) - 1);
        copy.elements[place] =
            row < from->rows && j < from->cols
                ? ((const spfi_element *)from->values)[row + j * from->column_stride]
                : 0;
    }
    ((pack *)(void *)k->panel)[i] = copy;
}

#endif

SPFI_TYPED_KERNEL(MAP, dense_scale)
SPFI_TYPED_KERNEL(MAP, dense_to_panel)

#endif
