#include "cells.h"
#include "report.h"

#include <math.h>

void spgemm_headings(const bench_setup *setup)
{
    begin_table("SpGEMM in milliseconds");
    put_text("C");
    put_text("terms");
    put_text("nnz");
    put_bar();
    put_text("first");
    put_text("plan");
    put_text("update");
    put_text("MB");
    if (!has_peers(setup))
        return;
    put_bar();
    put_text("peer");
    put_text("update");
    put_text("MB");
    put_text("x");
}

static void put_millions(int64_t count)
{
    put_number(count > 0 ? (double)count / 1e6 : (double)NAN);
}

static void put_milliseconds(const timing *t)
{
    put_timing(t, 1e-3);
}

static void put_peer(const spgemm_result *r)
{
    const timing *theirs = peer_fastest(&r->peer);
    put_bar();
    put_milliseconds(theirs);
    put_milliseconds(&r->peer_update);
    put_millions(r->peer_peak_bytes);
    put_number(timing_seconds(theirs) / timing_seconds(&r->first));
    if (theirs->outcome != TIMING_ABSENT)
        printf("  %s", theirs->outcome == TIMING_MEASURED ? r->peer.names[theirs - r->peer.timings]
                                                          : theirs->note);
}

static void spgemm_row(const bench_setup *setup, const bench_result *r, spgemm_kind kind)
{
    const spgemm_result *product = &r->spgemm[kind];
    const char *square = r->rows == r->cols ? "AA" : "AA'";
    begin_row(r);
    put_text(kind == SPGEMM_GALERKIN ? "P'AP" : square);
    put_millions(product->terms);
    put_millions(product->entries);
    put_bar();
    put_milliseconds(&product->first);
    put_milliseconds(&product->first_with_plan);
    put_milliseconds(&product->update);
    put_millions(product->peak_bytes);
    if (product->first.outcome == TIMING_REFUSED)
        printf("  %s", product->first.note);
    else if (has_peers(setup))
        put_peer(product);
    putchar('\n');
}

void spgemm_rows(const bench_setup *setup, const bench_result *r)
{
    for (spgemm_kind kind = SPGEMM_SQUARE; kind < SPGEMM_KINDS; kind++)
        if (r->spgemm[kind].first.outcome != TIMING_ABSENT)
            spgemm_row(setup, r, kind);
}
