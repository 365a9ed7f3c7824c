#include "mpi/group.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_CAPACITY = 1024 };

void spfi_mpi_set_error(const char *format, ...)
{
    char message[MESSAGE_CAPACITY] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    (void)spf_set_error(SPF_OK, message);
}

spf_status spfi_mpi_check(int code, const char *doing)
{
    char cause[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    if (code == MPI_SUCCESS)
        return SPF_OK;
    (void)MPI_Error_string(code, cause, &length);
    return SPFI_MPI_FAIL(SPF_ERROR_COMMUNICATION, "MPI failed while %s: %s", doing, cause);
}

MPI_Datatype spfi_mpi_datatype(spf_type type)
{
    switch (type) {
    case SPF_F32:
        return MPI_FLOAT;
    case SPF_F64:
        return MPI_DOUBLE;
    case SPF_C64:
        return MPI_C_FLOAT_COMPLEX;
    case SPF_C128:
        return MPI_C_DOUBLE_COMPLEX;
    default:
        return MPI_DATATYPE_NULL;
    }
}

spf_status spfi_mpi_alloc(int64_t count, size_t size, void *out)
{
    void *data = calloc(count > 0 ? (size_t)count : 1, size);
    memcpy(out, &data, sizeof data);
    if (data == NULL)
        return SPFI_MPI_FAIL(SPF_ERROR_OUT_OF_MEMORY, "out of host memory: %.0f bytes were needed",
                             (double)count * (double)size);
    return SPF_OK;
}

static bool mpi_is_running(void)
{
    int started = 0;
    int finished = 0;
    (void)MPI_Initialized(&started);
    (void)MPI_Finalized(&finished);
    return started && !finished;
}

spf_status spfi_group_open(MPI_Comm comm, spfi_group *group)
{
    int between_groups = 0;
    if (!mpi_is_running())
        return SPFI_MPI_FAIL(SPF_ERROR_COMMUNICATION,
                             "this call belongs between MPI_Init and MPI_Finalize");
    if (comm == MPI_COMM_NULL)
        return SPFI_MPI_INVALID("the communicator is MPI_COMM_NULL");
    SPFI_TRY(spfi_mpi_check(MPI_Comm_test_inter(comm, &between_groups), "reading a communicator"));
    if (between_groups)
        return SPFI_MPI_INVALID("the communicator is an intercommunicator");
    SPFI_TRY(spfi_mpi_check(MPI_Comm_dup(comm, &group->comm), "duplicating the communicator"));
    (void)MPI_Comm_set_errhandler(group->comm, MPI_ERRORS_RETURN);
    (void)MPI_Comm_rank(group->comm, &group->rank);
    (void)MPI_Comm_size(group->comm, &group->ranks);
    return SPF_OK;
}

void spfi_group_close(spfi_group *group)
{
    if (mpi_is_running())
        (void)MPI_Comm_free(&group->comm);
}

spf_status spfi_group_first_failure(const spfi_group *group, spf_status status)
{
    int first = status != SPF_OK ? group->rank : group->ranks;
    SPFI_TRY(spfi_mpi_check(MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, group->comm),
                            "comparing the ranks' statuses"));
    if (first == group->ranks)
        return SPF_OK;
    struct {
        spf_status status;
        char message[MESSAGE_CAPACITY];
    } failure = {status, ""};
    (void)snprintf(failure.message, sizeof failure.message, "%s", spf_last_error());
    SPFI_TRY(spfi_mpi_check(MPI_Bcast(&failure, sizeof failure, MPI_BYTE, first, group->comm),
                            "passing on an error"));
    return SPFI_MPI_FAIL(failure.status, "rank %d: %s", first, failure.message);
}

spf_status spfi_group_starts(const spfi_group *group, int64_t count, int64_t *starts)
{
    SPFI_TRY(spfi_mpi_check(
        MPI_Allgather(&count, 1, MPI_INT64_T, starts + 1, 1, MPI_INT64_T, group->comm),
        "gathering the blocks' sizes"));
    for (int rank = 0; rank < group->ranks; rank++)
        starts[rank + 1] += starts[rank];
    return SPF_OK;
}

/* The minima of a value and of its complement are complements only if all ranks give that value. */
spf_status spfi_group_agree_on(const spfi_group *group, spf_status status,
                               const spfi_setting *settings, int count)
{
    int64_t least[1 + 2 * SPFI_MOST_SETTINGS] = {status == SPF_OK};
    for (int i = 0; i < count; i++) {
        least[1 + 2 * i] = settings[i].value;
        least[2 + 2 * i] = ~settings[i].value;
    }
    SPFI_TRY(spfi_mpi_check(
        MPI_Allreduce(MPI_IN_PLACE, least, 1 + 2 * count, MPI_INT64_T, MPI_MIN, group->comm),
        "comparing the ranks' arguments"));
    if (status != SPF_OK || least[0] == 0)
        return spfi_group_agree(group, status);
    for (int i = 0; i < count; i++)
        if (least[1 + 2 * i] != ~least[2 + 2 * i])
            return SPFI_MPI_INVALID("the ranks disagree on %s", settings[i].name);
    return SPF_OK;
}

spf_status spfi_group_sum(double *values, int count, void *group)
{
    MPI_Comm comm = ((const spfi_group *)group)->comm;
    return spfi_mpi_check(MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_SUM, comm),
                          "summing over the ranks");
}
