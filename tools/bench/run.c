#include "run.h"

#include "../cli.h"
#include "../load.h"
#include "../progress.h"
#include "peers.h"
#include "reorder.h"
#include "report.h"
#include "suites.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A matrix as it was loaded or reordered, and what to run on it. */
typedef struct {
    const char *name;
    unsigned suites, types;
    const spf_matrix *a;
    const reordering_cost *reordering; /* NULL for the original */
} subject;

static void note_failure(bench_run *run, int exit_code)
{
    if (run->exit_code == CLI_EXIT_OK)
        run->exit_code = exit_code;
}

static bool report_failed(const bench_result *r, const char *who, const char *what, const timing *t)
{
    if (t->outcome == TIMING_FAILED)
        cli_error(0, "%s%s in %s: %s %s: %s", r->name, r->group.reordered ? ", reordered," : "",
                  type_names[r->group.type], who, what, t->note);
    return t->outcome == TIMING_FAILED;
}

static void report_peer_failures(const bench_result *r, const char *name, const peer_result *peer)
{
    for (int i = 0; i < peer->count; i++)
        (void)report_failed(r, name, peer->names[i], &peer->timings[i]);
}

static void report_each_peer(const bench_result *r, const char *what, const peer_result *peers)
{
    for (int peer = 0; peer < PEERS; peer++) {
        char name[64];
        snprintf(name, sizeof name, "%s %s,", peer_names[peer], what);
        report_peer_failures(r, name, &peers[peer]);
    }
}

static bool report_spmm_failures(const bench_result *r, spmm_case shape, const spmm_result *spmm)
{
    char name[64];
    bool failed = false;
    snprintf(name, sizeof name, "SpMM of width %d, %s-major,", (int)shape.columns,
             order_name(shape.order));
    for (int format = 0; format < cli_format_count(); format++)
        failed |=
            report_failed(r, name, spf_format_name((spf_format)format), &spmm->formats[format]);
    report_peer_failures(r, name, &spmm->peer);
    return failed;
}

static bool report_spgemm_failures(const bench_result *r, spgemm_kind kind)
{
    const spgemm_result *product = &r->spgemm[kind];
    const char *name = spgemm_names[kind];
    bool failed = report_failed(r, name, "SpGEMM", &product->first);
    failed |= report_failed(r, name, "SpGEMM with a plan", &product->first_with_plan);
    failed |= report_failed(r, name, "update", &product->update);
    report_peer_failures(r, name, &product->peer);
    (void)report_failed(r, name, "update by the peer", &product->peer_update);
    return failed;
}

static bool report_solving_failures(const bench_result *r)
{
    bool failed = false;
    for (int way = 0; way < SOLUTION_WAYS; way++) {
        failed |= report_failed(r, solution_names[way], "solution", &r->solution[way].total);
        failed |= report_failed(r, solution_names[way], "update", &r->solution[way].update);
    }
    for (int order = 0; order < FACTOR_ORDERS; order++)
        for (int phase = 0; phase < FACTOR_PHASES; phase++) {
            const factor_result *f = &r->factor[order];
            failed |= report_failed(r, factor_order_names[order], "ILU(0)", &f->ours[phase]);
            (void)report_failed(r, "the peer's", "ILU(0)", &f->peer[phase]);
        }
    return failed;
}

/* A peer's failure is shown, but only ours fails the run. */
static bool report_failures(const bench_setup *setup, const bench_result *r)
{
    bool failed = report_failed(r, "the", "transposed product", &r->operations.transposed_product);
    failed |= report_failed(r, "the", "ordering", &r->reordering.ordering);
    failed |= report_failed(r, "the", "permutation", &r->reordering.permutation);
    for (int format = 0; format < cli_format_count(); format++) {
        const char *name = spf_format_name((spf_format)format);
        failed |= report_failed(r, name, "product", &r->formats[format].product);
        failed |= report_failed(r, name, "CG", &r->solver.formats[format].iteration);
        for (int i = 0; i < OPERATIONS; i++)
            failed |= report_failed(r, name, operation_names[i], &r->operations.formats[format][i]);
    }
    for (int i = 0; i < setup->spmm_case_count; i++)
        failed |= report_spmm_failures(r, setup->spmm_cases[i], &r->spmm[i]);
    for (spgemm_kind kind = SPGEMM_SQUARE; kind < SPGEMM_KINDS; kind++)
        failed |= report_spgemm_failures(r, kind);
    failed |= report_solving_failures(r);
    report_each_peer(r, "product", r->peers);
    report_each_peer(r, "mixed product", r->mixed_peers);
    report_each_peer(r, "on a copy of A'", r->operations.peer_transposed_copy_product);
    report_each_peer(r, "CG", r->solver.peer_launched);
    report_each_peer(r, "CG in graphs", r->solver.peer_graph);
    report_peer_failures(r, "the peer's A'x", &r->operations.peer_transposed_product);
    (void)report_failed(r, "the peer's", "transpose", &r->operations.peer_transpose);
    (void)report_failed(r, "the peer's", "CG", &r->solver.peer.iteration);
    return failed;
}

