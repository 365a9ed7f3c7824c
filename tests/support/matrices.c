#include "matrices.h"

#include <inttypes.h>
#include <math.h>

static void destroy_matrix(void *a)
{
    spf_matrix_destroy(a);
}

spf_matrix *test_keep(spf_matrix *a)
{
    test_defer(destroy_matrix, a);
    return a;
}

spf_matrix *test_convert(const spf_matrix *a, spf_format format)
{
    spf_convert_options options = SPF_CONVERT_OPTIONS_INIT;
    spf_matrix *converted = NULL;
    const int64_t rows = spf_matrix_rows(a);
    options.ell_padding_limit = (double)INFINITY;
    if (format == SPF_FORMAT_HYB)
        options.hyb_width = spf_matrix_nnz(a) > rows ? spf_matrix_nnz(a) / rows : 1;
    EXPECT_OK(spf_convert(a, format, &options, &converted));
    return test_keep(converted);
}

spf_array test_values_of(spf_type type, test_reference reference)
{
    return test_host_pairs(type, reference.values, reference.imaginary, reference.nnz);
}

spf_matrix *test_matrix(test_cell cell, test_reference reference)
{
    spf_matrix *a = NULL;
    EXPECT_OK(spf_matrix_from_csr(cell.ctx, reference.rows, reference.cols,
                                  spf_array_i64(reference.offsets, reference.rows + 1),
                                  spf_array_i32(reference.columns, reference.nnz),
                                  test_values_of(cell.type, reference), 0, &a));
    test_keep(a);
    return cell.format == SPF_FORMAT_CSR ? a : test_convert(a, cell.format);
}

test_reference test_entries(const spf_matrix *a)
{
    test_reference held =
        test_new_reference(spf_matrix_rows(a), spf_matrix_cols(a), spf_matrix_nnz(a));
    const spf_array values = test_host_array(spf_matrix_type(a), NULL, held.nnz);
    EXPECT_OK(spf_matrix_to_csr(a, spf_array_i64(held.offsets, held.rows + 1),
                                spf_array_i32(held.columns, held.nnz), values));
    for (int64_t k = 0; k < held.nnz; k++)
        held.values[k] = test_get(values, k);
    if (test_is_complex(values.type))
        held.imaginary = test_alloc(held.nnz, sizeof *held.imaginary);
    for (int64_t k = 0; held.imaginary != NULL && k < held.nnz; k++)
        held.imaginary[k] = test_get_imaginary(values, k);
    return held;
}

static bool matches(spf_type type, test_reference a, test_reference b, int64_t k, double relative)
{
    const double got = a.values[k];
    const double wanted = test_round(type, b.values[k]);
    if (test_is_complex(type)) {
        const double imaginary = test_round(type, test_imaginary(b, k));
        const double tolerance = relative * hypot(wanted, imaginary);
        return test_is_close(got, wanted, tolerance) &&
               test_is_close(test_imaginary(a, k), imaginary, tolerance);
    }
    if (relative == 0 && wanted == 0 && (signbit(got) != 0) != (signbit(wanted) != 0))
        return false;
    return test_is_close(got, wanted, relative * fabs(wanted));
}

void test_expect_matrix(test_place place, const spf_matrix *a, test_reference wanted,
                        double relative)
{
    const int mark = test_mark();
    const test_reference got = test_entries(a);
    const spf_type type = spf_matrix_type(a);
    if (got.rows != wanted.rows || got.cols != wanted.cols || got.nnz != wanted.nnz)
        test_fail_at(place,
                     "%" PRId64 " x %" PRId64 " with %" PRId64 " entries instead of %" PRId64
                     " x %" PRId64 " with %" PRId64,
                     got.rows, got.cols, got.nnz, wanted.rows, wanted.cols, wanted.nnz);
    for (int64_t i = 0; i <= got.rows; i++)
        if (got.offsets[i] != wanted.offsets[i])
            test_fail_at(place, "offset %" PRId64 " is %" PRId64 " instead of %" PRId64, i,
                         got.offsets[i], wanted.offsets[i]);
    for (int64_t k = 0; k < got.nnz; k++)
        if (got.columns[k] != wanted.columns[k] || !matches(type, got, wanted, k, relative))
            test_fail_at(place,
                         "entry %" PRId64
                         " is %.17g%+.17gi in column %d instead of %.17g%+.17gi in column %d",
                         k, got.values[k], test_imaginary(got, k), got.columns[k], wanted.values[k],
                         test_imaginary(wanted, k), wanted.columns[k]);
    test_release_to(mark);
}

