/* The benchmark's own work, one element, row or entry at a time, for the CPU and the GPU alike. The
 * references share no code with the library. */
#ifndef SPARSEFMT_TOOLS_BENCH_ELEMENTS_H
#define SPARSEFMT_TOOLS_BENCH_ELEMENTS_H

#include "values.h"

#include <float.h>

typedef enum {
    ELEMENT_RANDOM,           /* x = uniform in (-1, 1), in each part */
    ELEMENT_FILL,             /* y = value */
    ELEMENT_REFERENCE,        /* expected = A x, and its tolerance */
    ELEMENT_ROW_NORM,         /* y = the `norm` of each row, taken as a vector */
    ELEMENT_COMPARE,          /* counts where y is out of tolerance */
    ELEMENT_COMPARE_DIAGONAL, /* counts where y is not A's diagonal */
    ELEMENT_COMPARE_ROW,    /* counts the rows of `result` that are not what `rule` makes of A's */
    ELEMENT_COMPARE_MIRROR, /* counts the entries of A that `result` lacks in the mirrored place */
    ELEMENT_SPREAD,         /* each column of `dense` = its own multiple of x */
    ELEMENT_COMPARE_DENSE,  /* counts where `dense` is not those multiples of `expected` */
    ELEMENT_COUNT_TERMS,    /* y = the terms in each row of A times `result` */
    ELEMENT_JACOBI_WEIGHT,  /* y = value / each row's `norm`, or 0 */
    ELEMENT_APPLY_FACTOR,   /* to = A from */
    ELEMENT_COMPARE_SPGEMM  /* counts the rows of `result` that are unsorted or do not give `to` */
} element_job;

/* What an operation makes of A's entries. A zeroed rule leaves them as they are. */
typedef struct {
    bool negates;
    bool drops_upper; /* above the diagonal */
    bool drops_small; /* off the diagonal, with a magnitude of at most `small` */
    double small;
} entry_rule;

/* A B ... x in double, |A| |B| ... 1, and what the roundings of an SpGEMM may add to the first.
 * Zeroed, it stands for the random x itself. */
typedef struct {
    spf_array values, magnitudes, tolerances;
} bounded_vector;

typedef struct {
    spf_csr_view csr;
    spf_array x, y;
    spf_array expected, tolerance; /* always in double */
    double value;
    spf_norm norm;
    spf_csr_view result;
    entry_rule rule;
    spf_dense dense; /* without gaps */
    bounded_vector from, to;
} element_data;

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

ELEMENT_FUNCTION spf_complex element_random_value(int64_t i)
{
    return value_of(element_random(i), element_random(INT64_MAX - i));
}

/* With x random, rounding errors grow as the root of the row's length. The worst-case bound would
 * let any result pass in a long float row. The tolerance is infinite if the sum may overflow. */
ELEMENT_FUNCTION double element_tolerance(spf_type type, int64_t terms, double magnitude)
{
    const bool single = type_is_single(type);
    const double length = (double)terms;
    const double rounding = (4 + 2 * sqrt(length)) * (single ? (double)FLT_EPSILON : DBL_EPSILON);
    const double underflow = length * (single ? (double)FLT_MIN : DBL_MIN);
    const bool finite = magnitude <= (single ? (double)FLT_MAX : DBL_MAX);
    return finite ? rounding * magnitude + underflow : (double)INFINITY;
}

/* Without a finite tolerance, nothing is judged. */
ELEMENT_FUNCTION bool element_misses(spf_complex value, spf_complex expected, double tolerance)
{
    const spf_complex error = value_of(value.re - expected.re, value.im - expected.im);
    return tolerance <= DBL_MAX && !(value_magnitude(error) <= tolerance);
}

ELEMENT_FUNCTION void element_reference(const element_data *d, int64_t row)
{
    const int64_t begin = element_index(d->csr.offsets, row);
    const int64_t end = element_index(d->csr.offsets, row + 1);
    spf_complex sum = {0, 0};
    double magnitude = 0;
    for (int64_t i = begin; i < end; i++) {
        const spf_complex term = value_multiply(value_load(d->csr.values, i),
                                                value_load(d->x, element_index(d->csr.columns, i)));
        sum = value_add(sum, term);
        magnitude += value_magnitude(term);
    }
    value_store(d->expected, row, sum);
    element_store(d->tolerance, row, element_tolerance(d->x.type, end - begin, magnitude));
}

ELEMENT_FUNCTION bool element_is_out_of_tolerance(const element_data *d, int64_t row)
{
    return element_misses(value_load(d->y, row), value_load(d->expected, row),
                          element_load(d->tolerance, row));
}

