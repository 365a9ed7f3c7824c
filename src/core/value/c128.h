/* Pairs of doubles, and the arithmetic of complex accumulators. */
#ifndef SPFI_CORE_VALUE_C128_H
#define SPFI_CORE_VALUE_C128_H

#include "core/value/complex.h"
#include "core/value/f64.h"

typedef SPFI_COMPLEX_OF(double) spfi_c128;

#define SPFI_c128_TAG SPF_C128
#define SPFI_c128_BYTES 16
#define SPFI_c128_EPSILON DBL_EPSILON
#define SPFI_c128_WIDE c128
#define SPFI_c128_REAL f64
#define SPFI_c128_IS_COMPLEX 1

SPFI_INLINE spfi_c128 spfi_c128_from_scalar(spf_complex scalar)
{
    spfi_c128 value = scalar.re;
    SPFI_IM(value) = scalar.im;
    return value;
}

SPFI_INLINE spf_complex spfi_c128_to_scalar(spfi_c128 value)
{
    const spf_complex scalar = {SPFI_RE(value), SPFI_IM(value)};
    return scalar;
}

/* hypot is slow, and needed only where the squares would overflow or vanish. */
SPFI_INLINE double spfi_c128_magnitude(spfi_c128 value)
{
    const double square = spfi_f64_multiply(SPFI_RE(value), SPFI_RE(value)) +
                          spfi_f64_multiply(SPFI_IM(value), SPFI_IM(value));
    return square > 0x1p-900 && square <= DBL_MAX ? sqrt(square)
                                                  : hypot(SPFI_RE(value), SPFI_IM(value));
}

SPFI_INLINE spfi_c128 spfi_c128_conjugate(spfi_c128 value)
{
    SPFI_IM(value) = -SPFI_IM(value);
    return value;
}

/* In these two a real `b` acts on each part alone, so that an infinite one spares the other. */
SPFI_INLINE spfi_c128 spfi_c128_multiply(spfi_c128 a, spfi_c128 b)
{
    return SPFI_IM(b) == 0 ? a * SPFI_RE(b) : a * b;
}

SPFI_INLINE spfi_c128 spfi_c128_divide(spfi_c128 a, spfi_c128 b)
{
    return SPFI_IM(b) == 0 ? a / SPFI_RE(b) : a / b;
}

#endif
