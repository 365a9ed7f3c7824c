/* The ghosts' rows of P, which A P needs. They are a halo of their owners' arrays of entries. */
#include "backend/primitives.h"
#include "precond/amg/distributed/share.h"

/* On the host. */
typedef struct {
    int64_t rows, entries;
    int64_t *ends;
    int64_t *starts;    /* of each process's entries, in a numbering of all */
    int64_t *positions; /* in that numbering */
    int64_t *columns;
} ghost_rows;

/* Where each ghost's row begins in its owner's arrays, or with a `shift` of 1 where it ends. */
static spf_status fetch_offsets(const spfi_level *level, spfi_network_halo *halo, int shift,
                                int64_t **out)
{
    spfi_shares *all = level->share->all;
    const spfi_csr *a = &level->a;
    int64_t *offsets = NULL;
    SPFI_TRY(spfi_alloc(&all->ctx->temporaries, a->cols, sizeof *offsets, &offsets));
    SPFI_TRY(spfi_transfer(
        all->ctx, spf_array_slice(spfi_array_of(level->p.offsets, a->rows + 1), shift, a->rows),
        spf_array_i64(offsets, a->rows)));
    SPFI_TRY(spfi_fetch_with(level, halo, SPF_I64, level->block_size, offsets));
    return spfi_download(all, (spfi_indices){offsets, true}, a->rows, a->cols - a->rows, out);
}

static spf_status list_positions(const spfi_level *level, const int64_t *begins, ghost_rows *g)
{
    const spfi_numbering *nodes = &level->share->nodes;
    spfi_shares *all = level->share->all;
    for (int64_t row = 0; row < g->rows; row++) {
        g->entries += g->ends[row] - begins[row];
        g->ends[row] = g->entries;
    }
    SPFI_TRY(spfi_scratch_alloc(all, g->entries, sizeof *g->positions, &g->positions));
    for (int64_t row = 0, i = 0; row < g->rows; row++) {
        const int owner = spfi_owner_of(nodes->starts, all->network->ranks,
                                        nodes->ghosts[row / level->block_size]);
        for (int64_t position = g->starts[owner] + begins[row]; i < g->ends[row]; i++)
            g->positions[i] = position++;
    }
    return SPF_OK;
}

static spf_status locate_rows(const spfi_level *level, ghost_rows *g)
{
    spfi_shares *all = level->share->all;
    spfi_network_halo *halo = NULL;
    int64_t *begins = NULL;
    SPFI_TRY(spfi_scratch_alloc(all, all->network->ranks + 1, sizeof *g->starts, &g->starts));
    SPFI_TRY(spfi_partition_among(all->network, level->p.nnz, g->starts));
    SPFI_TRY(spfi_plan_for_nodes(level, SPF_I64, level->block_size, &halo));
    SPFI_TRY(fetch_offsets(level, halo, 0, &begins));
    SPFI_TRY(fetch_offsets(level, halo, 1, &g->ends));
    return list_positions(level, begins, g);
}

/* Sets the first p.nnz of `columns` to those of the process's own entries. */
static spf_status find_global_columns(const spfi_level *level, int modes, spf_array columns)
{
    spfi_share *coarse = level->share + 1;
    spf_array numbers = {NULL, (coarse->nodes.own + coarse->nodes.count) * modes, SPF_I64};
    SPFI_TRY(spfi_scratch_alloc(coarse->all, numbers.size, sizeof(int64_t), &numbers.data));
    for (int64_t i = 0; i < numbers.size; i++)
        ((int64_t *)numbers.data)[i] = spfi_global_unknown(&coarse->nodes, modes, i);
    SPFI_TRY(spfi_stage(coarse->all->ctx, &numbers));
    return spfi_gather(coarse->all->ctx, numbers.data, spfi_narrow_indices(level->p.columns),
                       columns);
}

