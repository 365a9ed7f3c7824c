/* A process's rows of a level: those that it has by itself, plus a few more terms. On the finest
 * level those are the remote part. On the others they come from the neighbours' Galerkin products,
 * and are summed in the order of the ranks. */
#include "backend/primitives.h"
#include "construct/assemble.h"
#include "convert/to_csr.h"
#include "formats/csr/csr.h"
#include "precond/amg/distributed/share.h"

#include <sparsefmt/operations.h>

#include <stdlib.h>

/* Once all ghosts are known. A process without rows keeps its ghosts only for the transfers. */
static spf_status set_sizes(spfi_level *level, spf_type type)
{
    spfi_share *share = level->share;
    const int64_t rows = share->nodes.own * level->block_size;
    level->length = rows + share->nodes.count * level->block_size;
    level->a = (spfi_csr){rows, rows > 0 ? level->length : 0, .type = type};
    return spfi_plan_node_halo(share, SPF_F64, level->block_size, share->nodes.count,
                               &share->reals);
}

static spf_status allocate_terms(spfi_level *level, int64_t count)
{
    spfi_share *share = level->share;
    share->terms = count;
    SPFI_TRY(spfi_alloc(&level->memory, count, sizeof *share->term_rows, &share->term_rows));
    return spfi_alloc(&level->memory, count, sizeof *share->term_columns, &share->term_columns);
}

enum { OWN, TERMS, SUM, SUMMANDS };

static spf_status add_terms(const spfi_level *level, spfi_csr own, const void *values,
                            spf_matrix **parts)
{
    const spfi_share *share = level->share;
    spf_context *ctx = share->all->ctx;
    const spfi_triplets terms = {.rows = level->a.cols,
                                 .cols = level->a.cols,
                                 .count = share->terms,
                                 .type = own.type,
                                 .row_indices = spfi_narrow_indices(share->term_rows),
                                 .columns = spfi_narrow_indices(share->term_columns),
                                 .values = values};
    own.rows = level->a.rows;
    own.cols = level->a.cols;
    SPFI_TRY(spfi_read_index(ctx, own.offsets, own.rows, &own.nnz));
    SPFI_TRY(spfi_append_rows(share->all, &ctx->temporaries, &own, own.cols - own.rows, NULL));
    SPFI_TRY(spfi_csr_wrap(ctx, &own, &parts[OWN]));
    SPFI_TRY(spfi_assemble(ctx, &terms, false, &parts[TERMS]));
    return spf_matrix_add(1, parts[OWN], 1, parts[TERMS], &parts[SUM]);
}

/* Replaces the level's matrix. Its pattern is the same each time. */
static spf_status sum(spfi_level *level, const spfi_csr *own, const void *values)
{
    const int64_t rows = level->a.rows;
    spf_matrix *parts[SUMMANDS] = {NULL};
    const spf_status status = add_terms(level, *own, values, parts);
    spfi_matrix_release(parts[OWN]);
    spfi_matrix_release(parts[TERMS]);
    SPFI_TRY(status);
    spfi_matrix_release(level->coarse);
    level->coarse = parts[SUM];
    (void)spfi_own_csr(level->coarse, &level->a);
    level->a.rows = rows;
    return SPF_OK;
}

static spf_status count_entries(const spfi_level *level)
{
    double entries = (double)level->a.nnz;
    SPFI_TRY(spfi_reduce(spfi_network_of(level), &entries, 1, SPFI_SUM));
    level->share->total_entries = (int64_t)entries;
    return SPF_OK;
}

