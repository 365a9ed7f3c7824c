#include "mpi/split.h"

#include <stdlib.h>
#include <string.h>

/* CSR on the host, with 64-bit indices. */
typedef struct {
    int64_t rows, nnz;
    int64_t *offsets, *columns;
    char *values;
} host_csr;

typedef struct {
    spf_context *ctx;
    const spfi_row_block *block;
    spf_type type;
    size_t value_size;
    /* `own` starts as all the rows, and is closed up in place as entries move to `remote`. */
    host_csr own, remote;
    int32_t *boundary_rows;
    int64_t ghost_count;
} splitter;

static spf_status allocate_csr(host_csr *csr, int64_t rows, int64_t nnz, size_t value_size)
{
    SPFI_TRY(spfi_mpi_alloc(rows + 1, sizeof *csr->offsets, &csr->offsets));
    SPFI_TRY(spfi_mpi_alloc(nnz, sizeof *csr->columns, &csr->columns));
    return spfi_mpi_alloc(nnz, value_size, &csr->values);
}

static void free_csr(host_csr *csr)
{
    free(csr->offsets);
    free(csr->columns);
    free(csr->values);
}

static spf_status check_indices(const char *name, spf_array array, int64_t size)
{
    if (array.type != SPF_I32 && array.type != SPF_I64)
        return SPFI_MPI_INVALID("%s has type %s where i32 or i64 is needed", name,
                                spf_type_name(array.type));
    if (array.size != size)
        return SPFI_MPI_INVALID("%s has %" PRId64 " elements where %" PRId64 " are needed", name,
                                array.size, size);
    return SPF_OK;
}

static spf_status fetch(spf_context *ctx, const char *name, spf_array from, spf_array to)
{
    const spf_status status = spf_array_copy(ctx, from, to);
    return status == SPF_OK ? SPF_OK
                            : SPFI_MPI_FAIL(status, "copying %s: %s", name, spf_last_error());
}

static spf_status fetch_rows(splitter *s)
{
    const spfi_row_block *block = s->block;
    const int64_t nnz = block->values.size;
    host_csr *own = &s->own;
    if (nnz < 0)
        return SPFI_MPI_INVALID("values has the impossible size %" PRId64, nnz);
    const bool has_offsets = nnz > 0 || block->offsets.size != 0;
    if (has_offsets)
        SPFI_TRY(check_indices("offsets", block->offsets, block->rows + 1));
    SPFI_TRY(check_indices("columns", block->columns, nnz));
    SPFI_TRY(allocate_csr(own, block->rows, nnz, s->value_size));
    own->rows = block->rows;
    own->nnz = nnz;
    if (has_offsets)
        SPFI_TRY(
            fetch(s->ctx, "offsets", block->offsets, spf_array_i64(own->offsets, own->rows + 1)));
    SPFI_TRY(fetch(s->ctx, "columns", block->columns, spf_array_i64(own->columns, nnz)));
    return fetch(s->ctx, "values", block->values, (spf_array){own->values, nnz, s->type});
}

static spf_status check_offsets(const host_csr *csr)
{
    if (csr->offsets[0] != 0 || csr->offsets[csr->rows] != csr->nnz)
        return SPFI_MPI_INVALID("offsets run from %" PRId64 " to %" PRId64
                                ", not from 0 to the %" PRId64 " entries",
                                csr->offsets[0], csr->offsets[csr->rows], csr->nnz);
    for (int64_t row = 0; row < csr->rows; row++)
        if (csr->offsets[row + 1] < csr->offsets[row])
            return SPFI_MPI_INVALID("offsets fall after element %" PRId64, row);
    return SPF_OK;
}

static bool is_own(const spfi_row_block *block, int64_t column)
{
    return column >= block->first_col && column < block->first_col + block->cols;
}

/* Checks the columns, and makes room for the entries that will move. */
static spf_status allocate_remote(splitter *s)
{
    const host_csr *all = &s->own;
    int64_t rows = 0;
    int64_t nnz = 0;
    for (int64_t row = 0; row < all->rows; row++) {
        const int64_t before = nnz;
        for (int64_t i = all->offsets[row]; i < all->offsets[row + 1]; i++) {
            if (all->columns[i] < 0 || all->columns[i] >= s->block->global_cols)
                return SPFI_MPI_INVALID("global row %" PRId64 " has column %" PRId64
                                        ", but the matrix has %" PRId64 " columns",
                                        s->block->first_row + row, all->columns[i],
                                        s->block->global_cols);
            nnz += !is_own(s->block, all->columns[i]);
        }
        rows += nnz > before;
    }
    SPFI_TRY(spfi_mpi_alloc(rows, sizeof *s->boundary_rows, &s->boundary_rows));
    return allocate_csr(&s->remote, rows, nnz, s->value_size);
}

