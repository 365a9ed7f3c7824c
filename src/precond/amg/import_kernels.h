/* A caller's block, row-major in double. */
#ifndef SPFI_PRECOND_AMG_IMPORT_KERNELS_H
#define SPFI_PRECOND_AMG_IMPORT_KERNELS_H

#include "backend/kernel.h"
#include "vector/dense.h"

typedef struct {
    spfi_dense from;
    double *to;
    int parts; /* of an element there: 2 makes it complex */
} amg_import_args, amg_is_unusable_args;

#ifdef SPFI_TYPED
SPFI_INLINE void amg_import(const amg_import_args *k, int64_t row)
{
    const spfi_element *from = (const spfi_element *)k->from.values + row * k->from.row_stride;
    for (int64_t j = 0; j < k->from.cols; j++) {
        const spfi_wide value = spfi_widen(from[j * k->from.column_stride]);
        double *to = k->to + (row * k->from.cols + j) * k->parts;
        to[0] = spfi_real_part(value);
        if (k->parts > 1)
            to[1] = spfi_imaginary_part(value);
    }
}

/* Whether the square of this part would overflow. */
SPFI_INLINE bool amg_is_unusable(const amg_is_unusable_args *k, int64_t i)
{
    return !(fabs(k->to[i]) < 1e140);
}
#endif

SPFI_TYPED_KERNEL(MAP, amg_import)
SPFI_TYPED_KERNEL(FIND, amg_is_unusable)

#endif
