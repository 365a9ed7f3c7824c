/* The values of a generated matrix, computed from each entry's row and column. */
#ifndef SPFI_GALLERY_VALUES_KERNELS_H
#define SPFI_GALLERY_VALUES_KERNELS_H

#include "backend/kernel.h"
#include "formats/matrix.h"
#include "gallery/random.h"

#include <sparsefmt/gallery.h>

typedef struct {
    spfi_csr csr;
    spf_values values; /* SPF_VALUES_DEFAULT is `diagonal` among -1s */
    int64_t seed;
    double diagonal;
    const double *own; /* the generator's own values, which need only rounding, or NULL */
} gallery_value_args;

#ifdef SPFI_TYPED

SPFI_INLINE double gallery_unit(int64_t seed, spfi_draw part, int64_t row, int64_t column)
{
    spfi_random random = spfi_random_at(seed, part, row << 32 | column);
    return spfi_random_unit(&random);
}

SPFI_INLINE double gallery_weight(int64_t seed, int64_t row, int64_t column)
{
    return gallery_unit(seed, SPFI_DRAW_VALUE, spfi_min(row, column), spfi_max(row, column));
}

SPFI_INLINE spf_complex gallery_random(int64_t seed, int64_t row, int64_t column)
{
    const spf_complex value = {2.0 * gallery_unit(seed, SPFI_DRAW_VALUE, row, column) - 1.0,
                               2.0 * gallery_unit(seed, SPFI_DRAW_IMAGINARY_PART, row, column) -
                                   1.0};
    return value;
}

SPFI_INLINE double gallery_laplacian(const gallery_value_args *k, int32_t row, int32_t column)
{
    if (row != column)
        return -gallery_weight(k->seed, row, column);
    const int64_t end = spfi_index(k->csr.offsets, row + 1);
    double sum = 0.01;
    for (int64_t i = spfi_index(k->csr.offsets, row); i < end; i++)
        if (k->csr.columns[i] != row)
            sum += gallery_weight(k->seed, row, k->csr.columns[i]);
    return sum;
}

SPFI_INLINE void gallery_value(const gallery_value_args *k, int32_t row, int64_t position)
{
    const int32_t column = k->csr.columns[position];
    spf_complex value = {1.0, 0.0};
    if (k->own != NULL)
        value.re = k->own[position];
    else if (k->values == SPF_VALUES_SYMMETRIC)
        value = gallery_random(k->seed, spfi_min(row, column), spfi_max(row, column));
    else if (k->values == SPF_VALUES_RANDOM)
        value = gallery_random(k->seed, row, column);
    else if (k->values == SPF_VALUES_LAPLACIAN)
        value.re = gallery_laplacian(k, row, column);
    else if (k->values == SPF_VALUES_DEFAULT)
        value.re = row == column ? k->diagonal : -1.0;
    ((spfi_value *)k->csr.values)[position] = spfi_element_of(value);
}

#endif

SPFI_TYPED_KERNEL(ENTRY, gallery_value)

#endif
