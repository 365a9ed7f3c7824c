/* The benchmark's own work on vectors, one element at a time, for the CPU and the GPU alike. The
 * reference product shares no code with the library. */
#ifndef SPARSEFMT_TOOLS_BENCH_ELEMENTS_H
#define SPARSEFMT_TOOLS_BENCH_ELEMENTS_H

#include <sparsefmt.h>

#include <float.h>
#include <math.h>
#include <stdbool.h>

#ifdef __CUDACC__
#define ELEMENT_FUNCTION static __host__ __device__ inline
#else
#define ELEMENT_FUNCTION static inline
#endif

typedef enum {
    ELEMENT_RANDOM,    /* x = uniform in (-1, 1) */
    ELEMENT_FILL,      /* y = value */
    ELEMENT_REFERENCE, /* expected = A x, and its tolerance */
    ELEMENT_COMPARE    /* counts where y is out of tolerance */
} element_job;

typedef struct {
    spf_csr_view csr;
    spf_array x, y;
    spf_array expected, tolerance; /* always double */
    double value;
} element_data;

ELEMENT_FUNCTION double element_load(spf_array v, int64_t i)
{
    return v.type == SPF_F32 ? (double)((const float *)v.data)[i] : ((const double *)v.data)[i];
}

ELEMENT_FUNCTION void element_store(spf_array v, int64_t i, double value)
{
    if (v.type == SPF_F32)
        ((float *)v.data)[i] = (float)value;
    else
        ((double *)v.data)[i] = value;
}

ELEMENT_FUNCTION int64_t element_index(spf_array v, int64_t i)
{
    return v.type == SPF_I32 ? ((const int32_t *)v.data)[i] : ((const int64_t *)v.data)[i];
}

ELEMENT_FUNCTION double element_random(int64_t i)
{
    uint64_t bits = (uint64_t)i + 1;
    for (int round = 0; round < 3; round++) {
        bits *= 0x9e3779b97f4a7c15U;
        bits ^= bits >> 29;
    }
    return ((double)(bits >> 12) + 0.5) / 2251799813685248.0 - 1;
}

/* With x random, rounding errors grow as the root of the row's length. The worst-case bound would
 * let any result pass in a long float row. */
ELEMENT_FUNCTION void element_reference(const element_data *d, int64_t row)
{
    const bool single = d->x.type == SPF_F32;
    const int64_t begin = element_index(d->csr.offsets, row);
    const int64_t end = element_index(d->csr.offsets, row + 1);
    double sum = 0;
    double magnitude = 0;
    for (int64_t i = begin; i < end; i++) {
        const double term =
            element_load(d->csr.values, i) * element_load(d->x, element_index(d->csr.columns, i));
        sum += term;
        magnitude += fabs(term);
    }
    const double length = (double)(end - begin);
    const double rounding = (4 + 2 * sqrt(length)) * (single ? (double)FLT_EPSILON : DBL_EPSILON);
    const double underflow = length * (single ? (double)FLT_MIN : DBL_MIN);
    const bool finite = magnitude <= (single ? (double)FLT_MAX : DBL_MAX);
    element_store(d->expected, row, sum);
    element_store(d->tolerance, row, finite ? rounding * magnitude + underflow : -1);
}

/* Returns whether the element counts. A row that may overflow has a negative tolerance, and is not
 * judged. */
ELEMENT_FUNCTION bool element_run(element_job job, const element_data *d, int64_t i)
{
    if (job == ELEMENT_RANDOM)
        element_store(d->x, i, element_random(i));
    else if (job == ELEMENT_FILL)
        element_store(d->y, i, d->value);
    else if (job == ELEMENT_REFERENCE)
        element_reference(d, i);
    else if (element_load(d->tolerance, i) >= 0)
        return !(fabs(element_load(d->y, i) - element_load(d->expected, i)) <=
                 element_load(d->tolerance, i));
    return false;
}

#endif
