#include "ops/entrywise/conjugate_kernels.h"
#include "ops/transposed_copy.h"

#include <sparsefmt/operations.h>

spf_status spf_matrix_conjugate(spf_matrix *a)
{
    const conjugate_args args = {0};
    SPFI_REQUIRE(a);
    if (!spfi_is_complex(a->type))
        return SPF_OK;
    return spfi_update(a, conjugate_with(&args, 0), conjugate_with(&args, 0));
}
