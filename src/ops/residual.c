/* r = b - A x. */
#include "formats/matrix.h"
#include "ops/residual_kernels.h"
#include "vector/scalar_call.h"

#include <sparsefmt/product.h>

static spf_status residual(const spf_matrix *a, spf_array x, spf_array b, spf_array r,
                           const spfi_scalar_call *call)
{
    const bool in_place = r.data == b.data;
    const complete_residual_args args = {in_place ? NULL : b.data, r.data, call->place};
    SPFI_TRY(spfi_matrix_spmv(-1, a, x, in_place ? 1 : 0, r.data));
    return in_place && args.norm == NULL ? SPF_OK
                                         : run_complete_residual(a->ctx, x.type, a->rows, &args);
}

spf_status spf_residual(const spf_matrix *a, spf_array x, spf_array b, spf_array r, double *norm)
{
    spfi_scalar_call call;
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_check_vector(a->ctx, "x", x, spfi_vector_type(a, x), a->cols));
    SPFI_TRY(spfi_check_vector(a->ctx, "b", b, x.type, a->rows));
    SPFI_TRY(spfi_check_vector(a->ctx, "r", r, x.type, a->rows));
    SPFI_TRY(spfi_check_disjoint("x", x, "r", r));
    if (r.data != b.data)
        SPFI_TRY(spfi_check_disjoint("b", b, "r", r));
    SPFI_TRY(spfi_enter_for_scalar(a->ctx, false, spf_array_f64(norm, 1), &call));
    return spfi_leave_with_scalar(&call, residual(a, x, b, r, &call));
}
