/* One part of each value, or 0 where the values have no such part. */
#ifndef SPFI_OPS_COMPLEX_PARTS_KERNELS_H
#define SPFI_OPS_COMPLEX_PARTS_KERNELS_H

#include "backend/kernel.h"

typedef struct {
    const void *from;
    void *to;
    size_t part_size;
    int part, parts;
} take_part_args;

SPFI_INLINE void take_part(const take_part_args *k, int64_t i)
{
    if (k->part < k->parts)
        spfi_move(k->part_size, k->to, i, k->from, i * k->parts + k->part);
    else
        spfi_put_zero(k->to, k->part_size, i);
}
SPFI_MAP_KERNEL(take_part)

#endif
