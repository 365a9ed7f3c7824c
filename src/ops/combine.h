/* One entry of alpha A + beta B, for typed files. */
#ifndef SPFI_OPS_COMBINE_H
#define SPFI_OPS_COMBINE_H

#include "core/value/traits.h"

/* Without a term whose factor is 0 or whose entry is NULL. */
SPFI_INLINE spfi_value spfi_combine(spf_complex of_a, const spfi_value *a, spf_complex of_b,
                                    const spfi_value *b)
{
    const spfi_wide alpha = spfi_from_scalar(of_a);
    const spfi_wide beta = spfi_from_scalar(of_b);
    const bool reads_a = alpha != 0 && a != NULL;
    const spfi_wide first = reads_a ? spfi_multiply(spfi_widen(*a), alpha) : 0;
    if (beta == 0 || b == NULL)
        return spfi_narrow(first);
    const spfi_wide second = spfi_multiply(spfi_widen(*b), beta);
    return spfi_narrow(reads_a ? first + second : second);
}

#endif
