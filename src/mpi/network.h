/* The messages of the core's multigrid and automatic solver. */
#ifndef SPFI_MPI_NETWORK_H
#define SPFI_MPI_NETWORK_H

#include "mpi/distributed.h"
#include "operator/network.h"

/* A network over its own duplicate of the matrix's communicator, with one reference. Collective,
 * and fails on all ranks or none. */
spf_status spfi_mpi_open_network(const spf_mpi_matrix *a, spfi_network **out);

#endif