/* `columns` are the process's numbers for the remote part's. */
static spf_status place_remote_part(spfi_level *level, const spfi_distributed *a, spf_array columns)
{
    spfi_share *share = level->share;
    spf_context *ctx = share->all->ctx;
    spf_array narrow = {NULL, columns.size, SPF_I32};
    spfi_csr remote;
    int32_t *rows = NULL;
    SPFI_TRY(spfi_csr_of(a->remote, &remote));
    SPFI_TRY(allocate_terms(level, remote.nnz));
    SPFI_TRY(spfi_alloc(&ctx->temporaries, remote.nnz, sizeof *rows, &rows));
    SPFI_TRY(spfi_expand_offsets(ctx, remote.offsets, remote.rows, remote.nnz, rows));
    SPFI_TRY(spfi_gather(ctx, a->boundary_rows.data, spfi_narrow_indices(rows),
                         spf_array_i32(share->term_rows, remote.nnz)));
    SPFI_TRY(spfi_alloc(&ctx->temporaries, narrow.size, sizeof(int32_t), &narrow.data));
    SPFI_TRY(spfi_transfer(ctx, columns, narrow));
    return spfi_gather(ctx, narrow.data, spfi_narrow_indices(remote.columns),
                       spf_array_i32(share->term_columns, remote.nnz));
}

spf_status spfi_share_finest(spfi_level *level, const spfi_distributed *a)
{
    spfi_share *share = level->share;
    const int ranks = a->network->ranks;
    const int64_t ghosts = a->remote->cols;
    int64_t *starts = NULL;
    SPFI_TRY(spfi_scratch_alloc(share->all, ranks + 1 + ghosts, sizeof *starts, &starts));
    int64_t *columns = starts + ranks + 1;
    for (int rank = 0; rank <= ranks; rank++)
        starts[rank] = a->starts[rank] / level->block_size;
    for (int64_t i = 0; i < ghosts; i++)
        columns[i] = a->ghosts[i];
    spfi_start_numbering(share, starts, level->block_size);
    SPFI_TRY(spfi_localize(share, level->block_size, columns, ghosts));
    SPFI_TRY(place_remote_part(level, a, spf_array_i64(columns, ghosts)));
    SPFI_TRY(set_sizes(level, a->local->type));
    SPFI_TRY(spfi_sum_finest(level, a->local));
    return count_entries(level);
}

spf_status spfi_sum_finest(spfi_level *level, const spf_matrix *local)
{
    spfi_csr own;
    spfi_csr remote;
    SPFI_TRY(spfi_csr_of(local, &own));
    SPFI_TRY(spfi_csr_of(level->share->all->remote, &remote));
    return sum(level, &own, remote.values);
}

/* The product's rows of ghosts, for their owners. */
typedef struct {
    int64_t *starts; /* of each process's entries, in a numbering of all */
    int64_t rows, *offsets, *columns;
    spfi_entry_notice *notices; /* in the order of the ranks */
    int *counts;
} outgoing;

static int owner_of_ghost(const spfi_level *level, int64_t row)
{
    const spfi_numbering *nodes = &level->share->nodes;
    return spfi_owner_of(nodes->starts, spfi_network_of(level)->ranks,
                         nodes->ghosts[row / level->block_size]);
}

static spf_status write_notices(const spfi_level *level, outgoing *o)
{
    const spfi_numbering *nodes = &level->share->nodes;
    const spfi_network *network = spfi_network_of(level);
    const int size = level->block_size;
    int64_t *next = NULL;
    SPFI_TRY(spfi_scratch_alloc(level->share->all, network->ranks, sizeof *next, &next));
    for (int64_t row = 0; row < o->rows; row++)
        o->counts[owner_of_ghost(level, row)] += (int)(o->offsets[row + 1] - o->offsets[row]);
    for (int rank = 1; rank < network->ranks; rank++)
        next[rank] = next[rank - 1] + o->counts[rank - 1];
    for (int64_t row = 0; row < o->rows; row++) {
        int64_t *place = next + owner_of_ghost(level, row);
        for (int64_t i = o->offsets[row]; i < o->offsets[row + 1]; i++)
            o->notices[(*place)++] =
                (spfi_entry_notice){spfi_global_unknown(nodes, size, nodes->own * size + row),
                                    spfi_global_unknown(nodes, size, o->columns[i - o->offsets[0]]),
                                    o->starts[network->rank] + i};
    }
    return SPF_OK;
}

