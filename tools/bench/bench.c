/* sparsefmt bench: its options, and the list of matrices. */
#include "../commands.h"
#include "../output.h"
#include "conclusion.h"
#include "nodes.h"
#include "peers.h"
#include "report.h"
#include "run.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The corpus is the first generators of the gallery. It stays fixed, so that runs can be compared.
 */
enum { CORPUS_MATRICES = 15 };

/* The large matrices then have about 12 million entries. */
static const double cpu_corpus_scale = 0.25;

/* "both" and "all" stand for several, all of them real. */
static const cli_choice types[] = {{"f64", BENCH_F64},
                                   {"double", BENCH_F64},
                                   {"both", BENCH_F64},
                                   {"f32", BENCH_F32},
                                   {"float", BENCH_F32},
                                   {"both", BENCH_F32},
                                   {"mixed", BENCH_MIXED},
                                   {"c128", BENCH_C128},
                                   {"c64", BENCH_C64},
                                   {"all", BENCH_F64},
                                   {"all", BENCH_MIXED},
                                   {"all", BENCH_F32},
                                   {0}};

/* The values are the numbers of the suites' bits. */
static const cli_choice suite_names[] = {
    {"product", 0}, {"operations", 1}, {"solver", 2}, {"spmm", 3},
    {"spgemm", 4},  {"solution", 5},   {"factor", 6}, {0}};

static const cli_choice order_names[] = {{"row", SPF_ROW_MAJOR}, {"column", SPF_COLUMN_MAJOR}, {0}};

static const cli_choice spgemm_choices[] = {
    {"square", SPGEMM_SQUARE}, {"galerkin", SPGEMM_GALERKIN}, {0}};

enum { MOST_COLUMNS = 4096 };

typedef struct {
    const char *suites, *formats, *types, *columns, *orders, *spgemms, *output;
    bool no_peers, reorders;
} request;

/* The set of bits that one word stands for. Unless the choices say what "all" is, it is all of
 * them. */
static unsigned parse_word(const char *word, size_t length, const cli_choice *choices)
{
    unsigned found = 0;
    unsigned every = 0;
    for (const cli_choice *c = choices; c->name != NULL; c++) {
        every |= 1U << c->value;
        if (strlen(c->name) == length && strncasecmp(word, c->name, length) == 0)
            found |= 1U << c->value;
    }
    const bool all = length == strlen("all") && strncasecmp(word, "all", length) == 0;
    return found == 0 && all ? every : found;
}

/* Turns "a,b" into a set of bits. Returns 0 after an error. */
static unsigned parse_list(const char *option, const char *list, const cli_choice *choices)
{
    unsigned bits = 0;
    for (const char *word = list;; word += strcspn(word, ",") + 1) {
        const size_t length = strcspn(word, ",");
        const unsigned found = parse_word(word, length, choices);
        if (found == 0) {
            cli_error(0, "--%s does not know '%.*s'", option, (int)length, word);
            return 0;
        }
        bits |= found;
        if (word[length] == '\0')
            return bits;
    }
}

/* Returns how many widths "2,8" has, or 0 after an error. */
static int parse_widths(const char *list, int64_t widths[MOST_WIDTHS])
{
    const char *word = list;
    for (int count = 0; count < MOST_WIDTHS; count++) {
        char *end = NULL;
        widths[count] = strtoll(word, &end, 10);
        if (widths[count] < 1 || widths[count] > MOST_COLUMNS || (*end != ',' && *end != '\0'))
            break;
        if (*end == '\0')
            return count + 1;
        word = end + 1;
    }
    return cli_error(0, "--columns takes up to %d numbers from 1 to %d, not '%s'", MOST_WIDTHS,
                     MOST_COLUMNS, list);
}

/* Lists each width in each order. Returns false after an error. */
static bool parse_spmm_cases(const request *r, bench_setup *setup)
{
    int64_t widths[MOST_WIDTHS];
    const int count = parse_widths(r->columns, widths);
    const unsigned orders = parse_list("order", r->orders, order_names);
    for (spf_order order = SPF_ROW_MAJOR; order <= SPF_COLUMN_MAJOR; order++)
        for (int i = 0; i < count && (orders & 1U << order) != 0; i++)
            setup->spmm_cases[setup->spmm_case_count++] = (spmm_case){widths[i], order};
    return setup->spmm_case_count > 0;
}

