/* The next level's nodes, and who owns them.
 *
 * An aggregate belongs to the process that formed it, until a level is small. Then neighbouring
 * ranks form groups, and the first with any aggregates takes the group's. Either way a process's
 * aggregates are the first nodes that it numbers, as the serial code expects. */
#include "precond/amg/distributed/share.h"

/* With fewer rows than this, a process would spend its time on messages. */
enum { LEAST_ROWS = 1000 };

/* Gives each group's aggregates to its first member that has any, and counts those owners. */
static int group(const int64_t *formed, int ranks, int64_t size, int64_t *owned)
{
    int owners = 0;
    for (int rank = 0; rank < ranks; rank++) {
        const int64_t first = rank / size * size;
        const int64_t end = formed[spfi_min(first + size, ranks)];
        owned[rank + 1] = formed[rank + 1] > formed[first] ? end : formed[first];
        owners += owned[rank + 1] > owned[rank];
    }
    return owners;
}

static void choose_owners(const int64_t *formed, int ranks, int modes, int64_t *owned)
{
    for (int64_t size = 1;; size *= 2) {
        const int owners = group(formed, ranks, size, owned);
        if (owners <= 1 || formed[ranks] * modes >= (int64_t)owners * LEAST_ROWS)
            return;
    }
}

/* If another process has taken this one's aggregates, they are its first ghosts. */
static spf_status number_own(spfi_share *coarse, int64_t first, int64_t count)
{
    int64_t *given_away = NULL;
    if (coarse->nodes.own > 0)
        return SPF_OK;
    SPFI_TRY(spfi_scratch_alloc(coarse->all, count, sizeof *given_away, &given_away));
    for (int64_t i = 0; i < count; i++)
        given_away[i] = first + i;
    return spfi_localize(coarse, 1, given_away, count);
}

static spf_status number_ghosts(const spfi_level *level, const int64_t *formed)
{
    spfi_share *share = level->share;
    spfi_shares *all = share->all;
    int32_t *of_node = level->aggregates.of_node;
    const int64_t own = share->nodes.own;
    const int64_t count = level->a.cols / level->block_size - own;
    int64_t *aggregates = NULL;
    SPFI_TRY(spfi_fetch_for_nodes(level, SPF_I32, 1, of_node));
    SPFI_TRY(spfi_download(all, spfi_narrow_indices(of_node), own, count, &aggregates));
    for (int64_t i = 0; i < count; i++)
        if (aggregates[i] != SPFI_NO_AGGREGATE)
            aggregates[i] += formed[spfi_owner_of(share->nodes.starts, all->network->ranks,
                                                  share->nodes.ghosts[i])];
    SPFI_TRY(spfi_localize(share + 1, 1, aggregates, count));
    share[1].transfer_ghosts = share[1].nodes.count;
    return spfi_transfer(all->ctx, spf_array_i64(aggregates, count),
                         spf_array_slice(spf_array_i32(of_node, own + count), own, count));
}

spf_status spfi_share_aggregates(spfi_level *level, int modes, int64_t *total, bool *are_gathered)
{
    spfi_share *share = level->share;
    int64_t *formed = NULL;
    *total = level->aggregates.count;
    *are_gathered = false;
    if (share == NULL)
        return SPF_OK;
    spfi_network *network = share->all->network;
    SPFI_TRY(
        spfi_scratch_alloc(share->all, 2 * ((int64_t)network->ranks + 1), sizeof *formed, &formed));
    int64_t *owned = formed + network->ranks + 1;
    SPFI_TRY(spfi_partition_among(network, level->aggregates.count, formed));
    choose_owners(formed, network->ranks, modes, owned);
    share[1].all = share->all;
    spfi_start_numbering(share + 1, owned, modes);
    *total = formed[network->ranks];
    *are_gathered = share[1].processes < share->processes;
    SPFI_TRY(number_own(share + 1, formed[network->rank], level->aggregates.count));
    return number_ghosts(level, formed);
}

spf_status spfi_share_modes(const spfi_level *level, void *coarse)
{
    const spfi_modes tentative = level->aggregates.tentative;
    const spf_type type = spfi_value_type_of(level->a.type)->wide;
    const int width = tentative.count * tentative.count;
    spfi_network_halo **halo = NULL;
    if (level->share == NULL || tentative.count == 0)
        return SPF_OK;
    spfi_share *next = level->share + 1;
    const int64_t given_away = next->nodes.own == 0 ? level->aggregates.count : 0;
    SPFI_TRY(
        spfi_fetch_for_nodes(level, type, level->block_size * tentative.count, tentative.values));
    SPFI_TRY(spfi_scratch_halo(next->all, &halo));
    SPFI_TRY(spfi_plan_node_halo(next, type, width, given_away, halo));
    return spfi_add_back(next->all->network, *halo, (spf_array){coarse, given_away * width, type},
                         (spf_array){coarse, next->nodes.own * width, type});
}
