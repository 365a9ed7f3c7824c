/* The ranks of a communicator, and how they fail together.
 *
 * This library reaches the core only through its public interface, so it words errors itself. */
#ifndef SPFI_MPI_GROUP_H
#define SPFI_MPI_GROUP_H

#include "core/status.h"

#include <sparsefmt/mpi.h>

typedef struct {
    MPI_Comm comm; /* our own duplicate, whose errors are returned */
    int rank, ranks;
} spfi_group;

/* Sets the message that spf_last_error() returns. */
void spfi_mpi_set_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define SPFI_MPI_FAIL(status, ...) (spfi_mpi_set_error(__VA_ARGS__), (status))
#define SPFI_MPI_INVALID(...) SPFI_MPI_FAIL(SPF_ERROR_INVALID_ARGUMENT, __VA_ARGS__)
#define SPFI_MPI_NULL(name) SPFI_MPI_INVALID("the argument `%s` is NULL", name)

/* Turns an MPI error code into a status and a message. */
spf_status spfi_mpi_check(int code, const char *doing);

/* MPI's name for a value type, or MPI_DATATYPE_NULL for any other. */
MPI_Datatype spfi_mpi_datatype(spf_type type);

/* Zeroed host memory, for free(). `out` is the address of a pointer of any type. */
spf_status spfi_mpi_alloc(int64_t count, size_t size, void *out);

spf_status spfi_group_open(MPI_Comm comm, spfi_group *group);
void spfi_group_close(spfi_group *group);

spf_status spfi_group_first_failure(const spfi_group *group, spf_status status);

/* Gives every rank the status and message of the first that failed, or SPF_OK. Whatever one rank
 * can get wrong alone passes through here before the next exchange. */
static inline spf_status spfi_group_agree(const spfi_group *group, spf_status status)
{
    const spf_status first = spfi_group_first_failure(group, status);
    return first != SPF_OK ? first : status;
}

/* An argument that must be the same on every rank. */
typedef struct {
    const char *name;
    int64_t value;
} spfi_setting;

enum { SPFI_MOST_SETTINGS = 2 };

/* As spfi_group_agree, and in the same reduction fails if the ranks' settings differ. */
spf_status spfi_group_agree_on(const spfi_group *group, spf_status status,
                               const spfi_setting *settings, int count);

/* Where each rank's `count` elements start, and after them the total. starts[0] is already 0. */
spf_status spfi_group_starts(const spfi_group *group, int64_t count, int64_t *starts);

/* An spf_sum_function over a group. */
spf_status spfi_group_sum(double *values, int count, void *group);

#endif
