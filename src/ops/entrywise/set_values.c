#include "ops/calls.h"
#include "ops/entrywise/set_values_kernels.h"
#include "ops/transposed_copy.h"

#include <sparsefmt/operations.h>

static spf_status put_values(spf_matrix *a, spf_array values, bool resident, spfi_assembly assembly)
{
    if (!resident)
        SPFI_TRY(spfi_stage(a->ctx, &values));
    const set_values_args own = {values.data, .assembly = assembly};
    const set_values_args of_copy = {values.data, assembly, spfi_transposed_sources(a)};
    return spfi_update(a, set_values_with(&own, SPFI_LOADS_IN_ORDER),
                       set_values_with(&of_copy, SPFI_LOADS_IN_ORDER));
}

static spf_status check_and_put(spf_matrix *a, spf_array values, spfi_assembly assembly)
{
    spfi_call call;
    SPFI_TRY(spfi_check_shape("values", values, a->type, assembly.inputs));
    const bool resident = spfi_is_in_reach(a->ctx, values);
    SPFI_TRY(spfi_enter(a->ctx, resident ? SPFI_ASYNCHRONOUS : SPFI_SYNCHRONOUS, &call));
    return spfi_leave(&call, put_values(a, values, resident, assembly));
}

spf_status spf_matrix_set_values(spf_matrix *a, spf_array values)
{
    SPFI_REQUIRE(a);
    return check_and_put(a, values, (spfi_assembly){.inputs = a->nnz});
}

spf_status spf_matrix_assemble(spf_matrix *a, spf_array values)
{
    SPFI_REQUIRE(a);
    const spfi_assembly *assembly = spfi_assembly_of(a);
    if (assembly == NULL)
        return SPFI_INVALID("the matrix has no assembly map; make it with SPF_KEEP_ASSEMBLY");
    return check_and_put(a, values, *assembly);
}