static int64_t bytes_of(spf_array array)
{
    return array.size * (int64_t)spf_type_size(array.type);
}

static bool has_type(const subject *s, bench_type type)
{
    return (s->types & 1U << type) != 0;
}

/* The peers' CG and ILU(0) are written for real types. */
static unsigned suites_in(bench_type type, unsigned asked)
{
    if (type == BENCH_MIXED)
        return asked & SUITE_PRODUCT;
    return type_is_complex(matrix_type_of(type)) ? asked & ~(unsigned)(SUITE_SOLVER | SUITE_FACTOR)
                                                 : asked;
}

/* Makes room for a result after the last, which counts once it is finished. */
static spf_status start_result(bench_run *run, const subject *s, bench_type type, bench_result **r)
{
    bench_result *grown =
        realloc(run->results.items, (size_t)(run->results.count + 1) * sizeof *grown);
    if (grown == NULL) {
        (void)spf_set_error(SPF_ERROR_OUT_OF_MEMORY, NULL);
        return SPF_ERROR_OUT_OF_MEMORY;
    }
    run->results.items = grown;
    *r = &grown[run->results.count];
    **r = (bench_result){.name = s->name,
                         .group = {.generated = load_is_generated(s->name),
                                   .type = type,
                                   .reordered = s->reordering != NULL},
                         .suites = suites_in(type, s->suites),
                         .rows = spf_matrix_rows(s->a),
                         .cols = spf_matrix_cols(s->a),
                         .nnz = spf_matrix_nnz(s->a)};
    if (s->reordering != NULL) {
        /* The original's results, one for each type, come just before. */
        (*r)->original = result_as_original(*r - __builtin_popcount(s->types));
        (*r)->reordering = *s->reordering;
    }
    return SPF_OK;
}

static void finish_result(bench_run *run)
{
    const bench_result *r = &run->results.items[run->results.count++];
    progress_end();
    if (run->prints_table)
        table_add(&run->setup, r);
    if (report_failures(&run->setup, r)) {
        run->failed = true;
        note_failure(run, CLI_EXIT_FAILED);
    }
}

static void run_suites(const problem *p, bench_result *r)
{
    const spf_csr_view *csr = &p->data.csr;
    r->plain_csr_bytes = bytes_of(csr->offsets) + bytes_of(csr->columns) + bytes_of(csr->values);
    if ((r->suites & SUITE_PRODUCT) != 0)
        suite_product(p, r);
    if ((r->suites & SUITE_OPERATIONS) != 0)
        suite_operations(p, r);
    if ((r->suites & SUITE_SOLVER) != 0)
        suite_solver(p, r);
    if ((r->suites & SUITE_SPMM) != 0)
        suite_spmm(p, r);
    if ((r->suites & SUITE_SPGEMM) != 0)
        suite_spgemm(p, r);
    if ((r->suites & SUITE_SOLUTION) != 0)
        suite_solution(p, r);
    if ((r->suites & SUITE_FACTOR) != 0)
        suite_factor(p, r);
}

static void run_peers(const problem *p, bench_result *r)
{
    progress_announce("%s: the peers' products in f64", r->name);
    peers_measure_products(p, r->peers);
}

static spf_status measure(const bench_run *run, const spf_matrix *a,
                          void (*how)(const problem *p, bench_result *r), bench_result *r)
{
    problem p;
    const spf_status status = problem_open(&run->setup, a, vector_type_of(r->group.type), &p);
    if (status == SPF_OK)
        how(&p, r);
    problem_close(&p);
    return status;
}

/* `a` is the subject's matrix, or that converted to the type. */
static spf_status run_type(bench_run *run, const subject *s, bench_type type, const spf_matrix *a)
{
    bench_result *r = NULL;
    BENCH_TRY(start_result(run, s, type, &r));
    if (r->suites != s->suites && type != BENCH_MIXED)
        cli_error(0, "%s in %s: skipping the solver and factor suites, which take real types only",
                  s->name, type_names[type]);
    if (r->suites == 0)
        return SPF_OK;
    /* The result in f64, if there is one, comes just before. */
    if (type == BENCH_MIXED && has_type(s, BENCH_F64))
        memcpy(r->peers, r[-1].peers, sizeof r->peers);
    else if (type == BENCH_MIXED)
        BENCH_TRY(measure(run, s->a, run_peers, r));
    /* That size leaves out the structure, which is costly. */
    r->profile.size = offsetof(spf_profile, bandwidth);
    if (run->setup.bars)
        BENCH_TRY(spf_matrix_profile(a, NULL, &r->profile));
    BENCH_TRY(measure(run, a, run_suites, r));
    finish_result(run);
    return SPF_OK;
}

