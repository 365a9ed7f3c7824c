#include "ops/calls.h"

#include "construct/construct_kernels.h"
#include "convert/convert.h"
#include "formats/csr/csr.h"

#include <math.h>

spf_status spfi_check_op(spf_transpose op)
{
    if ((unsigned)op > SPF_CONJUGATE_TRANSPOSE)
        return SPFI_INVALID(
            "op is %d, neither SPF_NO_TRANSPOSE nor SPF_TRANSPOSE nor SPF_CONJUGATE_TRANSPOSE",
            (int)op);
    return SPF_OK;
}

spf_status spfi_check_part(spf_part part)
{
    if ((unsigned)part > SPF_PART_STRICT_UPPER)
        return SPFI_INVALID("%d is not a part of a matrix", (int)part);
    return SPF_OK;
}

spf_status spfi_check_scalar(const spf_matrix *a, const char *name, spf_complex *scalar)
{
    const spf_complex given = *scalar;
    SPFI_TRY(spfi_take_scalar(a->type, name, scalar));
    if (isfinite(scalar->re) && isfinite(scalar->im))
        return SPF_OK;
    if (given.im == 0)
        return SPFI_INVALID("%s is %g, which is not finite in %s", name, given.re,
                            spf_type_name(a->type));
    return SPFI_INVALID("%s is %g%+gi, which is not finite in %s", name, given.re, given.im,
                        spf_type_name(a->type));
}

spf_status spfi_check_square_matrix(const spf_matrix *a, const char *what)
{
    if (a->rows != a->cols)
        return SPFI_INVALID("%s needs a square matrix, not one of %" PRId64 " x %" PRId64, what,
                            a->rows, a->cols);
    return SPF_OK;
}

spf_status spfi_check_index(const char *what, int64_t index, int64_t count)
{
    if (index < 0 || index >= count)
        return SPFI_INVALID("%s %" PRId64 " is outside the matrix's %" PRId64 " %ss", what, index,
                            count, what);
    return SPF_OK;
}

spf_status spfi_check_index_range(spf_context *ctx, const char *name, spf_array indices,
                                  const char *what, int64_t count)
{
    const out_of_range_args args = {spfi_indices_of(indices), 0, count, false};
    int64_t first = -1;
    int64_t index = 0;
    SPFI_TRY(run_out_of_range(ctx, indices.size, &args, &first));
    if (first < 0)
        return SPF_OK;
    SPFI_TRY(spfi_read_index(ctx, args.indices, first, &index));
    return SPFI_INVALID("%s[%" PRId64 "] is %" PRId64 ", outside the matrix's %" PRId64 " %ss",
                        name, first, index, count, what);
}

spf_status spfi_check_index_vector(const spf_context *ctx, const char *name, spf_array indices,
                                   int64_t size)
{
    SPFI_TRY(spfi_check_indices(name, indices, size));
    return spfi_check_resident(ctx, name, indices);
}

spf_status spfi_check_operands(const spf_matrix *a, const spf_matrix *b)
{
    if (a->ctx != b->ctx)
        return SPFI_INVALID("the two matrices belong to different contexts");
    if (a->type != b->type)
        return SPFI_INVALID("the two matrices have the different types %s and %s",
                            spf_type_name(a->type), spf_type_name(b->type));
    return SPF_OK;
}

spf_status spfi_check_source(const spf_matrix *a, spf_matrix **out)
{
    SPFI_REQUIRE(out);
    *out = NULL;
    SPFI_REQUIRE(a);
    return SPF_OK;
}

spf_status spfi_finish_like(const spf_matrix *model, spf_matrix **out)
{
    /* A matrix that is only converted needs no partition. */
    if (model->format == SPF_FORMAT_CSR)
        SPFI_TRY(spfi_csr_finish(*out));
    return spfi_convert_like(model, out);
}
