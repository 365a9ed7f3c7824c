#include "mpi/deliver.h"

#include <limits.h>
#include <stdlib.h>

/* Each has an element for each rank. */
typedef struct {
    int *sent_starts, *arriving, *arriving_starts;
} layout;

static spf_status lay_out(const int *counts, int ranks, int *starts, int64_t *total)
{
    *total = 0;
    for (int rank = 0; rank < ranks; rank++) {
        starts[rank] = (int)*total;
        *total += counts[rank];
        if (*total > INT_MAX)
            return SPFI_MPI_FAIL(SPF_ERROR_SIZE_LIMIT, "a rank would exchange more than %d entries",
                                 INT_MAX);
    }
    return SPF_OK;
}

static spf_status make_room(const int *counts, int ranks, layout l, spfi_entry_notice **arrived,
                            int64_t *count)
{
    SPFI_TRY(lay_out(counts, ranks, l.sent_starts, count));
    SPFI_TRY(lay_out(l.arriving, ranks, l.arriving_starts, count));
    return spfi_mpi_alloc(*count, sizeof **arrived, arrived);
}

static spf_status exchange(const spfi_group *group, const spfi_entry_notice *notices,
                           const int *counts, layout l, spfi_entry_notice **arrived, int64_t *count)
{
    MPI_Datatype type = MPI_DATATYPE_NULL;
    SPFI_TRY(spfi_mpi_check(MPI_Alltoall(counts, 1, MPI_INT, l.arriving, 1, MPI_INT, group->comm),
                            "counting the entries that cross ranks"));
    SPFI_TRY(spfi_group_agree(group, make_room(counts, group->ranks, l, arrived, count)));
    SPFI_TRY(
        spfi_mpi_check(MPI_Type_contiguous(sizeof *notices / sizeof(int64_t), MPI_INT64_T, &type),
                       "describing an entry"));
    int code = MPI_Type_commit(&type);
    if (code == MPI_SUCCESS)
        code = MPI_Alltoallv(notices, counts, l.sent_starts, type, *arrived, l.arriving,
                             l.arriving_starts, type, group->comm);
    (void)MPI_Type_free(&type);
    return spfi_mpi_check(code, "sending entries to their owners");
}

spf_status spfi_group_deliver(const spfi_group *group, const spfi_entry_notice *notices,
                              const int *counts, spfi_entry_notice **arrived, int64_t *count)
{
    const int64_t ranks = group->ranks;
    int *all = NULL;
    *arrived = NULL;
    spf_status status = spfi_group_agree(group, spfi_mpi_alloc(3 * ranks, sizeof *all, &all));
    if (status == SPF_OK)
        status = exchange(group, notices, counts, (layout){all, all + ranks, all + 2 * ranks},
                          arrived, count);
    free(all);
    if (status != SPF_OK) {
        free(*arrived);
        *arrived = NULL;
    }
    return status;
}
