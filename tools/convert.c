/* sparsefmt convert: rewrites a file in the plainest form, optionally transposed or thinned. */
#include "commands.h"
#include "load.h"
#include "save.h"

/* Replaces *a by the result of an operation on it, which is NULL after a failure. */
static void replace(spf_matrix **a, spf_matrix *result)
{
    spf_matrix_destroy(*a);
    *a = result;
}

static int run(cli_session *session)
{
    const char *path = NULL;
    bool transpose = false;
    double tolerance = -1;
    const cli_option options[] = {
        save_option(&path),
        {"transpose", 't', .flag = &transpose, .help = "write the transpose"},
        {"compress", .argument = "T", .number = &tolerance,
         .help = "drop off-diagonal entries of magnitude at most T"},
        {0}};
    cli_start(session, options);
    const int exit_code = save_choose_path(session, &path);
    if (exit_code != CLI_EXIT_OK)
        return exit_code;

    spf_matrix *a = NULL;
    spf_matrix *result = NULL;
    spf_status status = load_matrix(session->ctx, session->operands[0], session->type, &a);
    if (status == SPF_OK && tolerance >= 0) {
        status = spf_matrix_compress(a, tolerance, &result);
        replace(&a, result);
    }
    if (status == SPF_OK && transpose) {
        status = spf_matrix_transpose(a, &result);
        replace(&a, result);
    }
    if (status == SPF_OK)
        status = save_matrix(session, a, path, NULL);
    spf_matrix_destroy(a);
    return cli_report(status);
}

const cli_command convert_command = {
    .name = "convert",
    .summary = "rewrite a file, optionally transposed or without its small entries",
    .operands = "MATRIX [OUTPUT]",
    .least_operands = 1,
    .most_operands = 2,
    .description =
        "Rewrites a matrix as 'coordinate real general': mirrored, sorted by row, with\n"
        "duplicates summed and without comments. OUTPUT gets gzip if it ends in .gz, and\n"
        "is replaced only once it is complete, so it may be the input.\n",
    .examples = "  sparsefmt convert messy.mtx clean.mtx.gz\n"
                "  sparsefmt convert a.mtx --transpose -o at.mtx\n"
                "  sparsefmt convert a.mtx --compress 1e-12 --type f32 | head\n",
    .prefers_cpu = true,
    .run = run};
