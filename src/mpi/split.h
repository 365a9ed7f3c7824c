/* Splitting one rank's rows by who owns each column, and merging them again. Neither needs another
 * rank. */
#ifndef SPFI_MPI_SPLIT_H
#define SPFI_MPI_SPLIT_H

#include "mpi/arrays.h"
#include "mpi/triplets.h"

/* A rank's sizes, and where its own columns start. */
typedef struct {
    int64_t rows, cols, first_col;
} spfi_row_block;

typedef struct {
    /* rows x cols: the entries in the rank's own columns. */
    spf_matrix *local;
    /* The rest. It has only the rows that hold any, so that its product costs by the boundary and
     * not by the block, and one column for each ghost. */
    spf_matrix *remote;
    spf_array boundary_rows; /* in the context's memory */
    int64_t *ghosts;         /* other ranks' global columns that the rows use, ascending */
    bool *has_diagonal;      /* for each row of the local part */
} spfi_parts;

/* Makes both parts as CSR. If they keep their assembly, each takes its values straight from an
 * array like t->values. After a failure, `parts` is still to be released. */
spf_status spfi_split_block(spf_context *ctx, spfi_row_block block, const spfi_mpi_triplets *t,
                            bool keeps_assembly, spfi_parts *parts);
void spfi_parts_release(spf_context *ctx, spfi_parts *parts);

/* Sorted CSR on the host. */
typedef struct {
    int64_t rows, nnz;
    int64_t *offsets, *columns;
    spf_array values;
} spfi_host_csr;

/* After a failure, `out` is still to be released. */
spf_status spfi_host_csr_of(const spf_matrix *a, spfi_host_csr *out);
void spfi_host_csr_release(spfi_host_csr *csr);

/* The rank's rows, with global columns. `places` may be NULL, or receives the position there of
 * each entry of the local part, and then of the remote part. After a failure, `out` is still to be
 * released. */
spf_status spfi_merge_parts(const spfi_parts *parts, int64_t first_col, spfi_host_csr *out,
                            int64_t *places);

#endif
