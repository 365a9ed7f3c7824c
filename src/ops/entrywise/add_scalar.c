#include "ops/calls.h"
#include "ops/diagonal.h"
#include "ops/entrywise/add_scalar_kernels.h"
#include "ops/transposed_copy.h"

#include <sparsefmt/operations.h>

spf_status spf_matrix_add_scalar_z(spf_matrix *a, spf_part part, spf_complex value)
{
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_check_part(part));
    SPFI_TRY(spfi_check_scalar(a, "the value", &value));
    if (part == SPF_PART_DIAGONAL && !spfi_has_whole_diagonal(a)) {
        spfi_call call;
        SPFI_TRY(spfi_check_first_use(a->ctx, "checking the diagonal", "spf_matrix_add_scalar"));
        SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
        SPFI_TRY(spfi_leave(&call, spfi_require_diagonal(a, NULL)));
    }
    const unsigned needs = spfi_part_needs(part);
    return spfi_update(
        a, add_scalar_with(&(add_scalar_args){part, value}, needs),
        add_scalar_with(&(add_scalar_args){spfi_transposed_part(part), value}, needs));
}

spf_status spf_matrix_add_scalar(spf_matrix *a, spf_part part, double value)
{
    return spf_matrix_add_scalar_z(a, part, spfi_real_scalar(value));
}
