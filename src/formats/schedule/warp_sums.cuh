/* The parts from which the CSR, COO and PACKED products are made: a warp's view of its task, the
 * sums of the rows in one step, and their way to y. */
#ifndef SPFI_FORMATS_SCHEDULE_WARP_SUMS_CUH
#define SPFI_FORMATS_SCHEDULE_WARP_SUMS_CUH

#include "backend/cuda/launch.cuh"
#include "formats/matrix.h"
#include "formats/schedule/schedule.h"

namespace spfi
{

constexpr int lane_entries = SPFI_LANE_ENTRIES;
constexpr int step_entries = SPFI_STEP_ENTRIES;

/* Where sums go: y[row] = alpha sum + beta y[row]. */
template <class T>
struct Output {
    T alpha, beta;
    T *y;

    static Output of(const spfi_product *product)
    {
        return {T(product->alpha), T(product->beta), static_cast<T *>(product->y)};
    }

    __device__ void put(int64_t row, T sum) const
    {
        y[row] = beta == 0 ? alpha * sum : alpha * sum + beta * y[row];
    }

    __device__ void put_empty(int64_t row) const
    {
        if (beta != 1)
            y[row] = beta == 0 ? T(0) : beta * y[row];
    }
};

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
        end = int(next.position - origin);
        row = first.row;
        end_row = next.row;
        starts_in_row = first.first_part >= 0;
        ends_in_row = next.first_part >= 0;
    }

    __device__ bool holds(int entry) const
    {
        return entry >= begin && entry < end;
    }

    /* A bit for each of the lane_entries entries from `entry` on that the task holds. */
    __device__ unsigned held_from(int entry) const
    {
        const int from = max(0, min(begin - entry, lane_entries));
        const int to = max(0, min(end - entry, lane_entries));
        return ((1U << to) - 1) & ~((1U << from) - 1);
    }

    /* Likewise for those that end a row. */
    __device__ unsigned row_ends_from(const spfi_schedule &schedule, int entry) const
    {
        const unsigned held = held_from(entry);
        const uint8_t *bytes = reinterpret_cast<const uint8_t *>(schedule.row_ends) + origin / 8;
        return held != 0 ? held & bytes[entry / 8] : 0;
    }
};

__device__ __forceinline__ int lane_number()
{
    return threadIdx.x % warp_size;
}

__device__ __forceinline__ unsigned lanes_below()
{
    return (1U << lane_number()) - 1;
}

/* Sums the rows of one step. Each lane brings its consecutive terms, and a bit in `ends` for each
 * that is the last of its row. On return those terms hold their rows' sums. `carry` is the sum so
 * far of the row that is open before the step, and then of the one open after it. */
template <class T>
__device__ __forceinline__ void sum_rows(T (&terms)[lane_entries], unsigned ends, T &carry)
{
    const int lane = lane_number();
    T open = lane == 0 ? carry : T(0);
#pragma unroll
    for (int k = 0; k < lane_entries; k++) {
        terms[k] += open;
        open = (ends >> k & 1) != 0 ? T(0) : terms[k];
    }

    const unsigned restarts = __ballot_sync(all_lanes, ends != 0) & (all_lanes >> (31 - lane));
    const int reach = lane - (31 - __clz(restarts | 1));
#pragma unroll
    for (int distance = 1; distance < warp_size; distance *= 2) {
        const T earlier = __shfl_up_sync(all_lanes, open, distance);
        if (distance <= reach)
            open += earlier;
    }

    /* Lane 0 takes lane 31's sum, which it keeps for the next step. */
    carry = __shfl_sync(all_lanes, open, (lane + warp_size - 1) % warp_size);
    const unsigned first_end = lane == 0 ? 0 : ends & -ends;
#pragma unroll
    for (int k = 0; k < lane_entries; k++)
        if ((first_end >> k & 1) != 0)
            terms[k] += carry;
}

/* Hands in lane 0's part of the row that is split at task boundary `boundary`. The warp that hands
 * in the last part adds them all. */
template <class T>
__device__ __noinline__ void hand_in_part(const spfi_task *boundary, T *parts, unsigned *tickets,
                                          int slot, T part, Output<T> output)
{
    const spfi_task split = *boundary;
    const unsigned others = split.last_part - split.first_part;
    bool last = false;
    if (lane_number() == 0) {
        __stcg(parts + slot, part);
        __threadfence();
        last = atomicInc(tickets + split.first_part, others) == others;
    }
    if (!__any_sync(all_lanes, last))
        return;
    __threadfence();
    T sum = 0;
    for (int32_t task = split.first_part + lane_number(); task <= split.last_part;
         task += warp_size)
        sum += __ldcg(parts + 2 * task + (task == split.last_part ? 0 : 1));
    sum = group_sum(sum);
    if (lane_number() == 0)
        output.put(split.row, sum);
}

