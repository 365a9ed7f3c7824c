/* A warp's view of its task, and the way of sums to y, split rows included. */
#ifndef SPFI_FORMATS_SCHEDULE_TASK_CUH
#define SPFI_FORMATS_SCHEDULE_TASK_CUH

#include "backend/cuda/launch.cuh"
#include "formats/output.cuh"
#include "formats/schedule/schedule.h"

namespace spfi
{

constexpr int lane_entries = SPFI_LANE_ENTRIES;
constexpr int step_entries = SPFI_STEP_ENTRIES;

/* The kernels that take tasks have blocks of this size, and few enough registers for this many of
 * them on a multiprocessor. */
constexpr int task_block_warps = 8;
constexpr int task_block_threads = task_block_warps * warp_size;
template <class T>
constexpr int resident_warps = sizeof(T) == sizeof(float) ? SPFI_FLOAT_WARPS : SPFI_DOUBLE_WARPS;
template <class T>
constexpr int resident_task_blocks = resident_warps<T> / task_block_warps;

/* A warp for each of `tasks` tasks, each of which has this many elements of static shared memory.
 */
template <class T>
Grid task_grid(int64_t tasks, int shared_elements)
{
    constexpr size_t reserved_per_block = 1024;
    const size_t block_bytes = task_block_warps * shared_elements * sizeof(T) + reserved_per_block;
    return {spfi_ceil_div(tasks, task_block_warps), task_block_threads, 0,
            resident_task_blocks<T> * block_bytes};
}

/* One task, with its entries numbered from `origin`. */
struct Task {
    int32_t number;
    int64_t origin;
    int begin, end;
    int32_t row, end_row;
    bool starts_in_row, ends_in_row;

    __device__ Task(const spfi_schedule &schedule, int32_t task) : number(task)
    {
        const spfi_task first = schedule.tasks[task];
        const spfi_task next = schedule.tasks[task + 1];
        origin = spfi_task_origin(first.position);
        begin = int(first.position - origin);
        end = next.position > first.position ? int(next.position - origin) : 0;
        row = first.row;
        end_row = next.row;
        starts_in_row = first.first_part >= 0;
        ends_in_row = next.first_part >= 0;
    }

    /* Whether it holds any of the run of lane_entries entries from `entry` on. */
    __device__ bool meets_run(int entry) const
    {
        return entry + lane_entries > begin && entry < end;
    }
};

/* A bit for each entry of a run that comes before its `count`th. */
__device__ __forceinline__ unsigned bits_below(int count)
{
    return (1U << max(0, min(count, lane_entries))) - 1;
}

/* Where a task leaves its share of a row that ends in it but began earlier, and of one that goes
 * on. */
template <class T>
__device__ __forceinline__ T *head_part(const spfi_schedule &schedule, int32_t task)
{
    return static_cast<T *>(schedule.parts) + 2 * task;
}

template <class T>
__device__ __forceinline__ T *tail_part(const spfi_schedule &schedule, int32_t task)
{
    return head_part<T>(schedule, task) + 1;
}

/* Reports that lane 0 has stored this warp's part of the row that is split where task `boundary`
 * begins. The warp that reports last adds all the parts, in task order. */
template <class T>
__device__ __forceinline__ void hand_in_part(const spfi_schedule &schedule, int32_t boundary,
                                             const Output<T> &output)
{
    const spfi_task split = schedule.tasks[boundary];
    const unsigned others = split.last_part - split.first_part;
    if (!__any_sync(all_lanes,
                    lane_number() == 0 && take_ticket(schedule.tickets + split.first_part, others)))
        return;
    __threadfence();
    T sum = 0;
    for (int32_t task = split.first_part + lane_number(); task <= split.last_part;
         task += warp_size)
        sum += __ldcg(task == split.last_part ? head_part<T>(schedule, task)
                                              : tail_part<T>(schedule, task));
    sum = group_sum(sum);
    if (lane_number() == 0)
        output.put(split.row, sum);
}

/* Ends a task whose lane 0 has stored its parts of split rows. */
template <class T>
__device__ __forceinline__ void finish_split_rows(const spfi_schedule &schedule, const Task &task,
                                                  const Output<T> &output)
{
    const int first = task.starts_in_row && task.end_row > task.row ? 0 : 1;
#pragma unroll 1
    for (int side = first; side <= int(task.ends_in_row); side++)
        hand_in_part(schedule, task.number + side, output);
}

} // namespace spfi

#endif
