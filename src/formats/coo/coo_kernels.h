/* Measuring and traversing COO. */
#ifndef SPFI_FORMATS_COO_COO_KERNELS_H
#define SPFI_FORMATS_COO_COO_KERNELS_H

#include "backend/kernel.h"
#include "formats/coo/coo.h"

/* The position in CSR order of entry i, which is in `row`. */
SPFI_INLINE int64_t coo_position(const spfi_coo *coo, spfi_indices offsets, int32_t row, int64_t i)
{
    return coo->skipped == 0
               ? i
               : spfi_index(offsets, row) + coo->skipped + i - spfi_index(coo->offsets, row);
}

typedef struct {
    spfi_indices offsets, counts;
    int64_t skipped;
} count_overflow_args;

SPFI_INLINE void count_overflow(const count_overflow_args *k, int64_t row)
{
    spfi_set_index(k->counts, row, spfi_max(0, spfi_row_length(k->offsets, row) - k->skipped));
}
SPFI_MAP_KERNEL(count_overflow)

typedef struct {
    spfi_visit visit;
    spfi_coo coo;
    spfi_indices offsets;
} coo_visit_args;

SPFI_INLINE void coo_visit(const coo_visit_args *k, int64_t i)
{
    const int32_t row = k->coo.skipped > 0 || spfi_visit_needs_row(&k->visit) ? k->coo.rows[i] : 0;
    const int32_t column = spfi_visit_needs_column(&k->visit) ? k->coo.columns[i] : 0;
    spfi_visit_entry(&k->visit, row, column, coo_position(&k->coo, k->offsets, row, i),
                     k->coo.values, i);
}
SPFI_MAP_KERNEL_IN(SPFI_EACH_ACTION, coo_visit)

#endif
