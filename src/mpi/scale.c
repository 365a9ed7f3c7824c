/* Scaling a distributed matrix, and reading its diagonal. */
#include "mpi/distributed.h"

spf_status spf_mpi_matrix_scale_z(spf_mpi_matrix *a, spf_complex factor)
{
    if (a == NULL)
        return SPFI_MPI_NULL("a");
    SPFI_TRY(
        spfi_group_agree(&a->group, spfi_mpi_check_scalar("the factor", factor, spfi_mpi_type(a))));
    SPFI_TRY(spf_matrix_scale_z(a->parts.local, SPF_PART_ALL, factor));
    return spf_matrix_scale_z(a->parts.remote, SPF_PART_ALL, factor);
}

spf_status spf_mpi_matrix_scale(spf_mpi_matrix *a, double factor)
{
    return spf_mpi_matrix_scale_z(a, (spf_complex){factor, 0});
}

static spf_status agree_on_d(const spf_mpi_matrix *a, spf_array d, int64_t size)
{
    return spfi_group_agree(&a->group,
                            spfi_mpi_check_vector(a->ctx, "d", d, spfi_mpi_type(a), size));
}

spf_status spf_mpi_matrix_scale_rows(spf_mpi_matrix *a, spf_array d)
{
    if (a == NULL)
        return SPFI_MPI_NULL("a");
    SPFI_TRY(agree_on_d(a, d, spfi_mpi_rows(a)));
    SPFI_TRY(spf_matrix_scale_rows(a->parts.local, d));
    SPFI_TRY(spf_vector_gather(a->ctx, d, a->parts.boundary_rows, a->boundary_sums));
    return spf_matrix_scale_rows(a->parts.remote, a->boundary_sums);
}

spf_status spf_mpi_matrix_scale_columns(spf_mpi_matrix *a, spf_array d)
{
    if (a == NULL)
        return SPFI_MPI_NULL("a");
    SPFI_TRY(agree_on_d(a, d, spf_matrix_cols(a->parts.local)));
    SPFI_TRY(spfi_halo_begin(&a->halo, d));
    const spf_status local = spf_matrix_scale_columns(a->parts.local, d);
    SPFI_TRY(spfi_halo_end(&a->halo));
    SPFI_TRY(local);
    return spf_matrix_scale_columns(a->parts.remote, a->halo.in.values);
}

spf_status spf_mpi_matrix_diagonal(const spf_mpi_matrix *a, spf_array d)
{
    if (a == NULL)
        return SPFI_MPI_NULL("a");
    SPFI_TRY(spfi_mpi_check_square_blocks(a, "the diagonal"));
    SPFI_TRY(agree_on_d(a, d, spfi_mpi_rows(a)));
    return spf_matrix_diagonal(a->parts.local, d);
}
