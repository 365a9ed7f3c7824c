/* (A + A') / 2, as a new matrix or in place, and the Hermitian part. */
#include "formats/csr/csr.h"
#include "ops/calls.h"
#include "ops/symmetric_pattern.h"
#include "ops/symmetrize_kernels.h"

#include <sparsefmt/operations.h>

static spf_status fill_means(spf_context *ctx, const spfi_csr *a, bool hermitian,
                             const spfi_csr *result)
{
    const mean_of_mirrors_args args = {spfi_rows_of_csr(a), result->columns, result->values,
                                       hermitian};
    return run_mean_of_mirrors(ctx, a->type, result->offsets, result->rows, result->nnz, &args);
}

static spf_status symmetric_part(const spf_matrix *a, bool hermitian, spf_matrix **out)
{
    spf_context *ctx = a->ctx;
    spfi_csr csr;
    spfi_csr result;
    SPFI_TRY(spfi_csr_of(a, &csr));
    SPFI_TRY(spfi_symmetric_pattern(ctx, &csr, &result));
    SPFI_TRY(spfi_csr_start_with_pattern(ctx, &result, out));
    SPFI_TRY(fill_means(ctx, &csr, hermitian, &result));
    return spfi_finish_like(a, out);
}

static spf_status check_and_average(const spf_matrix *a, bool hermitian, spf_matrix **out)
{
    spfi_call call;
    SPFI_TRY(spfi_check_source(a, out));
    SPFI_TRY(spfi_check_square_matrix(a, "(A + A') / 2"));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave_with(&call, symmetric_part(a, hermitian, out), out);
}

spf_status spf_matrix_symmetric_part(const spf_matrix *a, spf_matrix **out)
{
    return check_and_average(a, false, out);
}

spf_status spf_matrix_hermitian_part(const spf_matrix *a, spf_matrix **out)
{
    return check_and_average(a, true, out);
}

static spf_status symmetrize(spf_matrix *a)
{
    spfi_csr csr;
    SPFI_TRY(spfi_csr_of(a, &csr));
    SPFI_TRY(spfi_require_symmetric_pattern(a->ctx, &csr));
    spfi_csr result = csr;
    SPFI_TRY(spfi_alloc(&a->ctx->temporaries, a->nnz, spf_type_size(a->type), &result.values));
    SPFI_TRY(fill_means(a->ctx, &csr, false, &result));
    return spf_matrix_set_values(a, (spf_array){result.values, a->nnz, a->type});
}

spf_status spf_matrix_symmetrize(spf_matrix *a)
{
    spfi_call call;
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_check_square_matrix(a, "(A + A') / 2"));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave(&call, symmetrize(a));
}