/* Ends a task. Lane 0 has `head`, the task's share of a row that began before it and ended in it,
 * and `tail`, its share of a row that goes on. */
template <class T>
__device__ __forceinline__ void finish_split_rows(const spfi_schedule &schedule, const Task &task,
                                                  T head, T tail, const Output<T> &output)
{
    T *parts = static_cast<T *>(schedule.parts);
    const spfi_task *boundary = schedule.tasks + task.number;
    if (task.starts_in_row && task.end_row > task.row)
        hand_in_part(boundary, parts, schedule.tickets, 2 * task.number, head, output);
    if (task.ends_in_row)
        hand_in_part(boundary + 1, parts, schedule.tickets, 2 * task.number + 1, tail, output);
}

/* Writes a task's rows to y in order, empty ones too. Sums pass through `capacity` elements of the
 * warp's shared memory, so that the stores are coalesced. */
template <class T, int capacity>
struct RowWriter {
    const spfi_schedule &schedule;
    const Task &task;
    const Output<T> &output;
    T *staged;
    int32_t row = task.row;
    T head = 0;

    __device__ __forceinline__ void write(const T (&sums)[lane_entries], unsigned ends)
    {
        int before = 0;
        int total = 0;
#pragma unroll
        for (int bit = 0; (1 << bit) <= lane_entries; bit++) {
            const unsigned lanes = __ballot_sync(all_lanes, (__popc(ends) >> bit & 1) != 0);
            before += __popc(lanes & lanes_below()) << bit;
            total += __popc(lanes) << bit;
        }
#pragma unroll 1
        for (; total > 0; total -= capacity, before -= capacity) {
            unsigned place = before;
#pragma unroll
            for (int k = 0; k < lane_entries; k++)
                if ((ends >> k & 1) != 0) {
                    if (capacity >= step_entries || place < capacity)
                        staged[place] = sums[k];
                    place++;
                }
            __syncwarp();
            drain(min(total, capacity));
            __syncwarp();
        }
    }

    __device__ __forceinline__ void finish(T tail)
    {
        if (output.beta != 1)
            for (int64_t empty = int64_t(row) + lane_number(); empty < task.end_row;
                 empty += warp_size)
                output.put_empty(empty);
        finish_split_rows(schedule, task, head, tail, output);
    }

    __device__ __forceinline__ void drain(int count)
    {
        const int lane = lane_number();
#pragma unroll 1
        for (int taken = 0; taken < count;) {
            unsigned occupied = all_lanes;
            if (schedule.occupied != nullptr) {
                const uint32_t *words = schedule.occupied + row / 32;
                occupied = __funnelshift_r(words[0], words[1], row % 32);
            }
            const int place = taken + __popc(occupied & lanes_below());
            if (place < count) {
                if ((occupied >> lane & 1) == 0)
                    output.put_empty(row + lane);
                else if (task.starts_in_row && row + lane == task.row)
                    head = staged[place];
                else
                    output.put(row + lane, staged[place]);
            }
            row += __popc(__ballot_sync(all_lanes, place < count));
            taken += __popc(occupied);
        }
    }
};

/* Shared memory through which a warp turns coalesced terms into consecutive ones. A gap after each
 * lane's run keeps the lanes on separate banks. */
constexpr int exchange_size = step_entries + warp_size;

/* The terms a[i] x[column[i]] of one step of entries in CSR order, 0 outside the task. All of a
 * lane's loads are issued before its first gather. */
template <class T>
__device__ __forceinline__ void load_terms(const Task &task, int step, const int32_t *columns,
                                           const T *values, const T *x, T *exchange,
                                           T (&terms)[lane_entries])
{
    const int lane = lane_number();
    const int64_t first = task.origin + step + lane;
    int32_t column[lane_entries];
#pragma unroll
    for (int k = 0; k < lane_entries; k++)
        column[k] = task.holds(step + lane + k * warp_size)
                        ? load_once(columns + first + k * warp_size)
                        : -1;
#pragma unroll
    for (int k = 0; k < lane_entries; k++)
        terms[k] = task.holds(step + lane + k * warp_size)
                       ? load_once(values + first + k * warp_size)
                       : T(0);
    T factor[lane_entries];
#pragma unroll
    for (int k = 0; k < lane_entries; k++)
        factor[k] = column[k] >= 0 ? x[column[k]] : T(0);
#pragma unroll
    for (int k = 0; k < lane_entries; k++)
        exchange[lane + lane / lane_entries + k * (warp_size + warp_size / lane_entries)] =
            terms[k] * factor[k];
    __syncwarp();
#pragma unroll
    for (int k = 0; k < lane_entries; k++)
        terms[k] = exchange[lane * (lane_entries + 1) + k];
    __syncwarp();
}

} // namespace spfi

#endif
