#include "ops/calls.h"
#include "ops/entrywise/axpby_kernels.h"
#include "ops/transposed_copy.h"
#include "ops/union.h"

#include <sparsefmt/operations.h>

static spf_status axpby(spf_matrix *a, spf_complex alpha, spf_complex beta, const spf_matrix *b)
{
    spfi_csr csr;
    SPFI_TRY(spfi_csr_of(b, &csr));
    if (b != a)
        SPFI_TRY(spfi_require_subset(a, &csr));
    const axpby_args own = {alpha, beta, spfi_rows_of_csr(&csr), false};
    const axpby_args of_copy = {alpha, beta, own.b, true};
    return spfi_update(a, axpby_with(&own, SPFI_NEEDS_INDICES),
                       axpby_with(&of_copy, SPFI_NEEDS_INDICES));
}

spf_status spf_matrix_axpby_z(spf_matrix *a, spf_complex alpha, spf_complex beta,
                              const spf_matrix *b)
{
    spfi_call call;
    SPFI_TRY(spfi_check_terms(a, b, &alpha, &beta));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave(&call, axpby(a, alpha, beta, b));
}

spf_status spf_matrix_axpby(spf_matrix *a, double alpha, double beta, const spf_matrix *b)
{
    return spf_matrix_axpby_z(a, spfi_real_scalar(alpha), spfi_real_scalar(beta), b);
}
