/* The benchmark's own access to values of any type, and its complex arithmetic, for the CPU and the
 * GPU alike. */
#ifndef SPARSEFMT_TOOLS_BENCH_VALUES_H
#define SPARSEFMT_TOOLS_BENCH_VALUES_H

#include <sparsefmt.h>

#include <math.h>
#include <stdbool.h>

#ifdef __CUDACC__
#define ELEMENT_FUNCTION static __host__ __device__ inline
#else
#define ELEMENT_FUNCTION static inline
#endif

ELEMENT_FUNCTION bool type_is_single(spf_type type)
{
    return type == SPF_F32 || type == SPF_C64;
}

ELEMENT_FUNCTION bool type_is_complex(spf_type type)
{
    return type == SPF_C64 || type == SPF_C128;
}

/* The type of a reference for results of this type. */
ELEMENT_FUNCTION spf_type type_in_double(spf_type type)
{
    return type_is_complex(type) ? SPF_C128 : SPF_F64;
}

/* These two take a real array, or a complex one as twice as many parts. */
ELEMENT_FUNCTION double element_load(spf_array v, int64_t i)
{
    return type_is_single(v.type) ? (double)((const float *)v.data)[i]
                                  : ((const double *)v.data)[i];
}

ELEMENT_FUNCTION void element_store(spf_array v, int64_t i, double value)
{
    if (type_is_single(v.type))
        ((float *)v.data)[i] = (float)value;
    else
        ((double *)v.data)[i] = value;
}

ELEMENT_FUNCTION spf_complex value_of(double re, double im)
{
    const spf_complex value = {re, im};
    return value;
}

ELEMENT_FUNCTION spf_complex value_load(spf_array v, int64_t i)
{
    return type_is_complex(v.type) ? value_of(element_load(v, 2 * i), element_load(v, 2 * i + 1))
                                   : value_of(element_load(v, i), 0);
}

/* A real array takes the real part. */
ELEMENT_FUNCTION void value_store(spf_array v, int64_t i, spf_complex value)
{
    if (type_is_complex(v.type)) {
        element_store(v, 2 * i, value.re);
        element_store(v, 2 * i + 1, value.im);
    } else {
        element_store(v, i, value.re);
    }
}

ELEMENT_FUNCTION spf_complex value_add(spf_complex a, spf_complex b)
{
    return value_of(a.re + b.re, a.im + b.im);
}

ELEMENT_FUNCTION spf_complex value_scale(double factor, spf_complex value)
{
    return value_of(factor * value.re, factor * value.im);
}

ELEMENT_FUNCTION spf_complex value_multiply(spf_complex a, spf_complex b)
{
    return value_of(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

ELEMENT_FUNCTION double value_magnitude(spf_complex value)
{
    return value.im == 0 ? fabs(value.re) : hypot(value.re, value.im);
}

ELEMENT_FUNCTION bool value_same(spf_complex a, spf_complex b)
{
    return (a.re == b.re || (isnan(a.re) && isnan(b.re))) &&
           (a.im == b.im || (isnan(a.im) && isnan(b.im)));
}

#endif
