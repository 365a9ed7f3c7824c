/* The SpMM kernel of the back end that is being compiled for; see layout.h. */
#ifndef SPFI_FORMATS_SPMM_KERNEL_H
#define SPFI_FORMATS_SPMM_KERNEL_H

#include "vector/epilogue.h"

#ifdef SPMM_HAS_DIAGONALS
#define SPMM_SPLITS_ROWS false
#else
#define SPMM_SPLITS_ROWS true
#define entry_exists(row, k) true
#define is_constant(row, k) false
#define constant_of(row, k) 0
#endif

#ifdef SPMM_MOST_HEIGHT
#define SPMM_HAS_BLOCKS 1
#else
#define SPMM_HAS_BLOCKS 0
#define SPMM_LEAST_HEIGHT 1
#define SPMM_MOST_HEIGHT 1
#define block_column_of(row, height, k) entry_of(row, k)
#define unpadded_sum(layout, row, x, stride, conjugates) ((void)(layout), (void)(row), (void)(x), 0)
#endif

SPFI_INLINE spfi_element *spmm_y(const spfi_spmm *spmm, int64_t row, int64_t j)
{
    return (spfi_element *)spmm->y.values + row * spmm->y.row_stride + j * spmm->y.column_stride;
}

SPFI_INLINE void spmm_put(const spfi_spmm *spmm, spfi_element *y, spfi_element sum)
{
    *y = SPFI_EPILOGUE(spfi_element_of(spmm->alpha), sum, spfi_element_of(spmm->beta), *y);
}

/* Padding times an x that is not finite spoils a sum, which is then done again. */
SPFI_INLINE bool spmm_may_be_spoiled(spfi_element sum)
{
    return SPMM_HAS_BLOCKS && !spfi_is_finite(sum);
}

SPFI_INLINE spfi_element spmm_sum_again(const spmm_layout *layout, const spfi_spmm *spmm,
                                        int64_t row, int64_t j)
{
    return unpadded_sum(layout, row,
                        (const spfi_element *)spmm->x.values + j * spmm->x.column_stride,
                        spmm->x.row_stride, spmm->conjugates);
}

#ifdef __CUDACC__
#include "formats/spmm/kernel_cuda.cuh"
#define SPFI_SPMM_INSTANCE(name) SPFI_INSTANCE(name##_cuda)
#else
#include "formats/spmm/kernel_cpu.h"
#define SPFI_SPMM_INSTANCE(name) SPFI_SIMD_INSTANCE(name##_cpu)
#endif

#define SPFI_SPMM_KERNEL(name)                                                                     \
    spf_status SPFI_SPMM_INSTANCE(name)(const spf_matrix *a, const spfi_spmm *spmm)                \
    {                                                                                              \
        const spmm_layout layout = layout_of(a, spmm->plan);                                       \
        return run_spmm(a->ctx, &layout, spmm);                                                    \
    }

#endif
