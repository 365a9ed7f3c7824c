#include "mpi/arrays.h"

#include <math.h>

static spf_status named(const char *name, spf_status status)
{
    return status == SPF_OK ? SPF_OK : SPFI_MPI_FAIL(status, "in %s, %s", name, spf_last_error());
}

/* Copying an array onto itself checks it and does no work. */
spf_status spfi_mpi_check_array(spf_context *ctx, const char *name, spf_array array, spf_type type,
                                int64_t size)
{
    if (array.size < 0)
        return SPFI_MPI_INVALID("%s has the impossible size %" PRId64, name, array.size);
    if (array.type != type)
        return SPFI_MPI_INVALID("%s has type %s where %s is needed", name,
                                spf_type_name(array.type), spf_type_name(type));
    if (array.size != size)
        return SPFI_MPI_INVALID("%s has %" PRId64 " elements where %" PRId64 " are needed", name,
                                array.size, size);
    return named(name, spf_array_copy(ctx, array, array));
}

spf_status spfi_mpi_check_vector(spf_context *ctx, const char *name, spf_array vector,
                                 spf_type type, int64_t size)
{
    SPFI_TRY(spfi_mpi_check_array(ctx, name, vector, type, size));
    if (spf_vector_copy(ctx, vector, vector) != SPF_OK)
        return SPFI_MPI_INVALID("%s is not in the GPU's memory, or not aligned to its elements",
                                name);
    return SPF_OK;
}

spf_status spfi_mpi_check_indices(spf_context *ctx, const char *name, spf_array indices,
                                  int64_t size)
{
    if (size == 0 && indices.size == 0 && indices.type == 0)
        return SPF_OK;
    if (indices.type != SPF_I32 && indices.type != SPF_I64)
        return SPFI_MPI_INVALID("%s has type %s where i32 or i64 is needed", name,
                                spf_type_name(indices.type));
    return spfi_mpi_check_array(ctx, name, indices, indices.type, size);
}

spf_status spfi_mpi_download_indices(spf_context *ctx, const char *name, spf_array indices,
                                     int64_t size, int64_t **out)
{
    SPFI_TRY(spfi_mpi_check_indices(ctx, name, indices, size));
    SPFI_TRY(spfi_mpi_alloc(size, sizeof **out, out));
    return size > 0 ? spf_array_copy(ctx, indices, spf_array_i64(*out, size)) : SPF_OK;
}

spf_status spfi_mpi_upload(spf_context *ctx, spf_array array, spf_array *out)
{
    SPFI_TRY(spf_array_alloc(ctx, array.type, array.size, out));
    return spf_array_copy(ctx, array, *out);
}

static bool is_finite_in(spf_type type, double value)
{
    return isfinite(spfi_mpi_is_single(type) ? (double)(float)value : value);
}

spf_status spfi_mpi_check_scalar(const char *name, spf_complex scalar, spf_type type)
{
    if (scalar.im != 0 && (type == SPF_F32 || type == SPF_F64))
        return SPFI_MPI_INVALID("%s has the imaginary part %g, but the type %s is real", name,
                                scalar.im, spf_type_name(type));
    if (!is_finite_in(type, scalar.re) || !is_finite_in(type, scalar.im))
        return SPFI_MPI_INVALID("%s is not finite in %s", name, spf_type_name(type));
    return SPF_OK;
}
