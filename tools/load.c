#include "load.h"

#include "progress.h"

#include <sys/stat.h>

bool load_is_generated(const char *operand)
{
    struct stat file;
    return spf_gallery_find(operand) >= 0 && (stat(operand, &file) != 0 || S_ISDIR(file.st_mode));
}

spf_status load_matrix(spf_context *ctx, const char *operand, spf_type type, spf_matrix **out)
{
    spf_status status = SPF_OK;
    if (load_is_generated(operand)) {
        progress_announce("Generating %s", operand);
        status = spf_gallery_matrix(ctx, operand, NULL, type, out);
    } else {
        const spf_file_options options = progress_file_options("Reading");
        status = spf_matrix_read_with(ctx, operand, type, &options, out);
    }
    progress_end();
    return status;
}
