#include "save.h"

#include "load.h"
#include "output.h"
#include "progress.h"

#include <unistd.h>

cli_option save_output_option(save_request *request)
{
    return (cli_option){"output", 'o', "FILE", .text = &request->path,
                        .help = "the same as OUTPUT (default: standard output)"};
}

cli_option save_kind_option(save_request *request, bool of_matrix)
{
    static const cli_choice matrices[] = {
        {"mtx", SPF_FILE_MATRIX_MARKET}, {"npz", SPF_FILE_NPZ}, {"petsc", SPF_FILE_PETSC}, {0}};
    static const cli_choice arrays[] = {{"mtx", SPF_FILE_MATRIX_MARKET}, {"npy", SPF_FILE_NPY},
                                        {"petsc", SPF_FILE_PETSC},       {"csv", SPF_FILE_CSV},
                                        {"tsv", SPF_FILE_TSV},           {0}};
    return (cli_option){"kind", .choice = &request->kind, .choices = of_matrix ? matrices : arrays,
                        .help = "the kind of file to write (default: by its name)"};
}

cli_option save_symmetry_option(save_request *request)
{
    static const cli_choice symmetries[] = {{"general", SPF_FILE_GENERAL},
                                            {"symmetric", SPF_FILE_SYMMETRIC},
                                            {"skew-symmetric", SPF_FILE_SKEW_SYMMETRIC},
                                            {"hermitian", SPF_FILE_HERMITIAN},
                                            {0}};
    return (cli_option){"symmetry", .choice = &request->symmetry, .choices = symmetries,
                        .help = "list only the lower triangle of such a matrix"};
}

cli_option save_pattern_option(save_request *request)
{
    return (cli_option){"pattern", .flag = &request->pattern,
                        .help = "list no values, which must all be 1"};
}

cli_option save_scalar_option(save_request *request)
{
    return (cli_option){"petsc-scalar", .argument = "TYPE", .choice = &request->petsc_scalar,
                        .choices = cli_types,
                        .help = "the scalars of a PETSc output (default: f64 or c128)"};
}

cli_option save_index_option(save_request *request)
{
    static const cli_choice indices[] = {{"i32", SPF_I32}, {"i64", SPF_I64}, {0}};
    return (cli_option){"petsc-index", .choice = &request->petsc_index, .choices = indices,
                        .help = "its indices (default: i32, if they fit)"};
}

static spf_file_options options_of(const save_request *request)
{
    spf_file_options options = SPF_FILE_OPTIONS_INIT;
    options.comment = request->comment;
    options.kind = (spf_file_kind)request->kind;
    options.symmetry = (spf_file_symmetry)request->symmetry;
    options.pattern = request->pattern;
    options.petsc_scalar = (spf_type)request->petsc_scalar;
    options.petsc_index = (spf_type)request->petsc_index;
    return options;
}

static int check(const save_request *request, spf_type type, bool is_matrix)
{
    const spf_file_options options = options_of(request);
    output_guard(request->path);
    return cli_report(spf_file_check_writable(request->path, is_matrix, type, &options));
}

int save_check_array(const save_request *request, spf_type type)
{
    return check(request, type, false);
}

int save_prepare(const cli_session *session, save_request *request, bool is_matrix)
{
    if (session->operand_count > 1 && request->path != NULL)
        return cli_error(CLI_EXIT_USAGE, "two outputs were given: '%s' and '%s'",
                         session->operands[1], request->path);
    if (session->operand_count > 1)
        request->path = session->operands[1];
    if (request->path == NULL && isatty(STDOUT_FILENO))
        return cli_error(CLI_EXIT_USAGE, "name an output file, or - to print the matrix here");
    if (request->path == NULL)
        request->path = "-";
    if (session->json && output_is_stdout(request->path))
        return cli_error(CLI_EXIT_USAGE, "--json uses standard output, so name an output file");
    return check(request, load_generated_type(session->type), is_matrix);
}

/* Progress would mix with a file that is printed on the terminal. */
static spf_file_options begin_writing(const save_request *request)
{
    spf_file_options options = options_of(request);
    progress_end();
    if (!output_is_stdout(request->path) || !isatty(STDOUT_FILENO))
        progress_follow_file(&options, "Writing");
    output_guard(request->path);
    return options;
}

void save_report(const cli_session *session, const save_request *request, matrix_shape shape)
{
    json_writer json = {0};
    if (session->json) {
        describe_begin_json(&json, session->operands[0], shape);
        json_string(&json, "output", request->path);
        json_end_object(&json);
    } else if (!output_is_stdout(request->path) && isatty(STDOUT_FILENO)) {
        describe_shape(request->path, shape);
    }
}

spf_status save_matrix(const cli_session *session, const spf_matrix *a, const save_request *request)
{
    const spf_file_options options = begin_writing(request);
    const spf_status status = spf_matrix_write_with(a, request->path, &options);
    progress_end();
    if (status == SPF_OK)
        save_report(session, request, shape_of(a));
    return status;
}

spf_status save_array(spf_context *ctx, spf_dense block, const save_request *request)
{
    const spf_file_options options = begin_writing(request);
    const spf_status status = spf_dense_write(ctx, block, request->path, &options);
    progress_end();
    return status;
}
