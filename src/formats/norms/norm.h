/* The norms of all rows in one pass over the values, in a fixed order. */
#ifndef SPFI_FORMATS_NORMS_NORM_H
#define SPFI_FORMATS_NORMS_NORM_H

#include "formats/matrix.h"
#include "vector/squares.h"

SPF_BEGIN_DECLARATIONS

/* Any of the three results may be NULL. */
typedef struct spfi_norms {
    spf_norm norm; /* of each row, as a vector */
    bool as_reals; /* `of_rows` has the real type, even in a complex matrix */
    spfi_element *of_rows;
    double *unrounded; /* the same in double */
    double *overall;   /* the 2-norm of the rows' 2-norms, or else their largest */
} spfi_norms;

/* The row_norms of every format that gives access to its rows. */
spf_status spfi_norms_of_rows(const spf_matrix *a, const spfi_norms *wanted);

/* A norm in the making starts as zero bytes. Other norms than the 2-norm use only `medium`. */
typedef spfi_squares spfi_partial_norm;

SPFI_INLINE void spfi_norm_add(spf_norm norm, spfi_partial_norm *partial, double magnitude)
{
    if (norm == SPF_NORM_FROBENIUS)
        spfi_squares_add(partial, magnitude);
    else if (norm == SPF_NORM_ONE)
        partial->medium += magnitude;
    else if (magnitude > partial->medium || isnan(magnitude))
        partial->medium = magnitude;
}

SPFI_INLINE void spfi_norm_merge(spf_norm norm, spfi_partial_norm *partial,
                                 const spfi_partial_norm *other)
{
    if (norm == SPF_NORM_FROBENIUS)
        spfi_squares_merge(partial, other);
    else
        spfi_norm_add(norm, partial, other->medium);
}

SPFI_INLINE double spfi_norm_value(spf_norm norm, const spfi_partial_norm *partial)
{
    return norm == SPF_NORM_FROBENIUS ? spfi_squares_root(partial) : partial->medium;
}

SPFI_INLINE void spfi_overall_merge(spf_norm norm, spfi_partial_norm *overall,
                                    const spfi_partial_norm *other)
{
    spfi_norm_merge(norm == SPF_NORM_FROBENIUS ? norm : SPF_NORM_INF, overall, other);
}

#ifdef SPFI_TYPED

SPFI_INLINE void spfi_norm_add_value(spf_norm norm, spfi_partial_norm *partial, spfi_value value)
{
    spfi_norm_add(norm, partial, spfi_magnitude(spfi_widen(value)));
}

/* Hands in a row whose entries have all been added. */
SPFI_INLINE void spfi_finish_row(const spfi_norms *wanted, spf_norm norm, int64_t row,
                                 const spfi_partial_norm *partial, spfi_partial_norm *overall)
{
    if (SPFI_COMPLEX && wanted->as_reals)
        ((spfi_real *)wanted->of_rows)[row] = (spfi_real)spfi_norm_value(norm, partial);
    else if (wanted->of_rows != NULL)
        wanted->of_rows[row] = spfi_narrow(spfi_norm_value(norm, partial));
    else if (wanted->unrounded != NULL)
        wanted->unrounded[row] = spfi_norm_value(norm, partial);
    spfi_overall_merge(norm, overall, partial);
}

#endif

/* The slots of a row's ELL part. Any that hold no entry hold 0. */
typedef struct {
    int64_t first, stride;
    int32_t length;
} spfi_ell_slots;

SPF_END_DECLARATIONS

#endif
