/* Y = alpha op(A) X + beta Y. */
#include "formats/spmm/spmm.h"
#include "ops/calls.h"
#include "ops/transposed_copy.h"

#include <sparsefmt/product.h>

static spf_status spmm(bool uses_copy, const spf_matrix *a, spfi_spmm product)
{
    const bool had_copy = spfi_transposed_copy(a) != NULL;
    const spf_matrix *factor = a;
    if (uses_copy)
        SPFI_TRY(spfi_keep_transpose(a, &factor));
    const spf_status status = spfi_run_spmm(factor, product);
    if (status != SPF_OK && !had_copy)
        spfi_drop_transposed_copy(a);
    return status;
}

spf_status spf_spmm_z(spf_transpose op, spf_complex alpha, const spf_matrix *a, spf_dense x,
                      spf_complex beta, spf_dense y)
{
    const bool transposed = op != SPF_NO_TRANSPOSE;
    spfi_call call;
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_check_op(op));
    const spf_type type = spfi_vector_type(a, x.values);
    SPFI_TRY(spfi_check_dense(a->ctx, "x", x, type, transposed ? a->rows : a->cols, x.cols));
    SPFI_TRY(spfi_check_dense(a->ctx, "y", y, type, transposed ? a->cols : a->rows, x.cols));
    SPFI_TRY(spfi_check_dense_disjoint("x", x, "y", y));
    SPFI_TRY(spfi_take_scalar(type, "alpha", &alpha));
    SPFI_TRY(spfi_take_scalar(type, "beta", &beta));
    const spfi_spmm product = {
        type, alpha, spfi_dense_of(x), beta, spfi_dense_of(y), op == SPF_CONJUGATE_TRANSPOSE, NULL};
    const bool multiplies = !spfi_scalar_is(alpha, 0) && x.cols > 0 && a->nnz > 0;
    const spf_matrix *factor = transposed ? spfi_transposed_copy(a) : a;
    const bool prepares = multiplies && (factor == NULL || !spfi_is_ready_for_spmm(factor));
    if (prepares)
        SPFI_TRY(spfi_check_first_use(a->ctx, "preparing a matrix for block products",
                                      transposed ? "spf_spmm with SPF_TRANSPOSE" : "spf_spmm"));
    SPFI_TRY(spfi_enter(a->ctx, prepares ? SPFI_SYNCHRONOUS : SPFI_ASYNCHRONOUS, &call));
    return spfi_leave(&call, spmm(transposed && multiplies, a, product));
}

spf_status spf_spmm(spf_transpose op, double alpha, const spf_matrix *a, spf_dense x, double beta,
                    spf_dense y)
{
    return spf_spmm_z(op, spfi_real_scalar(alpha), a, x, spfi_real_scalar(beta), y);
}
