/* Planning a halo. */
#include "mpi/halo.h"

#include "mpi/arrays.h"
#include "operator/network.h"

#include <limits.h>
#include <stdlib.h>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

static spf_status allocate_traffic(spfi_traffic *traffic, int ranks)
{
    SPFI_TRY(spfi_mpi_alloc(ranks, sizeof(int), &traffic->counts));
    SPFI_TRY(spfi_mpi_alloc(ranks, sizeof(int), &traffic->starts));
    return spfi_mpi_alloc(ranks, sizeof(int), &traffic->neighbours);
}

/* On the host: each ghost's index in its owner's block, in the order of the ranks; and its place in
 * that order. */
typedef struct {
    int32_t *needs, *places, *wanted;
    bool is_in_order;
} lists;

static spf_status list_needs(spfi_halo *halo, const int64_t *starts, const int64_t *ghosts,
                             int ghost_count, lists *l)
{
    const spfi_group *group = halo->group;
    spfi_traffic *in = &halo->in;
    SPFI_TRY(allocate_traffic(in, group->ranks));
    SPFI_TRY(allocate_traffic(&halo->out, group->ranks));
    SPFI_TRY(spfi_mpi_alloc(ghost_count, sizeof *l->needs, &l->needs));
    SPFI_TRY(spfi_mpi_alloc(ghost_count, sizeof *l->places, &l->places));
    for (int i = 0; i < ghost_count; i++)
        l->places[i] = in->counts[spfi_owner_of(starts, group->ranks, ghosts[i])]++;
    for (int rank = 1; rank < group->ranks; rank++)
        in->starts[rank] = in->starts[rank - 1] + in->counts[rank - 1];
    for (int i = 0; i < ghost_count; i++) {
        const int owner = spfi_owner_of(starts, group->ranks, ghosts[i]);
        if (ghosts[i] - starts[owner] > INT32_MAX)
            return SPFI_MPI_FAIL(SPF_ERROR_SIZE_LIMIT,
                                 "rank %d has more than %d values to exchange from", owner,
                                 INT32_MAX);
        l->places[i] += in->starts[owner];
        l->needs[l->places[i]] = (int32_t)(ghosts[i] - starts[owner]);
        l->is_in_order &= l->places[i] == i;
    }
    return SPF_OK;
}

static spf_status lay_out(const spfi_halo *halo, spf_type type, spfi_traffic *traffic)
{
    int total = 0;
    for (int rank = 0; rank < halo->group->ranks; rank++) {
        if (traffic->counts[rank] > INT_MAX - total)
            return SPFI_MPI_FAIL(SPF_ERROR_SIZE_LIMIT,
                                 "a product would exchange more than %d values", INT_MAX);
        traffic->starts[rank] = total;
        total += traffic->counts[rank];
        if (traffic->counts[rank] > 0)
            traffic->neighbours[traffic->messages++] = rank;
    }
    return spf_array_alloc(halo->ctx, type, total, &traffic->values);
}

static size_t staged_bytes(const spfi_halo *halo, spf_array values)
{
    return halo->transfer == SPF_MPI_TRANSFER_STAGED
               ? (size_t)values.size * spf_type_size(values.type)
               : 0;
}

/* Before version 5, Open MPI says how it was compiled, even if its CUDA support is switched off. */
bool spfi_mpi_takes_device_memory(void)
{
#if defined(MPIX_CUDA_AWARE_SUPPORT) && OMPI_MAJOR_VERSION >= 5
    return MPIX_Query_cuda_support() == 1;
#elif defined(MPIX_GPU_SUPPORT_CUDA)
    int supported = 0;
    return MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &supported) == MPI_SUCCESS && supported;
#else
    return false;
#endif
}

static spf_status make_staging(const spfi_halo *halo, spf_array out, spf_array in,
                               spfi_staging *staging)
{
    const size_t bytes[] = {staged_bytes(halo, out), staged_bytes(halo, in)};
    if (spf_context_backend(halo->ctx) != SPF_BACKEND_CUDA ||
        halo->in.messages + halo->out.messages == 0)
        return SPF_OK;
    return WITH_CUDA(spfi_staging_create(halo->ctx, bytes[0], bytes[1], staging),
                     ((void)bytes, (void)staging, SPF_OK));
}

static spf_status prepare_transfer(spfi_halo *halo)
{
    if (spf_context_backend(halo->ctx) != SPF_BACKEND_CUDA)
        halo->transfer = SPF_MPI_TRANSFER_DIRECT;
    if (halo->transfer == SPF_MPI_TRANSFER_AUTO)
        halo->transfer =
            spfi_mpi_takes_device_memory() ? SPF_MPI_TRANSFER_DIRECT : SPF_MPI_TRANSFER_STAGED;
    return make_staging(halo, halo->out.values, halo->in.values, &halo->staging);
}

