#include "load.h"

#include "progress.h"

#include <sys/stat.h>

bool load_is_generated(const char *operand)
{
    struct stat file;
    return spf_gallery_find(operand) >= 0 && (stat(operand, &file) != 0 || S_ISDIR(file.st_mode));
}

spf_type load_generated_type(spf_type asked)
{
    return asked == SPF_TYPE_OF_FILE ? SPF_F64 : asked;
}

spf_status load_matrix(spf_context *ctx, const char *operand, spf_type type, spf_matrix **out)
{
    spf_status status = SPF_OK;
    if (load_is_generated(operand)) {
        progress_announce("Generating %s", operand);
        status = spf_gallery_matrix(ctx, operand, NULL, load_generated_type(type), out);
    } else {
        const spf_file_options options = progress_file_options("Reading");
        status = spf_matrix_read_with(ctx, operand, type, &options, out);
    }
    progress_end();
    return status;
}

static spf_status copy_columns(const spf_matrix *table, spf_dense *out)
{
    const int64_t rows = spf_matrix_rows(table);
    const int64_t cols = spf_matrix_cols(table);
    if (cols < 1 || cols > 3)
        return spf_set_error(SPF_ERROR_INVALID_ARGUMENT,
                             "the coordinates need a row for each node, and 1 to 3 columns");
    *out = (spf_dense){.rows = rows, .cols = cols, .leading = rows, .order = SPF_COLUMN_MAJOR};
    spf_status status =
        spf_array_alloc(spf_matrix_context(table), SPF_F64, rows * cols, &out->values);
    for (int64_t j = 0; j < cols && status == SPF_OK; j++)
        status = spf_matrix_column(table, j, spf_array_slice(out->values, j * rows, rows));
    return status;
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
    spf_matrix *table = NULL;
    *out = (spf_dense){0};
    if (path == NULL)
        return load_is_generated(operand) ? generate_coordinates(ctx, operand, out) : SPF_OK;
    spf_status status = spf_matrix_read(ctx, path, SPF_F64, &table);
    if (status == SPF_OK)
        status = copy_columns(table, out);
    spf_matrix_destroy(table);
    return status;
}
