#include "load.h"

#include "core/spelling.h"
#include "progress.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool load_is_generated(const char *operand)
{
    struct stat file;
    return spf_gallery_find(operand) >= 0 && (stat(operand, &file) != 0 || S_ISDIR(file.st_mode));
}

spf_type load_generated_type(spf_type asked)
{
    return asked == SPF_TYPE_OF_FILE ? SPF_F64 : asked;
}

static spf_status add_advice(spf_status status, const char *before, const char *name,
                             const char *after)
{
    char message[2048];
    snprintf(message, sizeof message, "%s%s%s%s", spf_last_error(), before, name, after);
    return spf_set_error(status, message);
}

/* A missing file whose name has neither a folder nor an extension may be a mistyped generator. */
static spf_status suggest_generator(spf_status status, const char *operand)
{
    spfi_guess guess = {.word = operand, .length = strcspn(operand, ":")};
    if (strcspn(operand, "./") < guess.length || access(operand, F_OK) == 0)
        return status;
    for (int i = 0; spf_gallery_name(i) != NULL; i++)
        spfi_consider(&guess, spf_gallery_name(i));
    if (guess.nearest != NULL)
        return add_advice(status, "; did you mean the generator ", guess.nearest, "?");
    return add_advice(status, "; nor is it a name from ", "'sparsefmt generate --list'", "");
}

/* Where the library asks for one of its options, says which of ours that is. */
static spf_status name_option(spf_status status, const char *member_option)
{
    const char *const options[][2] = {{"so name one", member_option},
                                      {"if it is an edge list", "--edges"},
                                      {"scalar type", "--petsc-input"}};
    for (size_t i = 0; i < sizeof options / sizeof *options && status == SPF_ERROR_PARSE; i++)
        if (strstr(spf_last_error(), options[i][0]) != NULL)
            return add_advice(status, " (see ", options[i][1], ")");
    return status;
}

spf_status load_matrix(spf_context *ctx, const char *operand, spf_type type,
                       spf_file_options options, spf_matrix **out)
{
    spf_status status = SPF_OK;
    if (load_is_generated(operand)) {
        progress_announce("Generating %s", operand);
        status = spf_gallery_matrix(ctx, operand, NULL, load_generated_type(type), out);
    } else {
        progress_follow_file(&options, "Reading");
        status = spf_matrix_read_with(ctx, operand, type, &options, out);
    }
    progress_end();
    return status == SPF_ERROR_FILE ? suggest_generator(status, operand)
                                    : name_option(status, "--member");
}

spf_status load_rhs(spf_context *ctx, const char *path, spf_type type, spf_file_options options,
                    spf_dense *out)
{
    progress_follow_file(&options, "Reading");
    const spf_status status = spf_dense_read(ctx, path, type, &options, out);
    progress_end();
    return name_option(status, "--rhs-member");
}

static spf_status generate_coordinates(spf_context *ctx, const char *spec, spf_dense *out)
{
    spf_array values;
    const spf_status status = spf_gallery_coordinates(ctx, spec, NULL, SPF_F64, &values);
    if (status == SPF_OK)
        *out = (spf_dense){values, values.size / 3, 3, 3, SPF_ROW_MAJOR};
    /* That is the answer of a generator without nodes. */
    return status == SPF_ERROR_INVALID_ARGUMENT ? SPF_OK : status;
}

spf_status load_coordinates(spf_context *ctx, const char *path, const char *operand, spf_dense *out)
{
    *out = (spf_dense){0};
    if (path == NULL)
        return load_is_generated(operand) ? generate_coordinates(ctx, operand, out) : SPF_OK;
    const spf_status status = spf_dense_read(ctx, path, SPF_F64, NULL, out);
    if (status == SPF_OK && (out->cols < 1 || out->cols > 3))
        return spf_set_error(SPF_ERROR_INVALID_ARGUMENT,
                             "the coordinates need a row for each node, and 1 to 3 columns");
    return status;
}
