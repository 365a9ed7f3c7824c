#include "cells.h"
#include "report.h"

#include <inttypes.h>

void spmm_headings(const bench_setup *setup)
{
    begin_table("Y = AX in microseconds");
    put_text("order");
    put_text("width");
    put_text("floor");
    if (has_peers(setup))
        put_text("peer");
    put_format_headings(setup);
    put_bar();
    put_text("GB/s");
    if (has_peers(setup))
        put_text("x");
}

static void spmm_row(const bench_setup *setup, const bench_result *r, int index)
{
    const spmm_case shape = setup->spmm_cases[index];
    const spmm_result *spmm = &r->spmm[index];
    const timing *ours = &spmm->formats[spmm_headline_format(setup)];
    const timing *theirs = peer_fastest(&spmm->peer);
    const double bytes = (double)result_spmm_bytes(r, shape);
    begin_row(r);
    put_text(order_name(shape.order));
    printf(" %*" PRId64, CELL_WIDTH - 1, shape.columns);
    put_number(1e6 * bytes / setup->read_bandwidth);
    if (has_peers(setup))
        put_microseconds(theirs);
    put_bar();
    for (int i = 0; i < cli_format_count(); i++)
        if (setup_has_format(setup, format_at(i)))
            put_microseconds(&spmm->formats[format_at(i)]);
    put_bar();
    put_number(bytes / timing_seconds(ours) / 1e9);
    if (has_peers(setup))
        put_number(spmm_speedup(spmm, spmm_headline_format(setup)));
    if (ours->outcome == TIMING_REFUSED)
        printf("  %s", ours->note);
    else if (theirs->outcome == TIMING_MEASURED)
        printf("  %s", spmm->peer.names[theirs - spmm->peer.timings]);
    putchar('\n');
}

void spmm_rows(const bench_setup *setup, const bench_result *r)
{
    for (int i = 0; i < setup->spmm_case_count; i++)
        spmm_row(setup, r, i);
}

static summary summarize_cases(const bench_setup *setup, result_list results, result_group group,
                               int first, int end)
{
    summary s = {0};
    for (const bench_result *r = results.items; r < results.items + results.count; r++)
        for (int i = first; i < end && result_is_in(r, group); i++)
            summary_add(&s, spmm_speedup(&r->spmm[i], spmm_headline_format(setup)), r->name);
    return s;
}

bool spmm_summaries(const bench_setup *setup, result_list results, result_group group)
{
    const summary all = summarize_cases(setup, results, group, 0, setup->spmm_case_count);
    if (all.count == 0)
        return false;
    put_summary_headings("SpMM's speed-ups", group);
    for (int i = 0; i < setup->spmm_case_count; i++) {
        const spmm_case shape = setup->spmm_cases[i];
        const summary s = summarize_cases(setup, results, group, i, i + 1);
        char label[64];
        snprintf(label, sizeof label, "Width %" PRId64 ", %s-major", shape.columns,
                 order_name(shape.order));
        if (s.count > 0)
            put_summary(label, &s);
    }
    put_summary("All", &all);
    return true;
}
