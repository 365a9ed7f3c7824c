/* How strongly nodes are coupled, once the diagonal is 1. */
#ifndef SPFI_PRECOND_AMG_STRENGTH_KERNELS_H
#define SPFI_PRECOND_AMG_STRENGTH_KERNELS_H

#include "formats/mirror.h"
#include "precond/amg/weight.h"

typedef struct {
    spfi_csr a, nodes;
    int block_size;
    bool is_signed;
    const double *roots;
    float *couplings; /* for each entry of `nodes` */
} amg_couple_args;

#ifdef SPFI_TYPED

SPFI_INLINE spfi_wide amg_unit_entry(const amg_couple_args *k, int64_t row, int64_t position)
{
    const double roots = k->roots[row] * fabs(k->roots[k->a.columns[position]]);
    return roots != 0 ? spfi_entry_value(&k->a, position) / roots : 0;
}

SPFI_INLINE double amg_block_norm(const amg_couple_args *k, int32_t node, int32_t other)
{
    double sum = 0;
    for (int32_t row = node * k->block_size; row < (node + 1) * k->block_size; row++) {
        const int64_t end = spfi_index(k->a.offsets, row + 1);
        for (int64_t i = spfi_entries_before(&k->a, row, (int64_t)other * k->block_size);
             i < end && k->a.columns[i] < (other + 1) * k->block_size; i++) {
            const double magnitude = spfi_magnitude(amg_unit_entry(k, row, i));
            sum += magnitude * magnitude;
        }
    }
    return sqrt(sum);
}

/* Smooth errors are constant along a negative entry only. */
SPFI_INLINE void amg_couple(const amg_couple_args *k, int32_t node, int64_t position)
{
    const int32_t other = k->nodes.columns[position];
    k->couplings[position] =
        (float)(other == node  ? 0
                : k->is_signed ? -spfi_real_part(amg_unit_entry(k, node, position))
                               : amg_block_norm(k, node, other));
}

#endif

SPFI_TYPED_KERNEL(ENTRY, amg_couple)

#endif
