/* Making a distributed matrix from each rank's own rows. */
#include "mpi/construct.h"

#include <stdlib.h>

static spf_status check_offsets(const int64_t *offsets, int64_t rows, int64_t nnz)
{
    if (offsets[0] != 0 || offsets[rows] != nnz)
        return SPFI_MPI_INVALID("offsets run from %" PRId64 " to %" PRId64
                                ", not from 0 to the %" PRId64 " entries",
                                offsets[0], offsets[rows], nnz);
    for (int64_t row = 0; row < rows; row++)
        if (offsets[row + 1] < offsets[row])
            return SPFI_MPI_INVALID("offsets fall after element %" PRId64, row);
    return SPF_OK;
}

static spf_status check_columns(const spf_mpi_matrix *a, const spfi_mpi_triplets *t)
{
    const int64_t cols = a->col_starts[a->group.ranks];
    for (int64_t i = 0; i < t->count; i++)
        if (t->columns[i] < 0 || t->columns[i] >= cols)
            return SPFI_MPI_INVALID("global row %" PRId64 " has column %" PRId64
                                    ", but the matrix has %" PRId64 " columns",
                                    a->row_starts[a->group.rank] + t->rows[i], t->columns[i], cols);
    return SPF_OK;
}

static spf_status read_rows(const spf_mpi_matrix *a, const spfi_mpi_input *in, int64_t **offsets,
                            spfi_mpi_triplets *t)
{
    const bool has_offsets = in->values.size > 0 || in->row_indices.size != 0;
    if (has_offsets)
        SPFI_TRY(
            spfi_mpi_download_indices(a->ctx, "offsets", in->row_indices, in->rows + 1, offsets));
    SPFI_TRY(spfi_mpi_check_indices(a->ctx, "columns", in->columns, in->values.size));
    SPFI_TRY(spfi_mpi_triplets_alloc(in->values.size, t));
    t->values = in->values;
    if (!has_offsets)
        return SPF_OK;
    SPFI_TRY(check_offsets(*offsets, in->rows, t->count));
    spfi_mpi_expand_offsets(*offsets, in->rows, t);
    if (t->count > 0)
        SPFI_TRY(spf_array_copy(a->ctx, in->columns, spf_array_i64(t->columns, t->count)));
    return check_columns(a, t);
}

static spf_status list_rows(spf_mpi_matrix *a, const spfi_mpi_input *in, spfi_mpi_triplets *t)
{
    int64_t *offsets = NULL;
    const spf_status status = read_rows(a, in, &offsets, t);
    free(offsets);
    return spfi_group_agree(&a->group, status);
}

spf_status spf_mpi_matrix_from_csr(spf_context *ctx, MPI_Comm comm, int64_t rows, int64_t cols,
                                   spf_array offsets, spf_array columns, spf_array values,
                                   const spf_mpi_options *options, spf_mpi_matrix **out)
{
    const spfi_mpi_input in = {
        rows, cols, offsets, columns, values, .list = list_rows, .always_assembles = true};
    return spfi_mpi_construct(ctx, comm, &in, options, out);
}
