/* Describing and freeing a distributed matrix. */
#include "mpi/distributed.h"

#include <stdlib.h>

/* A size past this is garbage from a struct that was never initialized. */
enum { LARGEST_PLAUSIBLE_SIZE = 1 << 16 };

/* Both public structs are still as first released, so none is smaller than ours. */
spf_status spfi_mpi_check_size(const char *name, size_t size, size_t known_size)
{
    if (size < known_size || size > LARGEST_PLAUSIBLE_SIZE)
        return SPFI_MPI_INVALID("the %s gives its size as %zu; start it from its _INIT macro", name,
                                size);
    return SPF_OK;
}

spf_status spfi_mpi_check_square_blocks(const spf_mpi_matrix *a, const char *what)
{
    for (int rank = 0; rank < a->group.ranks; rank++) {
        const int64_t rows = a->row_starts[rank + 1] - a->row_starts[rank];
        const int64_t cols = a->col_starts[rank + 1] - a->col_starts[rank];
        if (rows != cols)
            return SPFI_MPI_INVALID("%s needs square blocks, but that of rank %d is %" PRId64
                                    " x %" PRId64,
                                    what, rank, rows, cols);
    }
    return SPF_OK;
}

spf_status spfi_mpi_plan_ghosts(const spf_mpi_matrix *a, spf_type type, spfi_halo *halo)
{
    *halo = (spfi_halo){a->ctx, &a->group, .transfer = a->halo.transfer};
    return spfi_halo_plan(halo, type, a->col_starts, a->parts.ghosts,
                          (int)spf_matrix_cols(a->parts.remote));
}

/* The parts go last, since they keep the context alive. */
void spfi_mpi_matrix_release(spf_mpi_matrix *a)
{
    if (a == NULL)
        return;
    spf_operator_destroy(a->op);
    spf_array_free(a->ctx, &a->boundary_sums);
    spfi_mpi_assembly_release(a->ctx, &a->assembly);
    spfi_mpi_blocks_release(a->ctx, &a->blocks);
    spfi_halo_release(&a->halo);
    spfi_parts_release(a->ctx, &a->parts);
    free(a->row_starts);
    free(a->col_starts);
    free(a);
}

void spf_mpi_matrix_destroy(spf_mpi_matrix *a)
{
    if (a != NULL)
        spfi_group_close(&a->group);
    spfi_mpi_matrix_release(a);
}

spf_status spf_mpi_matrix_info(const spf_mpi_matrix *a, spf_mpi_info *info)
{
    if (a == NULL || info == NULL)
        return SPFI_MPI_NULL(a == NULL ? "a" : "info");
    SPFI_TRY(spfi_mpi_check_size("info struct", info->size, sizeof *info));
    *info = (spf_mpi_info){
        .size = info->size,
        .global_rows = a->row_starts[a->group.ranks],
        .global_cols = a->col_starts[a->group.ranks],
        .first_row = a->row_starts[a->group.rank],
        .first_col = a->col_starts[a->group.rank],
        .local_nnz = spf_matrix_nnz(a->parts.local),
        .remote_nnz = spf_matrix_nnz(a->parts.remote),
        .values_sent = a->halo.out.values.size,
        .values_received = a->halo.in.values.size,
        .messages_sent = a->halo.out.messages,
        .messages_received = a->halo.in.messages,
        .local_format = spf_matrix_format(a->parts.local),
        .remote_format = spf_matrix_format(a->parts.remote),
        .transfer = a->halo.transfer,
    };
    return SPF_OK;
}