/* Gives the row of a block's element, and returns its column's multiple. No two columns have the
 * same, so one reference vector checks every element of an SpMM. */
ELEMENT_FUNCTION double element_multiple(const spf_dense *block, int64_t i, int64_t *row)
{
    const int64_t major = i / block->leading;
    const int64_t minor = i - major * block->leading;
    const int64_t column = block->order == SPF_ROW_MAJOR ? minor : major;
    const double size = 1 - (double)column / (double)(2 * block->cols);
    *row = block->order == SPF_ROW_MAJOR ? major : minor;
    return column % 2 == 0 ? size : -size;
}

ELEMENT_FUNCTION void element_spread(const element_data *d, int64_t i)
{
    int64_t row = 0;
    const double multiple = element_multiple(&d->dense, i, &row);
    value_store(d->dense.values, i, value_scale(multiple, value_load(d->x, row)));
}

ELEMENT_FUNCTION bool element_dense_differs(const element_data *d, int64_t i)
{
    int64_t row = 0;
    const double multiple = element_multiple(&d->dense, i, &row);
    return element_misses(value_load(d->dense.values, i),
                          value_scale(multiple, value_load(d->expected, row)),
                          element_load(d->tolerance, row));
}

ELEMENT_FUNCTION int64_t element_count_terms(const element_data *d, int64_t row)
{
    const int64_t end = element_index(d->csr.offsets, row + 1);
    int64_t terms = 0;
    for (int64_t i = element_index(d->csr.offsets, row); i < end; i++) {
        const int64_t k = element_index(d->csr.columns, i);
        terms += element_index(d->result.offsets, k + 1) - element_index(d->result.offsets, k);
    }
    return terms;
}

ELEMENT_FUNCTION void element_apply_factor(const element_data *d, int64_t row)
{
    const bool first = d->from.values.data == NULL;
    const int64_t begin = element_index(d->csr.offsets, row);
    const int64_t end = element_index(d->csr.offsets, row + 1);
    spf_complex sum = {0, 0};
    double magnitude = 0;
    double inherited = 0;
    for (int64_t i = begin; i < end; i++) {
        const int64_t k = element_index(d->csr.columns, i);
        const spf_complex value = value_load(d->csr.values, i);
        const spf_complex x =
            first ? value_of(element_random(k), 0) : value_load(d->from.values, k);
        sum = value_add(sum, value_multiply(value, x));
        magnitude += value_magnitude(value) * (first ? 1 : element_load(d->from.magnitudes, k));
        inherited += value_magnitude(value) * (first ? 0 : element_load(d->from.tolerances, k));
    }
    value_store(d->to.values, row, sum);
    element_store(d->to.magnitudes, row, magnitude);
    element_store(d->to.tolerances, row,
                  inherited + element_tolerance(d->csr.values.type, end - begin, magnitude));
}

ELEMENT_FUNCTION bool element_spgemm_differs(const element_data *d, int64_t row)
{
    const int64_t begin = element_index(d->result.offsets, row);
    const int64_t end = element_index(d->result.offsets, row + 1);
    int64_t previous = -1;
    spf_complex sum = {0, 0};
    if (begin < 0 || end < begin || end > d->result.columns.size)
        return true;
    for (int64_t i = begin; i < end; i++) {
        const int64_t column = element_index(d->result.columns, i);
        if (column <= previous)
            return true;
        sum = value_add(sum, value_scale(element_random(column), value_load(d->result.values, i)));
        previous = column;
    }
    const double own = element_tolerance(SPF_F64, end - begin, element_load(d->to.magnitudes, row));
    return element_misses(sum, value_load(d->to.values, row),
                          own + element_load(d->to.tolerances, row));
}

/* Adds a term to an absolute sum, a largest magnitude or a 2-norm. What is not finite stays so. */
ELEMENT_FUNCTION double element_add_to_norm(spf_norm norm, double so_far, double term)
{
    if (norm == SPF_NORM_FROBENIUS)
        return hypot(so_far, term);
    const double sum = so_far + fabs(term);
    return norm == SPF_NORM_INF && !isnan(sum) ? fmax(so_far, fabs(term)) : sum;
}

ELEMENT_FUNCTION double element_row_norm(const element_data *d, int64_t row)
{
    const int64_t end = element_index(d->csr.offsets, row + 1);
    double norm = 0;
    for (int64_t i = element_index(d->csr.offsets, row); i < end; i++)
        norm = element_add_to_norm(d->norm, norm, value_magnitude(value_load(d->csr.values, i)));
    return norm;
}

