/* sparsefmt convert: rewrites a file in the plainest form, optionally changed on the way. */
#include "commands.h"
#include "load.h"
#include "save.h"

/* Replaces *a by the result of an operation on it, which is NULL after a failure. */
static void replace(spf_matrix **a, spf_matrix *result)
{
    spf_matrix_destroy(*a);
    *a = result;
}

typedef struct {
    bool symmetrize, hermitian, conjugate, transpose;
    double tolerance; /* negative for none */
    int ordering;     /* 0 for none */
} changes;

static spf_status reorder(const spf_matrix *a, spf_ordering kind, spf_matrix **out)
{
    spf_context *ctx = spf_matrix_context(a);
    spf_array p;
    *out = NULL;
    spf_status status = spf_array_alloc(ctx, SPF_I32, spf_matrix_rows(a), &p);
    if (status == SPF_OK)
        status = spf_matrix_ordering(a, kind, p);
    if (status == SPF_OK)
        status = spf_matrix_permute(a, p, p, out);
    spf_array_free(ctx, &p);
    return status;
}

static spf_status apply(const changes *wanted, spf_matrix **a)
{
    spf_matrix *result = NULL;
    spf_status status = SPF_OK;
    if (wanted->symmetrize) {
        status = spf_matrix_symmetric_part(*a, &result);
        replace(a, result);
    }
    if (status == SPF_OK && wanted->hermitian) {
        status = spf_matrix_hermitian_part(*a, &result);
        replace(a, result);
    }
    if (status == SPF_OK && wanted->tolerance >= 0) {
        status = spf_matrix_compress(*a, wanted->tolerance, &result);
        replace(a, result);
    }
    if (status == SPF_OK && wanted->transpose) {
        status = spf_matrix_transpose(*a, &result);
        replace(a, result);
    }
    if (status == SPF_OK && wanted->conjugate)
        status = spf_matrix_conjugate(*a);
    if (status == SPF_OK && wanted->ordering != 0) {
        status = reorder(*a, (spf_ordering)wanted->ordering, &result);
        replace(a, result);
    }
    return status;
}

static int run(cli_session *session)
{
    static const cli_choice orderings[] = {
        {"rcm", SPF_ORDERING_RCM}, {"color", SPF_ORDERING_COLOR}, {0}};
    const char *path = NULL;
    changes wanted = {.tolerance = -1};
    const cli_option options[] = {
        save_option(&path),
        {"symmetrize", .flag = &wanted.symmetrize, .help = "write (A + A') / 2"},
        {"hermitian-part", .flag = &wanted.hermitian,
         .help = "the same with the conjugate transpose"},
        {"compress", .argument = "T", .number = &wanted.tolerance,
         .help = "drop off-diagonal entries of magnitude at most T"},
        {"transpose", 't', .flag = &wanted.transpose, .help = "write the transpose"},
        {"conjugate", .flag = &wanted.conjugate, .help = "negate the imaginary parts"},
        {"reorder", .choice = &wanted.ordering, .choices = orderings,
         .help = "renumber for a narrow band, or by colours"},
        {0}};
    cli_start(session, options);
    const int exit_code = save_choose_path(session, &path);
    if (exit_code != CLI_EXIT_OK)
        return exit_code;

    spf_matrix *a = NULL;
    spf_status status = load_matrix(session->ctx, session->operands[0], session->type, &a);
    if (status == SPF_OK)
        status = apply(&wanted, &a);
    if (status == SPF_OK)
        status = save_matrix(session, a, path, NULL);
    spf_matrix_destroy(a);
    return cli_report(status);
}

const cli_command convert_command = {
    .name = "convert",
    .summary = "rewrite a file, optionally symmetrized, thinned, transposed or reordered",
    .operands = "MATRIX [OUTPUT]",
    .least_operands = 1,
    .most_operands = 2,
    .description =
        "Rewrites a matrix as 'coordinate real general', or 'complex general': mirrored,\n"
        "sorted by row, with duplicates summed and without comments. OUTPUT gets gzip if\n"
        "it ends in .gz, and is replaced only once it is complete, so it may be the\n"
        "input. Changes are made in the order of the options below.\n",
    .examples = "  sparsefmt convert messy.mtx clean.mtx.gz\n"
                "  sparsefmt convert a.mtx --transpose -o at.mtx\n"
                "  sparsefmt convert mesh.mtx --symmetrize --reorder rcm -o banded.mtx\n"
                "  sparsefmt convert a.mtx --compress 1e-12 --type f32 | head\n",
    .prefers_cpu = true,
    .run = run};
