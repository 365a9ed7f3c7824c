/* Collective steps between which any process may fail alone.
 *
 * A stretch of work lies between spfi_begin_together and spfi_end_together, and stretches nest.
 * Each step in it starts with a meeting. A process that has failed returns to the end of the
 * stretch, and comes to that meeting with its status, so that the others fail too instead of
 * waiting for ever.
 *
 * A NULL network stands for one process alone, for which the first four functions do nothing. */
#ifndef SPFI_OPERATOR_RENDEZVOUS_H
#define SPFI_OPERATOR_RENDEZVOUS_H

#include "backend/array.h"
#include "operator/network.h"

void spfi_begin_together(spfi_network *network);
spf_status spfi_end_together(spfi_network *network, spf_status status);

/* A meeting, as is needed before an exchange that does not go through the network. */
spf_status spfi_meet(spfi_network *network);

/* The network's own, each after a meeting. */
spf_status spfi_reduce(spfi_network *network, double *values, int count, spfi_combination how);
spf_status spfi_partition_among(spfi_network *network, int64_t count, int64_t *starts);
spf_status spfi_deliver_notices(spfi_network *network, const spfi_entry_notice *notices,
                                const int *counts, spfi_entry_notice **arrived, int64_t *count);
spf_status spfi_plan_halo(spfi_network *network, spf_context *ctx, spf_type type,
                          const int64_t *starts, const int64_t *ghosts, int64_t count,
                          spfi_network_halo **out);
spf_status spfi_fetch(spfi_network *network, spfi_network_halo *halo, spf_array block,
                      spf_array ghosts);
spf_status spfi_add_back(spfi_network *network, spfi_network_halo *halo, spf_array ghosts,
                         spf_array block);

/* NULL is ignored by these. */
void spfi_release_halo(spfi_network *network, spfi_network_halo *halo);
spfi_network *spfi_network_retain(spfi_network *network);
void spfi_network_release(spfi_network *network);

/* An spf_sum_function over a network. */
spf_status spfi_network_sum(double *values, int count, void *network);

#endif
