/* Placing task boundaries and marking rows. */
#ifndef SPFI_FORMATS_SCHEDULE_SCHEDULE_KERNELS_H
#define SPFI_FORMATS_SCHEDULE_SCHEDULE_KERNELS_H

#include "backend/kernel.h"
#include "formats/schedule/schedule.h"

enum { ROWS_PER_ENTRY_OF_WORK = 4 };

typedef struct {
    spfi_workload work;
    int64_t task_work, longest_whole_row;
    int32_t count;
    int32_t *first_tasks; /* of each group and then the count; NULL for one group */
    spfi_task *tasks;
} place_task_args;

SPFI_INLINE int32_t tasks_for(const place_task_args *k, int64_t entries)
{
    const int64_t work = entries + k->work.rows / ROWS_PER_ENTRY_OF_WORK;
    return (int32_t)spfi_max(spfi_ceil_div(work, k->task_work), 1);
}

typedef place_task_args count_tasks_args;

SPFI_INLINE void count_tasks(const count_tasks_args *k, int64_t group)
{
    k->first_tasks[group] = tasks_for(k, spfi_index(k->work.offsets, (group + 1) * k->work.rows) -
                                             spfi_index(k->work.offsets, group * k->work.rows));
}
SPFI_MAP_KERNEL(count_tasks)

typedef struct {
    spfi_indices offsets;
    int64_t first_row, first_task;
} task_group;

SPFI_INLINE task_group group_of_task(const place_task_args *k, int64_t task)
{
    task_group group = {k->work.offsets, 0, 0};
    if (k->first_tasks != NULL) {
        const int64_t number =
            spfi_row_of_position(spfi_narrow_indices(k->first_tasks), 0, k->work.groups - 1, task);
        group.first_row = number * k->work.rows;
        group.first_task = k->first_tasks[number];
    }
    return group;
}

/* The work in a group before its row `row`. */
SPFI_CALLBACK int64_t work_before(const void *of_group, int64_t row)
{
    const task_group *group = (const task_group *)of_group;
    return spfi_index(group->offsets, group->first_row + row) -
           spfi_index(group->offsets, group->first_row) + row / ROWS_PER_ENTRY_OF_WORK;
}

SPFI_INLINE void place_task(const place_task_args *k, int64_t i)
{
    const task_group group = group_of_task(k, i);
    const int64_t work = (i - group.first_task) * k->task_work;
    spfi_task task = {0, 0, -1, -1};
    int64_t row = i < k->count ? 0 : k->work.rows;
    int64_t into_row = 0;
    if (work > 0 && i < k->count) {
        row = spfi_last_within(work, k->work.rows - 1, work_before, &group);
        const int64_t start = work_before(&group, row);
        const int64_t length = spfi_row_length(group.offsets, group.first_row + row);
        const int64_t into = work - start;
        if (length > k->longest_whole_row && into > 0 && into < length) {
            into_row = into;
            task.first_part = (int32_t)(group.first_task + start / k->task_work);
            task.last_part = (int32_t)(group.first_task + (start + length - 1) / k->task_work);
        } else if (2 * into > length) {
            row++;
        }
    }
    task.position = spfi_index(group.offsets, group.first_row + row) + into_row;
    task.row = (int32_t)(group.first_row + row);
    k->tasks[i] = task;
}
SPFI_MAP_KERNEL(place_task)

typedef struct {
    spfi_indices offsets;
    int64_t rows;
    uint32_t *row_ends, *occupied;
} mark_rows_args;

/* One call marks 32 rows, and so a whole word of `occupied`. */
SPFI_INLINE void mark_rows(const mark_rows_args *k, int64_t word)
{
    uint32_t occupied = 0;
    uint32_t ends = 0;
    int64_t begin = spfi_index(k->offsets, word * 32);
    int64_t ends_word = begin / 32;
    for (int bit = 0; bit < 32 && word * 32 + bit < k->rows; bit++) {
        const int64_t end = spfi_index(k->offsets, word * 32 + bit + 1);
        if (end == begin)
            continue;
        if ((end - 1) / 32 != ends_word && ends != 0) {
            spfi_atomic_or(k->row_ends + ends_word, ends);
            ends = 0;
        }
        ends_word = (end - 1) / 32;
        ends |= 1U << ((end - 1) % 32);
        occupied |= 1U << bit;
        begin = end;
    }
    if (ends != 0)
        spfi_atomic_or(k->row_ends + ends_word, ends);
    if (k->occupied != NULL)
        k->occupied[word] = occupied;
}
SPFI_MAP_KERNEL(mark_rows)

typedef struct {
    spfi_indices offsets;
} row_is_empty_args;

SPFI_INLINE bool row_is_empty(const row_is_empty_args *k, int64_t row)
{
    return spfi_row_length(k->offsets, row) == 0;
}
SPFI_FIND_KERNEL(row_is_empty)

#endif
