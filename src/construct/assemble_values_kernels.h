/* The steps of assembly that read values. */
#ifndef SPFI_CONSTRUCT_ASSEMBLE_VALUES_KERNELS_H
#define SPFI_CONSTRUCT_ASSEMBLE_VALUES_KERNELS_H

#include "backend/kernel.h"
#include "construct/assembly_map.h"

typedef struct {
    spfi_indices sources;
    const spfi_value *inputs;
    spfi_value *values;
} fetch_input_args;

typedef struct {
    spfi_assembly assembly;
    const int32_t *sorted_columns;
    const spfi_value *inputs;
    spfi_csr csr;
} fill_entry_args;

#ifdef SPFI_TYPED

SPFI_INLINE void fetch_input(const fetch_input_args *k, int64_t i)
{
    k->values[i] = spfi_ordered_input(k->sources, k->inputs, i);
}

SPFI_INLINE void fill_entry(const fill_entry_args *k, int64_t position)
{
    const spfi_indices starts = k->assembly.starts;
    k->csr.columns[position] =
        k->sorted_columns[starts.data != NULL ? spfi_index(starts, position) : position];
    ((spfi_value *)k->csr.values)[position] = spfi_assembled(&k->assembly, k->inputs, position);
}

#endif

SPFI_TYPED_KERNEL(MAP, fetch_input)
SPFI_TYPED_KERNEL(MAP, fill_entry)

#endif
