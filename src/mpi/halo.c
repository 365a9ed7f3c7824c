#include "mpi/halo.h"

#include "mpi/split.h"

#include <limits.h>
#include <stdlib.h>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

/* Without CUDA the call is not compiled, and no halo has an event. */
#if SPFI_HAVE_CUDA
#define WITH_CUDA(call, otherwise) (call)
#else
#define WITH_CUDA(call, otherwise) (otherwise)
#endif

enum { HALO_TAG = 1 };

static spf_status allocate_traffic(spfi_traffic *traffic, int ranks)
{
    SPFI_TRY(spfi_mpi_alloc(ranks, sizeof(int), &traffic->counts));
    SPFI_TRY(spfi_mpi_alloc(ranks, sizeof(int), &traffic->starts));
    return spfi_mpi_alloc(ranks, sizeof(int), &traffic->neighbours);
}

/* Counts the ghosts by owner, and gives each one's index in its owner's block. */
static spf_status list_needs(spfi_halo *halo, const int64_t *col_starts, const int64_t *ghosts,
                             int ghost_count, int32_t **needs)
{
    SPFI_TRY(allocate_traffic(&halo->in, halo->group->ranks));
    SPFI_TRY(allocate_traffic(&halo->out, halo->group->ranks));
    SPFI_TRY(spfi_mpi_alloc(ghost_count, sizeof **needs, needs));
    for (int i = 0, owner = 0; i < ghost_count; i++) {
        while (ghosts[i] >= col_starts[owner + 1])
            owner++;
        halo->in.counts[owner]++;
        (*needs)[i] = (int32_t)(ghosts[i] - col_starts[owner]);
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

static spf_status prepare_transfer(spfi_halo *halo)
{
    const bool on_gpu = spf_context_backend(halo->ctx) == SPF_BACKEND_CUDA;
    if (!on_gpu)
        halo->transfer = SPF_MPI_TRANSFER_DIRECT;
    if (halo->transfer == SPF_MPI_TRANSFER_AUTO)
        halo->transfer =
            spfi_mpi_takes_device_memory() ? SPF_MPI_TRANSFER_DIRECT : SPF_MPI_TRANSFER_STAGED;
    const size_t bytes[] = {staged_bytes(halo, halo->out.values),
                            staged_bytes(halo, halo->in.values)};
    if (!on_gpu || halo->in.messages + halo->out.messages == 0)
        return SPF_OK;
    return WITH_CUDA(spfi_staging_create(halo->ctx, bytes[0], bytes[1], &halo->staging),
                     ((void)bytes, SPF_OK));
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

static spf_status tell_owners(spfi_halo *halo, spf_type type, const int32_t *needs,
                              int32_t **wanted)
{
    const spfi_group *group = halo->group;
    spfi_traffic *in = &halo->in;
    spfi_traffic *out = &halo->out;
    SPFI_TRY(
        spfi_mpi_check(MPI_Alltoall(in->counts, 1, MPI_INT, out->counts, 1, MPI_INT, group->comm),
                       "counting the halo"));
    SPFI_TRY(spfi_group_agree(group, allocate_buffers(halo, type, wanted)));
    SPFI_TRY(spfi_mpi_check(MPI_Alltoallv(needs, in->counts, in->starts, MPI_INT32_T, *wanted,
                                          out->counts, out->starts, MPI_INT32_T, group->comm),
                            "listing the halo"));
    return spfi_group_agree(
        group, spfi_mpi_upload(halo->ctx, spf_array_i32(*wanted, out->values.size), &halo->wanted));
}

spf_status spfi_halo_plan(spfi_halo *halo, spf_type type, const int64_t *col_starts,
                          const int64_t *ghosts, int ghost_count)
{
    int32_t *needs = NULL;
    int32_t *wanted = NULL;
    spf_status status =
        spfi_group_agree(halo->group, list_needs(halo, col_starts, ghosts, ghost_count, &needs));
    if (status == SPF_OK)
        status = tell_owners(halo, type, needs, &wanted);
    free(needs);
    free(wanted);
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
    WITH_CUDA(spfi_staging_release(halo->ctx, &halo->staging), (void)0);
    free(halo->requests);
}

static spf_status post(const spfi_halo *halo, const spfi_traffic *traffic, void *staged,
                       MPI_Request *requests)
{
    const spf_type type = traffic->values.type;
    MPI_Datatype element = spfi_mpi_datatype(type);
    MPI_Comm comm = halo->group->comm;
    char *buffer = staged != NULL ? staged : traffic->values.data;
    for (int i = 0; i < traffic->messages; i++) {
        const int rank = traffic->neighbours[i];
        const int count = traffic->counts[rank];
        char *data = buffer + (size_t)traffic->starts[rank] * spf_type_size(type);
        SPFI_TRY(spfi_mpi_check(
            traffic == &halo->in
                ? MPI_Irecv(data, count, element, rank, HALO_TAG, comm, &requests[i])
                : MPI_Isend(data, count, element, rank, HALO_TAG, comm, &requests[i]),
            "starting the halo exchange"));
    }
    return SPF_OK;
}

static spf_status post_all(const spfi_halo *halo)
{
    SPFI_TRY(post(halo, &halo->in, halo->staging.incoming, halo->requests));
    return post(halo, &halo->out, halo->staging.outgoing, halo->requests + halo->in.messages);
}

/* One by one, since GCC takes MPICH's MPI_STATUSES_IGNORE for an array that is too short. */
static spf_status wait_for_all(const spfi_halo *halo)
{
    for (int i = 0; i < halo->in.messages + halo->out.messages; i++)
        SPFI_TRY(
            spfi_mpi_check(MPI_Wait(&halo->requests[i], MPI_STATUS_IGNORE), "exchanging the halo"));
    return SPF_OK;
}

#if SPFI_HAVE_CUDA
static spf_status exchange(const void *halo)
{
    SPFI_TRY(post_all(halo));
    return wait_for_all(halo);
}
#endif

spf_status spfi_halo_begin(spfi_halo *halo, spf_array x)
{
    SPFI_TRY(spf_vector_gather(halo->ctx, x, halo->wanted, halo->out.values));
    if (halo->staging.packed == NULL)
        return post_all(halo);
    return WITH_CUDA(spfi_staging_offer(halo->ctx, &halo->staging, halo->out.values), SPF_OK);
}

/* A GPU's messages start only here, once the work that hides them has been launched. The event also
 * shows that the last product is done with the incoming buffers. */
spf_status spfi_halo_end(spfi_halo *halo)
{
    if (halo->staging.packed == NULL)
        return wait_for_all(halo);
    SPFI_TRY(WITH_CUDA(spfi_staging_exchange(halo->ctx, &halo->staging, exchange, halo), SPF_OK));
    return WITH_CUDA(spfi_staging_accept(halo->ctx, &halo->staging, halo->in.values), SPF_OK);
}
