/* The distributed matrix. */
#ifndef SPFI_MPI_DISTRIBUTED_H
#define SPFI_MPI_DISTRIBUTED_H

#include "mpi/halo.h"
#include "mpi/split.h"

struct spf_mpi_matrix {
    spf_context *ctx;
    spfi_group group;
    /* Where each rank's rows and columns start, and after them the totals. */
    int64_t *row_starts, *col_starts;
    spfi_parts parts;
    spfi_halo halo;
    spf_array boundary_sums; /* the remote part's product */
    spf_operator *op;
};

/* Sets a->op, once the rest is there. */
spf_status spfi_mpi_make_operator(spf_mpi_matrix *a);

#endif
