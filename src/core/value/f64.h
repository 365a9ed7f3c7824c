/* Double precision, and the arithmetic of real accumulators. */
#ifndef SPFI_CORE_VALUE_F64_H
#define SPFI_CORE_VALUE_F64_H

#include "core/numeric.h"

#include <float.h>
#include <math.h>

typedef double spfi_f64;

#define SPFI_f64_TAG SPF_F64
#define SPFI_f64_BYTES 8
#define SPFI_f64_EPSILON DBL_EPSILON
#define SPFI_f64_WIDE f64
#define SPFI_f64_REAL f64
#define SPFI_f64_IS_COMPLEX 0

SPFI_INLINE spfi_f64 spfi_f64_from_scalar(spf_complex scalar)
{
    return scalar.re;
}

SPFI_INLINE spf_complex spfi_f64_to_scalar(spfi_f64 value)
{
    const spf_complex scalar = {value, 0};
    return scalar;
}

SPFI_INLINE double spfi_f64_magnitude(spfi_f64 value)
{
    return fabs(value);
}

SPFI_INLINE spfi_f64 spfi_f64_conjugate(spfi_f64 value)
{
    return value;
}

SPFI_INLINE spfi_f64 spfi_f64_multiply(spfi_f64 a, spfi_f64 b)
{
#ifdef __CUDA_ARCH__
    return __dmul_rn(a, b);
#else
    return a * b;
#endif
}

SPFI_INLINE spfi_f64 spfi_f64_divide(spfi_f64 a, spfi_f64 b)
{
    return a / b;
}

#endif
