/* P = T - damping S^2 A T, entry by entry, for the tentative prolongator T. */
#ifndef SPFI_PRECOND_AMG_PROLONGATOR_KERNELS_H
#define SPFI_PRECOND_AMG_PROLONGATOR_KERNELS_H

#include "precond/amg/weight.h"

typedef struct {
    spfi_csr a, p;
    spfi_aggregates aggregates;
    int block_size;
    const double *scale;
    double damping;
} amg_smoothing, amg_smooth_constant_args, amg_smooth_modes_args;

#ifdef SPFI_TYPED

/* Where smoothing stops in the row of A. */
SPFI_INLINE int64_t amg_smoothed_end(const amg_smoothing *k, int32_t row)
{
    const int32_t node = k->block_size > 1 ? row / k->block_size : row;
    return spfi_is_smoothed(&k->aggregates, k->a.offsets, k->block_size, node)
               ? spfi_index(k->a.offsets, row + 1)
               : 0;
}

SPFI_INLINE void amg_put_smoothed(const amg_smoothing *k, int32_t row, int64_t position,
                                  spfi_wide tentative, spfi_wide product)
{
    const double scale = k->scale[row];
    ((spfi_value *)k->p.values)[position] =
        spfi_narrow(tentative - k->damping * scale * (fabs(scale) * product));
}

/* Weak entries move to the diagonal, which keeps P sparse and the row's sum as it is. */
SPFI_INLINE void amg_smooth_constant(const amg_smoothing *k, int32_t row, int64_t position)
{
    const int32_t *of_node = k->aggregates.of_node;
    const int32_t aggregate = k->p.columns[position];
    const int64_t end = amg_smoothed_end(k, row);
    spfi_wide product = 0;
    for (int64_t i = spfi_index(k->a.offsets, row); i < end; i++) {
        const spfi_wide value = spfi_entry_value(&k->a, i);
        product +=
            of_node[k->aggregates.strong[i] ? k->a.columns[i] : row] == aggregate ? value : 0;
    }
    amg_put_smoothed(k, row, position, of_node[row] == aggregate, product);
}

SPFI_INLINE spfi_wide amg_tentative(const amg_smoothing *k, uint32_t row, int32_t aggregate,
                                    int32_t mode)
{
    const spfi_modes *t = &k->aggregates.tentative;
    return k->aggregates.of_node[row / (uint32_t)k->block_size] == aggregate
               ? t->values[(int64_t)row * t->count + mode]
               : 0;
}

SPFI_INLINE void amg_smooth_modes(const amg_smoothing *k, int32_t row, int64_t position)
{
    const int32_t aggregate = k->p.columns[position] / k->aggregates.tentative.count;
    const int32_t mode = k->p.columns[position] % k->aggregates.tentative.count;
    const int64_t end = amg_smoothed_end(k, row);
    spfi_wide product = 0;
    for (int64_t i = spfi_index(k->a.offsets, row); i < end; i++)
        product += spfi_entry_value(&k->a, i) *
                   amg_tentative(k, (uint32_t)k->a.columns[i], aggregate, mode);
    amg_put_smoothed(k, row, position, amg_tentative(k, (uint32_t)row, aggregate, mode), product);
}

#endif

SPFI_TYPED_KERNEL(ENTRY, amg_smooth_constant)
SPFI_TYPED_KERNEL(ENTRY, amg_smooth_modes)

#endif
