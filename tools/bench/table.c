#include "../describe.h"
#include "cells.h"
#include "legends.h"
#include "report.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static const char *const operation_headings[OPERATIONS] = {
    "Ax us", "scale", "values", "diag", "norm1", "normI", "normF", "extract", "compress", "transp"};

static void put_machine(const bench_setup *setup)
{
    printf("%s", setup->device);
    if (!setup_is_gpu(setup))
        printf(", %d thread%s", spf_context_threads(setup->ctx),
               spf_context_threads(setup->ctx) > 1 ? "s" : "");
    if (isfinite(setup->read_bandwidth))
        printf(", reads %.1f GB/s", setup->read_bandwidth / 1e9);
    printf(". Peers: %s.", has_peers(setup) ? setup->peer_versions : "none");
    if (setup->gallery.scale != 1)
        printf(" Generated at scale %g.", setup->gallery.scale);
    if (setup->pool)
        printf(" With the memory pool.");
    putchar('\n');
}

static void product_headings(const bench_setup *setup)
{
    begin_table("y = Ax in microseconds; less is better");
    printf(" %9s", "entries");
    if (setup->details)
        put_text("floor");
    for (int peer = 0; peer < PEERS; peer++)
        if (setup->has_peer[peer])
            put_text(peer_headings[peer]);
    put_format_headings(setup);
    put_bar();
    put_text("choice");
    if (setup->details)
        put_text("GB/s");
    if (setup->details && has_peers(setup))
        put_text("csr x");
    if (has_peers(setup))
        put_text("auto x");
}

static void product_row(const bench_setup *setup, const bench_result *r)
{
    const format_result *automatic = &r->formats[SPF_FORMAT_AUTO];
    begin_row(r);
    printf(" %9" PRId64, r->nnz);
    if (setup->details)
        put_number(1e6 * result_floor(setup, r));
    for (int peer = 0; peer < PEERS; peer++)
        if (setup->has_peer[peer])
            put_microseconds(peer_fastest(&r->peers[peer]));
    put_bar();
    for (int i = 0; i < cli_format_count(); i++)
        if (setup_has_format(setup, format_at(i)))
            put_microseconds(&r->formats[format_at(i)].product);
    put_bar();
    put_text(automatic->format != SPF_FORMAT_AUTO ? spf_format_name(automatic->format) : "-");
    if (setup->details)
        put_number(result_bandwidth(r, SPF_FORMAT_AUTO) / 1e9);
    if (setup->details && has_peers(setup))
        put_number(ratio_of(&ratios[RATIO_CSR], r));
    if (has_peers(setup))
        put_number(ratio_of(&ratios[RATIO_AUTO], r));
    putchar('\n');
}

static void cost_headings(const bench_setup *setup)
{
    begin_table("Bytes per entry, and the cost of converting from CSR");
    put_format_headings(setup);
    put_format_headings(setup);
    put_bar();
    put_text("tiles%");
}

static void cost_row(const bench_setup *setup, const bench_result *r)
{
    begin_row(r);
    put_bar();
    for (int i = 0; i < cli_format_count(); i++) {
        const int64_t bytes = r->formats[format_at(i)].bytes;
        if (setup_has_format(setup, format_at(i)))
            put_number(bytes > 0 ? (double)bytes / (double)r->nnz : (double)NAN);
    }
    put_bar();
    for (int i = 0; i < cli_format_count(); i++)
        if (setup_has_format(setup, format_at(i)))
            put_number(result_conversion_cost(r, format_at(i)));
    put_bar();
    put_number(100 * result_schedule_overhead(r));
    putchar('\n');
}

static void encoding_headings(const bench_setup *setup)
{
    (void)setup;
    begin_table("PACKED's encodings, by their share of the entries");
}

static void encoding_row(const bench_setup *setup, const bench_result *r)
{
    const format_result *packed = &r->formats[SPF_FORMAT_PACKED];
    (void)setup;
    begin_row(r);
    for (int i = 0; i < MOST_ENCODINGS && packed->encodings[i] != NULL; i++)
        printf("%s %s %s", i > 0 ? "," : " ", packed->encodings[i],
               describe_share((double)packed->encoded_entries[i] / (double)r->nnz).text);
    putchar('\n');
}

