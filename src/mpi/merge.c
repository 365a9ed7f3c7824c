/* Merging a rank's two parts into sorted rows on the host. */
#include "mpi/distributed.h"

#include <stdlib.h>
#include <string.h>

static spf_status allocate_csr(int64_t rows, int64_t nnz, spf_type type, spfi_host_csr *csr)
{
    *csr = (spfi_host_csr){rows, nnz, .values = {NULL, nnz, type}};
    SPFI_TRY(spfi_mpi_alloc(rows + 1, sizeof *csr->offsets, &csr->offsets));
    SPFI_TRY(spfi_mpi_alloc(nnz, sizeof *csr->columns, &csr->columns));
    return spfi_mpi_alloc(nnz, spf_type_size(type), &csr->values.data);
}

spf_status spfi_host_csr_of(const spf_matrix *a, spfi_host_csr *out)
{
    SPFI_TRY(allocate_csr(spf_matrix_rows(a), spf_matrix_nnz(a), spf_matrix_type(a), out));
    return spf_matrix_to_csr(a, spf_array_i64(out->offsets, out->rows + 1),
                             spf_array_i64(out->columns, out->nnz), out->values);
}

void spfi_host_csr_release(spfi_host_csr *csr)
{
    free(csr->offsets);
    free(csr->columns);
    free(csr->values.data);
}

typedef struct {
    spfi_host_csr local, remote, *merged;
    int64_t *boundary_rows, *places;
    int64_t filled;
} merger;

static void append(merger *m, const spfi_host_csr *part, int64_t entry, int64_t column)
{
    const size_t size = spf_type_size(part->values.type);
    if (m->places != NULL)
        m->places[part == &m->local ? entry : m->local.nnz + entry] = m->filled;
    m->merged->columns[m->filled] = column;
    memcpy((char *)m->merged->values.data + (size_t)m->filled++ * size,
           (const char *)part->values.data + (size_t)entry * size, size);
}

/* In each row, the local entries go between the remote ones of earlier and of later ranks. */
static void interleave(merger *m, const int64_t *ghosts, int64_t first_col)
{
    const spfi_host_csr *local = &m->local;
    const spfi_host_csr *remote = &m->remote;
    for (int64_t row = 0, passed = 0, next = 0; row < local->rows; row++) {
        passed += passed < remote->rows && m->boundary_rows[passed] == row;
        const int64_t end = remote->offsets[passed];
        for (; next < end && ghosts[remote->columns[next]] < first_col; next++)
            append(m, remote, next, ghosts[remote->columns[next]]);
        for (int64_t i = local->offsets[row]; i < local->offsets[row + 1]; i++)
            append(m, local, i, first_col + local->columns[i]);
        for (; next < end; next++)
            append(m, remote, next, ghosts[remote->columns[next]]);
        m->merged->offsets[row + 1] = m->filled;
    }
}

static spf_status merge(merger *m, const spfi_parts *parts, int64_t first_col)
{
    SPFI_TRY(spfi_host_csr_of(parts->local, &m->local));
    SPFI_TRY(spfi_host_csr_of(parts->remote, &m->remote));
    SPFI_TRY(spfi_mpi_download_indices(spf_matrix_context(parts->local), "the boundary rows",
                                       parts->boundary_rows, m->remote.rows, &m->boundary_rows));
    SPFI_TRY(
        allocate_csr(m->local.rows, m->local.nnz + m->remote.nnz, m->local.values.type, m->merged));
    interleave(m, parts->ghosts, first_col);
    return SPF_OK;
}

spf_status spfi_merge_parts(const spfi_parts *parts, int64_t first_col, spfi_host_csr *out,
                            int64_t *places)
{
    merger m = {.merged = out};
    m.places = places;
    const spf_status status = merge(&m, parts, first_col);
    spfi_host_csr_release(&m.local);
    spfi_host_csr_release(&m.remote);
    free(m.boundary_rows);
    return status;
}

static spf_status copy_out(const spf_mpi_matrix *a, spfi_host_csr *csr, spf_array offsets,
                           spf_array columns, spf_array values)
{
    const int64_t nnz = spfi_mpi_nnz(a);
    SPFI_TRY(spfi_mpi_check_indices(a->ctx, "offsets", offsets, spfi_mpi_rows(a) + 1));
    SPFI_TRY(spfi_mpi_check_indices(a->ctx, "columns", columns, nnz));
    SPFI_TRY(spfi_mpi_check_array(a->ctx, "values", values, spfi_mpi_type(a), nnz));
    if (offsets.type == SPF_I32 && nnz > INT32_MAX)
        return SPFI_MPI_FAIL(SPF_ERROR_SIZE_LIMIT, "%" PRId64 " entries need 64-bit offsets", nnz);
    if (columns.type == SPF_I32 && a->col_starts[a->group.ranks] - 1 > INT32_MAX)
        return SPFI_MPI_FAIL(SPF_ERROR_SIZE_LIMIT, "%" PRId64 " columns need 64-bit indices",
                             a->col_starts[a->group.ranks]);
    SPFI_TRY(spfi_merge_parts(&a->parts, a->col_starts[a->group.rank], csr, NULL));
    SPFI_TRY(spf_array_copy(a->ctx, spf_array_i64(csr->offsets, csr->rows + 1), offsets));
    SPFI_TRY(spf_array_copy(a->ctx, spf_array_i64(csr->columns, nnz), columns));
    return spf_array_copy(a->ctx, csr->values, values);
}

spf_status spf_mpi_matrix_to_csr(const spf_mpi_matrix *a, spf_array offsets, spf_array columns,
                                 spf_array values)
{
    spfi_host_csr csr = {0};
    if (a == NULL)
        return SPFI_MPI_NULL("a");
    const spf_status status = copy_out(a, &csr, offsets, columns, values);
    spfi_host_csr_release(&csr);
    return status;
}
