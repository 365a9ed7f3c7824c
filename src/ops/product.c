/* The public product. */
#include "formats/matrix.h"

#include <sparsefmt/product.h>

spf_status spf_spmv(spf_transpose op, double alpha, const spf_matrix *a, spf_array x, double beta,
                    spf_array y)
{
    spfi_call call;
    SPFI_REQUIRE(a);
    if (op != SPF_NO_TRANSPOSE)
        return SPFI_FAIL(SPF_ERROR_UNSUPPORTED, "the transposed product is not supported");
    SPFI_TRY(spfi_check_vector(a->ctx, "x", x, a->type, a->cols));
    SPFI_TRY(spfi_check_vector(a->ctx, "y", y, a->type, a->rows));
    SPFI_TRY(spfi_check_disjoint("x", x, "y", y));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_LAUNCHES, &call));
    return spfi_leave(&call, spfi_multiply(alpha, a, x.data, beta, y.data));
}
