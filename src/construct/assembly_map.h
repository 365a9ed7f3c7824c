/* The order in which a matrix's values were first given. */
#ifndef SPFI_CONSTRUCT_ASSEMBLY_MAP_H
#define SPFI_CONSTRUCT_ASSEMBLY_MAP_H

#include "formats/matrix.h"

SPF_BEGIN_DECLARATIONS

/* Entry p, in CSR order, is the sum of the inputs order[starts[p]] to order[starts[p + 1] - 1].
 * Without duplicates there are no `starts`, and for input that was in order there is no `order`.
 * There ~i stands for the conjugate of input i, also in a real matrix, which may be converted. */
typedef struct {
    int64_t inputs;
    spfi_indices order;
    spfi_indices starts;
    int64_t terms; /* the length of `order`, which lists a mirrored input twice */
} spfi_assembly;

/* Attaches a copy of the map to `a`. NULL attaches nothing. */
spf_status spfi_keep_assembly(const spf_matrix *a, const spfi_assembly *assembly);

/* NULL if `a` keeps none. */
const spfi_assembly *spfi_assembly_of(const spf_matrix *a);

#ifdef SPFI_TYPED
SPFI_INLINE spfi_value spfi_ordered_input(spfi_indices order, const spfi_value *inputs, int64_t i)
{
    const int64_t source = order.data != NULL ? spfi_index(order, i) : i;
    const bool conjugates = source < 0;
    return spfi_factor_of(inputs[conjugates ? ~source : source], conjugates);
}

/* Entry `position` of the matrix that `inputs` assemble to. */
SPFI_INLINE spfi_value spfi_assembled(const spfi_assembly *assembly, const spfi_value *inputs,
                                      int64_t position)
{
    if (assembly->starts.data == NULL)
        return spfi_ordered_input(assembly->order, inputs, position);
    const int64_t begin = spfi_index(assembly->starts, position);
    const int64_t end = spfi_index(assembly->starts, position + 1);
    spfi_value sum = spfi_ordered_input(assembly->order, inputs, begin);
    for (int64_t i = begin + 1; i < end; i++)
        sum += spfi_ordered_input(assembly->order, inputs, i);
    return sum;
}
#endif

SPF_END_DECLARATIONS

#endif
