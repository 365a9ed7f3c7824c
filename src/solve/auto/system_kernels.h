/* Taking the nodes and the near-null space through a permutation. */
#ifndef SPFI_SOLVE_AUTO_SYSTEM_KERNELS_H
#define SPFI_SOLVE_AUTO_SYSTEM_KERNELS_H

#include "backend/kernel.h"

typedef struct {
    const int32_t *permutation;
    int block_size;
} auto_splits_node_args;

SPFI_INLINE bool auto_splits_node(const auto_splits_node_args *k, int64_t row)
{
    const int64_t first = row - row % k->block_size;
    return k->permutation[row] / k->block_size != k->permutation[first] / k->block_size;
}
SPFI_FIND_KERNEL(auto_splits_node)

typedef struct {
    const int32_t *permutation; /* or NULL */
    int64_t count;              /* the doubles in a row */
    const double *from;
    double *to;
} auto_move_mode_args;

SPFI_INLINE void auto_move_mode(const auto_move_mode_args *k, int64_t i)
{
    const int64_t place =
        k->permutation != NULL ? k->permutation[i / k->count] * k->count + i % k->count : i;
    k->to[place] = k->from[i];
}
SPFI_MAP_KERNEL(auto_move_mode)

#endif
