/* A rank's entries on the host, as both constructors hand them to the split. */
#ifndef SPFI_MPI_TRIPLETS_H
#define SPFI_MPI_TRIPLETS_H

#include "mpi/group.h"

typedef struct {
    int64_t count;
    int32_t *rows;    /* in the rank's block, or -1 to leave the triplet out */
    int64_t *columns; /* global */
    spf_array values; /* not owned, and in host or device memory */
} spfi_mpi_triplets;

/* Room for the indices. After a failure, they are still to be released. */
spf_status spfi_mpi_triplets_alloc(int64_t count, spfi_mpi_triplets *t);
void spfi_mpi_triplets_release(spfi_mpi_triplets *t);

/* Whether they are sorted by row, then column, with none repeated or left out. */
bool spfi_mpi_triplets_are_sorted(const spfi_mpi_triplets *t);

/* Sets the rows from `rows` + 1 offsets that have been checked. */
void spfi_mpi_expand_offsets(const int64_t *offsets, int64_t rows, spfi_mpi_triplets *t);

#endif