static spf_status allocate_buffers(spfi_halo *halo, spf_type type, int32_t **wanted)
{
    SPFI_TRY(lay_out(halo, type, &halo->in));
    SPFI_TRY(lay_out(halo, type, &halo->out));
    SPFI_TRY(spfi_mpi_alloc(halo->out.values.size, sizeof **wanted, wanted));
    SPFI_TRY(spfi_mpi_alloc(halo->in.messages + halo->out.messages, sizeof(MPI_Request),
                            &halo->requests));
    return prepare_transfer(halo);
}

static spf_status upload_lists(spfi_halo *halo, const lists *l)
{
    SPFI_TRY(
        spfi_mpi_upload(halo->ctx, spf_array_i32(l->wanted, halo->out.values.size), &halo->wanted));
    return l->is_in_order
               ? SPF_OK
               : spfi_mpi_upload(halo->ctx, spf_array_i32(l->places, halo->in.values.size),
                                 &halo->places);
}

static spf_status tell_owners(spfi_halo *halo, spf_type type, lists *l)
{
    const spfi_group *group = halo->group;
    spfi_traffic *in = &halo->in;
    spfi_traffic *out = &halo->out;
    SPFI_TRY(
        spfi_mpi_check(MPI_Alltoall(in->counts, 1, MPI_INT, out->counts, 1, MPI_INT, group->comm),
                       "counting the halo"));
    SPFI_TRY(spfi_group_agree(group, allocate_buffers(halo, type, &l->wanted)));
    SPFI_TRY(spfi_mpi_check(MPI_Alltoallv(l->needs, in->counts, in->starts, MPI_INT32_T, l->wanted,
                                          out->counts, out->starts, MPI_INT32_T, group->comm),
                            "listing the halo"));
    return spfi_group_agree(group, upload_lists(halo, l));
}

spf_status spfi_halo_plan(spfi_halo *halo, spf_type type, const int64_t *starts,
                          const int64_t *ghosts, int ghost_count)
{
    lists l = {.is_in_order = true};
    halo->width = 1;
    spf_status status =
        spfi_group_agree(halo->group, list_needs(halo, starts, ghosts, ghost_count, &l));
    if (status == SPF_OK)
        status = tell_owners(halo, type, &l);
    free(l.needs);
    free(l.places);
    free(l.wanted);
    return status;
}

static void release_traffic(spf_context *ctx, spfi_traffic *traffic)
{
    spf_array_free(ctx, &traffic->values);
    free(traffic->counts);
    free(traffic->starts);
    free(traffic->neighbours);
}

/* Freeing the device's arrays waits for the copies that use the pinned ones, so it comes first. */
void spfi_halo_release(spfi_halo *halo)
{
    release_traffic(halo->ctx, &halo->in);
    release_traffic(halo->ctx, &halo->out);
    spf_array_free(halo->ctx, &halo->wanted);
    spf_array_free(halo->ctx, &halo->places);
    WITH_CUDA(spfi_staging_release(halo->ctx, &halo->staging), (void)0);
    free(halo->requests);
}

spf_status spfi_halo_reserve(const spfi_halo *halo, int64_t width, spfi_halo_buffers *buffers)
{
    const spf_array in = halo->in.values;
    const spf_array out = halo->out.values;
    if (width <= buffers->width)
        return SPF_OK;
    if (width > INT_MAX || (in.size > out.size ? in.size : out.size) * width > INT_MAX)
        return SPFI_MPI_FAIL(SPF_ERROR_SIZE_LIMIT, "a product would exchange more than %d values",
                             INT_MAX);
    spfi_halo_buffers_release(halo->ctx, buffers);
    SPFI_TRY(spf_array_alloc(halo->ctx, in.type, in.size * width, &buffers->in));
    SPFI_TRY(spf_array_alloc(halo->ctx, out.type, out.size * width, &buffers->out));
    SPFI_TRY(make_staging(halo, buffers->out, buffers->in, &buffers->staging));
    buffers->width = width;
    return SPF_OK;
}

void spfi_halo_buffers_release(spf_context *ctx, spfi_halo_buffers *buffers)
{
    spf_array_free(ctx, &buffers->in);
    spf_array_free(ctx, &buffers->out);
    WITH_CUDA(spfi_staging_release(ctx, &buffers->staging), (void)0);
    *buffers = (spfi_halo_buffers){0};
}

spfi_halo spfi_halo_widened(const spfi_halo *halo, const spfi_halo_buffers *buffers, int64_t width)
{
    spfi_halo wide = *halo;
    wide.width = (int)width;
    wide.in.values = spf_array_slice(buffers->in, 0, halo->in.values.size * width);
    wide.out.values = spf_array_slice(buffers->out, 0, halo->out.values.size * width);
    wide.staging = buffers->staging;
    return wide;
}
