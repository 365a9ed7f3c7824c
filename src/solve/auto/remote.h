/* For a matrix that spans processes: what the automatic solver measures of its remote part, the
 * entries in other processes' columns. All the rest is measured on the local part, as for any
 * matrix. */
#ifndef SPFI_SOLVE_AUTO_REMOTE_H
#define SPFI_SOLVE_AUTO_REMOTE_H

#include "operator/rendezvous.h"
#include "solve/auto/statistics.h"

/* Zeroed for a matrix of one process. */
typedef struct spfi_remote {
    spfi_distributed a;
    spf_array ghosts, sums,
        spare; /* a vector for the remote part's columns, and two for its rows */
} spfi_remote;

/* Holds the network. Even after a failure it is to be released. */
spf_status spfi_remote_create(const spfi_distributed *a, spfi_pool *pool, spfi_remote *out);
void spfi_remote_release(spfi_remote *remote);

/* These are synchronous. The first adds to the 1-norms of the local part's rows. */
spf_status spfi_add_remote_norms(const spfi_remote *remote, spf_array norms);
spf_status spfi_remote_fingerprint(const spfi_remote *remote, uint64_t *out);

/* Makes this process's statistics those of the whole matrix. `work` is a vector. Collective. */
spf_status spfi_combine_statistics(const spfi_remote *remote, spf_array work,
                                   spfi_system_statistics *s);

#endif
