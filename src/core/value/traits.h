/* The names against which a kernel is written once for every value type.
 *
 * The build compiles a typed file with SPFI_MATRIX_TYPE and SPFI_VECTOR_TYPE set to an entry of
 * types.h. In any other file values are opaque, so a struct of arguments can be filled there but no
 * value can be read. */
#ifndef SPFI_CORE_VALUE_TRAITS_H
#define SPFI_CORE_VALUE_TRAITS_H

#include "core/value/types.h"

#ifdef SPFI_MATRIX_TYPE

#define SPFI_TYPED
#define SPFI_INSTANCE(name) SPFI_FOR_TYPES(name, SPFI_MATRIX_TYPE, SPFI_VECTOR_TYPE)

#define SPFI_WIDE_TYPE SPFI_TRAIT(SPFI_VECTOR_TYPE, WIDE)
#define SPFI_WIDE(suffix) SPFI_JOIN(spfi_, SPFI_WIDE_TYPE, suffix)
#define SPFI_ELEMENT_BYTES SPFI_TRAIT(SPFI_VECTOR_TYPE, BYTES)
#define SPFI_COMPLEX SPFI_TRAIT(SPFI_VECTOR_TYPE, IS_COMPLEX)
#define SPFI_EPSILON ((double)SPFI_TRAIT(SPFI_VECTOR_TYPE, EPSILON))

/* A matrix's value, and a vector's element. They differ only in a mixed product. */
typedef SPFI_JOIN(spfi, _, SPFI_MATRIX_TYPE) spfi_value;
typedef SPFI_JOIN(spfi, _, SPFI_VECTOR_TYPE) spfi_element;
typedef SPFI_JOIN(spfi, _, SPFI_TRAIT(SPFI_VECTOR_TYPE, REAL)) spfi_real;

/* The accumulator, in which everything but SpMV's inner loops is worked out. One +, -, * or / on
 * real floats, done in double and rounded, gives the float result exactly. */
typedef SPFI_JOIN(spfi, _, SPFI_WIDE_TYPE) spfi_wide;

SPFI_INLINE spfi_wide spfi_widen(spfi_element value)
{
    return (spfi_wide)value;
}

SPFI_INLINE spfi_element spfi_narrow(spfi_wide value)
{
    return (spfi_element)value;
}

/* The value as it would be read back after a store. */
SPFI_INLINE spfi_wide spfi_rounded(spfi_wide value)
{
    return spfi_widen(spfi_narrow(value));
}

/* To and from a scalar as untyped files hold it. A real type drops the imaginary part. */
SPFI_INLINE spfi_wide spfi_from_scalar(spf_complex scalar)
{
    return SPFI_WIDE(_from_scalar)(scalar);
}

SPFI_INLINE spf_complex spfi_to_scalar(spfi_wide value)
{
    return SPFI_WIDE(_to_scalar)(value);
}

SPFI_INLINE spfi_element spfi_element_of(spf_complex scalar)
{
    return spfi_narrow(spfi_from_scalar(scalar));
}

SPFI_INLINE double spfi_real_part(spfi_wide value)
{
    return spfi_to_scalar(value).re;
}

SPFI_INLINE double spfi_imaginary_part(spfi_wide value)
{
    return spfi_to_scalar(value).im;
}

SPFI_INLINE double spfi_magnitude(spfi_wide value)
{
    return SPFI_WIDE(_magnitude)(value);
}

SPFI_INLINE spfi_wide spfi_conjugate(spfi_wide value)
{
    return SPFI_WIDE(_conjugate)(value);
}

/* A product that is never fused with a sum, so that every kernel rounds it alike. */
SPFI_INLINE spfi_wide spfi_multiply(spfi_wide a, spfi_wide b)
{
    return spfi_rounded(SPFI_WIDE(_multiply)(a, b));
}

/* Unlike the operator, this gives an infinity for a complex `b` of 0 too. */
SPFI_INLINE spfi_wide spfi_divide(spfi_wide a, spfi_wide b)
{
    return SPFI_WIDE(_divide)(a, b);
}

SPFI_INLINE bool spfi_is_finite(spfi_element value)
{
#if SPFI_COMPLEX
    return isfinite(SPFI_RE(value)) && isfinite(SPFI_IM(value));
#else
    return isfinite(value);
#endif
}

/* A matrix's value as a product multiplies by it: in the vectors' precision, but still real if it
 * was, and conjugated for a conjugate transpose. */
#if SPFI_TRAIT(SPFI_MATRIX_TYPE, IS_COMPLEX)
typedef spfi_element spfi_factor;

SPFI_INLINE spfi_factor spfi_factor_of(spfi_value value, bool conjugates)
{
    SPFI_IM(value) = SPFI_NEGATED_IF(conjugates, SPFI_IM(value));
    return (spfi_factor)value;
}
#else
typedef spfi_real spfi_factor;

SPFI_INLINE spfi_factor spfi_factor_of(spfi_value value, bool conjugates)
{
    (void)conjugates;
    return (spfi_factor)value;
}
#endif

#else

#define SPFI_INSTANCE(name) name

typedef void spfi_value;
typedef void spfi_element;
typedef void spfi_real;
typedef void spfi_wide;

#endif

#endif
