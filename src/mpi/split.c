#include "mpi/split.h"

#include <stdlib.h>

typedef struct {
    spf_context *ctx;
    spfi_row_block block;
    const spfi_mpi_triplets *t;
    unsigned flags;
    /* One part's indices for every triplet; the column is -1 if the part leaves it out. */
    int32_t *rows, *columns;
    /* The boundary rows, and each row's number among them. */
    int32_t *boundary_rows, *numbers;
    int64_t remote_count, boundary_count, ghost_count;
} splitter;

static bool is_own(const splitter *s, int64_t column)
{
    return column >= s->block.first_col && column < s->block.first_col + s->block.cols;
}

static bool is_remote(const splitter *s, int64_t i)
{
    return s->t->rows[i] >= 0 && !is_own(s, s->t->columns[i]);
}

static spf_status make_part(const splitter *s, int64_t rows, int64_t cols, const int32_t *row_of,
                            bool skips, spf_matrix **out)
{
    const int64_t count = s->t->count;
    return spf_matrix_from_coo(s->ctx, rows, cols, spf_array_i32(row_of, count),
                               spf_array_i32(s->columns, count), s->t->values,
                               s->flags | (skips ? SPF_SKIP_NEGATIVE : 0U), out);
}

static spf_status make_local(splitter *s, spfi_parts *parts)
{
    const spfi_mpi_triplets *t = s->t;
    bool skips = false;
    SPFI_TRY(spfi_mpi_alloc(s->block.rows, sizeof *parts->has_diagonal, &parts->has_diagonal));
    for (int64_t i = 0; i < t->count; i++) {
        const bool is_local = t->rows[i] >= 0 && is_own(s, t->columns[i]);
        s->columns[i] = is_local ? (int32_t)(t->columns[i] - s->block.first_col) : -1;
        if (is_local && s->columns[i] == t->rows[i])
            parts->has_diagonal[t->rows[i]] = true;
        skips |= !is_local;
        s->remote_count += is_remote(s, i);
    }
    return make_part(s, s->block.rows, s->block.cols, t->rows, skips, &parts->local);
}

static int compare_columns(const void *first, const void *second)
{
    const int64_t a = *(const int64_t *)first;
    const int64_t b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

static spf_status list_ghosts(splitter *s, int64_t **list)
{
    SPFI_TRY(spfi_mpi_alloc(s->remote_count, sizeof **list, list));
    int64_t *ghosts = *list;
    for (int64_t i = 0, next = 0; next < s->remote_count; i++)
        if (is_remote(s, i))
            ghosts[next++] = s->t->columns[i];
    qsort(ghosts, (size_t)s->remote_count, sizeof *ghosts, compare_columns);
    for (int64_t i = 0; i < s->remote_count; i++)
        if (s->ghost_count == 0 || ghosts[i] != ghosts[s->ghost_count - 1])
            ghosts[s->ghost_count++] = ghosts[i];
    if (s->ghost_count > INT32_MAX)
        return SPFI_MPI_FAIL(SPF_ERROR_SIZE_LIMIT, "a product would exchange more than %d values",
                             INT32_MAX);
    return SPF_OK;
}

static spf_status list_boundary_rows(splitter *s)
{
    SPFI_TRY(spfi_mpi_alloc(s->block.rows, sizeof *s->numbers, &s->numbers));
    SPFI_TRY(spfi_mpi_alloc(s->block.rows, sizeof *s->boundary_rows, &s->boundary_rows));
    for (int64_t i = 0; i < s->t->count; i++)
        if (is_remote(s, i))
            s->numbers[s->t->rows[i]] = 1;
    for (int32_t row = 0; row < s->block.rows; row++) {
        if (s->numbers[row] == 0)
            continue;
        s->numbers[row] = (int32_t)s->boundary_count;
        s->boundary_rows[s->boundary_count++] = row;
    }
    return spfi_mpi_alloc(s->t->count, sizeof *s->rows, &s->rows);
}

static spf_status make_remote(splitter *s, spfi_parts *parts)
{
    const spfi_mpi_triplets *t = s->t;
    const spf_array none = {NULL, 0, SPF_I32};
    SPFI_TRY(list_ghosts(s, &parts->ghosts));
    if (s->remote_count == 0)
        return spf_matrix_from_coo(s->ctx, 0, 0, none, none, spf_array_slice(t->values, 0, 0), 0,
                                   &parts->remote);
    SPFI_TRY(list_boundary_rows(s));
    for (int64_t i = 0; i < t->count; i++) {
        s->columns[i] = -1;
        if (!is_remote(s, i))
            continue;
        const int64_t *ghost = bsearch(&t->columns[i], parts->ghosts, (size_t)s->ghost_count,
                                       sizeof *ghost, compare_columns);
        s->rows[i] = s->numbers[t->rows[i]];
        s->columns[i] = (int32_t)(ghost - parts->ghosts);
    }
    return make_part(s, s->boundary_count, s->ghost_count, s->rows, true, &parts->remote);
}

static spf_status split(splitter *s, spfi_parts *parts)
{
    SPFI_TRY(spfi_mpi_alloc(s->t->count, sizeof *s->columns, &s->columns));
    SPFI_TRY(make_local(s, parts));
    SPFI_TRY(make_remote(s, parts));
    return spfi_mpi_upload(s->ctx, spf_array_i32(s->boundary_rows, s->boundary_count),
                           &parts->boundary_rows);
}

spf_status spfi_split_block(spf_context *ctx, spfi_row_block block, const spfi_mpi_triplets *t,
                            bool keeps_assembly, spfi_parts *parts)
{
    splitter s = {ctx, block, t, .flags = keeps_assembly ? SPF_KEEP_ASSEMBLY : 0U};
    const spf_status status = split(&s, parts);
    free(s.rows);
    free(s.columns);
    free(s.boundary_rows);
    free(s.numbers);
    return status;
}

void spfi_parts_release(spf_context *ctx, spfi_parts *parts)
{
    spf_array_free(ctx, &parts->boundary_rows);
    spf_matrix_destroy(parts->remote);
    spf_matrix_destroy(parts->local);
    free(parts->ghosts);
    free(parts->has_diagonal);
    *parts = (spfi_parts){0};
}
