#include "conclusion.h"

#include "../describe.h"
#include "cells.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* The results of one group. */
typedef struct {
    FILE *stream;
    const bench_setup *setup;
    result_list results;
    result_group group;
} subject;

typedef struct {
    char text[1024];
} sentence;

typedef struct {
    summary speedups;
    int wins, losses;
    int only_ours, only_other; /* the cases in which one side has no time */
} tally;

__attribute__((format(printf, 2, 3))) static void add(sentence *s, const char *format, ...)
{
    const size_t used = strlen(s->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(s->text + used, sizeof s->text - used, format, arguments);
    va_end(arguments);
}

static void say(FILE *stream, const sentence *s)
{
    describe_wrapped(stream, "  - ", s->text);
}

/* A difference of under 5% is called none. */
static bool is_win(double speedup)
{
    return speedup > 1.05;
}

static bool is_loss(double speedup)
{
    return speedup < 1 / 1.05;
}

static void add_speedup(sentence *s, double speedup)
{
    if (is_win(speedup))
        add(s, "%.2f times as fast as", speedup);
    else if (is_loss(speedup))
        add(s, "%.2f times slower than", 1 / speedup);
    else
        add(s, "about as fast as");
}

static void count(tally *t, contest c, const bench_result *r)
{
    t->only_ours += isnan(c.other) && !isnan(c.ours);
    t->only_other += isnan(c.ours) && !isnan(c.other);
    if (!isnormal(c.other / c.ours))
        return;
    summary_add(&t->speedups, c.other / c.ours, r->name);
    t->wins += is_win(c.other / c.ours);
    t->losses += is_loss(c.other / c.ours);
}

static void add_spread(sentence *s, const tally *t)
{
    const summary *all = &t->speedups;
    add(s, " on average: faster in %d of %d cases", t->wins, all->count);
    if (t->losses > 0)
        add(s, " and slower in %d, by up to %.2f times (%.200s)", t->losses, 1 / all->least,
            short_name(all->least_matrix).text);
    else
        add(s, " and slower in none");
}

static void say_tally(FILE *stream, const tally *t, const char *ours, const char *other)
{
    sentence s = {""};
    if (t->speedups.count > 0) {
        add(&s, "%s is ", ours);
        add_speedup(&s, t->speedups.geometric_mean);
        add(&s, " %s", other);
        if (t->speedups.count > 1)
            add_spread(&s, t);
        add(&s, ".%s", t->only_other > 0 ? " " : "");
    }
    if (t->only_other > 0)
        add(&s, "%s has no time in %d case%s where %s has one.", ours, t->only_other,
            t->only_other > 1 ? "s" : "", other);
    say(stream, &s);
}

static double seconds_in(const bench_result *r, spf_format format)
{
    return timing_seconds(&r->formats[format].product);
}

/* SPF_FORMAT_AUTO if no format but `excepted` has a time. */
static spf_format fastest_format(const bench_result *r, spf_format excepted)
{
    spf_format fastest = SPF_FORMAT_AUTO;
    for (spf_format format = SPF_FORMAT_CSR; (int)format < MOST_FORMATS; format++)
        if (format != excepted && !isnan(seconds_in(r, format)) &&
            (fastest == SPF_FORMAT_AUTO || seconds_in(r, format) < seconds_in(r, fastest)))
            fastest = format;
    return fastest;
}

static bool has_auto(const subject *s)
{
    return setup_has_format(s->setup, SPF_FORMAT_AUTO);
}

static double our_spmv(const subject *s, const bench_result *r)
{
    return seconds_in(r, has_auto(s) ? SPF_FORMAT_AUTO : fastest_format(r, SPF_FORMAT_AUTO));
}

static contest against_peers(const subject *s, const bench_result *r)
{
    return (contest){our_spmv(s, r), timing_seconds(peers_fastest(r->peers))};
}

/* Two timings of one format differ only by noise. */
static contest against_csr(const subject *s, const bench_result *r)
{
    const bool is_csr = r->formats[SPF_FORMAT_AUTO].format == SPF_FORMAT_CSR;
    return (contest){our_spmv(s, r), is_csr ? our_spmv(s, r) : seconds_in(r, SPF_FORMAT_CSR)};
}

static contest against_other_formats(const subject *s, const bench_result *r)
{
    const spf_format rival = fastest_format(r, r->formats[SPF_FORMAT_AUTO].format);
    return (contest){our_spmv(s, r), rival != SPF_FORMAT_AUTO ? seconds_in(r, rival) : (double)NAN};
}

/* The original comes earlier in the list. */
static contest against_original(const subject *s, const bench_result *r)
{
    const bench_result *original = r;
    while (original->group.reordered || original->group.type != r->group.type)
        original--;
    return (contest){our_spmv(s, r), our_spmv(s, original)};
}

/* The group's next result that has the suite, or NULL. `r` is NULL for the first. */
static const bench_result *next(const subject *s, const bench_result *r, unsigned suite)
{
    for (int i = r != NULL ? (int)(r - s->results.items) + 1 : 0; i < s->results.count; i++)
        if (result_is_in(&s->results.items[i], s->group) && (s->results.items[i].suites & suite))
            return &s->results.items[i];
    return NULL;
}

static void compare_spmv(const subject *s, contest (*times)(const subject *, const bench_result *),
                         const char *ours, const char *other)
{
    tally t = {0};
    for (const bench_result *r = NULL; (r = next(s, r, SUITE_PRODUCT)) != NULL;)
        count(&t, times(s, r), r);
    say_tally(s->stream, &t, ours, other);
}

static void say_choice(const subject *s, const bench_result *r)
{
    const spf_format format =
        has_auto(s) ? r->formats[SPF_FORMAT_AUTO].format : fastest_format(r, SPF_FORMAT_AUTO);
    sentence line = {""};
    if (isnan(our_spmv(s, r)))
        add(&line, "SpMV has no time in %s.", has_auto(s) ? "AUTO" : "these formats");
    else
        add(&line, "%s %s, in which y = Ax takes %s.",
            has_auto(s) ? "AUTO chooses" : "The fastest format that was timed is",
            spf_format_name(format), describe_seconds(our_spmv(s, r)).text);
    say(s->stream, &line);
}

/* One matrix has one best peer and one best other format, which can be named. */
static void conclude_spmv(const subject *s, const bench_result *first)
{
    const bool is_alone = next(s, first, SUITE_PRODUCT) == NULL;
    const spf_format choice = first->formats[SPF_FORMAT_AUTO].format;
    const spf_format rival = fastest_format(first, choice);
    const bool repeats_csr = is_alone && (choice == SPF_FORMAT_CSR || rival == SPF_FORMAT_CSR);
    const char *ours = has_auto(s) ? "AUTO's SpMV" : "Our fastest SpMV";
    sentence peer = {"the best peer"};
    sentence format = {"the best of our other formats"};
    if (s->group.type == BENCH_MIXED)
        add(&peer, " in f64");
    if (is_alone) {
        say_choice(s, first);
        add(&peer, " (%s)", best_peer_title(first));
        add(&format, " (%s)", spf_format_name(rival));
    }
    compare_spmv(s, against_peers, ours, peer.text);
    if (has_auto(s) && setup_has_format(s->setup, SPF_FORMAT_CSR) && !repeats_csr)
        compare_spmv(s, against_csr, ours, "our CSR");
    if (has_auto(s))
        compare_spmv(s, against_other_formats, ours, format.text);
    if (s->group.reordered)
        compare_spmv(s, against_original, ours, "before reordering");
}

static void conclude_spmm(const subject *s)
{
    const spf_format format = spmm_headline_format(s->setup);
    tally t = {0};
    for (const bench_result *r = NULL; (r = next(s, r, SUITE_SPMM)) != NULL;)
        for (const spmm_result *c = r->spmm; c < r->spmm + s->setup->spmm_case_count; c++)
            count(&t,
                  (contest){timing_seconds(&c->formats[format]),
                            timing_seconds(peer_fastest(&c->peer))},
                  r);
    say_tally(s->stream, &t, "Our SpMM", "the best peer");
}

/* The ratios of the other suites that are worth a sentence. */
static const struct {
    const char *key;
    unsigned suite;
    const char *ours, *other;
} claims[] = {
    {"transposed_product_vs_peer_copy", SUITE_OPERATIONS, "Our A'x",
     "the peer with a transposed copy"},
    {"transpose_vs_peer", SUITE_OPERATIONS, "Transposing", "the peer"},
    {"cg_vs_peer", SUITE_SOLVER, "An iteration of CG in AUTO's format", "the peer"},
    {"square_vs_peer", SUITE_SPGEMM, "Our A A", "the peer"},
    {"square_update_vs_first", SUITE_SPGEMM, "Updating A A", "making it anew"},
    {"galerkin_vs_peer", SUITE_SPGEMM, "Our P'AP", "the peer"},
    {"galerkin_update_vs_first", SUITE_SPGEMM, "Updating P'AP", "making it anew"},
    {"solution_vs_jacobi", SUITE_SOLUTION, "The automatic solver, with its set-up,", "Jacobi"},
    {"ilu0_set_up_vs_peer", SUITE_FACTOR, "Making ILU(0)", "the peer"},
    {"ilu0_apply_vs_peer", SUITE_FACTOR, "Applying ILU(0)", "the peer"}};

static void conclude_claim(const subject *s, size_t claim)
{
    const ratio *which = ratios;
    sentence line = {""};
    tally t = {0};
    while (strcmp(which->key, claims[claim].key) != 0)
        which++;
    for (const bench_result *r = NULL; (r = next(s, r, claims[claim].suite)) != NULL;)
        count(&t, contest_of(which, r), r);
    if (claims[claim].suite != SUITE_SOLVER || has_auto(s))
        say_tally(s->stream, &t, claims[claim].ours, claims[claim].other);
    if (claims[claim].suite == SUITE_SOLUTION && t.only_ours > 0)
        add(&line, "The automatic solver solves %d system%s that Jacobi does not.", t.only_ours,
            t.only_ours > 1 ? "s" : "");
    say(s->stream, &line);
}

static void put_heading(const subject *s, const bench_result *first)
{
    int matrices = 0;
    for (const bench_result *r = NULL; (r = next(s, r, ~0U)) != NULL;)
        matrices++;
    if (matrices == 1)
        fprintf(s->stream, "%s", short_name(first->name).text);
    else
        fprintf(s->stream, "%d %s", matrices, s->group.generated ? "generated matrices" : "files");
    fprintf(s->stream, " in %s%s:\n", type_names[s->group.type],
            s->group.reordered ? ", reordered" : "");
}

/* A group of which there is nothing to say gets no heading. Returns whether it said anything. */
static bool conclude_group(subject s)
{
    FILE *stream = s.stream;
    char *text = NULL;
    size_t length = 0;
    s.stream = open_memstream(&text, &length);
    if (s.stream == NULL)
        return false;
    const bench_result *product = next(&s, NULL, SUITE_PRODUCT);
    if (product != NULL)
        conclude_spmv(&s, product);
    conclude_spmm(&s);
    for (size_t claim = 0; claim < sizeof claims / sizeof *claims; claim++)
        conclude_claim(&s, claim);
    const bool has_text = fclose(s.stream) == 0 && length > 0;
    s.stream = stream;
    if (has_text) {
        put_heading(&s, next(&s, NULL, ~0U));
        fputs(text, stream);
    }
    free(text);
    return has_text;
}

void conclude(FILE *stream, const bench_setup *setup, result_list results, bool failed)
{
    bool has_text = false;
    if (results.count == 0)
        return;
    fputs("\nConclusion\n", stream);
    for (int group = 0; group < GROUPS; group++)
        has_text |= conclude_group((subject){stream, setup, results, group_at(group)});
    if (!has_peers(setup))
        fprintf(stream, "No other library was timed%s.\n",
                has_text ? "" : ", so there is nothing to compare these times with");
    else if (!has_text)
        fputs("No peer has a time to compare these with.\n", stream);
    if (failed)
        fputs("Some of our results FAILED their checks, and have no time. The messages say why.\n",
              stream);
}
