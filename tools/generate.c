/* sparsefmt generate: writes a matrix of the gallery. */
#include "commands.h"
#include "json.h"
#include "load.h"
#include "printable.h"
#include "progress.h"
#include "save.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SETTINGS = 8, SPEC_BYTES = 1024 };

/* To complete. The gallery reads the words itself. */
static const cli_choice orderings[] = {{.name = "natural"}, {.name = "shuffled"}, {0}};
static const cli_choice value_kinds[] = {
    {.name = "random"}, {.name = "symmetric"}, {.name = "ones"}, {.name = "laplacian"}, {0}};

static void print_list(bool as_json)
{
    json_writer json = {0};
    if (as_json)
        json_begin_object(&json, NULL);
    for (int i = 0; spf_gallery_name(i) != NULL; i++) {
        if (as_json)
            json_string(&json, spf_gallery_name(i), spf_gallery_description(i));
        else
            printf("%-16s%s\n", spf_gallery_name(i), spf_gallery_description(i));
    }
    if (as_json)
        json_end_object(&json);
}

/* Options become settings of the name, so that the gallery checks them and the file's comment can
 * say how to make the matrix again. Returns false if they do not fit. */
static bool join_settings(char *spec, const char *name, const cli_option *settings)
{
    int used = snprintf(spec, SPEC_BYTES, "%s", name);
    for (int i = 0; i < SETTINGS && used < SPEC_BYTES; i++)
        if (*settings[i].text != NULL)
            used += snprintf(spec + used, (size_t)(SPEC_BYTES - used), "%c%s=%s",
                             strchr(spec, ':') ? ',' : ':', settings[i].name, *settings[i].text);
    return used < SPEC_BYTES;
}

/* Every element becomes an entry of a matrix with three columns. */
static spf_status three_columns(spf_context *ctx, spf_array values, spf_matrix **out)
{
    const int64_t rows = values.size / 3;
    int64_t *offsets = malloc((size_t)(rows + 1 + values.size) * sizeof *offsets);
    if (offsets == NULL)
        return spf_set_error(SPF_ERROR_OUT_OF_MEMORY, NULL);
    int64_t *columns = offsets + rows + 1;
    for (int64_t row = 0; row <= rows; row++)
        offsets[row] = 3 * row;
    for (int64_t i = 0; i < values.size; i++)
        columns[i] = i % 3;
    const spf_status status =
        spf_matrix_from_csr(ctx, rows, 3, spf_array_i64(offsets, rows + 1),
                            spf_array_i64(columns, values.size), values, 0, out);
    free(offsets);
    return status;
}

static spf_status coordinate_matrix(const cli_session *session, const char *spec, spf_matrix **out)
{
    spf_array values = {0};
    spf_status status = spf_gallery_coordinates(session->ctx, spec, NULL, session->type, &values);
    if (status == SPF_OK)
        status = three_columns(session->ctx, values, out);
    spf_array_free(session->ctx, &values);
    return status;
}

static int generate(const cli_session *session, const char *spec, bool coordinates,
                    const save_request *output)
{
    char comment[sizeof(printable_text) + 96];
    spf_matrix *a = NULL;
    snprintf(comment, sizeof comment, "Made by sparsefmt %s: generate %s --type %s%s",
             spf_version(), printable(spec).text, spf_type_name(session->type),
             coordinates ? " --coordinates" : "");
    progress_announce("Generating %s", spec);
    spf_status status = coordinates
                            ? coordinate_matrix(session, spec, &a)
                            : spf_gallery_matrix(session->ctx, spec, NULL, session->type, &a);
    if (status == SPF_OK)
        status = save_matrix(session, a, output, comment);
    spf_matrix_destroy(a);
    return cli_report(status);
}

static int run(cli_session *session)
{
    const char *words[SETTINGS] = {NULL};
    save_request output = {0};
    bool list = false;
    bool coordinates = false;
    char spec[SPEC_BYTES];
    const cli_option options[] = {
        {"scale", 0, "X", "multiplies the rows (default: 1, the benchmark's size)", .text = words},
        {"n", 'n', "N", "the side of a grid, or else the rows", .text = words + 1},
        {"cols", 0, "N", "the columns of a rectangular matrix", .text = words + 2},
        {"seed", 0, "N", "picks another random matrix of the same kind", .text = words + 3},
        {"block", 0, "N", "makes each entry a dense N x N block", .text = words + 4},
        {"degree", 0, "X", "sets the row lengths, as --list says", .text = words + 5},
        {"ordering", 0, "WORD", "natural or shuffled", .text = words + 6, .choices = orderings},
        {"values", 0, "WORD", "random, symmetric, ones, or laplacian (definite)", .text = words + 7,
         .choices = value_kinds},
        {"coordinates", .flag = &coordinates,
         .help = "write a tet_ mesh's nodes instead: a row of x, y, z each"},
        SAVE_MATRIX_OPTIONS(&output),
        {"list", 'l', .flag = &list, .help = "list the names"},
        {0}};
    cli_start(session, options);
    session->type = load_generated_type(session->type);
    if (list) {
        print_list(session->json);
        return CLI_EXIT_OK;
    }
    if (session->operand_count == 0)
        return cli_error(CLI_EXIT_USAGE, "generate needs a NAME from 'sparsefmt generate --list'");
    if (!join_settings(spec, session->operands[0], options))
        return cli_error(CLI_EXIT_USAGE, "the name and settings pass %d bytes", SPEC_BYTES - 1);
    const int exit_code = save_prepare_matrix(session, &output);
    return exit_code != CLI_EXIT_OK ? exit_code : generate(session, spec, coordinates, &output);
}

const cli_command generate_command = {
    .name = "generate",
    .summary = "write a generated matrix to a file",
    .operands = "NAME [OUTPUT]",
    .most_operands = 2,
    .description =
        "Writes a generated matrix, in the kind that OUTPUT names, as convert does. The\n"
        "default sizes are the benchmark's, of tens of millions of entries. Settings may\n"
        "also follow the name, as in mesh3d:scale=0.1,seed=7, which every command takes.\n",
    .examples = "  sparsefmt generate --list\n"
                "  sparsefmt generate poisson2d -n 100 poisson.mtx\n"
                "  sparsefmt generate mesh3d --scale 0.01 --values laplacian -o mesh.mtx.gz\n",
    .prefers_cpu = true,
    .run = run};
