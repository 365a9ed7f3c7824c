/* sparsefmt info: the row lengths and structure, what each format would cost, and the format
 * and the solver that would be chosen. */
#include "commands.h"
#include "describe.h"
#include "load.h"
#include "progress.h"
#include "row_lengths.h"

#include <math.h>
#include <stdio.h>

enum { MOST_ENCODINGS = 32 };

typedef struct {
    const char *name;
    const spf_matrix *a;
    spf_profile profile;
    /* False if there was no room to build PACKED, whose bytes are then the profile's estimate. */
    bool packed;
    bool asks_hermitian, hermitian; /* asked of a complex square matrix */
    spf_auto_choice solver;         /* with no method unless the matrix is square */
    struct {
        const char *name; /* NULL after the last */
        int64_t entries;
    } encodings[MOST_ENCODINGS + 1];
} facts;

static bool is_square(const facts *f)
{
    return spf_matrix_rows(f->a) == spf_matrix_cols(f->a);
}

static spf_status measure_packed(facts *f, const spf_convert_options *options)
{
    spf_matrix *packed = NULL;
    spf_status status = spf_convert(f->a, SPF_FORMAT_PACKED, options, &packed);
    if (status != SPF_OK)
        return status == SPF_ERROR_OUT_OF_MEMORY ? SPF_OK : status;
    f->packed = true;
    f->profile.format_bytes[SPF_FORMAT_PACKED] = spf_matrix_bytes(packed);
    for (int i = 0; i < MOST_ENCODINGS; i++) {
        status = spf_matrix_encoding(packed, i, &f->encodings[i].name, &f->encodings[i].entries);
        if (status != SPF_OK || f->encodings[i].name == NULL)
            break;
    }
    spf_matrix_destroy(packed);
    return status;
}

/* The profile compares each entry with its mirror, but not with that one's conjugate. */
static spf_status find_if_hermitian(facts *f)
{
    const spf_type type = spf_matrix_type(f->a);
    spf_matrix *adjoint = NULL;
    spf_matrix *difference = NULL;
    double norm = 0;
    f->asks_hermitian = (type == SPF_C64 || type == SPF_C128) && is_square(f);
    if (!f->asks_hermitian)
        return SPF_OK;
    spf_status status = spf_matrix_conjugate_transpose(f->a, &adjoint);
    if (status == SPF_OK)
        status = spf_matrix_add(1, f->a, -1, adjoint, &difference);
    if (status == SPF_OK)
        status = spf_matrix_norm(difference, SPF_NORM_INF, &norm);
    f->hermitian = norm == 0;
    spf_matrix_destroy(difference);
    spf_matrix_destroy(adjoint);
    return status;
}

static double per_entry(const facts *f, int64_t amount)
{
    return spf_matrix_nnz(f->a) > 0 ? (double)amount / (double)spf_matrix_nnz(f->a) : NAN;
}

static void print_symmetry(const facts *f)
{
    const spf_profile *p = &f->profile;
    if (p->value_symmetry == 1)
        puts("Symmetry: exact");
    else
        printf("Symmetry: %s of the entries have a stored mirror, and %s an equal one\n",
               describe_share(p->pattern_symmetry).text, describe_share(p->value_symmetry).text);
    if (f->asks_hermitian)
        puts(f->hermitian ? "  The matrix is Hermitian."
                          : "  The matrix is not exactly Hermitian.");
}

static void print_structure(const facts *f)
{
    const spf_profile *p = &f->profile;
    if (is_square(f))
        print_symmetry(f);
    if (p->zero_diagonals == 0 && p->missing_diagonals == 0)
        puts("Diagonal: no entry is zero or missing");
    else
        printf("Diagonal: %s stored as zero, %s missing\n", describe_count(p->zero_diagonals).text,
               describe_count(p->missing_diagonals).text);
    printf("Bandwidth: %s\n", describe_count(p->bandwidth).text);
    if (p->reordering_pays)
        puts("  Reordering should speed up SpMV: see 'sparsefmt convert --reorder rcm'.");
    printf("Block size: %d%s\n", (int)p->block_size,
           p->block_size == 1 ? " (no dense blocks)" : "");
}

static void print_solver(const facts *f)
{
    if (!is_square(f)) {
        puts("\nThe matrix is not square: 'sparsefmt solve --method lsqr' finds least squares.");
        return;
    }
    printf("\nSolver that would be tried first: %s, preconditioned by %s\n",
           spf_method_name(f->solver.method), f->solver.preconditioner);
    describe_wrapped(stdout, "  ", f->solver.reason);
}

static void print_formats(const facts *f)
{
    const spf_profile *p = &f->profile;
    printf("\n%-9s%10s%14s%22s\n", "Format", "size", "bytes/entry", "padding slots");
    for (int format = SPF_FORMAT_CSR; format < cli_format_count(); format++) {
        char cost[32] = "-";
        if (spf_matrix_nnz(f->a) > 0)
            snprintf(cost, sizeof cost, "%.1f", per_entry(f, p->format_bytes[format]));
        printf("  %-7s%10s%14s%22s", spf_format_name((spf_format)format),
               describe_bytes(p->format_bytes[format]).text, cost,
               format == SPF_FORMAT_PACKED ? "-" : describe_count(p->format_padding[format]).text);
        if (format == SPF_FORMAT_ELL || format == SPF_FORMAT_HYB)
            printf(
                "  width %s",
                describe_count(format == SPF_FORMAT_ELL ? p->max_row_length : p->hyb_width).text);
        puts(format == SPF_FORMAT_PACKED && !f->packed ? "  estimated" : "");
    }
    if (f->encodings[0].name != NULL)
        puts("\nEncodings in packed, and the share of the entries that each covers:");
    for (int i = 0; f->encodings[i].name != NULL; i++)
        printf("  %6s  %s\n", describe_share(per_entry(f, f->encodings[i].entries)).text,
               f->encodings[i].name);
}

