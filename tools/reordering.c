#include "reordering.h"

#include "progress.h"

#include <stdlib.h>

cli_option reordering_option(int *kind)
{
    static const cli_choice orderings[] = {
        {"rcm", SPF_ORDERING_RCM}, {"color", SPF_ORDERING_COLOR}, {0}};
    return (cli_option){"reorder", .choice = kind, .choices = orderings,
                        .help = "renumber for a narrow band, or by colours"};
}

/* The library writes no arrays of integers. */
static spf_status as_doubles(spf_context *ctx, spf_array p, spf_array *out)
{
    int32_t *integers = calloc((size_t)p.size + 1, sizeof *integers);
    double *doubles = calloc((size_t)p.size + 1, sizeof *doubles);
    *out = spf_array_f64(doubles, p.size);
    if (integers == NULL || doubles == NULL) {
        free(integers);
        return spf_set_error(SPF_ERROR_OUT_OF_MEMORY, NULL);
    }
    const spf_status status = spf_array_copy(ctx, p, spf_array_i32(integers, p.size));
    for (int64_t i = 0; i < p.size; i++)
        doubles[i] = integers[i];
    free(integers);
    return status;
}

spf_status reordering_apply(spf_matrix **a, spf_ordering kind, spf_array *permutation)
{
    spf_context *ctx = spf_matrix_context(*a);
    spf_matrix *result = NULL;
    spf_array p;
    progress_announce("Reordering");
    spf_status status = spf_array_alloc(ctx, SPF_I32, spf_matrix_rows(*a), &p);
    if (status == SPF_OK)
        status = spf_matrix_ordering(*a, kind, p);
    if (status == SPF_OK && permutation != NULL)
        status = as_doubles(ctx, p, permutation);
    if (status == SPF_OK)
        status = spf_matrix_permute(*a, p, p, &result);
    spf_array_free(ctx, &p);
    spf_matrix_destroy(*a);
    *a = result;
    progress_end();
    return status;
}
