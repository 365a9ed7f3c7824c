/* Copying a matrix out as CSR. */
#include "convert/to_csr.h"

/* Where the caller's array is not one that a kernel can fill, a temporary of `type` stands in. */
static spf_status stand_in(spf_context *ctx, spf_array given, spf_type type, spf_array *out)
{
    *out = given;
    out->type = type;
    if (given.type == type && spfi_is_in_reach(ctx, given))
        return SPF_OK;
    return spfi_alloc(&ctx->temporaries, given.size, spf_type_size(type), &out->data);
}

static spf_status export_entries(const spf_matrix *a, spf_array columns, spf_array values)
{
    spf_array own_columns;
    spf_array own_values;
    SPFI_TRY(stand_in(a->ctx, columns, SPF_I32, &own_columns));
    SPFI_TRY(stand_in(a->ctx, values, a->type, &own_values));
    SPFI_TRY(spfi_to_csr(a, own_columns.data, own_values.data));
    if (own_columns.data != columns.data)
        SPFI_TRY(spfi_transfer(a->ctx, own_columns, columns));
    return own_values.data != values.data ? spfi_transfer(a->ctx, own_values, values) : SPF_OK;
}

static spf_status export_csr(const spf_matrix *a, spf_array offsets, spf_array columns,
                             spf_array values)
{
    SPFI_TRY(export_entries(a, columns, values));
    return offsets.data != a->offsets.data
               ? spfi_transfer(a->ctx, spfi_array_of(a->offsets, a->rows + 1), offsets)
               : SPF_OK;
}

spf_status spf_matrix_to_csr(const spf_matrix *a, spf_array offsets, spf_array columns,
                             spf_array values)
{
    spfi_call call;
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_check_indices("offsets", offsets, a->rows + 1));
    SPFI_TRY(spfi_check_indices("columns", columns, a->nnz));
    SPFI_TRY(spfi_check_shape("values", values, a->type, a->nnz));
    if (offsets.type == SPF_I32 && a->nnz > INT32_MAX)
        return SPFI_FAIL(SPF_ERROR_SIZE_LIMIT, "%" PRId64 " entries need offsets of type i64",
                         a->nnz);
    SPFI_TRY(spfi_check_disjoint("offsets", offsets, "columns", columns));
    SPFI_TRY(spfi_check_disjoint("offsets", offsets, "values", values));
    SPFI_TRY(spfi_check_disjoint("columns", columns, "values", values));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave(&call, export_csr(a, offsets, columns, values));
}