static void move_remote_entries(splitter *s)
{
    host_csr *own = &s->own;
    host_csr *remote = &s->remote;
    own->nnz = 0;
    for (int64_t row = 0, i = 0; row < own->rows; row++) {
        for (; i < own->offsets[row + 1]; i++) {
            const int64_t column = own->columns[i];
            host_csr *to = is_own(s->block, column) ? own : remote;
            to->columns[to->nnz] = to == own ? column - s->block->first_col : column;
            memmove(to->values + (size_t)to->nnz++ * s->value_size,
                    own->values + (size_t)i * s->value_size, s->value_size);
        }
        own->offsets[row + 1] = own->nnz;
        if (remote->nnz > remote->offsets[remote->rows]) {
            s->boundary_rows[remote->rows++] = (int32_t)row;
            remote->offsets[remote->rows] = remote->nnz;
        }
    }
}

static int compare_columns(const void *first, const void *second)
{
    const int64_t a = *(const int64_t *)first;
    const int64_t b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

/* Lists the distinct remote columns, and replaces each by its place in the list. */
static spf_status number_ghosts(splitter *s, int64_t **list)
{
    host_csr *remote = &s->remote;
    SPFI_TRY(spfi_mpi_alloc(remote->nnz, sizeof **list, list));
    int64_t *ghosts = *list;
    memcpy(ghosts, remote->columns, (size_t)remote->nnz * sizeof *ghosts);
    qsort(ghosts, (size_t)remote->nnz, sizeof *ghosts, compare_columns);
    for (int64_t i = 0; i < remote->nnz; i++)
        if (s->ghost_count == 0 || ghosts[i] != ghosts[s->ghost_count - 1])
            ghosts[s->ghost_count++] = ghosts[i];
    for (int64_t i = 0; i < remote->nnz; i++) {
        const int64_t *ghost = bsearch(&remote->columns[i], ghosts, (size_t)s->ghost_count,
                                       sizeof *ghosts, compare_columns);
        remote->columns[i] = ghost - ghosts;
    }
    return SPF_OK;
}

static spf_status make_part(const splitter *s, const host_csr *csr, int64_t cols, spf_format format,
                            spf_matrix **out)
{
    spf_matrix *plain = NULL;
    SPFI_TRY(spf_matrix_from_csr(s->ctx, csr->rows, cols,
                                 spf_array_i64(csr->offsets, csr->rows + 1),
                                 spf_array_i64(csr->columns, csr->nnz),
                                 (spf_array){csr->values, csr->nnz, s->type}, 0, &plain));
    const spf_status status = spf_convert(plain, format, NULL, out);
    spf_matrix_destroy(plain);
    return status;
}

spf_status spfi_mpi_upload(spf_context *ctx, spf_array host, spf_array *out)
{
    SPFI_TRY(spf_array_alloc(ctx, host.type, host.size, out));
    return spf_array_copy(ctx, host, *out);
}

static spf_status split(splitter *s, const spf_mpi_options *options, spfi_parts *parts)
{
    SPFI_TRY(fetch_rows(s));
    SPFI_TRY(check_offsets(&s->own));
    SPFI_TRY(allocate_remote(s));
    move_remote_entries(s);
    SPFI_TRY(number_ghosts(s, &parts->ghosts));
    SPFI_TRY(make_part(s, &s->own, s->block->cols, options->local_format, &parts->local));
    SPFI_TRY(make_part(s, &s->remote, s->ghost_count, options->remote_format, &parts->remote));
    return spfi_mpi_upload(s->ctx, spf_array_i32(s->boundary_rows, s->remote.rows),
                           &parts->boundary_rows);
}

spf_status spfi_split_block(spf_context *ctx, const spfi_row_block *block,
                            const spf_mpi_options *options, spfi_parts *parts)
{
    splitter s = {ctx, block, block->values.type, .value_size = spf_type_size(block->values.type)};
    const spf_status status = split(&s, options, parts);
    free_csr(&s.own);
    free_csr(&s.remote);
    free(s.boundary_rows);
    return status;
}

void spfi_parts_release(spf_context *ctx, spfi_parts *parts)
{
    spf_array_free(ctx, &parts->boundary_rows);
    spf_matrix_destroy(parts->remote);
    spf_matrix_destroy(parts->local);
    free(parts->ghosts);
}
