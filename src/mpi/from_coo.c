/* Making a distributed matrix from triplets, of which any rank may give any. The indices go to
 * their rows' owners once. The values follow as a halo over the ranks' arrays of them. */
#include "mpi/construct.h"
#include "operator/network.h"

#include <limits.h>
#include <stdlib.h>

/* A triplet on its way: zero-based, with its value's place among all the ranks' values. */
typedef struct {
    int64_t row, column, source;
} contribution;

typedef struct {
    int *counts, *starts; /* for each rank */
    int total;
    contribution *list;
} parcels;

typedef struct {
    spf_mpi_matrix *a;
    const spfi_mpi_input *in;
    int64_t *rows, *columns; /* of the given triplets; a row of -1 leaves one out */
    int64_t *value_starts, *sources;
    parcels sent, received;
} router;

static spf_status check_index(const router *r, int64_t entry, const char *what, int64_t index,
                              int64_t size)
{
    const int base = (r->in->flags & SPF_ONE_BASED) != 0;
    const char *hint = "";
    if (index >= base && index - base < size)
        return SPF_OK;
    if (index < 0)
        hint = " (SPF_SKIP_NEGATIVE would leave it out)";
    else if (index == size && base == 0)
        hint = " (one-based indices need SPF_ONE_BASED)";
    else if (index < base)
        hint = " (SPF_ONE_BASED is set; are the indices zero-based?)";
    return SPFI_MPI_INVALID("entry %" PRId64 " has the %s index %" PRId64
                            ", outside the matrix's %" PRId64 " %ss%s",
                            entry, what, index, size, what, hint);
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

static spf_status too_many(void)
{
    return SPFI_MPI_FAIL(SPF_ERROR_SIZE_LIMIT, "assembly would exchange more than %d triplets",
                         INT_MAX);
}

static spf_status allocate_counts(parcels *p, int ranks)
{
    SPFI_TRY(spfi_mpi_alloc(ranks, sizeof *p->counts, &p->counts));
    return spfi_mpi_alloc(ranks, sizeof *p->starts, &p->starts);
}

static spf_status count_sent(router *r)
{
    const int ranks = r->a->group.ranks;
    SPFI_TRY(read_indices(r));
    SPFI_TRY(spfi_mpi_alloc(ranks + 1, sizeof *r->value_starts, &r->value_starts));
    SPFI_TRY(allocate_counts(&r->sent, ranks));
    SPFI_TRY(allocate_counts(&r->received, ranks));
    for (int64_t i = 0; i < r->in->values.size; i++) {
        const int rank = destination(r, i);
        if (rank < 0)
            continue;
        if (r->sent.counts[rank] == INT_MAX)
            return too_many();
        r->sent.counts[rank]++;
    }
    return SPF_OK;
}

static spf_status lay_out(parcels *p, int ranks)
{
    for (int rank = 0; rank < ranks; rank++) {
        if (p->counts[rank] > INT_MAX - p->total)
            return too_many();
        p->starts[rank] = p->total;
        p->total += p->counts[rank];
    }
    return spfi_mpi_alloc(p->total, sizeof *p->list, &p->list);
}

static spf_status pack(router *r)
{
    const spfi_group *group = &r->a->group;
    parcels *sent = &r->sent;
    SPFI_TRY(lay_out(sent, group->ranks));
    SPFI_TRY(lay_out(&r->received, group->ranks));
    for (int rank = 0; rank < group->ranks; rank++)
        sent->counts[rank] = 0;
    for (int64_t i = 0; i < r->in->values.size; i++) {
        const int rank = destination(r, i);
        if (rank >= 0)
            sent->list[sent->starts[rank] + sent->counts[rank]++] =
                (contribution){r->rows[i], r->columns[i], r->value_starts[group->rank] + i};
    }
    return SPF_OK;
}

static spf_status deliver(router *r)
{
    MPI_Datatype type = MPI_DATATYPE_NULL;
    int code = MPI_Type_contiguous(sizeof(contribution) / sizeof(int64_t), MPI_INT64_T, &type);
    SPFI_TRY(spfi_mpi_check(code, "describing a triplet"));
    code = MPI_Type_commit(&type);
    if (code == MPI_SUCCESS)
        code = MPI_Alltoallv(r->sent.list, r->sent.counts, r->sent.starts, type, r->received.list,
                             r->received.counts, r->received.starts, type, r->a->group.comm);
    (void)MPI_Type_free(&type);
    return spfi_mpi_check(code, "sending triplets to their owners");
}

/* In the order of spfi_mpi_collect_values. */
static spf_status list_in_rank_order(router *r, spfi_mpi_triplets *t)
{
    spf_mpi_matrix *a = r->a;
    const int64_t given = r->in->values.size;
    const int64_t first_row = a->row_starts[a->group.rank];
    const int earlier = r->received.starts[a->group.rank];
    SPFI_TRY(spfi_mpi_triplets_alloc(given + r->received.total, t));
    SPFI_TRY(spfi_mpi_alloc(r->received.total, sizeof *r->sources, &r->sources));
    for (int64_t i = 0; i < given; i++) {
        t->rows[earlier + i] = owns_row(a, r->rows[i]) ? (int32_t)(r->rows[i] - first_row) : -1;
        t->columns[earlier + i] = r->columns[i];
    }
    for (int i = 0; i < r->received.total; i++) {
        const int64_t place = i < earlier ? i : given + i;
        t->rows[place] = (int32_t)(r->received.list[i].row - first_row);
        t->columns[place] = r->received.list[i].column;
        r->sources[i] = r->received.list[i].source;
    }
    if (r->sent.total == 0 && r->received.total == 0)
        return SPF_OK;
    return spf_array_alloc(a->ctx, r->in->values.type, t->count, &a->assembly.work);
}

static spf_status route(router *r, spfi_mpi_triplets *t)
{
    spf_mpi_matrix *a = r->a;
    const spfi_group *group = &a->group;
    SPFI_TRY(spfi_group_agree(group, count_sent(r)));
    SPFI_TRY(spfi_group_starts(group, r->in->values.size, r->value_starts));
    SPFI_TRY(spfi_mpi_check(
        MPI_Alltoall(r->sent.counts, 1, MPI_INT, r->received.counts, 1, MPI_INT, group->comm),
        "counting the triplets that cross ranks"));
    SPFI_TRY(spfi_group_agree(group, pack(r)));
    SPFI_TRY(deliver(r));
    SPFI_TRY(spfi_group_agree(group, list_in_rank_order(r, t)));
    SPFI_TRY(spfi_halo_plan(&a->assembly.contributions, r->in->values.type, r->value_starts,
                            r->sources, r->received.total));
    t->values = r->in->values;
    return spfi_group_agree(group, spfi_mpi_collect_values(a, &t->values));
}

static void release_parcels(parcels *p)
{
    free(p->counts);
    free(p->starts);
    free(p->list);
}

static spf_status list_triplets(spf_mpi_matrix *a, const spfi_mpi_input *in, spfi_mpi_triplets *t)
{
    router r = {.a = a, .in = in};
    const spf_status status = route(&r, t);
    free(r.rows);
    free(r.columns);
    free(r.value_starts);
    free(r.sources);
    release_parcels(&r.sent);
    release_parcels(&r.received);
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
