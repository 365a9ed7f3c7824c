#include "mpi/network.h"

#include "mpi/deliver.h"

#include <stdlib.h>

typedef struct {
    spfi_network functions;
    spfi_group group;
    spf_mpi_transfer transfer;
} network;

struct spfi_network_halo {
    spfi_halo halo;
};

static const spfi_group *group_of(const spfi_network *n)
{
    return &((const network *)n)->group;
}

static spf_status agree(spfi_network *n, spf_status status)
{
    return spfi_group_agree(group_of(n), status);
}

static spf_status reduce(spfi_network *n, double *values, int count, spfi_combination how)
{
    return spfi_mpi_check(MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE,
                                        how == SPFI_SUM ? MPI_SUM : MPI_MAX, group_of(n)->comm),
                          "combining the ranks' numbers");
}

static spf_status partition(spfi_network *n, int64_t count, int64_t *starts)
{
    return spfi_group_starts(group_of(n), count, starts);
}

static spf_status deliver(spfi_network *n, const spfi_entry_notice *notices, const int *counts,
                          spfi_entry_notice **arrived, int64_t *count)
{
    return spfi_group_deliver(group_of(n), notices, counts, arrived, count);
}

static void release_halo(spfi_network_halo *h)
{
    spfi_halo_release(&h->halo);
    free(h);
}

static spf_status plan(spfi_network *n, spf_context *ctx, spf_type type, const int64_t *starts,
                       const int64_t *ghosts, int count, spfi_network_halo **out)
{
    spfi_network_halo *h = NULL;
    spf_status status = agree(n, spfi_mpi_alloc(1, sizeof *h, &h));
    if (status != SPF_OK) {
        free(h);
        return status;
    }
    h->halo = (spfi_halo){ctx, group_of(n), .transfer = ((const network *)n)->transfer};
    status = spfi_halo_plan(&h->halo, type, starts, ghosts, count);
    if (status == SPF_OK)
        *out = h;
    else
        release_halo(h);
    return status;
}

static spf_status fetch(spfi_network_halo *h, spf_array block, spf_array ghosts)
{
    return spfi_halo_fetch(&h->halo, block, ghosts);
}

static spf_status add_back(spfi_network_halo *h, spf_array ghosts, spf_array block)
{
    return spfi_halo_add_back(&h->halo, ghosts, block);
}

static spfi_volume volume(const spfi_network_halo *h, bool back)
{
    const spfi_traffic *sent = back ? &h->halo.in : &h->halo.out;
    return (spfi_volume){sent->messages,
                         sent->values.size * (int64_t)spf_type_size(sent->values.type)};
}

static void release(spfi_network *n)
{
    spfi_group_close(&((network *)n)->group);
    free(n);
}

spf_status spfi_mpi_open_network(const spf_mpi_matrix *a, spfi_network **out)
{
    network *n = NULL;
    spf_status status = spfi_group_agree(&a->group, spfi_mpi_alloc(1, sizeof *n, &n));
    if (status == SPF_OK)
        status = spfi_group_open(a->group.comm, &n->group);
    if (status != SPF_OK) {
        free(n);
        return status;
    }
    n->transfer = a->halo.transfer;
    n->functions = (spfi_network){a->group.rank,
                                  a->group.ranks,
                                  .references = 1,
                                  .agree = agree,
                                  .reduce = reduce,
                                  .partition = partition,
                                  .deliver = deliver,
                                  .plan = plan,
                                  .fetch = fetch,
                                  .add_back = add_back,
                                  .volume = volume,
                                  .discard = free,
                                  .release_halo = release_halo,
                                  .release = release};
    *out = &n->functions;
    return SPF_OK;
}
