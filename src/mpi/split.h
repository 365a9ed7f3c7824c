/* Splitting one rank's rows by who owns each column. This is host work that needs no other rank. */
#ifndef SPFI_MPI_SPLIT_H
#define SPFI_MPI_SPLIT_H

#include "mpi/group.h"

/* A rank's rows as the caller gave them, and their place in the whole. */
typedef struct {
    int64_t rows, cols;
    spf_array offsets, columns, values;
    int64_t first_row, first_col, global_cols;
} spfi_row_block;

typedef struct {
    /* rows x cols: the entries in the rank's own columns. */
    spf_matrix *local;
    /* The rest. It has only the rows that hold any, so that its product costs by the boundary and
     * not by the block, and one column for each ghost. */
    spf_matrix *remote;
    spf_array boundary_rows; /* in the context's memory */
    int64_t *ghosts;         /* other ranks' global columns that the rows use, ascending */
} spfi_parts;

/* Checks the block and splits it. After a failure, `parts` is still to be released. */
spf_status spfi_split_block(spf_context *ctx, const spfi_row_block *block,
                            const spf_mpi_options *options, spfi_parts *parts);
void spfi_parts_release(spf_context *ctx, spfi_parts *parts);

/* A copy of a host array in the context's memory, for spf_array_free even after a failure. */
spf_status spfi_mpi_upload(spf_context *ctx, spf_array host, spf_array *out);

#endif
