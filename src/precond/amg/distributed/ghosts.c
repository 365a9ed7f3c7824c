/* Filling in the ghosts of a level's arrays. */
#include "precond/amg/distributed/share.h"

/* An array as a halo sees it. */
typedef struct {
    spf_array own, ghosts;
} halves;

static halves halves_of(void *data, spf_type type, int64_t own, int64_t ghosts)
{
    const spf_array whole = {data, own + ghosts, type};
    return (halves){spf_array_slice(whole, 0, own), spf_array_slice(whole, own, ghosts)};
}

static halves reals_of(const spfi_level *level, double *values)
{
    return halves_of(values, SPF_F64, level->a.rows, level->length - level->a.rows);
}

spf_status spfi_fetch_reals(const spfi_level *level, double *values)
{
    const halves v = reals_of(level, values);
    return level->share != NULL
               ? spfi_fetch(spfi_network_of(level), level->share->reals, v.own, v.ghosts)
               : SPF_OK;
}

spf_status spfi_add_back_reals(const spfi_level *level, double *values)
{
    const halves v = reals_of(level, values);
    return level->share != NULL
               ? spfi_add_back(spfi_network_of(level), level->share->reals, v.ghosts, v.own)
               : SPF_OK;
}

static int64_t ghost_nodes(const spfi_level *level)
{
    return (level->a.cols - level->a.rows) / level->block_size;
}

spf_status spfi_plan_for_nodes(const spfi_level *level, spf_type type, int width,
                               spfi_network_halo **out)
{
    spfi_network_halo **halo = NULL;
    if (level->share == NULL)
        return SPF_OK;
    SPFI_TRY(spfi_scratch_halo(level->share->all, &halo));
    SPFI_TRY(spfi_plan_node_halo(level->share, type, width, ghost_nodes(level), halo));
    *out = *halo;
    return SPF_OK;
}

spf_status spfi_fetch_with(const spfi_level *level, spfi_network_halo *halo, spf_type type,
                           int width, void *values)
{
    const halves v = halves_of(values, type, level->a.rows / level->block_size * width,
                               ghost_nodes(level) * width);
    return level->share != NULL ? spfi_fetch(spfi_network_of(level), halo, v.own, v.ghosts)
                                : SPF_OK;
}

spf_status spfi_fetch_for_nodes(const spfi_level *level, spf_type type, int width, void *values)
{
    spfi_network_halo *halo = NULL;
    SPFI_TRY(spfi_plan_for_nodes(level, type, width, &halo));
    return spfi_fetch_with(level, halo, type, width, values);
}

spf_status spfi_fetch_to_multiply(const spfi_level *level, void *x)
{
    spfi_share *share = level->share;
    if (share == NULL)
        return SPF_OK;
    if (share->lanczos == NULL)
        SPFI_TRY(spfi_plan_node_halo(share, level->a.type, level->block_size, ghost_nodes(level),
                                     &share->lanczos));
    return spfi_fetch_with(level, share->lanczos, level->a.type, level->block_size, x);
}

spf_status spfi_plan_cycle(const spfi_level *level, spf_type type)
{
    spfi_share *share = level->share;
    if (share == NULL || share->smoothing != NULL)
        return SPF_OK;
    SPFI_TRY(
        spfi_plan_node_halo(share, type, level->block_size, ghost_nodes(level), &share->smoothing));
    return spfi_plan_node_halo(share, type, level->block_size, share->transfer_ghosts,
                               &share->transfer);
}

spf_status spfi_fetch_to_smooth(const spfi_level *level, spf_array x)
{
    if (level->share == NULL)
        return SPF_OK;
    const halves v = halves_of(x.data, x.type, x.size, level->a.cols - x.size);
    return spfi_network_of(level)->fetch(level->share->smoothing, v.own, v.ghosts);
}

static halves transferred(const spfi_level *coarse, spf_array x)
{
    return halves_of(x.data, x.type, x.size, coarse->share->transfer_ghosts * coarse->block_size);
}

spf_status spfi_fetch_to_prolong(const spfi_level *coarse, spf_array x)
{
    if (coarse->share == NULL)
        return SPF_OK;
    const halves v = transferred(coarse, x);
    return spfi_network_of(coarse)->fetch(coarse->share->transfer, v.own, v.ghosts);
}

spf_status spfi_add_back_restricted(const spfi_level *coarse, spf_array b)
{
    if (coarse->share == NULL)
        return SPF_OK;
    const halves v = transferred(coarse, b);
    return spfi_network_of(coarse)->add_back(coarse->share->transfer, v.ghosts, v.own);
}

spfi_volume spfi_cycle_volume(const spfi_level *level, int products)
{
    const spfi_network *network = spfi_network_of(level);
    if (network == NULL)
        return (spfi_volume){0, 0};
    const spfi_volume smoothing = network->volume(level->share->smoothing, false);
    const spfi_volume up = network->volume(level->share->transfer, false);
    const spfi_volume down = network->volume(level->share->transfer, true);
    return (spfi_volume){products * smoothing.messages + up.messages + down.messages,
                         products * smoothing.bytes + up.bytes + down.bytes};
}
