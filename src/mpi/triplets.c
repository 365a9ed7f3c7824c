#include "mpi/triplets.h"

#include <stdlib.h>

spf_status spfi_mpi_triplets_alloc(int64_t count, spfi_mpi_triplets *t)
{
    t->count = count;
    SPFI_TRY(spfi_mpi_alloc(count, sizeof *t->rows, &t->rows));
    return spfi_mpi_alloc(count, sizeof *t->columns, &t->columns);
}

void spfi_mpi_triplets_release(spfi_mpi_triplets *t)
{
    free(t->rows);
    free(t->columns);
    *t = (spfi_mpi_triplets){0};
}

bool spfi_mpi_triplets_are_sorted(const spfi_mpi_triplets *t)
{
    for (int64_t i = 1; i < t->count; i++)
        if (t->rows[i] == t->rows[i - 1] ? t->columns[i] <= t->columns[i - 1]
                                         : t->rows[i] < t->rows[i - 1])
            return false;
    return t->count == 0 || t->rows[0] >= 0;
}

void spfi_mpi_expand_offsets(const int64_t *offsets, int64_t rows, spfi_mpi_triplets *t)
{
    for (int64_t row = 0; row < rows; row++)
        for (int64_t i = offsets[row]; i < offsets[row + 1]; i++)
            t->rows[i] = (int32_t)row;
}
