/* The CPU kernel for a tile of whole rows made of runs of consecutive columns, as dense blocks
 * give. x is loaded a few elements of a run at a time; a lane past the run's end is dropped with
 * the row's sum. */
#ifndef SPFI_FORMATS_PACKED_RUNS_SPMV_SIMD_H
#define SPFI_FORMATS_PACKED_RUNS_SPMV_SIMD_H

#include "formats/csr/spmv_simd.h"
#include "formats/packed/packed.h"

enum { RUN_LANES = LANES < 4 ? LANES : 4 };

#if SPFI_VECTOR_BYTES < 4 * SPFI_ELEMENT_BYTES
typedef lanes run_lanes;
#else
typedef quad run_lanes;
#endif

/* Whether every row begins a run, and the loads past the runs' ends stay inside x. The view's
 * columns are the first of each run. */
SPFI_KERNEL_INLINE bool runs_are_whole(const csr_view *view, spfi_cpu_boundary from,
                                       spfi_cpu_boundary to, spfi_column_header header,
                                       int64_t cols)
{
    const int32_t last_first = (int32_t)(cols - spfi_round_up(header.run, RUN_LANES));
    lane_words outside = {0};
    uint32_t faults = 0;
    if (from.position != spfi_index(view->offsets, from.row) ||
        to.position != spfi_index(view->offsets, to.row) ||
        to.position - from.position > view->entries.safe_end)
        return false;
    for (int64_t row = from.row; row < to.row; row++)
        faults |= (uint32_t)spfi_row_length(view->offsets, row) % header.run;
    for (int i = 0; i < header.codes; i += WORDS) {
        lane_words firsts;
        memcpy(&firsts, view->entries.columns + i, sizeof firsts);
        outside |= firsts > last_first;
    }
    for (int word = 0; word < WORDS; word++)
        faults |= (uint32_t)outside[word];
    return faults == 0;
}

/* The products of RUN_LANES values with as many elements of x. */
SPFI_KERNEL_INLINE run_lanes run_terms(const spfi_value *values, bool conjugates, const element *x)
{
    run_lanes of_x;
    memcpy(&of_x, x, sizeof of_x);
#if SPFI_VECTOR_BYTES < 4 * SPFI_ELEMENT_BYTES
    return lanes_of_values(values, conjugates) * of_x;
#else
    quad factors;
    quad_of_values(values, conjugates, &factors);
    return factors * of_x;
#endif
}

/* The sum over a row's `count` runs of their elements from `within` on, RUN_LANES at most. */
SPFI_KERNEL_INLINE element runs_sum(const spfi_value *values, bool conjugates, const element *x,
                                    const int32_t *firsts, int64_t count, int64_t run,
                                    int64_t within)
{
    run_lanes sums = {0};
    for (int64_t i = 0; i < count; i++, values += run) {
        prefetch_at((uintptr_t)values, ENTRIES_AHEAD * sizeof *values);
        sums += run_terms(values + within, conjugates, x + within + firsts[i]);
    }
    element sum = LANE(sums, 0);
    SPFI_UNROLL
    for (int lane = 1; lane < RUN_LANES; lane++)
        sum += within + lane < run ? LANE(sums, lane) : 0;
    return sum;
}

SPFI_KERNEL void runs_rows(const csr_view *view, int64_t row, int64_t end, uint32_t run)
{
    const csr_view v = *view;
    for (int64_t done = 0; row < end; row++) {
        const int64_t count = (uint32_t)spfi_row_length(v.offsets, row) / run;
        element sum = 0;
        prefetch_at((uintptr_t)v.offsets.data, (row + OFFSETS_AHEAD) * spfi_index_size(v.offsets));
        prefetch_at(v.entries.upcoming, done * (int64_t)sizeof(uint16_t));
        for (int64_t within = 0; within < run; within += RUN_LANES)
            sum += runs_sum(v.entries.values + done * run, v.entries.conjugates, v.entries.x,
                            v.entries.columns + done, count, run, within);
        put_row(v.out, row, sum);
        done += count;
    }
}

#endif
