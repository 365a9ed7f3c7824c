/* New values on a distributed matrix's pattern. */
#include "mpi/distributed.h"

#include <stdlib.h>

static bool values_cross(const spfi_mpi_assembly *assembly)
{
    return assembly->contributions.in.messages + assembly->contributions.out.messages > 0;
}

spf_status spfi_mpi_collect_values(spf_mpi_matrix *a, spf_array *values)
{
    spfi_halo *halo = &a->assembly.contributions;
    if (!values_cross(&a->assembly))
        return SPF_OK;
    const spf_array all = a->assembly.work;
    const int64_t earlier = halo->in.starts[a->group.rank];
    const int64_t later = halo->in.values.size - earlier;
    const spf_array own = spf_array_slice(all, earlier, values->size);
    const spf_status copied = spf_array_copy(a->ctx, *values, own);
    SPFI_TRY(spfi_halo_begin(halo, own));
    SPFI_TRY(spfi_halo_end(halo));
    SPFI_TRY(copied);
    *values = all;
    SPFI_TRY(spf_array_copy(a->ctx, spf_array_slice(halo->in.values, 0, earlier),
                            spf_array_slice(all, 0, earlier)));
    return spf_array_copy(a->ctx, spf_array_slice(halo->in.values, earlier, later),
                          spf_array_slice(all, all.size - later, later));
}

static spf_status upload_places(spf_mpi_matrix *a, const int64_t *places)
{
    spfi_mpi_assembly *assembly = &a->assembly;
    const int64_t nnz = spfi_mpi_nnz(a);
    if (assembly->work.size == 0)
        SPFI_TRY(spf_array_alloc(a->ctx, spfi_mpi_type(a), nnz, &assembly->work));
    SPFI_TRY(spf_array_alloc(a->ctx, nnz > INT32_MAX ? SPF_I64 : SPF_I32, nnz, &assembly->places));
    return spf_array_copy(a->ctx, spf_array_i64(places, nnz), assembly->places);
}

spf_status spfi_mpi_prepare_sorted_values(spf_mpi_matrix *a)
{
    spfi_host_csr merged = {0};
    int64_t *places = NULL;
    if (!spfi_mpi_has_remote(a) || a->assembly.is_sorted || a->assembly.places.size > 0)
        return SPF_OK;
    SPFI_TRY(spfi_mpi_alloc(spfi_mpi_nnz(a), sizeof *places, &places));
    spf_status status = spfi_merge_parts(&a->parts, a->col_starts[a->group.rank], &merged, places);
    if (status == SPF_OK)
        status = upload_places(a, places);
    if (status != SPF_OK)
        spf_array_free(a->ctx, &a->assembly.places);
    spfi_host_csr_release(&merged);
    free(places);
    return status;
}

void spfi_mpi_assembly_release(spf_context *ctx, spfi_mpi_assembly *assembly)
{
    spfi_halo_release(&assembly->contributions);
    spf_array_free(ctx, &assembly->work);
    spf_array_free(ctx, &assembly->places);
    assembly->contributions = (spfi_halo){0};
}

static spf_status assemble_parts(spf_mpi_matrix *a, spf_array values)
{
    SPFI_TRY(spf_matrix_assemble(a->parts.local, values));
    return spfi_mpi_has_remote(a) ? spf_matrix_assemble(a->parts.remote, values) : SPF_OK;
}

static spf_status set_parts(spf_mpi_matrix *a, spf_array values)
{
    const int64_t local = spf_matrix_nnz(a->parts.local);
    const spf_array work = spf_array_slice(a->assembly.work, 0, values.size);
    if (!spfi_mpi_has_remote(a))
        return spf_matrix_set_values(a->parts.local, values);
    if (a->assembly.is_sorted)
        return assemble_parts(a, values);
    SPFI_TRY(spf_vector_gather(a->ctx, values, a->assembly.places, work));
    SPFI_TRY(spf_matrix_set_values(a->parts.local, spf_array_slice(work, 0, local)));
    return spf_matrix_set_values(a->parts.remote, spf_array_slice(work, local, work.size - local));
}

/* Values that a GPU cannot reach are copied there once, and before any rank changes its matrix. */
static spf_status bring_in_reach(spf_context *ctx, spf_array *values, spf_array *copy)
{
    if (spf_vector_copy(ctx, *values, *values) == SPF_OK)
        return SPF_OK;
    SPFI_TRY(spfi_mpi_upload(ctx, *values, copy));
    *values = *copy;
    return SPF_OK;
}

static spf_status prepare_to_set(spf_mpi_matrix *a, spf_array *values, spf_array *copy)
{
    SPFI_TRY(spfi_mpi_check_array(a->ctx, "values", *values, spfi_mpi_type(a), spfi_mpi_nnz(a)));
    SPFI_TRY(spfi_mpi_prepare_sorted_values(a));
    return bring_in_reach(a->ctx, values, copy);
}

spf_status spf_mpi_matrix_set_values(spf_mpi_matrix *a, spf_array values)
{
    spf_array copy = {0};
    if (a == NULL)
        return SPFI_MPI_NULL("a");
    spf_status status = spfi_group_agree(&a->group, prepare_to_set(a, &values, &copy));
    if (status == SPF_OK)
        status = set_parts(a, values);
    spf_array_free(a->ctx, &copy);
    return status;
}

static spf_status prepare_to_assemble(spf_mpi_matrix *a, spf_array *values, spf_array *copy)
{
    if (!a->assembly.is_kept)
        return SPFI_MPI_INVALID("the matrix has no assembly map; make it with SPF_KEEP_ASSEMBLY");
    SPFI_TRY(spfi_mpi_check_array(a->ctx, "values", *values, spfi_mpi_type(a), a->assembly.given));
    return values_cross(&a->assembly) ? SPF_OK : bring_in_reach(a->ctx, values, copy);
}

spf_status spf_mpi_matrix_assemble(spf_mpi_matrix *a, spf_array values)
{
    spf_array copy = {0};
    if (a == NULL)
        return SPFI_MPI_NULL("a");
    spf_status status = spfi_group_agree(&a->group, prepare_to_assemble(a, &values, &copy));
    if (status == SPF_OK)
        status = spfi_mpi_collect_values(a, &values);
    if (status == SPF_OK)
        status = assemble_parts(a, values);
    spf_array_free(a->ctx, &copy);
    return status;
}
