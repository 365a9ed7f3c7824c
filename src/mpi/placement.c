/* Sharing a node's GPUs and processors among its ranks. */
#include "mpi/group.h"

#include <stdlib.h>
#include <unistd.h>

static spf_status find_place(const spfi_group *group, int *place, int *places)
{
    MPI_Comm node = MPI_COMM_NULL;
    SPFI_TRY(spfi_mpi_check(
        MPI_Comm_split_type(group->comm, MPI_COMM_TYPE_SHARED, group->rank, MPI_INFO_NULL, &node),
        "finding the ranks on this node"));
    (void)MPI_Comm_rank(node, place);
    (void)MPI_Comm_size(node, places);
    (void)MPI_Comm_free(&node);
    return SPF_OK;
}

static spf_status take_device(spf_backend backend, int place, spf_context **out)
{
    const bool wants_gpu = backend == SPF_BACKEND_AUTO || backend == SPF_BACKEND_CUDA;
    const int devices = wants_gpu ? spf_device_count() : 0;
    if (devices == 0)
        return spf_context_create(backend, out);
    const spf_status status = spf_context_create_on_device(place % devices, out);
    return status == SPF_ERROR_NO_DEVICE && backend == SPF_BACKEND_AUTO
               ? spf_context_create(SPF_BACKEND_CPU, out)
               : status;
}

/* Ranks that are not bound to cores would each start a thread for every processor. */
static spf_status share_processors(spf_context *ctx, int places)
{
    const long share = sysconf(_SC_NPROCESSORS_ONLN) / places;
    if (getenv("OMP_NUM_THREADS") != NULL || share >= spf_context_threads(ctx))
        return SPF_OK;
    return spf_context_set_threads(ctx, share > 1 ? (int)share : 1);
}

static spf_status create(const spfi_group *group, spf_backend backend, spf_context **out)
{
    int place = 0;
    int places = 1;
    SPFI_TRY(find_place(group, &place, &places));
    if (out == NULL)
        return SPFI_MPI_NULL("out");
    SPFI_TRY(take_device(backend, place, out));
    return share_processors(*out, places);
}

spf_status spf_mpi_context_create(MPI_Comm comm, spf_backend backend, spf_context **out)
{
    spfi_group group;
    if (out != NULL)
        *out = NULL;
    SPFI_TRY(spfi_group_open(comm, &group));
    const spf_status status = spfi_group_agree(&group, create(&group, backend, out));
    spfi_group_close(&group);
    if (status != SPF_OK && out != NULL) {
        spf_context_destroy(*out);
        *out = NULL;
    }
    return status;
}
