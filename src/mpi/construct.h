/* What the constructors share. */
#ifndef SPFI_MPI_CONSTRUCT_H
#define SPFI_MPI_CONSTRUCT_H

#include "mpi/distributed.h"

/* A constructor's arguments. */
typedef struct spfi_mpi_input {
    int64_t rows, cols;
    spf_array row_indices; /* or CSR's offsets */
    spf_array columns, values;
    unsigned flags;
    /* Checks the indices and lists this rank's triplets, once the blocks are known. It fails on
     * every rank or none. */
    spf_status (*list)(spf_mpi_matrix *a, const struct spfi_mpi_input *in, spfi_mpi_triplets *t);
    bool always_assembles; /* even without SPF_KEEP_ASSEMBLY */
} spfi_mpi_input;

spf_status spfi_mpi_construct(spf_context *ctx, MPI_Comm comm, const spfi_mpi_input *in,
                              const spf_mpi_options *options, spf_mpi_matrix **out);

#endif
