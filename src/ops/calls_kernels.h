/* Copying rows out in CSR order. */
#ifndef SPFI_OPS_CALLS_KERNELS_H
#define SPFI_OPS_CALLS_KERNELS_H

#include "backend/kernel.h"
#include "formats/matrix.h"

typedef struct {
    spfi_rows rows;
    spfi_csr to;
} gather_rows_args;

SPFI_INLINE void gather_rows(const gather_rows_args *k, int32_t row, int64_t position)
{
    int32_t column = 0;
    const spfi_entry entry = spfi_entry_at(&k->rows, row, position, &column);
    spfi_move(k->to.type, k->to.values, position, entry.values, entry.slot);
    k->to.columns[position] = column;
}
SPFI_ENTRY_KERNEL(gather_rows)

#endif
