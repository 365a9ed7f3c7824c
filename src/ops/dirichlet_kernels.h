/* Marking constrained rows, and correcting a right-hand side for them. */
#ifndef SPFI_OPS_DIRICHLET_KERNELS_H
#define SPFI_OPS_DIRICHLET_KERNELS_H

#include "backend/kernel.h"
#include "formats/visit.h"

typedef struct {
    spfi_indices rows;
    uint32_t *marks;
} mark_listed_args;

SPFI_INLINE void mark_listed(const mark_listed_args *k, int64_t i)
{
    const int64_t row = spfi_index(k->rows, i);
    spfi_atomic_or(k->marks + row / SPFI_MARK_BITS, 1U << (row % SPFI_MARK_BITS));
}
SPFI_MAP_KERNEL(mark_listed)

/* to[i] = factor x[i] where i is marked. Elsewhere it becomes 0, or stays. */
typedef struct {
    const uint32_t *marks;
    double factor;
    spf_array x;
    void *to;
    bool zeroes_others;
} take_marked_args;

SPFI_INLINE void take_marked(const take_marked_args *k, int64_t i)
{
    if (spfi_is_marked(k->marks, i))
        spfi_store(k->x.type, k->to, i, k->factor * spfi_load(k->x.type, k->x.data, i));
    else if (k->zeroes_others)
        spfi_store(k->x.type, k->to, i, 0);
}
SPFI_MAP_KERNEL(take_marked)

#endif
