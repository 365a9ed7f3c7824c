/* The values of a matrix that is given as one triangle. */
#ifndef SPFI_CONSTRUCT_TRIANGLE_VALUES_KERNELS_H
#define SPFI_CONSTRUCT_TRIANGLE_VALUES_KERNELS_H

#include "backend/kernel.h"
#include "construct/assemble.h"

typedef struct {
    spfi_indices sources;
    const spfi_value *inputs;
    spfi_value *values;
} fetch_input_args;

typedef struct {
    spfi_rows rows;
} diagonal_is_not_real_args;

#ifdef SPFI_TYPED

SPFI_INLINE void fetch_input(const fetch_input_args *k, int64_t i)
{
    k->values[i] = spfi_ordered_input(k->sources, k->inputs, i);
}

SPFI_INLINE bool diagonal_is_not_real(const diagonal_is_not_real_args *k, int64_t row)
{
    const spfi_value *entry = spfi_value_of(spfi_find_entry(&k->rows, row, (int32_t)row));
    return entry != NULL && spfi_is_far_from_real(spfi_to_scalar(spfi_widen(*entry)), SPFI_EPSILON);
}

#endif

SPFI_TYPED_KERNEL(MAP, fetch_input)
SPFI_TYPED_KERNEL(FIND, diagonal_is_not_real)

#endif
