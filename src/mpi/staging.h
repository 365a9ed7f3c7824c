/* Handing a GPU's buffers to MPI, directly or through pinned host memory. Only builds with CUDA
 * have these functions. */
#ifndef SPFI_MPI_STAGING_H
#define SPFI_MPI_STAGING_H

#include "mpi/group.h"

/* Without CUDA the call is not compiled, and no halo has an event. */
#if SPFI_HAVE_CUDA
#define WITH_CUDA(call, otherwise) (call)
#else
#define WITH_CUDA(call, otherwise) (otherwise)
#endif

typedef struct {
    void *packed;              /* an event: the outgoing values are ready for MPI */
    void *outgoing, *incoming; /* pinned, or NULL if MPI takes device memory */
} spfi_staging;

/* Sizes of 0 stage nothing. After a failure, `staging` is still to be released. */
spf_status spfi_staging_create(const spf_context *ctx, size_t outgoing_bytes, size_t incoming_bytes,
                               spfi_staging *staging);
void spfi_staging_release(const spf_context *ctx, spfi_staging *staging);

/* Queues what makes `outgoing` ready for MPI. */
spf_status spfi_staging_offer(const spf_context *ctx, const spfi_staging *staging,
                              spf_array outgoing);

/* Waits for that and nothing later, then calls `exchange` with the context's device current, as an
 * MPI that is handed device memory needs. */
spf_status spfi_staging_exchange(const spf_context *ctx, const spfi_staging *staging,
                                 spf_status (*exchange)(const void *data), const void *data);

/* Queues what brings the received values to `incoming`. */
spf_status spfi_staging_accept(const spf_context *ctx, const spfi_staging *staging,
                               spf_array incoming);

#endif
