/* Changing the type of an array's elements. */
#ifndef SPFI_BACKEND_ARRAY_KERNELS_H
#define SPFI_BACKEND_ARRAY_KERNELS_H

#include "backend/kernel.h"

#include <math.h>

typedef struct {
    spf_array from, to;
} cast_args;

SPFI_INLINE void cast(const cast_args *k, int64_t i)
{
    if (spfi_is_value_type(k->to.type))
        spfi_store(k->to.type, k->to.data, i, spfi_load(k->from.type, k->from.data, i));
    else if (k->to.type == SPF_I64)
        ((int64_t *)k->to.data)[i] = ((const int32_t *)k->from.data)[i];
    else
        ((int32_t *)k->to.data)[i] = (int32_t)((const int64_t *)k->from.data)[i];
}
SPFI_MAP_KERNEL(cast)

typedef struct {
    spf_array wide;
} overflows_args;

SPFI_INLINE bool overflows(const overflows_args *k, int64_t i)
{
    if (k->wide.type == SPF_I64) {
        const int64_t index = ((const int64_t *)k->wide.data)[i];
        return index < INT32_MIN || index > INT32_MAX;
    }
    const double value = ((const double *)k->wide.data)[i];
    return isfinite(value) && isinf((float)value);
}
SPFI_FIND_KERNEL(overflows)

#endif
