/* The diagonal of a matrix that is given as Hermitian. */
#ifndef SPFI_CONSTRUCT_TRIANGLE_VALUES_KERNELS_H
#define SPFI_CONSTRUCT_TRIANGLE_VALUES_KERNELS_H

#include "backend/kernel.h"
#include "construct/assemble.h"

typedef struct {
    spfi_rows rows;
} diagonal_is_not_real_args;

#ifdef SPFI_TYPED

SPFI_INLINE bool diagonal_is_not_real(const diagonal_is_not_real_args *k, int64_t row)
{
    const spfi_value *entry = spfi_value_of(spfi_find_entry(&k->rows, row, (int32_t)row));
    return entry != NULL && spfi_is_far_from_real(spfi_to_scalar(spfi_widen(*entry)), SPFI_EPSILON);
}

#endif

SPFI_TYPED_KERNEL(FIND, diagonal_is_not_real)

#endif
