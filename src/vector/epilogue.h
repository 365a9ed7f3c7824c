/* The last step of every product, for scalars and for SIMD vectors alike. */
#ifndef SPFI_VECTOR_EPILOGUE_H
#define SPFI_VECTOR_EPILOGUE_H

#include "core/value/traits.h"

#define SPFI_AXPBY(alpha, x, beta, y) ((alpha) * (x) + (beta) * (y))

/* alpha sum + beta y, where a beta of 0 does not evaluate y. */
#define SPFI_EPILOGUE(alpha, sum, beta, y)                                                         \
    ((beta) == 0 ? (alpha) * (sum) : SPFI_AXPBY(alpha, sum, beta, y))

#ifdef SPFI_TYPED
/* beta y alone, likewise. */
SPFI_INLINE spfi_element spfi_scaled(spf_complex beta, const spfi_element *y)
{
    const spfi_wide factor = spfi_from_scalar(beta);
    return spfi_narrow(factor == 0 ? 0 : spfi_multiply(spfi_widen(*y), factor));
}
#endif

#endif
