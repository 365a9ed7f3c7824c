#include "ops/calls.h"
#include "ops/entrywise/divide_kernels.h"
#include "ops/transposed_copy.h"

#include <sparsefmt/operations.h>

spf_status spf_matrix_divide_z(spf_matrix *a, spf_complex divisor)
{
    SPFI_REQUIRE(a);
    if (spfi_scalar_is(spfi_complex_in(a->type, divisor), 0))
        return SPFI_INVALID("the divisor is %g, which is zero in %s",
                            divisor.re != 0 ? divisor.re : divisor.im, spf_type_name(a->type));
    SPFI_TRY(spfi_check_scalar(a, "the divisor", &divisor));
    const divide_args args = {divisor};
    return spfi_update(a, divide_with(&args, 0), divide_with(&args, 0));
}

spf_status spf_matrix_divide(spf_matrix *a, double divisor)
{
    return spf_matrix_divide_z(a, spfi_real_scalar(divisor));
}
