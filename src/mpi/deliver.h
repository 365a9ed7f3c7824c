/* Telling ranks of entries that others hold for them. */
#ifndef SPFI_MPI_DELIVER_H
#define SPFI_MPI_DELIVER_H

#include "mpi/group.h"
#include "operator/network.h"

/* Sends counts[r] notices to each rank r in turn. Gives those that arrive, in the order of their
 * senders and for free(). Fails on every rank or none. */
spf_status spfi_group_deliver(const spfi_group *group, const spfi_entry_notice *notices,
                              const int *counts, spfi_entry_notice **arrived, int64_t *count);

#endif