static void parse_options(cli_session *session, bench_setup *setup, request *r)
{
    const cli_option options[] = {
        {"suite", .argument = "LIST", .text = &r->suites, .choices = suite_names,
         .help = "product (default), operations, solver, spmm, spgemm, solution, factor, or all"},
        {"format", .argument = "LIST", .text = &r->formats, .choices = cli_formats(),
         .help = "csr, ell, coo, hyb, packed, auto, or all (default)"},
        {"type", .argument = "LIST", .text = &r->types, .choices = types,
         .help = "f64, f32, both, mixed (f32 by f64), all (these three), c128, c64"},
        {"columns", .argument = "LIST", .text = &r->columns,
         .help = "the widths of SpMM's blocks (default: 2,4,8,16,64)"},
        {"order", .argument = "LIST", .text = &r->orders, .choices = order_names,
         .help = "their layout: row, column, or all (default)"},
        {"spgemm", .argument = "LIST", .text = &r->spgemms, .choices = spgemm_choices,
         .help = "square (A A), galerkin (P'AP), or all (default)"},
        {"scale", .argument = "S", .number = &setup->gallery.scale, .least = 1e-9,
         .help = "multiplies the size of generated matrices"},
        {"seed", .argument = "N", .integer = &setup->gallery.seed,
         .help = "the seed of generated matrices (default: 0)"},
        {"batches", .argument = "N", .integer = &setup->batches, .least = 1, .most = 1000,
         .help = "batches of which the median counts (default: 5)"},
        {"calls", .argument = "N", .integer = &setup->calls, .least = 1, .most = 1e6,
         .help = "calls in a batch (default: 20, or fewer slow ones)"},
        {"reorder", .flag = &r->reorders, .help = "also time SpMV after reverse Cuthill-McKee"},
        {"no-peers", .flag = &r->no_peers, .help = "leave out cuSPARSE, MKL and librsb"},
        {"pool", .flag = &setup->pool,
         .help = "keep freed memory for reuse, in the library's pool"},
        {"bars", .flag = &setup->bars, .help = "draw each matrix's rows, sizes and SpMV times"},
        {"details", .flag = &setup->details,
         .help = "add bandwidths, sizes, conversions and all speed-ups"},
        {"output", 'o', .argument = "FILE", .text = &r->output,
         .help = "also write the JSON to FILE"},
        {0}};
    cli_start(session, options);
}

static bool suites_suffice(const bench_run *run, unsigned suites)
{
    const bool mixed = (run->types & 1U << BENCH_MIXED) != 0;
    const char *option = run->reorders ? "--reorder" : "--bars";
    if ((suites & SUITE_PRODUCT) != 0 || !(mixed || run->reorders || run->setup.bars))
        return true;
    cli_error(0, "%s is only for SpMV, so --suite must include product",
              mixed ? "--type mixed" : option);
    return false;
}

/* The suites that solve need positive definite matrices, and the corpus has only one. */
static void run_corpus(bench_run *run, unsigned suites)
{
    const unsigned others = suites & ~(unsigned)(SUITE_SOLVER | SUITE_SOLUTION | SUITE_FACTOR);
    for (int i = 0; i < CORPUS_MATRICES; i++) {
        const unsigned its = strcmp(spf_gallery_name(i), "poisson2d") == 0 ? suites : others;
        if (its != 0)
            run_matrix(run, spf_gallery_name(i), its);
    }
    if (suites != others)
        run_matrix(run, "mesh3d:values=laplacian", suites & ~others);
}

