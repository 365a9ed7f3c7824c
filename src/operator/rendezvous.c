#include "operator/rendezvous.h"

/* For a status that every process has. */
static spf_status shared(spfi_network *network, spf_status status)
{
    network->has_failed = status != SPF_OK;
    return status;
}

void spfi_begin_together(spfi_network *network)
{
    if (network != NULL)
        network->has_failed = false;
}

spf_status spfi_end_together(spfi_network *network, spf_status status)
{
    return network == NULL || network->has_failed
               ? status
               : shared(network, network->agree(network, status));
}

spf_status spfi_meet(spfi_network *network)
{
    return network != NULL ? shared(network, network->agree(network, SPF_OK)) : SPF_OK;
}

spf_status spfi_reduce(spfi_network *network, double *values, int count, spfi_combination how)
{
    SPFI_TRY(spfi_meet(network));
    return network != NULL ? network->reduce(network, values, count, how) : SPF_OK;
}

spf_status spfi_partition_among(spfi_network *network, int64_t count, int64_t *starts)
{
    SPFI_TRY(spfi_meet(network));
    return network->partition(network, count, starts);
}

spf_status spfi_deliver_notices(spfi_network *network, const spfi_entry_notice *notices,
                                const int *counts, spfi_entry_notice **arrived, int64_t *count)
{
    SPFI_TRY(spfi_meet(network));
    return shared(network, network->deliver(network, notices, counts, arrived, count));
}

spf_status spfi_plan_halo(spfi_network *network, spf_context *ctx, spf_type type,
                          const int64_t *starts, const int64_t *ghosts, int64_t count,
                          spfi_network_halo **out)
{
    if (count > INT32_MAX)
        return SPFI_FAIL(SPF_ERROR_SIZE_LIMIT,
                         "a process would need more than %d values from others", INT32_MAX);
    SPFI_TRY(spfi_meet(network));
    return shared(network, network->plan(network, ctx, type, starts, ghosts, (int)count, out));
}

spf_status spfi_fetch(spfi_network *network, spfi_network_halo *halo, spf_array block,
                      spf_array ghosts)
{
    SPFI_TRY(spfi_meet(network));
    return network->fetch(halo, block, ghosts);
}

spf_status spfi_add_back(spfi_network *network, spfi_network_halo *halo, spf_array ghosts,
                         spf_array block)
{
    SPFI_TRY(spfi_meet(network));
    return network->add_back(halo, ghosts, block);
}

void spfi_release_halo(spfi_network *network, spfi_network_halo *halo)
{
    if (halo != NULL)
        network->release_halo(halo);
}

spfi_network *spfi_network_retain(spfi_network *network)
{
    if (network != NULL)
        network->references++;
    return network;
}

void spfi_network_release(spfi_network *network)
{
    if (network != NULL && --network->references == 0)
        network->release(network);
}

spf_status spfi_network_sum(double *values, int count, void *network)
{
    return ((spfi_network *)network)->reduce(network, values, count, SPFI_SUM);
}
