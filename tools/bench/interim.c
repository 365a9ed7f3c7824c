/* Stand-ins until the reader and the operators are part of the library. */
#include "../load.h"

#include <stdio.h>

__attribute__((weak)) spf_status spf_set_error(spf_status status, const char *message)
{
    if (status != SPF_ERROR_UNSUPPORTED && message != NULL)
        fprintf(stderr, "sparsefmt: %s\n", message);
    return status;
}

__attribute__((weak)) bool load_is_generated(const char *operand)
{
    return spf_gallery_find(operand) >= 0;
}

__attribute__((weak)) spf_status load_matrix(spf_context *ctx, const char *operand, spf_type type,
                                             spf_matrix **out)
{
    return spf_gallery_matrix(ctx, operand, NULL, type, out);
}