static spf_status fetch_columns(const spfi_level *level, int modes, ghost_rows *g)
{
    spfi_shares *all = level->share->all;
    const int64_t own = level->p.nnz;
    spf_array columns = {NULL, own + g->entries, SPF_I64};
    spfi_network_halo **halo = NULL;
    SPFI_TRY(spfi_alloc(&all->ctx->temporaries, columns.size, sizeof(int64_t), &columns.data));
    SPFI_TRY(find_global_columns(level, modes, spf_array_slice(columns, 0, own)));
    SPFI_TRY(spfi_scratch_halo(all, &halo));
    SPFI_TRY(
        spfi_plan_halo(all->network, all->ctx, SPF_I64, g->starts, g->positions, g->entries, halo));
    SPFI_TRY(spfi_fetch(all->network, *halo, spf_array_slice(columns, 0, own),
                        spf_array_slice(columns, own, g->entries)));
    SPFI_TRY(spfi_download(all, spfi_indices_of(columns), own, g->entries, &g->columns));
    return spfi_localize(level->share + 1, modes, g->columns, g->entries);
}

/* By insertion: a row is short, and a few runs that are in order. */
static void sort_row(const ghost_rows *g, int64_t begin, int64_t end)
{
    for (int64_t i = begin + 1; i < end; i++) {
        const int64_t column = g->columns[i];
        const int64_t position = g->positions[i];
        int64_t place = i;
        for (; place > begin && g->columns[place - 1] > column; place--) {
            g->columns[place] = g->columns[place - 1];
            g->positions[place] = g->positions[place - 1];
        }
        g->columns[place] = column;
        g->positions[place] = position;
    }
}

static spf_status append(spfi_level *level, const ghost_rows *g)
{
    spfi_shares *all = level->share->all;
    const spfi_csr own = level->p;
    spfi_csr whole = own;
    spfi_free(&level->memory, own.values);
    SPFI_TRY(spfi_append_rows(all, &level->memory, &whole, g->rows, g->ends));
    SPFI_TRY(spfi_alloc(&level->memory, whole.nnz, sizeof *whole.columns, &whole.columns));
    SPFI_TRY(spfi_alloc(&level->memory, whole.nnz, spf_type_size(whole.type), &whole.values));
    SPFI_TRY(spfi_copy_bytes(all->ctx, whole.columns, own.columns,
                             own.nnz * (int64_t)sizeof *own.columns));
    SPFI_TRY(spfi_transfer(
        all->ctx, spf_array_i64(g->columns, g->entries),
        spf_array_slice(spf_array_i32(whole.columns, whole.nnz), own.nnz, g->entries)));
    spfi_free(&level->memory, own.offsets.data);
    spfi_free(&level->memory, own.columns);
    level->share->p_entries = whole.nnz;
    level->p = (spfi_csr){own.rows,      own.cols,      own.nnz,     own.type,
                          whole.offsets, whole.columns, whole.values};
    return SPF_OK;
}

spf_status spfi_fetch_prolongator_pattern(spfi_level *level, int modes)
{
    spfi_share *share = level->share;
    ghost_rows g = {.rows = level->a.cols - level->a.rows};
    if (share == NULL)
        return SPF_OK;
    SPFI_TRY(locate_rows(level, &g));
    SPFI_TRY(fetch_columns(level, modes, &g));
    for (int64_t row = 0; row < g.rows; row++)
        sort_row(&g, row > 0 ? g.ends[row - 1] : 0, g.ends[row]);
    level->p.cols = (share[1].nodes.own + share[1].nodes.count) * modes;
    SPFI_TRY(append(level, &g));
    return spfi_plan_halo(share->all->network, share->all->ctx, level->p.type, g.starts,
                          g.positions, g.entries, &share->p_values);
}

spf_status spfi_fetch_prolongator_values(const spfi_level *level)
{
    if (level->share == NULL)
        return SPF_OK;
    const int64_t own = level->p.nnz;
    const spf_array values = {level->p.values, level->share->p_entries, level->p.type};
    return spfi_fetch(spfi_network_of(level), level->share->p_values,
                      spf_array_slice(values, 0, own),
                      spf_array_slice(values, own, values.size - own));
}
