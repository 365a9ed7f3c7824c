/* A halo: the elements of a distributed array that this rank needs, its ghosts, and those that
 * others need from it. The array is mostly a vector, but may be a matrix's values or indices. */
#ifndef SPFI_MPI_HALO_H
#define SPFI_MPI_HALO_H

#include "mpi/staging.h"

/* One direction of the exchange. Its values lie in the order of the ranks. */
typedef struct {
    int *counts, *starts; /* for each rank */
    int *neighbours;      /* the ranks whose count is not 0 */
    int messages;
    spf_array values; /* in the context's memory */
} spfi_traffic;

typedef struct {
    spf_context *ctx;
    const spfi_group *group;
    spf_mpi_transfer transfer;
    spfi_traffic in, out;
    spf_array wanted; /* the elements of this rank's block that go out */
    /* Where each ghost is among in.values; empty if they were asked for in the order of the ranks.
     */
    spf_array places;
    MPI_Request *requests;
    spfi_staging staging; /* all NULL unless a GPU exchanges anything */
    int width;            /* the values that travel for each element; 1 but in spfi_halo_widened */
} spfi_halo;

/* Whether the MPI, as it is now running, says that it takes device memory. */
bool spfi_mpi_takes_device_memory(void);

/* Works out the exchange for a halo whose first three fields are set, and fails on every rank or
 * none. Rank r owns the elements from starts[r], of any type, and this one needs `ghosts`, in any
 * order. After a failure, the halo is still to be released. */
spf_status spfi_halo_plan(spfi_halo *halo, spf_type type, const int64_t *starts,
                          const int64_t *ghosts, int ghost_count);
void spfi_halo_release(spfi_halo *halo);

/* Fills halo->in.values from the ranks' blocks. Work done or launched between the two overlaps it.
 */
spf_status spfi_halo_begin(spfi_halo *halo, spf_array block);
spf_status spfi_halo_end(spfi_halo *halo);

/* The way back, once halo->in.values is filled: each owner adds those values to its block, in the
 * order of the ranks. No ghost may be listed twice. */
spf_status spfi_halo_begin_back(spfi_halo *halo);
spf_status spfi_halo_end_back(spfi_halo *halo, spf_array block);

/* Each direction in one step, with the ghosts in the order in which they were asked for. */
spf_status spfi_halo_fetch(spfi_halo *halo, spf_array block, spf_array ghosts);
spf_status spfi_halo_add_back(spfi_halo *halo, spf_array ghosts, spf_array block);

/* Begin and end without the packing and adding: out.values travel to in.values, or back. */
spf_status spfi_halo_send(spfi_halo *halo, bool back);
spf_status spfi_halo_receive(spfi_halo *halo, bool back);

/* Room for a halo to exchange several values for each element, still in one message to a rank. */
typedef struct {
    int64_t width;
    spf_array in, out;
    spfi_staging staging;
} spfi_halo_buffers;

/* Enlarges the buffers if they are narrower. This needs no other rank. */
spf_status spfi_halo_reserve(const spfi_halo *halo, int64_t width, spfi_halo_buffers *buffers);
void spfi_halo_buffers_release(spf_context *ctx, spfi_halo_buffers *buffers);

/* A view of the halo for sending and receiving, whose values are row-major blocks in `buffers`. */
spfi_halo spfi_halo_widened(const spfi_halo *halo, const spfi_halo_buffers *buffers, int64_t width);

#endif