static void operation_headings_row(const bench_setup *setup)
{
    (void)setup;
    begin_table("Operations, in SpMVs of the same format");
    put_text("format");
    for (int i = 0; i < OPERATIONS; i++)
        put_text(operation_headings[i]);
}

static void operation_rows(const bench_setup *setup, const bench_result *r)
{
    (void)setup;
    for (int i = 0; i < cli_format_count(); i++) {
        const timing *timings = r->operations.formats[format_at(i)];
        const timing *product = &timings[OPERATION_PRODUCT];
        if (product->outcome == TIMING_ABSENT || product->outcome == TIMING_REFUSED)
            continue;
        begin_row(r);
        put_text(spf_format_name(format_at(i)));
        put_microseconds(product);
        for (int operation = OPERATION_PRODUCT + 1; operation < OPERATIONS; operation++)
            put_timing(&timings[operation], timing_seconds(product));
        putchar('\n');
    }
}

static void transpose_headings(const bench_setup *setup)
{
    (void)setup;
    begin_table("y = A'x, and transposing CSR, in microseconds");
    printf(" | %6s %6s %6s | %6s %6s %6s", "peer", "copy", "A'x", "peer", "bare", "A'");
}

static void transpose_row(const bench_setup *setup, const bench_result *r)
{
    (void)setup;
    begin_row(r);
    put_bar();
    put_microseconds(peer_fastest(&r->operations.peer_transposed_product));
    put_microseconds(peers_fastest(r->operations.peer_transposed_copy_product));
    put_microseconds(&r->operations.transposed_product);
    put_bar();
    put_microseconds(&r->operations.peer_transpose);
    put_microseconds(&r->operations.peer_transpose_preallocated);
    put_microseconds(&r->operations.formats[SPF_FORMAT_CSR][OPERATION_TRANSPOSE]);
    putchar('\n');
}

static void solver_headings(const bench_setup *setup)
{
    begin_table("CG with Jacobi, in microseconds per iteration");
    put_text("iters");
    put_text("peer");
    put_text("graph");
    put_format_headings(setup);
}

static void solver_row(const bench_setup *setup, const bench_result *r)
{
    const solve_result *last = NULL;
    for (int i = 0; i < cli_format_count(); i++)
        if (setup_has_format(setup, format_at(i)))
            last = &r->solver.formats[format_at(i)];
    begin_row(r);
    printf(" %*" PRId64, CELL_WIDTH - 1, last != NULL ? last->iterations : 0);
    put_microseconds(peers_fastest(r->solver.peer_launched));
    put_microseconds(peers_fastest(r->solver.peer_graph));
    put_bar();
    for (int i = 0; i < cli_format_count(); i++)
        if (setup_has_format(setup, format_at(i)))
            put_microseconds(&r->solver.formats[format_at(i)].iteration);
    if (last != NULL && last->iteration.outcome == TIMING_REFUSED)
        printf("  %s", last->iteration.note);
    putchar('\n');
}

static void reordering_headings(const bench_setup *setup)
{
    begin_table("The cost of reordering");
    put_text("rcm");
    put_text("permut");
    if (!has_peers(setup))
        return;
    put_bar();
    put_text("+rcm x");
    put_text("orig x");
}

static void reordering_row(const bench_setup *setup, const bench_result *r)
{
    const reordering_cost *cost = &r->reordering;
    begin_row(r);
    put_timing(&cost->ordering, r->original.unit);
    put_timing(&cost->permutation, r->original.unit);
    if (has_peers(setup)) {
        put_bar();
        put_number(ratio_of(&ratios[RATIO_AUTO], r));
        put_number(ratio_of(&ratios[RATIO_AUTO_TO_ORIGINAL], r));
    }
    if (r->suites == 0)
        printf("  %s%s", cost->ordering.note, cost->permutation.note);
    putchar('\n');
}

/* Stands for a suite, to pick the results that are reordered. */
enum { REORDERED = 0 };

