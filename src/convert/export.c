/* Copying a matrix out as CSR. */
#include "convert/export.h"

spf_status spfi_stand_in(spf_context *ctx, spf_array given, spf_type type, spf_array *out)
{
    *out = given;
    out->type = type;
    if (given.type == type && spfi_is_in_reach(ctx, given))
        return SPF_OK;
    return spfi_alloc(&ctx->temporaries, given.size, spf_type_size(type), &out->data);
}

spf_status spfi_deliver(spf_context *ctx, spf_array stand_in, spf_array given)
{
    return stand_in.data != given.data ? spfi_transfer(ctx, stand_in, given) : SPF_OK;
}

spf_status spfi_check_export(spfi_export to, spf_type type, spfi_export_sizes sizes)
{
    SPFI_TRY(spfi_check_indices("offsets", to.offsets, sizes.lines + 1));
    SPFI_TRY(spfi_check_indices(sizes.indices_name, to.indices, sizes.indices));
    SPFI_TRY(spfi_check_shape("values", to.values, type, sizes.values));
    if (to.offsets.type == SPF_I32 && sizes.indices > INT32_MAX)
        return SPFI_FAIL(SPF_ERROR_SIZE_LIMIT, "%" PRId64 " %s need offsets of type i64",
                         sizes.indices, sizes.items);
    SPFI_TRY(spfi_check_disjoint("offsets", to.offsets, sizes.indices_name, to.indices));
    SPFI_TRY(spfi_check_disjoint("offsets", to.offsets, "values", to.values));
    return spfi_check_disjoint(sizes.indices_name, to.indices, "values", to.values);
}

spf_status spfi_export_csr(const spf_matrix *a, spfi_export to)
{
    spf_array columns;
    spf_array values;
    SPFI_TRY(spfi_stand_in(a->ctx, to.indices, SPF_I32, &columns));
    SPFI_TRY(spfi_stand_in(a->ctx, to.values, a->type, &values));
    SPFI_TRY(spfi_to_csr(a, columns.data, values.data));
    SPFI_TRY(spfi_deliver(a->ctx, columns, to.indices));
    SPFI_TRY(spfi_deliver(a->ctx, values, to.values));
    return spfi_deliver(a->ctx, spfi_array_of(a->offsets, a->rows + 1), to.offsets);
}

spf_status spf_matrix_to_csr(const spf_matrix *a, spf_array offsets, spf_array columns,
                             spf_array values)
{
    const spfi_export to = {offsets, columns, values};
    spfi_call call;
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_check_export(to, a->type,
                               (spfi_export_sizes){a->rows, a->nnz, a->nnz, "columns", "entries"}));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave(&call, spfi_export_csr(a, to));
}
