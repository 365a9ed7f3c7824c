/* PACKED's products on the CPU. Threads take runs of slices, or of tasks, of equal work. */
#include "formats/cpu/products.h"

typedef struct {
    const spf_matrix *a;
    const spfi_product *product;
    const spfi_packed *packed;
    int64_t first, count; /* slices or tasks */
} job;

/* The first of the job's units in this share. */
static int64_t first_unit(const job *j, int64_t (*work_before)(const void *, int64_t), int part,
                          int parts)
{
    if (part == 0 || part == parts)
        return j->first + (part == 0 ? 0 : j->count);
    const int64_t work = spfi_cpu_split(work_before(j, j->count), part, parts);
    return j->first + spfi_last_within(work, j->count, work_before, j);
}

static int64_t work_before_slice(const void *args, int64_t index)
{
    const job *j = args;
    const spfi_slice slice = j->packed->diagonals.slices[spfi_min(index, j->count - 1)];
    return spfi_cpu_work(index, slice.first + (index == j->count ? slice.count : 0)) *
           SPFI_SLICE_ROWS;
}

static void multiply_slices(void *args, int part, int parts)
{
    const job *j = args;
    spfi_cpu_kernels_of(j->a)->diagonal_slices(j->a, j->product,
                                               first_unit(j, work_before_slice, part, parts),
                                               first_unit(j, work_before_slice, part + 1, parts));
}

spf_status spfi_diagonals_multiply_cpu(const spf_matrix *a, const spfi_product *product)
{
    job j = {a, product, spfi_packed_of(a), 0, spfi_ceil_div(a->rows, SPFI_SLICE_ROWS)};
    /* In cache an entry on a diagonal takes about half the time of one with a column. */
    spfi_cpu_parallel(spfi_cpu_parts(a->ctx, work_before_slice(&j, j.count) / 2), multiply_slices,
                      &j);
    return SPF_OK;
}

static int64_t work_before_task(const void *args, int64_t index)
{
    const job *j = args;
    const spfi_task *tasks = j->packed->stream.schedule.tasks + j->first;
    return spfi_cpu_work(tasks[index].row - tasks->row, tasks[index].position - tasks->position);
}

static void multiply_tasks(const void *args, int part, int parts, spfi_cpu_pieces *pieces)
{
    const job *j = args;
    spfi_cpu_kernels_of(j->a)->stream_tasks(
        j->a, j->product, j->packed->stream.schedule.tasks[j->first].row,
        first_unit(j, work_before_task, part, parts),
        first_unit(j, work_before_task, part + 1, parts), pieces);
}

spf_status spfi_stream_multiply_cpu(const spf_matrix *a, int32_t first, int32_t count,
                                    const spfi_product *product)
{
    const spfi_packed *packed = spfi_packed_of(a);
    const int32_t *tasks = packed->first_tasks + first;
    const job j = {a, product, packed, tasks[0], tasks[count] - tasks[0]};
    spfi_cpu_share_product(a, product, work_before_task(&j, j.count), multiply_tasks, &j);
    return SPF_OK;
}