static spf_status run_all(const cli_session *session, bench_run *run, bool peers)
{
    bench_setup *setup = &run->setup;
    const machine *m = machine_of(setup->ctx);
    BENCH_TRY(spf_context_set_pool(setup->ctx, setup->pool ? INT64_MAX : 0));
    BENCH_TRY(m->open(setup->ctx));
    m->describe(setup->ctx, setup->device, sizeof setup->device);
    BENCH_TRY(measure_read_bandwidth(setup, &setup->read_bandwidth));
    if (peers)
        peers_open(setup);
    if (run->prints_table)
        table_begin(setup);
    if (session->operand_count == 0)
        run_corpus(run, setup->suites);
    for (int i = 0; i < session->operand_count; i++)
        if (!coordinates_belong_to_any(session->operands[i], session->operands,
                                       session->operand_count))
            run_matrix(run, session->operands[i], setup->suites);
    peers_close(setup);
    if (run->prints_table) {
        table_end(setup, run->results);
        conclude(stdout, setup, run->results, run->failed);
    } else {
        report_json(stdout, setup, run->results);
    }
    return SPF_OK;
}

static void print_json(FILE *stream, const void *data)
{
    const bench_run *run = data;
    report_json(stream, &run->setup, run->results);
}

static int bench(cli_session *session)
{
    bench_run run = {.setup = {.batches = 5, .gallery = SPF_GALLERY_OPTIONS_INIT}};
    request r = {.suites = "product",
                 .formats = "all",
                 .columns = "2,4,8,16,64",
                 .orders = "all",
                 .spgemms = "all"};
    parse_options(session, &run.setup, &r);
    const unsigned suites = parse_list("suite", r.suites, suite_names);
    run.setup.formats = parse_list("format", r.formats, cli_formats());
    run.reorders = r.reorders;
    run.types = r.types != NULL ? parse_list("type", r.types, types) : 0;
    run.setup.suites = suites;
    run.setup.spgemm_kinds = parse_list("spgemm", r.spgemms, spgemm_choices);
    if (!parse_spmm_cases(&r, &run.setup) || run.setup.spgemm_kinds == 0 || suites == 0 ||
        run.setup.formats == 0 || (r.types != NULL && run.types == 0) ||
        !suites_suffice(&run, suites))
        cli_exit_with_hint(session);
    if (output_is_stdout(r.output)) {
        session->json = true;
        r.output = NULL;
    }
    if (r.output != NULL && output_check(r.output) != CLI_EXIT_OK)
        return CLI_EXIT_FILE;
    run.setup.ctx = session->ctx;
    run.input = session->input;
    if (run.setup.gallery.scale == 0)
        run.setup.gallery.scale =
            session->operand_count == 0 && !setup_is_gpu(&run.setup) ? cpu_corpus_scale : 1;
    run.prints_table = !session->json;

    int exit_code = cli_report(run_all(session, &run, !r.no_peers));
    if (exit_code == CLI_EXIT_OK && r.output != NULL && run.results.count > 0)
        exit_code = output_write(r.output, print_json, &run);
    machine_of(session->ctx)->close(session->ctx);
    free(run.results.items);
    return run.exit_code != CLI_EXIT_OK ? run.exit_code : exit_code;
}

const cli_command bench_command = {
    .name = "bench",
    .summary = "time every format beside cuSPARSE, MKL or librsb",
    .operands = "[MATRIX]...",
    .most_operands = INT_MAX,
    .description =
        "Checks and times each format on each MATRIX, or on a corpus of 15 others: at\n"
        "full size on a GPU and at a quarter of it on the CPU. The peers are cuSPARSE on\n"
        "a GPU, and MKL (under MKLROOT) and librsb on the CPU, where they are installed.\n"
        "It ends with a conclusion. A wrong result gives exit code 1.\n",
    .examples = "  sparsefmt bench matrix.mtx.gz\n"
                "  sparsefmt bench matrix.mtx.gz --bars\n"
                "  sparsefmt bench mesh3d:scale=0.1,block=2 --format csr,packed\n"
                "  sparsefmt bench tet_heat:ordering=shuffled --type f64,mixed --reorder\n"
                "  sparsefmt bench mesh3d --suite spmm --format auto --columns 8 --order row\n"
                "  sparsefmt bench --type c128 --format csr,auto\n"
                "  sparsefmt bench layers tet_elasticity --suite solution,factor\n"
                "  sparsefmt bench --suite all --type both -o results.json\n",
    .reads = true,
    .run = bench};