ELEMENT_FUNCTION double element_jacobi_weight(const element_data *d, int64_t row)
{
    const double norm = element_row_norm(d, row);
    return norm > 0 ? d->value / norm : 0;
}

/* The first position from `begin` whose index is greater than `key`, or else `end`. */
ELEMENT_FUNCTION int64_t element_search(spf_array sorted, int64_t begin, int64_t end, int64_t key)
{
    while (begin < end) {
        const int64_t middle = begin + (end - begin) / 2;
        if (element_index(sorted, middle) > key)
            end = middle;
        else
            begin = middle + 1;
    }
    return begin;
}

/* The position of an entry, or -1 if it is not stored. */
ELEMENT_FUNCTION int64_t element_find(const spf_csr_view *csr, int64_t row, int64_t column)
{
    const int64_t begin = element_index(csr->offsets, row);
    const int64_t end = element_index(csr->offsets, row + 1);
    const int64_t at = element_search(csr->columns, begin, end, column) - 1;
    return at >= begin && element_index(csr->columns, at) == column ? at : -1;
}

ELEMENT_FUNCTION bool element_diagonal_differs(const element_data *d, int64_t row)
{
    const int64_t at = element_find(&d->csr, row, row);
    return !value_same(value_load(d->y, row),
                       at < 0 ? value_of(0, 0) : value_load(d->csr.values, at));
}

ELEMENT_FUNCTION bool element_row_differs(const element_data *d, int64_t row)
{
    const int64_t end = element_index(d->csr.offsets, row + 1);
    const int64_t result_end = element_index(d->result.offsets, row + 1);
    int64_t at = element_index(d->result.offsets, row);
    for (int64_t i = element_index(d->csr.offsets, row); i < end; i++) {
        const int64_t column = element_index(d->csr.columns, i);
        const spf_complex value = value_load(d->csr.values, i);
        if ((d->rule.drops_upper && column > row) ||
            (d->rule.drops_small && column != row && value_magnitude(value) <= d->rule.small))
            continue;
        if (at >= result_end || element_index(d->result.columns, at) != column ||
            !value_same(value_load(d->result.values, at),
                        d->rule.negates ? value_scale(-1, value) : value))
            return true;
        at++;
    }
    return at != result_end;
}

ELEMENT_FUNCTION int64_t element_row_of(const spf_csr_view *csr, int64_t entry)
{
    return element_search(csr->offsets, 0, csr->offsets.size, entry) - 1;
}

ELEMENT_FUNCTION bool element_mirror_differs(const element_data *d, int64_t entry)
{
    const int64_t row = element_row_of(&d->csr, entry);
    const int64_t at = element_find(&d->result, element_index(d->csr.columns, entry), row);
    return at < 0 ||
           !value_same(value_load(d->result.values, at), value_load(d->csr.values, entry));
}

/* Returns whether the element counts. */
ELEMENT_FUNCTION bool element_run(element_job job, const element_data *d, int64_t i)
{
    switch (job) {
    case ELEMENT_RANDOM:
        value_store(d->x, i, element_random_value(i));
        break;
    case ELEMENT_FILL:
        value_store(d->y, i, value_of(d->value, 0));
        break;
    case ELEMENT_REFERENCE:
        element_reference(d, i);
        break;
    case ELEMENT_ROW_NORM:
        element_store(d->y, i, element_row_norm(d, i));
        break;
    case ELEMENT_COMPARE:
        return element_is_out_of_tolerance(d, i);
    case ELEMENT_COMPARE_DIAGONAL:
        return element_diagonal_differs(d, i);
    case ELEMENT_COMPARE_ROW:
        return element_row_differs(d, i);
    case ELEMENT_COMPARE_MIRROR:
        return element_mirror_differs(d, i);
    case ELEMENT_SPREAD:
        element_spread(d, i);
        break;
    case ELEMENT_COMPARE_DENSE:
        return element_dense_differs(d, i);
    case ELEMENT_COUNT_TERMS:
        element_store(d->y, i, (double)element_count_terms(d, i));
        break;
    case ELEMENT_JACOBI_WEIGHT:
        value_store(d->y, i, value_of(element_jacobi_weight(d, i), 0));
        break;
    case ELEMENT_APPLY_FACTOR:
        element_apply_factor(d, i);
        break;
    case ELEMENT_COMPARE_SPGEMM:
        return element_spgemm_differs(d, i);
    }
    return false;
}

#endif
