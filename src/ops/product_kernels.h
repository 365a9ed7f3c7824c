/* Finishing a residual and taking its norm, which accumulates in double. */
#ifndef SPFI_OPS_PRODUCT_KERNELS_H
#define SPFI_OPS_PRODUCT_KERNELS_H

#include "backend/kernel.h"
#include "backend/squares.h"

typedef struct {
    spf_type type;
    const void *b; /* to be added to r, or NULL */
    void *r;
    double *norm; /* may be NULL */
} complete_residual_args;

typedef spfi_squares complete_residual_state;

SPFI_INLINE void complete_residual(const complete_residual_args *k, int64_t i, spfi_squares *sum)
{
    double r = spfi_load(k->type, k->r, i);
    if (k->b != NULL) {
        r = spfi_round(k->type, r + spfi_load(k->type, k->b, i));
        spfi_store(k->type, k->r, i, r);
    }
    spfi_squares_add(sum, r);
}

SPFI_INLINE void complete_residual_merge(spfi_squares *sum, const spfi_squares *other)
{
    spfi_squares_merge(sum, other);
}

SPFI_INLINE void complete_residual_finish(const complete_residual_args *k, const spfi_squares *sum)
{
    if (k->norm != NULL)
        *k->norm = spfi_squares_root(sum);
}
SPFI_REDUCE_KERNEL(complete_residual)

#endif
