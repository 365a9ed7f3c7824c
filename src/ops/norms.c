/* Every norm comes from the norms of the rows, of A or of its transposed copy. */
#include "formats/norms/norm.h"
#include "ops/transposed_copy.h"
#include "vector/scalar_call.h"
#include "vector/vector.h"

#include <sparsefmt/operations.h>

static spf_status row_norms(const spf_matrix *a, bool by_columns, spfi_norms wanted)
{
    const bool builds = by_columns && spfi_transposed_copy(a) == NULL;
    spfi_call call;
    if (by_columns)
        SPFI_TRY(spfi_keep_transpose(a, &a));
    SPFI_TRY(spfi_enter(a->ctx, builds ? SPFI_SYNCHRONOUS : SPFI_ASYNCHRONOUS, &call));
    return spfi_leave(&call, spfi_format_of(a->format)->row_norms(a, &wanted));
}

spf_status spf_matrix_norm(const spf_matrix *a, spf_norm norm, double *result)
{
    spfi_scalar_call call;
    SPFI_REQUIRE(a);
    SPFI_REQUIRE(result);
    SPFI_TRY(spfi_check_norm(norm));
    SPFI_TRY(spfi_enter_for_scalar(a->ctx, false, spf_array_f64(result, 1), &call));
    const spfi_norms wanted = {.norm = norm == SPF_NORM_FROBENIUS ? norm : SPF_NORM_ONE,
                               .overall = call.place};
    return spfi_leave_with_scalar(&call, row_norms(a, norm == SPF_NORM_ONE, wanted));
}

static spf_status norms_along(const spf_matrix *a, bool by_columns, spf_norm norm, spf_array v)
{
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_check_norm(norm));
    const bool as_reals = v.type == spfi_value_type_of(a->type)->real;
    SPFI_TRY(spfi_check_vector(a->ctx, "v", v, as_reals ? v.type : a->type,
                               by_columns ? a->cols : a->rows));
    return row_norms(a, by_columns,
                     (spfi_norms){.norm = norm, .as_reals = as_reals, .of_rows = v.data});
}

spf_status spf_matrix_row_norms(const spf_matrix *a, spf_norm norm, spf_array v)
{
    return norms_along(a, false, norm, v);
}

spf_status spf_matrix_column_norms(const spf_matrix *a, spf_norm norm, spf_array v)
{
    return norms_along(a, true, norm, v);
}
