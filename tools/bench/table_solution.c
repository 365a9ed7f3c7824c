#include "cells.h"
#include "report.h"

#include <math.h>

void solution_headings(const bench_setup *setup)
{
    (void)setup;
    begin_table("Time to solution in milliseconds");
    put_text("way");
    put_text("iters");
    put_bar();
    put_text("set-up");
    put_text("solve");
    put_text("total");
    put_text("update");
    put_text("memory");
    put_bar();
    put_text("solve");
    put_text("total");
}

static void solution_row(const bench_result *r, solution_way way)
{
    const solution_result *own = &r->solution[way];
    const solution_result *jacobi = &r->solution[SOLUTION_JACOBI];
    const bool solved = own->total.outcome == TIMING_MEASURED;
    begin_row(r);
    put_text(solution_names[way]);
    if (solved)
        printf(" %*d", CELL_WIDTH - 1, (int)own->iterations);
    else
        put_text("-");
    put_bar();
    put_timing(&own->set_up, 1e-3);
    put_timing(&own->solve, 1e-3);
    put_timing(&own->total, 1e-3);
    put_timing(&own->update, 1e-3);
    put_number(solved ? (double)own->peak_bytes / (double)r->plain_csr_bytes : (double)NAN);
    put_bar();
    put_number(timing_seconds(&jacobi->solve) / timing_seconds(&own->solve));
    put_number(timing_seconds(&jacobi->total) / timing_seconds(&own->total));
    if (solved)
        printf("  %s", own->choice);
    put_refusal(&own->total);
    putchar('\n');
}

void solution_rows(const bench_setup *setup, const bench_result *r)
{
    (void)setup;
    for (solution_way way = SOLUTION_JACOBI; way < SOLUTION_WAYS; way++)
        solution_row(r, way);
}