static bool is_integer(double value)
{
    return fabs(value) < 0x1p52 && value == (double)(int64_t)value;
}

/* The most that rounding can move alpha (row . x) + addend. Halves below 2^23 never round. */
static double rounding_bound(test_reference a, int64_t row, spf_type type, double alpha,
                             const double *x, double addend)
{
    bool exact = is_integer(2 * alpha) && is_integer(2 * addend);
    double magnitude = 0;
    for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; k++) {
        exact = exact && is_integer(a.values[k]);
        magnitude += fabs(a.values[k] * x[a.columns[k]]);
    }
    const double total = fabs(alpha) * magnitude + fabs(addend);
    if (exact && total < 1 / test_epsilon(type))
        return 0;
    return (double)(a.offsets[row + 1] - a.offsets[row] + 4) * test_epsilon(type) * total;
}

void test_expect_product(test_place place, spf_transpose op, double alpha, const spf_matrix *a,
                         double beta, test_reference reference)
{
    const int mark = test_mark();
    spf_context *ctx = spf_matrix_context(a);
    const spf_type type = spf_matrix_type(a);
    const test_reference model = op == SPF_TRANSPOSE ? test_transposed(reference) : reference;
    const double *x = test_small_integers(model.cols, 1);
    const double *start = test_small_integers(model.rows, 2);
    const spf_array y = beta == 0 ? test_filled(ctx, type, model.rows, (double)NAN)
                                  : test_upload(ctx, type, start, model.rows);
    test_expect_status(place, "spf_spmv",
                       spf_spmv(op, alpha, a, test_upload(ctx, type, x, model.cols), beta, y),
                       SPF_OK, "");
    const double *got = test_download(ctx, y);
    const double *sums = test_multiply(model, x);
    for (int64_t i = 0; i < model.rows; i++) {
        const double wanted = (alpha == 0 ? 0 : alpha * sums[i]) + beta * start[i];
        if (got[i] != wanted &&
            !test_is_close(got[i], wanted,
                           rounding_bound(model, i, type, alpha, x, beta * start[i])))
            test_fail_at(place,
                         "with alpha %g and beta %g, row %" PRId64 " of %" PRId64
                         " entries gives %.17g instead of %.17g",
                         alpha, beta, i, model.offsets[i + 1] - model.offsets[i], got[i], wanted);
    }
    test_release_to(mark);
}

void test_expect_mixed_product(test_place place, spf_transpose op, const spf_matrix *a,
                               test_reference reference)
{
    const int mark = test_mark();
    spf_context *ctx = spf_matrix_context(a);
    const test_reference r = op == SPF_TRANSPOSE ? test_transposed(reference) : reference;
    const double beta = 1 + 0x1p-26;
    double *x = test_small_integers(r.cols, 12);
    double *wanted = test_small_integers(r.rows, 13);
    const spf_array y = test_upload(ctx, SPF_F64, wanted, r.rows);
    for (int64_t j = 0; j < r.cols; j++)
        x[j] += (double)(j % 3) * 0x1p-25;
    const double *sums = test_multiply(r, x);
    for (int64_t i = 0; i < r.rows; i++)
        wanted[i] = beta * wanted[i] - 2 * sums[i];
    EXPECT_OK(spf_spmv(op, -2, a, test_upload(ctx, SPF_F64, x, r.cols), beta, y));
    test_expect_array(place, ctx, y, wanted, r.rows, 0);
    test_release_to(mark);
}
