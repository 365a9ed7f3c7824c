/* CSR's traversal. */
#ifndef SPFI_FORMATS_CSR_CSR_KERNELS_H
#define SPFI_FORMATS_CSR_CSR_KERNELS_H

#include "backend/kernel.h"
#include "formats/visit.h"

typedef struct {
    spfi_visit visit;
    const int32_t *columns;
    void *values;
} csr_visit_args;

SPFI_INLINE void csr_visit(const csr_visit_args *k, int32_t row, int64_t position)
{
    const int32_t column = spfi_visit_needs_column(&k->visit) ? k->columns[position] : 0;
    spfi_visit_entry(&k->visit, row, column, position, k->values, position);
}
SPFI_ENTRY_KERNEL_IN(SPFI_EACH_ACTION, csr_visit)

typedef csr_visit_args csr_visit_without_rows_args;

SPFI_INLINE void csr_visit_without_rows(const csr_visit_args *k, int64_t position)
{
    csr_visit(k, 0, position);
}
SPFI_MAP_KERNEL_IN(SPFI_EACH_ACTION, csr_visit_without_rows)

#endif
