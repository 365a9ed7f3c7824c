/* The host's side of a set-up: its scratch, and the numbering of ghosts. */
#include "precond/amg/distributed/share.h"

#include <stdlib.h>

typedef struct spfi_scratch {
    struct spfi_scratch *older;
    void *memory;
    spfi_network_halo *halo;
} scratch;

static spf_status add_scratch(spfi_shares *all)
{
    scratch *newest = NULL;
    SPFI_TRY(spfi_host_alloc(1, sizeof *newest, &newest));
    newest->older = all->scratch;
    all->scratch = newest;
    return SPF_OK;
}

spf_status spfi_scratch_alloc(spfi_shares *all, int64_t count, size_t size, void *out)
{
    SPFI_TRY(add_scratch(all));
    SPFI_TRY(spfi_host_alloc(spfi_max(count, 1), size, &all->scratch->memory));
    memcpy(out, &all->scratch->memory, sizeof(void *));
    return SPF_OK;
}

spf_status spfi_scratch_halo(spfi_shares *all, spfi_network_halo ***out)
{
    SPFI_TRY(add_scratch(all));
    *out = &all->scratch->halo;
    return SPF_OK;
}

void spfi_free_scratch(spfi_shares *all)
{
    while (all != NULL && all->scratch != NULL) {
        scratch *newest = all->scratch;
        all->scratch = newest->older;
        spfi_release_halo(all->network, newest->halo);
        free(newest->memory);
        free(newest);
    }
}

spf_status spfi_download(spfi_shares *all, spfi_indices from, int64_t first, int64_t count,
                         int64_t **out)
{
    SPFI_TRY(spfi_scratch_alloc(all, count, sizeof **out, out));
    return spf_array_copy(all->ctx,
                          spf_array_slice(spfi_array_of(from, first + count), first, count),
                          spf_array_i64(*out, count));
}

void spfi_start_numbering(spfi_share *share, int64_t *starts, int block_size)
{
    const spfi_network *network = share->all->network;
    const int64_t first = starts[network->rank];
    share->nodes = (spfi_numbering){.first = first, .own = starts[network->rank + 1] - first};
    share->nodes.starts = starts;
    share->first_row = first * block_size;
    share->total_rows = starts[network->ranks] * block_size;
    share->processes = 0;
    for (int rank = 0; rank < network->ranks; rank++)
        share->processes += starts[rank + 1] > starts[rank];
}

static int compare_ghosts(const void *first, const void *second)
{
    const int64_t a = ((const spfi_ghost *)first)->node;
    const int64_t b = ((const spfi_ghost *)second)->node;
    return (a > b) - (a < b);
}

/* The process's number for a node, or -1. */
static int64_t find(const spfi_numbering *nodes, int64_t node)
{
    const spfi_ghost key = {node, 0};
    if (node >= nodes->first && node < nodes->first + nodes->own)
        return node - nodes->first;
    const spfi_ghost *ghost = nodes->count > 0 ? bsearch(&key, nodes->sorted, (size_t)nodes->count,
                                                         sizeof key, compare_ghosts)
                                               : NULL;
    return ghost != NULL ? nodes->own + ghost->place : -1;
}

/* `all` holds the known ghosts, and then up to `end` the new ones, which may repeat. */
static spf_status add_ghosts(spfi_share *share, spfi_ghost *all, int64_t end)
{
    spfi_numbering *nodes = &share->nodes;
    const int64_t known = nodes->count;
    qsort(all + known, (size_t)(end - known), sizeof *all, compare_ghosts);
    for (int64_t i = known; i < end; i++)
        if (nodes->count == known || all[i].node != all[nodes->count - 1].node) {
            all[nodes->count] = (spfi_ghost){all[i].node, nodes->count};
            nodes->count++;
        }
    qsort(all, (size_t)nodes->count, sizeof *all, compare_ghosts);
    nodes->sorted = all;
    SPFI_TRY(spfi_scratch_alloc(share->all, nodes->count, sizeof *nodes->ghosts, &nodes->ghosts));
    for (int64_t i = 0; i < nodes->count; i++)
        nodes->ghosts[all[i].place] = all[i].node;
    return SPF_OK;
}

spf_status spfi_localize(spfi_share *share, int block_size, int64_t *unknowns, int64_t count)
{
    const spfi_numbering *nodes = &share->nodes;
    int64_t end = nodes->count;
    spfi_ghost *all = NULL;
    SPFI_TRY(spfi_scratch_alloc(share->all, end + count, sizeof *all, &all));
    for (int64_t i = 0; i < end; i++)
        all[i] = nodes->sorted[i];
    for (int64_t i = 0; i < count; i++)
        if (unknowns[i] >= 0 && find(nodes, unknowns[i] / block_size) < 0)
            all[end++].node = unknowns[i] / block_size;
    SPFI_TRY(add_ghosts(share, all, end));
    SPFI_TRY(spfi_check_dimensions((nodes->own + nodes->count) * block_size, 0));
    for (int64_t i = 0; i < count; i++)
        if (unknowns[i] >= 0)
            unknowns[i] =
                find(nodes, unknowns[i] / block_size) * block_size + unknowns[i] % block_size;
    return SPF_OK;
}

int64_t spfi_global_unknown(const spfi_numbering *nodes, int block_size, int64_t local)
{
    const int64_t node = local / block_size;
    return (node < nodes->own ? nodes->first + node : nodes->ghosts[node - nodes->own]) *
               block_size +
           local % block_size;
}

spf_status spfi_plan_node_halo(spfi_share *share, spf_type type, int width, int64_t ghosts,
                               spfi_network_halo **out)
{
    spfi_shares *all = share->all;
    const int ranks = all->network->ranks;
    int64_t *starts = NULL;
    SPFI_TRY(spfi_scratch_alloc(all, ranks + 1 + ghosts * width, sizeof *starts, &starts));
    int64_t *elements = starts + ranks + 1;
    for (int rank = 0; rank <= ranks; rank++)
        starts[rank] = share->nodes.starts[rank] * width;
    for (int64_t i = 0; i < ghosts * width; i++)
        elements[i] = share->nodes.ghosts[i / width] * width + i % width;
    return spfi_plan_halo(all->network, all->ctx, type, starts, elements, ghosts * width, out);
}

spf_status spfi_append_rows(spfi_shares *all, spfi_pool *pool, spfi_csr *a, int64_t count,
                            const int64_t *ends)
{
    const spf_array given = spfi_array_of(a->offsets, a->rows + 1);
    int64_t *offsets = NULL;
    SPFI_TRY(spfi_scratch_alloc(all, count, sizeof *offsets, &offsets));
    for (int64_t i = 0; i < count; i++)
        offsets[i] = a->nnz + (ends != NULL ? ends[i] : 0);
    a->nnz = count > 0 ? offsets[count - 1] : a->nnz;
    a->rows += count;
    SPFI_TRY(spfi_alloc_indices(pool, a->rows + 1, a->nnz, &a->offsets));
    const spf_array whole = spfi_array_of(a->offsets, a->rows + 1);
    SPFI_TRY(spfi_transfer(all->ctx, given, spf_array_slice(whole, 0, given.size)));
    return spfi_transfer(all->ctx, spf_array_i64(offsets, count),
                         spf_array_slice(whole, given.size, count));
}
