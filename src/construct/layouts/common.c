#include "construct/layouts/common.h"

spf_status spfi_check_extent(const char *name, int64_t extent)
{
    if (extent < 1 || extent > INT32_MAX)
        return SPFI_INVALID("%s is %" PRId64 ", but must be from 1 to %d", name, extent, INT32_MAX);
    return SPF_OK;
}

spf_status spfi_check_divisor(const char *name, int64_t divisor, int64_t count, const char *what)
{
    SPFI_TRY(spfi_check_extent(name, divisor));
    if (count % divisor != 0)
        return SPFI_INVALID("%s is %" PRId64 ", which does not divide the %" PRId64 " %s", name,
                            divisor, count, what);
    return SPF_OK;
}

unsigned spfi_flags_without_indices(unsigned flags)
{
    flags &= ~(unsigned)SPF_ONE_BASED;
    return (flags & SPF_KEEP_ASSEMBLY) != 0 ? flags : flags | SPF_SKIP_ZEROS;
}

spf_status spfi_check_dense_input(const spfi_input *in, const char *layout, spf_dense values,
                                  spf_matrix **out)
{
    SPFI_TRY(spfi_check_input(in, layout, out));
    return spfi_check_dense_shape("values", values, values.values.type, values.rows, values.cols);
}

spf_status spfi_check_apart(const spf_matrix *a, const char *name, spf_array output)
{
    spfi_csr csr;
    if (!spfi_own_csr(a, &csr))
        return SPF_OK;
    SPFI_TRY(spfi_check_disjoint(name, output, "the matrix's offsets",
                                 spfi_array_of(csr.offsets, a->rows + 1)));
    SPFI_TRY(spfi_check_disjoint(name, output, "the matrix's columns",
                                 spf_array_i32(csr.columns, a->nnz)));
    return spfi_check_disjoint(name, output, "the matrix's values",
                               (spf_array){csr.values, a->nnz, a->type});
}

spf_status spfi_check_outputs(const spf_matrix *a, spfi_export to, spfi_export_sizes sizes)
{
    SPFI_TRY(spfi_check_export(to, a->type, sizes));
    SPFI_TRY(spfi_check_apart(a, "offsets", to.offsets));
    SPFI_TRY(spfi_check_apart(a, sizes.indices_name, to.indices));
    return spfi_check_apart(a, "values", to.values);
}

spf_status spfi_stage_dense(spf_context *ctx, spf_dense *block)
{
    spf_array span = spfi_dense_span(*block);
    SPFI_TRY(spfi_stage(ctx, &span));
    block->values.data = span.data;
    return SPF_OK;
}

spf_status spfi_stand_in_dense(spf_context *ctx, spf_dense given, spf_dense *out)
{
    *out = given;
    out->values = spfi_dense_span(given);
    if (out->values.size > given.rows * given.cols)
        return spfi_stage(ctx, &out->values);
    return spfi_stand_in(ctx, out->values, given.values.type, &out->values);
}

spf_status spfi_deliver_dense(spf_context *ctx, spf_dense stand_in, spf_dense given)
{
    return spfi_deliver(ctx, stand_in.values, spfi_dense_span(given));
}

spf_status spfi_stand_in_zeros(spf_context *ctx, spf_dense given, spf_dense *out)
{
    SPFI_TRY(spfi_stand_in_dense(ctx, given, out));
    return spfi_scale_dense(ctx, (spf_complex){0, 0}, spfi_dense_of(*out));
}
