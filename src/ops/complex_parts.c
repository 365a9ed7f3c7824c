/* The real and the imaginary parts of a matrix. */
#include "formats/csr/csr.h"
#include "ops/calls.h"
#include "ops/complex_parts_kernels.h"

#include <sparsefmt/operations.h>

static spf_status part_of(const spf_matrix *a, int part, spf_matrix **out)
{
    const spfi_value_type *type = spfi_value_type_of(a->type);
    spfi_csr csr;
    SPFI_TRY(spfi_csr_of(a, &csr));
    spfi_csr result = csr;
    result.type = type->real;
    SPFI_TRY(spfi_csr_start_with_pattern(a->ctx, &result, out));
    SPFI_TRY(run_take_part(a->ctx, a->nnz,
                           &(take_part_args){csr.values, result.values, spf_type_size(type->real),
                                             part, type->parts}));
    return spfi_finish_like(a, out);
}

static spf_status check_and_take(const spf_matrix *a, int part, spf_matrix **out)
{
    spfi_call call;
    SPFI_TRY(spfi_check_source(a, out));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave_with(&call, part_of(a, part, out), out);
}

spf_status spf_matrix_real_part(const spf_matrix *a, spf_matrix **out)
{
    return check_and_take(a, 0, out);
}

spf_status spf_matrix_imaginary_part(const spf_matrix *a, spf_matrix **out)
{
    return check_and_take(a, 1, out);
}