typedef struct {
    unsigned suite;
    void (*headings)(const bench_setup *setup); /* NULL if the rows bring their own */
    void (*rows)(const bench_setup *setup, const bench_result *r);
    const legend *legend;
} table;

static const table main_tables[] = {
    {SUITE_PRODUCT, product_headings, product_row, product_legend},
    {SUITE_SPMM, spmm_headings, spmm_rows, spmm_legend},
    {SUITE_SPGEMM, spgemm_headings, spgemm_rows, spgemm_legend},
    {SUITE_SOLUTION, solution_headings, solution_rows, solution_legend},
    {SUITE_FACTOR, factor_headings, factor_rows, factor_legend}};

static const table bars = {SUITE_PRODUCT, NULL, bars_rows, NULL};

static const table cost_table = {SUITE_PRODUCT, cost_headings, cost_row, cost_legend};
static const table encoding_table = {SUITE_PRODUCT, encoding_headings, encoding_row, NULL};

static const table other_tables[] = {
    {REORDERED, reordering_headings, reordering_row, reordering_legend},
    {SUITE_OPERATIONS, operation_headings_row, operation_rows, operation_legend},
    {SUITE_OPERATIONS, transpose_headings, transpose_row, transpose_legend},
    {SUITE_SOLVER, solver_headings, solver_row, solver_legend}};

enum { MAIN_TABLES = sizeof main_tables / sizeof main_tables[0] };

/* The first main table that the run has, or NULL. Its rows are shown as they come. */
static const table *live_table(const bench_setup *setup)
{
    if (setup->bars)
        return &bars;
    for (int i = 0; i < MAIN_TABLES; i++)
        if ((setup->suites & main_tables[i].suite) != 0)
            return &main_tables[i];
    return NULL;
}

void table_begin(const bench_setup *setup)
{
    const table *live = live_table(setup);
    put_machine(setup);
    if (live == NULL || live->headings == NULL)
        return;
    live->headings(setup);
    putchar('\n');
}

void table_add(const bench_setup *setup, const bench_result *r)
{
    const table *live = live_table(setup);
    if (live != NULL && (r->suites & live->suite) != 0)
        live->rows(setup, r);
    fflush(stdout);
}

static void put_table(const bench_setup *setup, result_list results, table t)
{
    bool begun = false;
    for (const bench_result *r = results.items; r < results.items + results.count; r++) {
        if (t.suite == REORDERED ? !r->group.reordered : (r->suites & t.suite) == 0)
            continue;
        if (!begun) {
            t.headings(setup);
            putchar('\n');
        }
        begun = true;
        t.rows(setup, r);
    }
    if (begun)
        put_legend(setup, t.legend);
}

/* Returns whether there were any. */
static bool put_summaries(result_list results, result_group group)
{
    bool begun = false;
    for (const ratio *which = ratios; which->key != NULL; which++) {
        const summary s = summarize(results, group, which);
        if (s.count == 0)
            continue;
        if (!begun)
            put_summary_headings("Speed-ups", group);
        begun = true;
        put_summary(which->label, &s);
    }
    return begun;
}

static void put_all_summaries(const bench_setup *setup, result_list results)
{
    bool any = false;
    for (int group = 0; group < GROUPS; group++) {
        any |= put_summaries(results, group_at(group));
        any |= spmm_summaries(setup, results, group_at(group));
    }
    if (any)
        put_legend(setup, summary_legend);
}

void table_end(const bench_setup *setup, result_list results)
{
    const table *live = live_table(setup);
    if (live != NULL && results.count > 0)
        put_legend(setup, live->legend);
    if (setup->details && setup->bars)
        put_table(setup, results, main_tables[0]);
    if (setup->details)
        put_table(setup, results, cost_table);
    if (setup->details && setup_has_format(setup, SPF_FORMAT_PACKED))
        put_table(setup, results, encoding_table);
    for (size_t i = 0; i < sizeof other_tables / sizeof *other_tables; i++)
        put_table(setup, results, other_tables[i]);
    for (const table *t = main_tables + 1; t < main_tables + MAIN_TABLES; t++)
        if (t != live)
            put_table(setup, results, *t);
    if (setup->details)
        put_all_summaries(setup, results);
}
