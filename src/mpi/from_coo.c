/* Making a distributed matrix from triplets, of which any rank may give any. The indices go to
 * their rows' owners once. The values follow as a halo over the ranks' arrays of them. */
#include "core/index_hint.h"
#include "mpi/construct.h"
#include "mpi/deliver.h"

#include <limits.h>
#include <stdlib.h>

typedef struct {
    spf_mpi_matrix *a;
    const spfi_mpi_input *in;
    int64_t *rows, *columns; /* of the given triplets; a row of -1 leaves one out */
    int64_t *value_starts, *sources;
    /* Triplets on their way: zero-based, with their values' places among all the ranks' values. */
    spfi_entry_notice *sent, *received;
    int *sent_counts; /* for each rank */
    int64_t sent_total, received_total;
} router;

static spf_status check_index(const router *r, int64_t entry, const char *what, int64_t index,
                              int64_t size)
{
    const int base = (r->in->flags & SPF_ONE_BASED) != 0;
    if (index >= base && index - base < size)
        return SPF_OK;
    return SPFI_MPI_INVALID(
        "entry %" PRId64 " has the %s index %" PRId64 ", outside the matrix's %" PRId64 " %ss%s",
        entry, what, index, size, what, spfi_index_hint(index, size, r->in->flags));
}

static spf_status read_indices(router *r)
{
    const spf_mpi_matrix *a = r->a;
    const spfi_mpi_input *in = r->in;
    const int64_t count = in->values.size;
    const int base = (in->flags & SPF_ONE_BASED) != 0;
    SPFI_TRY(spfi_mpi_download_indices(a->ctx, "row_indices", in->row_indices, count, &r->rows));
    SPFI_TRY(spfi_mpi_download_indices(a->ctx, "columns", in->columns, count, &r->columns));
    for (int64_t i = 0; i < count; i++) {
        if ((in->flags & SPF_SKIP_NEGATIVE) && (r->rows[i] < 0 || r->columns[i] < 0)) {
            r->rows[i] = -1;
            continue;
        }
        SPFI_TRY(check_index(r, i, "row", r->rows[i], a->row_starts[a->group.ranks]));
        SPFI_TRY(check_index(r, i, "column", r->columns[i], a->col_starts[a->group.ranks]));
        r->rows[i] -= base;
        r->columns[i] -= base;
    }
    return SPF_OK;
}

static bool owns_row(const spf_mpi_matrix *a, int64_t row)
{
    return row >= a->row_starts[a->group.rank] && row < a->row_starts[a->group.rank + 1];
}

/* The other rank to which a triplet goes, or -1. */
static int destination(const router *r, int64_t i)
{
    const int64_t row = r->rows[i];
    return row < 0 || owns_row(r->a, row) ? -1
                                          : spfi_owner_of(r->a->row_starts, r->a->group.ranks, row);
}

static spf_status count_sent(router *r)
{
    const int ranks = r->a->group.ranks;
    SPFI_TRY(read_indices(r));
    SPFI_TRY(spfi_mpi_alloc(ranks + 1, sizeof *r->value_starts, &r->value_starts));
    SPFI_TRY(spfi_mpi_alloc(2 * (int64_t)ranks, sizeof *r->sent_counts, &r->sent_counts));
    for (int64_t i = 0; i < r->in->values.size; i++) {
        const int rank = destination(r, i);
        if (rank < 0)
            continue;
        if (r->sent_total++ == INT_MAX)
            return SPFI_MPI_FAIL(SPF_ERROR_SIZE_LIMIT, "assembly would send more than %d triplets",
                                 INT_MAX);
        r->sent_counts[rank]++;
    }
    return spfi_mpi_alloc(r->sent_total, sizeof *r->sent, &r->sent);
}

static void pack(const router *r)
{
    const spfi_group *group = &r->a->group;
    int *next = r->sent_counts + group->ranks;
    for (int rank = 1; rank < group->ranks; rank++)
        next[rank] = next[rank - 1] + r->sent_counts[rank - 1];
    for (int64_t i = 0; i < r->in->values.size; i++) {
        const int rank = destination(r, i);
        if (rank >= 0)
            r->sent[next[rank]++] =
                (spfi_entry_notice){r->rows[i], r->columns[i], r->value_starts[group->rank] + i};
    }
}

/* In the order of spfi_mpi_collect_values. */
static spf_status list_in_rank_order(router *r, spfi_mpi_triplets *t)
{
    spf_mpi_matrix *a = r->a;
    const int64_t given = r->in->values.size;
    const int64_t first_row = a->row_starts[a->group.rank];
    int64_t earlier = 0;
    while (earlier < r->received_total &&
           r->received[earlier].source < r->value_starts[a->group.rank])
        earlier++;
    SPFI_TRY(spfi_mpi_triplets_alloc(given + r->received_total, t));
    SPFI_TRY(spfi_mpi_alloc(r->received_total, sizeof *r->sources, &r->sources));
    for (int64_t i = 0; i < given; i++) {
        t->rows[earlier + i] = owns_row(a, r->rows[i]) ? (int32_t)(r->rows[i] - first_row) : -1;
        t->columns[earlier + i] = r->columns[i];
    }
    for (int64_t i = 0; i < r->received_total; i++) {
        const int64_t place = i < earlier ? i : given + i;
        t->rows[place] = (int32_t)(r->received[i].row - first_row);
        t->columns[place] = r->received[i].column;
        r->sources[i] = r->received[i].source;
    }
    if (r->sent_total == 0 && r->received_total == 0)
        return SPF_OK;
    return spf_array_alloc(a->ctx, r->in->values.type, t->count, &a->assembly.work);
}

static spf_status route(router *r, spfi_mpi_triplets *t)
{
    spf_mpi_matrix *a = r->a;
    const spfi_group *group = &a->group;
    SPFI_TRY(spfi_group_agree(group, count_sent(r)));
    SPFI_TRY(spfi_group_starts(group, r->in->values.size, r->value_starts));
    pack(r);
    SPFI_TRY(spfi_group_deliver(group, r->sent, r->sent_counts, &r->received, &r->received_total));
    SPFI_TRY(spfi_group_agree(group, list_in_rank_order(r, t)));
    SPFI_TRY(spfi_halo_plan(&a->assembly.contributions, r->in->values.type, r->value_starts,
                            r->sources, (int)r->received_total));
    t->values = r->in->values;
    return spfi_group_agree(group, spfi_mpi_collect_values(a, &t->values));
}

static spf_status list_triplets(spf_mpi_matrix *a, const spfi_mpi_input *in, spfi_mpi_triplets *t)
{
    router r = {.a = a, .in = in};
    const spf_status status = route(&r, t);
    free(r.rows);
    free(r.columns);
    free(r.value_starts);
    free(r.sources);
    free(r.sent);
    free(r.received);
    free(r.sent_counts);
    return status;
}

spf_status spf_mpi_matrix_from_coo(spf_context *ctx, MPI_Comm comm, int64_t rows, int64_t cols,
                                   spf_array row_indices, spf_array columns, spf_array values,
                                   unsigned flags, const spf_mpi_options *options,
                                   spf_mpi_matrix **out)
{
    const spfi_mpi_input in = {rows,   cols,  row_indices,          columns,
                               values, flags, .list = list_triplets};
    return spfi_mpi_construct(ctx, comm, &in, options, out);
}
