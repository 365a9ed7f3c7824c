#include "ops/calls.h"
#include "ops/entrywise/scale_kernels.h"
#include "ops/transposed_copy.h"

#include <sparsefmt/operations.h>

spf_status spf_matrix_scale_z(spf_matrix *a, spf_part part, spf_complex factor)
{
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_check_part(part));
    SPFI_TRY(spfi_check_scalar(a, "the factor", &factor));
    const unsigned needs = spfi_part_needs(part);
    return spfi_update(a, scale_with(&(scale_args){part, factor}, needs),
                       scale_with(&(scale_args){spfi_transposed_part(part), factor}, needs));
}

spf_status spf_matrix_scale(spf_matrix *a, spf_part part, double factor)
{
    return spf_matrix_scale_z(a, part, spfi_real_scalar(factor));
}
