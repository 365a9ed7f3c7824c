/* sparsefmt convert: rewrites a file, in the same kind or another, optionally changed on the way.
 */
#include "commands.h"
#include "load.h"
#include "output.h"
#include "reordering.h"
#include "save.h"

#include <stdlib.h>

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

static spf_status apply(const changes *wanted, spf_matrix **a, spf_array *permutation)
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
    if (status == SPF_OK && wanted->ordering != 0)
        status = reordering_apply(a, (spf_ordering)wanted->ordering, permutation);
    return status;
}

static int check_permutation(const cli_session *session, const changes *wanted,
                             const save_request *permutation, const char *matrix_path)
{
    const char *path = permutation->path;
    if (wanted->ordering == 0)
        return cli_error(CLI_EXIT_USAGE, "--permutation needs --reorder");
    if (output_is_same(path, matrix_path) ||
        (output_is_stdout(path) ? session->json : output_is_same(path, session->operands[0])))
        return cli_error(CLI_EXIT_USAGE, "the permutation needs a file of its own, not '%s'", path);
    return save_check_array(permutation, SPF_F64);
}

/* The permutation goes first, since the matrix may replace the input. */
static spf_status convert(const cli_session *session, const changes *wanted,
                          const save_request *output, const save_request *permutation)
{
    spf_matrix *a = NULL;
    spf_array p = SPF_ARRAY_INIT;
    spf_status status =
        load_matrix(session->ctx, session->operands[0], session->type, session->input, &a);
    if (status == SPF_OK)
        status = apply(wanted, &a, permutation->path != NULL ? &p : NULL);
    if (status == SPF_OK && permutation->path != NULL)
        status = save_array(session->ctx, (spf_dense){p, p.size, 1, 1, SPF_ROW_MAJOR}, permutation);
    if (status == SPF_OK)
        status = save_matrix(session, a, output);
    free(p.data);
    spf_matrix_destroy(a);
    return status;
}

static int run(cli_session *session)
{
    save_request output = {0};
    save_request permutation = {0};
    changes wanted = {.tolerance = -1};
    const cli_option options[] = {
        {"symmetrize", .flag = &wanted.symmetrize, .help = "write (A + A') / 2"},
        {"hermitian-part", .flag = &wanted.hermitian,
         .help = "the same with the conjugate transpose"},
        {"compress", .argument = "T", .number = &wanted.tolerance,
         .help = "drop off-diagonal entries of magnitude at most T"},
        {"transpose", 't', .flag = &wanted.transpose, .help = "write the transpose"},
        {"conjugate", .flag = &wanted.conjugate, .help = "negate the imaginary parts"},
        reordering_option(&wanted.ordering),
        {"permutation", .argument = "FILE", .text = &permutation.path,
         .help = "also write each row's new number, counted from 0"},
        SAVE_MATRIX_OPTIONS(&output),
        {0}};
    cli_start(session, options);
    int exit_code = save_prepare(session, &output, true);
    if (exit_code == CLI_EXIT_OK && permutation.path != NULL)
        exit_code = check_permutation(session, &wanted, &permutation, output.path);
    return exit_code != CLI_EXIT_OK ? exit_code
                                    : cli_report(convert(session, &wanted, &output, &permutation));
}

const cli_command convert_command = {
    .name = "convert",
    .summary = "rewrite a file as another kind, or symmetrized, thinned or reordered",
    .operands = "MATRIX [OUTPUT]",
    .least_operands = 1,
    .most_operands = 2,
    .description =
        "Rewrites a matrix, sorted by row and with duplicates summed. OUTPUT's name gives\n"
        "its kind: .npz for SciPy, .petsc for PETSc, and otherwise Matrix Market. A\n"
        "further .gz, .bz2, .xz or .zst compresses. It is replaced only once complete, so\n"
        "it may be the input. Changes are made in the order of the options below.\n",
    .examples = "  sparsefmt convert bcsstk17.tar.gz stiffness.npz\n"
                "  sparsefmt convert graph.txt --edges 0 --undirected graph.mtx.gz\n"
                "  sparsefmt convert a.mtx --symmetrize --symmetry symmetric -o lower.mtx\n"
                "  sparsefmt convert mesh.mtx --reorder rcm --permutation p.npy banded.mtx\n"
                "  sparsefmt convert a.mtx --compress 1e-12 --type f32 | head\n",
    .reads = true,
    .prefers_cpu = true,
    .run = run};
