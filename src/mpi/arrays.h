/* Checking a caller's arrays, and moving arrays between the host and a context. */
#ifndef SPFI_MPI_ARRAYS_H
#define SPFI_MPI_ARRAYS_H

#include "mpi/group.h"

/* An array in host or device memory. */
spf_status spfi_mpi_check_array(spf_context *ctx, const char *name, spf_array array, spf_type type,
                                int64_t size);

/* An array of values in the context's memory. */
spf_status spfi_mpi_check_vector(spf_context *ctx, const char *name, spf_array vector,
                                 spf_type type, int64_t size);

/* Either index type, in host or device memory. An empty array needs no type. */
spf_status spfi_mpi_check_indices(spf_context *ctx, const char *name, spf_array indices,
                                  int64_t size);

/* Checks indices likewise, and copies them to new host memory, for free() even after a failure. */
spf_status spfi_mpi_download_indices(spf_context *ctx, const char *name, spf_array indices,
                                     int64_t size, int64_t **out);

/* A copy of an array in the context's memory, for spf_array_free even after a failure. */
spf_status spfi_mpi_upload(spf_context *ctx, spf_array array, spf_array *out);

static inline bool spfi_mpi_is_single(spf_type type)
{
    return type == SPF_F32 || type == SPF_C64;
}

/* A scalar that a matrix of that type can hold. */
spf_status spfi_mpi_check_scalar(const char *name, spf_complex scalar, spf_type type);

#endif
