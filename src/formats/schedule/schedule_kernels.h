/* Placing task boundaries and marking rows. */
#ifndef SPFI_FORMATS_SCHEDULE_SCHEDULE_KERNELS_H
#define SPFI_FORMATS_SCHEDULE_SCHEDULE_KERNELS_H

#include "backend/kernel.h"
#include "formats/schedule/schedule.h"

enum { ROWS_PER_ENTRY_OF_WORK = 4 };

typedef struct {
    spfi_indices offsets;
    int64_t first_row, rows; /* of this group */
    int64_t task_work, longest_whole_row;
    int32_t first_task, count;
    spfi_task *tasks;
} place_task_args;

/* The work in the group before its row `row`. */
SPFI_INLINE int64_t work_before(const place_task_args *k, int64_t row)
{
    return spfi_index(k->offsets, k->first_row + row) - spfi_index(k->offsets, k->first_row) +
           row / ROWS_PER_ENTRY_OF_WORK;
}

/* The group's last row that starts at or before `work`. */
SPFI_INLINE int64_t row_at_work(const place_task_args *k, int64_t work)
{
    int64_t low = 0;
    int64_t high = k->rows - 1;
    while (low < high) {
        const int64_t middle = high - (high - low) / 2;
        if (work_before(k, middle) <= work)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

SPFI_INLINE void place_task(const place_task_args *k, int64_t i)
{
    spfi_task task = {0, 0, -1, -1};
    int64_t row = i == 0 ? 0 : k->rows;
    int64_t into_row = 0;
    if (i > 0 && i < k->count) {
        row = row_at_work(k, i * k->task_work);
        const int64_t start = work_before(k, row);
        const int64_t length = spfi_row_length(k->offsets, k->first_row + row);
        const int64_t into = i * k->task_work - start;
        if (length > k->longest_whole_row && into > 0 && into < length) {
            into_row = into;
            task.first_part = k->first_task + (int32_t)(start / k->task_work);
            task.last_part = k->first_task + (int32_t)((start + length - 1) / k->task_work);
        } else if (2 * into > length) {
            row++;
        }
    }
    task.position = spfi_index(k->offsets, k->first_row + row) + into_row;
    task.row = (int32_t)(k->first_row + row);
    k->tasks[k->first_task + i] = task;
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