static spf_status list_outgoing(const spfi_level *level, const spfi_csr *product, outgoing *o)
{
    spfi_shares *all = level->share->all;
    const int64_t own = level->share->nodes.own * level->block_size;
    o->rows = product->rows - own;
    SPFI_TRY(spfi_scratch_alloc(all, all->network->ranks + 1, sizeof *o->starts, &o->starts));
    SPFI_TRY(spfi_partition_among(all->network, product->nnz, o->starts));
    SPFI_TRY(spfi_download(all, product->offsets, own, o->rows + 1, &o->offsets));
    const int64_t count = product->nnz - o->offsets[0];
    if (count > INT32_MAX)
        return SPFI_FAIL(SPF_ERROR_SIZE_LIMIT, "a process would send more than %d entries",
                         INT32_MAX);
    SPFI_TRY(spfi_download(all, spfi_narrow_indices(product->columns), o->offsets[0], count,
                           &o->columns));
    SPFI_TRY(spfi_scratch_alloc(all, count, sizeof *o->notices, &o->notices));
    SPFI_TRY(spfi_scratch_alloc(all, all->network->ranks, sizeof *o->counts, &o->counts));
    return write_notices(level, o);
}

static spf_status take_notices(spfi_level *level, spf_type type, const int64_t *starts,
                               const spfi_entry_notice *notices, int64_t count)
{
    spfi_share *share = level->share;
    spfi_shares *all = share->all;
    int64_t *rows = NULL;
    SPFI_TRY(spfi_scratch_alloc(all, 3 * count, sizeof *rows, &rows));
    int64_t *columns = rows + count;
    int64_t *sources = columns + count;
    for (int64_t i = 0; i < count; i++) {
        rows[i] = notices[i].row - share->first_row;
        columns[i] = notices[i].column;
        sources[i] = notices[i].source;
    }
    SPFI_TRY(spfi_localize(share, level->block_size, columns, count));
    SPFI_TRY(allocate_terms(level, count));
    SPFI_TRY(spfi_transfer(all->ctx, spf_array_i64(rows, count),
                           spf_array_i32(share->term_rows, count)));
    SPFI_TRY(spfi_transfer(all->ctx, spf_array_i64(columns, count),
                           spf_array_i32(share->term_columns, count)));
    return spfi_plan_halo(all->network, all->ctx, type, starts, sources, count,
                          &share->product_values);
}

spf_status spfi_share_product(spfi_level *coarse, const spfi_csr *product)
{
    outgoing o = {0};
    spfi_entry_notice *arrived = NULL;
    int64_t count = 0;
    SPFI_TRY(list_outgoing(coarse, product, &o));
    SPFI_TRY(spfi_deliver_notices(spfi_network_of(coarse), o.notices, o.counts, &arrived, &count));
    const spf_status status = take_notices(coarse, product->type, o.starts, arrived, count);
    spfi_network_of(coarse)->discard(arrived);
    SPFI_TRY(status);
    SPFI_TRY(set_sizes(coarse, product->type));
    SPFI_TRY(spfi_sum_product(coarse, product));
    return count_entries(coarse);
}

spf_status spfi_sum_product(spfi_level *coarse, const spfi_csr *product)
{
    const spfi_share *share = coarse->share;
    spf_array terms = {NULL, share->terms, product->type};
    SPFI_TRY(spfi_alloc(&share->all->ctx->temporaries, terms.size, spf_type_size(terms.type),
                        &terms.data));
    SPFI_TRY(spfi_fetch(share->all->network, share->product_values,
                        (spf_array){product->values, product->nnz, product->type}, terms));
    SPFI_TRY(sum(coarse, product, terms.data));
    spfi_free(&share->product->memory, product->values);
    return SPF_OK;
}

void spfi_shares_release(spfi_shares *all)
{
    if (all == NULL)
        return;
    spfi_free_scratch(all);
    for (spfi_share *share = all->levels; share < all->levels + SPFI_MOST_LEVELS; share++) {
        spfi_network_halo *const halos[] = {share->reals,          share->p_values,
                                            share->product_values, share->smoothing,
                                            share->transfer,       share->lanczos};
        for (size_t i = 0; i < SPFI_COUNT(halos); i++)
            spfi_release_halo(all->network, halos[i]);
        spfi_matrix_release(share->product);
    }
    spfi_matrix_release(all->remote);
    spfi_network_release(all->network);
    free(all);
}
