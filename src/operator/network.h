/* Algorithms that span processes live in the core, beside their serial forms, and the MPI library
 * carries their messages. This header is what the two know of each other. It is not installed, so
 * they must be of one version. */
#ifndef SPFI_OPERATOR_NETWORK_H
#define SPFI_OPERATOR_NETWORK_H

#include <sparsefmt/amg.h>
#include <sparsefmt/auto.h>

#include <stdbool.h>

/* The process whose block holds an element, where process p's starts at starts[p]. */
static inline int spfi_owner_of(const int64_t *starts, int processes, int64_t element)
{
    int low = 0;
    for (int high = processes - 1; low < high;) {
        const int middle = high - (high - low) / 2;
        if (starts[middle] <= element)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

typedef struct spfi_network spfi_network;
typedef struct spfi_network_halo spfi_network_halo;

typedef struct {
    int64_t messages, bytes;
} spfi_volume;

typedef enum { SPFI_SUM, SPFI_MAXIMUM } spfi_combination;

/* A message that says which entry of a distributed matrix's values belongs at a row and column. */
typedef struct {
    int64_t row, column, source;
} spfi_entry_notice;

/* All but the last four are collective. Arrays of spf_array are in the context's memory, and the
 * others on the host. */
struct spfi_network {
    int rank, ranks;
    int references;
    bool has_failed; /* see rendezvous.h */

    /* The status and message of the first process that failed, or SPF_OK. */
    spf_status (*agree)(spfi_network *network, spf_status status);
    spf_status (*reduce)(spfi_network *network, double *values, int count, spfi_combination how);
    /* Sets ranks + 1 starts from each process's count. */
    spf_status (*partition)(spfi_network *network, int64_t count, int64_t *starts);

    /* These two fail on all processes or none. The first sends counts[p] notices to each process p
     * in turn, and gives those that arrive, in the senders' order and for `discard`. The others are
     * as in mpi/halo.h. */
    spf_status (*deliver)(spfi_network *network, const spfi_entry_notice *notices,
                          const int *counts, spfi_entry_notice **arrived, int64_t *count);
    spf_status (*plan)(spfi_network *network, spf_context *ctx, spf_type type,
                       const int64_t *starts, const int64_t *ghosts, int count,
                       spfi_network_halo **out);
    spf_status (*fetch)(spfi_network_halo *halo, spf_array block, spf_array ghosts);
    spf_status (*add_back)(spfi_network_halo *halo, spf_array ghosts, spf_array block);

    /* What this process sends in either of those. */
    spfi_volume (*volume)(const spfi_network_halo *halo, bool back);
    void (*discard)(void *notices);
    void (*release_halo)(spfi_network_halo *halo);
    void (*release)(spfi_network *network);
};

/* One process's rows of a square matrix. See mpi/split.h for the parts. */
typedef struct {
    spfi_network *network;
    const int64_t *starts, *ghosts;
    spf_matrix *local, *remote;
    spf_array boundary_rows;
    spf_operator *op;
} spfi_distributed;

/* Both are collective, and fail on all processes or none. They take over the caller's reference to
 * the network. */
typedef struct {
    spf_status (*amg)(const spfi_distributed *a, const spf_amg_options *options,
                      spf_operator **out);
    spf_status (*solver)(const spfi_distributed *a, const spf_auto_options *options,
                         spf_solver **out);
} spfi_entry_points;

/* NULL unless that is the core's own version. No part of the public interface. */
SPF_API const spfi_entry_points *spf_private_entry_points(int major, int minor, int patch);

#endif