static void print_text(const facts *f)
{
    describe_shape(f->name, shape_of(f->a));
    if (spf_matrix_rows(f->a) > 0) {
        putchar('\n');
        row_lengths_print(&f->profile);
    }
    if (spf_matrix_nnz(f->a) > 0) {
        putchar('\n');
        print_structure(f);
    }
    print_formats(f);
    printf("\nRecommended for %s on the %s: %s\n", spf_type_name(spf_matrix_type(f->a)),
           spf_context_device_name(spf_matrix_context(f->a)),
           spf_format_name(f->profile.recommended));
    describe_wrapped(stdout, "  ", f->profile.reason);
    if (spf_matrix_nnz(f->a) > 0)
        print_solver(f);
}

static void json_format(json_writer *json, const facts *f, spf_format format)
{
    const spf_profile *p = &f->profile;
    json_begin_object(json, spf_format_name(format));
    json_integer(json, "bytes", p->format_bytes[format]);
    json_number(json, "bytes_per_entry", per_entry(f, p->format_bytes[format]));
    if (format != SPF_FORMAT_PACKED)
        json_integer(json, "padding", p->format_padding[format]);
    if (format == SPF_FORMAT_ELL || format == SPF_FORMAT_HYB)
        json_integer(json, "width", format == SPF_FORMAT_ELL ? p->max_row_length : p->hyb_width);
    if (format == SPF_FORMAT_PACKED) {
        json_bool(json, "estimated", !f->packed);
        json_begin_object(json, "encodings");
        for (int i = 0; f->encodings[i].name != NULL; i++)
            json_integer(json, f->encodings[i].name, f->encodings[i].entries);
        json_end_object(json);
    }
    json_end_object(json);
}

static void json_solver(json_writer *json, const facts *f)
{
    if (!is_square(f)) {
        json_string(json, "solver", NULL);
        return;
    }
    json_begin_object(json, "solver");
    json_string(json, "method", spf_method_name(f->solver.method));
    json_string(json, "preconditioner", f->solver.preconditioner);
    json_bool(json, "reordered", f->solver.reordered);
    json_bool(json, "scaled", f->solver.scaled);
    json_string(json, "reason", f->solver.reason);
    json_end_object(json);
}

static void print_json(const facts *f)
{
    const spf_context *ctx = spf_matrix_context(f->a);
    json_writer json = {0};
    describe_begin_json(&json, f->name, shape_of(f->a));
    json_string(&json, "backend", spf_backend_name(spf_context_backend(ctx)));
    json_string(&json, "device", spf_context_device_name(ctx));
    row_lengths_json(&json, &f->profile);
    json_integer(&json, "bandwidth", f->profile.bandwidth);
    json_number(&json, "pattern_symmetry", f->profile.pattern_symmetry);
    json_number(&json, "value_symmetry", f->profile.value_symmetry);
    if (f->asks_hermitian)
        json_bool(&json, "hermitian", f->hermitian);
    json_bool(&json, "reordering_pays", f->profile.reordering_pays != 0);
    json_integer(&json, "zero_diagonals", f->profile.zero_diagonals);
    json_integer(&json, "missing_diagonals", f->profile.missing_diagonals);
    json_integer(&json, "block_size", f->profile.block_size);
    json_begin_object(&json, "formats");
    for (int format = SPF_FORMAT_CSR; format < cli_format_count(); format++)
        json_format(&json, f, (spf_format)format);
    json_end_object(&json);
    json_string(&json, "recommended", spf_format_name(f->profile.recommended));
    json_string(&json, "reason", f->profile.reason);
    json_solver(&json, f);
    json_end_object(&json);
}

static int run(cli_session *session)
{
    spf_convert_options choice = SPF_CONVERT_OPTIONS_INIT;
    const cli_option options[] = {{"products", .argument = "N",
                                   .integer = &choice.expected_products, .least = 1,
                                   .help = "products that repay a conversion (default: 1000)"},
                                  {0}};
    cli_start(session, options);

    spf_matrix *a = NULL;
    facts f = {
        .name = session->operands[0], .profile = SPF_PROFILE_INIT, .solver = SPF_AUTO_CHOICE_INIT};
    spf_status status = load_matrix(session->ctx, f.name, session->type, session->input, &a);
    f.a = a;
    progress_announce("Analysing");
    if (status == SPF_OK)
        status = spf_matrix_profile(a, &choice, &f.profile);
    if (status == SPF_OK)
        status = find_if_hermitian(&f);
    if (status == SPF_OK && is_square(&f))
        status = spf_solver_predict(a, &f.solver);
    if (status == SPF_OK)
        status = measure_packed(&f, &choice);
    progress_end();
    if (status == SPF_OK)
        (session->json ? print_json : print_text)(&f);
    spf_matrix_destroy(a);
    return cli_report(status);
}

const cli_command info_command = {
    .name = "info",
    .summary = "show a matrix's structure, and the format and solver that suit it",
    .operands = "MATRIX",
    .least_operands = 1,
    .most_operands = 1,
    .description =
        "Shows the shape of a file or generated matrix, a histogram of its row lengths,\n"
        "its symmetry, diagonal, bandwidth and blocks, each format's size and padding,\n"
        "and the format and the solver that would be chosen, and why.\n",
    .examples = "  sparsefmt info matrix.mtx.gz\n"
                "  sparsefmt info mesh3d:scale=0.1 --type f32 --products 20\n"
                "  sparsefmt info set.tar.gz --member mass --json\n",
    .reads = true,
    .run = run};
