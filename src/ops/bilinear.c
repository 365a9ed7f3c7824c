/* u'A v. */
#include "formats/attachment.h"
#include "vector/vector.h"

#include <sparsefmt/product.h>

/* Room for A v from the first call on, and for the larger elements that a real matrix may meet. */
static const spfi_attachment_kind usual = {.size = sizeof(spfi_work_array)};
static const spfi_attachment_kind larger = {.size = sizeof(spfi_work_array)};

static spf_status multiply(spf_array u, const spf_matrix *a, spf_array v, void *product,
                           const spfi_scalar_call *call)
{
    SPFI_TRY(spfi_matrix_spmv(1, a, v, 0, product));
    return spfi_dot(u, product, call);
}

static spf_status bilinear(spf_array u, const spf_matrix *a, spf_array v, double *result, int parts)
{
    spfi_scalar_call call;
    void *product = NULL;
    SPFI_REQUIRE(a);
    SPFI_REQUIRE(result);
    SPFI_TRY(spfi_check_array("the result", spf_array_f64(result, parts)));
    SPFI_TRY(spfi_check_vector(a->ctx, "u", u, spfi_vector_type(a, u), a->rows));
    SPFI_TRY(spfi_check_vector(a->ctx, "v", v, u.type, a->cols));
    const bool fits = spf_type_size(u.type) <= spfi_work_element(a->type);
    const spfi_attachment_kind *kind = fits ? &usual : &larger;
    const bool allocates = spfi_attached(a, kind) == NULL && a->rows > 0;
    if (a->rows > 0)
        SPFI_TRY(spfi_work_array_of(a, kind, a->rows,
                                    fits ? spfi_work_element(a->type) : spf_type_size(u.type),
                                    "spf_bilinear", &product));
    SPFI_TRY(spfi_enter_for_scalar(a->ctx, allocates, spf_array_f64(result, parts), &call));
    return spfi_leave_with_scalar(&call, multiply(u, a, v, product, &call));
}

spf_status spf_bilinear(spf_array u, const spf_matrix *a, spf_array v, double *result)
{
    SPFI_TRY(spfi_check_real_result(__func__, u.type));
    return bilinear(u, a, v, result, 1);
}

spf_status spf_bilinear_z(spf_array u, const spf_matrix *a, spf_array v, spf_complex *result)
{
    return bilinear(u, a, v, (double *)result, 2);
}
