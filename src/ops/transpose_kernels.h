/* The elementwise parts of transposition. */
#ifndef SPFI_OPS_TRANSPOSE_KERNELS_H
#define SPFI_OPS_TRANSPOSE_KERNELS_H

#include "backend/kernel.h"

typedef struct {
    const int32_t *columns;
    int32_t *keys;
    spfi_indices positions;
} key_by_column_args;

SPFI_INLINE void key_by_column(const key_by_column_args *k, int64_t position)
{
    k->keys[position] = k->columns[position];
    spfi_set_index(k->positions, position, position);
}
SPFI_MAP_KERNEL(key_by_column)

typedef struct {
    spfi_indices sources;
    spf_type type; /* SPF_I32 or a value type */
    const void *from;
    void *to;
} gather_sources_args;

SPFI_INLINE void gather_sources(const gather_sources_args *k, int64_t position)
{
    const int64_t source = spfi_index(k->sources, position);
    if (k->type == SPF_I32)
        ((int32_t *)k->to)[position] = ((const int32_t *)k->from)[source];
    else
        spfi_move(k->type, k->to, position, k->from, source);
}
SPFI_MAP_KERNEL(gather_sources)

#endif
