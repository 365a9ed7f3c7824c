/* y = alpha op(A) x + beta y. */
#include "ops/calls.h"
#include "ops/transposed_copy.h"
#include "vector/vector.h"

#include <sparsefmt/product.h>

static spf_status multiply(bool uses_copy, const spf_matrix *a, const spfi_spmv *spmv, spf_array y)
{
    if (spfi_scalar_is(spmv->alpha, 0))
        return spfi_scale_vector(a->ctx, spmv->beta, y);
    if (uses_copy)
        SPFI_TRY(spfi_keep_transpose(a, &a));
    return spfi_run_spmv(a, spmv);
}

spf_status spf_spmv_z(spf_transpose op, spf_complex alpha, const spf_matrix *a, spf_array x,
                      spf_complex beta, spf_array y)
{
    const bool transposed = op != SPF_NO_TRANSPOSE;
    spfi_spmv spmv = {x.type, alpha, x.data, beta, y.data, op == SPF_CONJUGATE_TRANSPOSE};
    spfi_call call;
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_check_op(op));
    SPFI_TRY(
        spfi_check_vector(a->ctx, "x", x, spfi_vector_type(a, x), transposed ? a->rows : a->cols));
    SPFI_TRY(spfi_check_vector(a->ctx, "y", y, x.type, transposed ? a->cols : a->rows));
    SPFI_TRY(spfi_check_disjoint("x", x, "y", y));
    SPFI_TRY(spfi_take_scalar(x.type, "alpha", &spmv.alpha));
    SPFI_TRY(spfi_take_scalar(x.type, "beta", &spmv.beta));
    /* During a capture it is left to spfi_keep_transpose to refuse, since that names the remedy. */
    const bool builds = transposed && spfi_transposed_copy(a) == NULL &&
                        !spfi_scalar_is(spmv.alpha, 0) && !spfi_is_capturing(a->ctx);
    SPFI_TRY(spfi_enter(a->ctx, builds ? SPFI_SYNCHRONOUS : SPFI_ASYNCHRONOUS, &call));
    return spfi_leave(&call, multiply(transposed, a, &spmv, y));
}

spf_status spf_spmv(spf_transpose op, double alpha, const spf_matrix *a, spf_array x, double beta,
                    spf_array y)
{
    return spf_spmv_z(op, spfi_real_scalar(alpha), a, x, spfi_real_scalar(beta), y);
}
