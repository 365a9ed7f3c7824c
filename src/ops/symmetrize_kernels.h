/* The values of (A + A') / 2. */
#ifndef SPFI_OPS_SYMMETRIZE_KERNELS_H
#define SPFI_OPS_SYMMETRIZE_KERNELS_H

#include "backend/kernel.h"
#include "formats/matrix.h"

typedef struct {
    spfi_rows a;
    const int32_t *columns; /* of A + A' */
    spfi_value *means;
    bool conjugates; /* the mirror */
} mean_of_mirrors_args;

#ifdef SPFI_TYPED

SPFI_INLINE spfi_value value_or_zero(const spfi_rows *a, int64_t row, int64_t column)
{
    const spfi_value *value = spfi_value_of(spfi_find_entry(a, row, (int32_t)column));
    return value != NULL ? *value : 0;
}

/* Halving first would round tiny values twice, so that is left to sums that overflow. */
SPFI_INLINE spfi_value mean_of(spfi_wide a, spfi_wide b)
{
    const spfi_wide sum = a + b;
    return spfi_narrow(isinf(spfi_magnitude(sum)) ? a / 2 + b / 2 : sum / 2);
}

/* Both entries of a pair take their operands in one order, so that they agree on a NaN too. */
SPFI_INLINE void mean_of_mirrors(const mean_of_mirrors_args *k, int32_t row, int64_t position)
{
    const int64_t i = spfi_min(row, k->columns[position]);
    const int64_t j = spfi_max(row, k->columns[position]);
    const spfi_value pair[2] = {value_or_zero(&k->a, i, j),
                                spfi_factor_of(value_or_zero(&k->a, j, i), k->conjugates)};
    const spfi_value mean = spfi_same_bits(pair, sizeof *pair, 0, 1)
                                ? pair[0]
                                : mean_of(spfi_widen(pair[0]), spfi_widen(pair[1]));
    k->means[position] = spfi_factor_of(mean, k->conjugates && row > i);
}

#endif

SPFI_TYPED_KERNEL(ENTRY, mean_of_mirrors)

#endif