static spf_status run_types(bench_run *run, const subject *s)
{
    spf_convert_options options = SPF_CONVERT_OPTIONS_INIT;
    spf_status status = SPF_OK;
    for (bench_type type = BENCH_F64; type < BENCH_TYPES && status == SPF_OK; type++) {
        spf_matrix *converted = NULL;
        if (!has_type(s, type))
            continue;
        options.value_type = matrix_type_of(type);
        if (options.value_type != spf_matrix_type(s->a))
            status = spf_convert(s->a, SPF_FORMAT_CSR, &options, &converted);
        if (status == SPF_OK)
            status = run_type(run, s, type, converted != NULL ? converted : s->a);
        spf_matrix_destroy(converted);
    }
    return status;
}

/* Where the original cannot be reordered, each type gets a result that only says why. */
static spf_status report_not_reordered(bench_run *run, const subject *s)
{
    for (bench_type type = BENCH_F64; type < BENCH_TYPES; type++) {
        bench_result *r = NULL;
        if (!has_type(s, type))
            continue;
        BENCH_TRY(start_result(run, s, type, &r));
        finish_result(run);
    }
    return SPF_OK;
}

/* Replaces *a with the reordered matrix, on which only SpMV is timed. */
static spf_status run_reordered(bench_run *run, const char *name, unsigned types, spf_matrix **a)
{
    reordering_cost cost = {0};
    progress_announce("%s: reordering", name);
    spf_matrix *reordered = reorder(&run->setup, *a, &cost);
    if (reordered == NULL)
        return report_not_reordered(run, &(subject){name, 0, types, *a, &cost});
    spf_matrix_destroy(*a);
    *a = reordered;
    return run_types(run, &(subject){name, SUITE_PRODUCT, types, *a, &cost});
}

/* The type from which the others of a set can be converted. */
static spf_type type_to_load(unsigned types)
{
    if (types == 0)
        return SPF_TYPE_OF_FILE;
    if ((types & REAL_TYPES) != 0)
        return types == 1U << BENCH_F32 ? SPF_F32 : SPF_F64;
    return types == 1U << BENCH_C64 ? SPF_C64 : SPF_C128;
}

static spf_status load_and_run(bench_run *run, const char *name, unsigned suites, unsigned types,
                               spf_matrix **a)
{
    const spf_type type = type_to_load(types);
    if (load_is_generated(name)) {
        progress_announce("Generating %s", name);
        BENCH_TRY(spf_gallery_matrix(run->setup.ctx, name, &run->setup.gallery,
                                     load_generated_type(type), a));
    } else {
        BENCH_TRY(load_matrix(run->setup.ctx, name, type, run->input, a));
    }
    if (spf_matrix_nnz(*a) == 0) {
        note_failure(run, cli_error(CLI_EXIT_USAGE, "%s has no entries to measure", name));
        return SPF_OK;
    }
    if (types == 0)
        types = 1U << (type_is_complex(spf_matrix_type(*a)) ? BENCH_C128 : BENCH_F64);
    BENCH_TRY(run_types(run, &(subject){name, suites, types, *a, NULL}));
    return run->reorders && (suites & SUITE_PRODUCT) != 0 ? run_reordered(run, name, types, a)
                                                          : SPF_OK;
}

static void run_in_types(bench_run *run, const char *name, unsigned suites, unsigned types)
{
    spf_matrix *a = NULL;
    /* What earlier matrices left in the pool would be lost to the peers. */
    (void)spf_context_trim_pool(run->setup.ctx, 0);
    note_failure(run, cli_report(load_and_run(run, name, suites, types, &a)));
    spf_matrix_destroy(a);
}

void run_matrix(bench_run *run, const char *name, unsigned suites)
{
    const unsigned real_types = run->types & REAL_TYPES;
    const unsigned complex_types = run->types & COMPLEX_TYPES;
    /* A generator's complex matrix is not its real one, converted. */
    if (load_is_generated(name) && real_types != 0 && complex_types != 0) {
        run_in_types(run, name, suites, real_types);
        run_in_types(run, name, suites, complex_types);
    } else {
        run_in_types(run, name, suites, run->types);
    }
}
