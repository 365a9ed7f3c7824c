#include "complex_values.h"

#include <inttypes.h>
#include <math.h>

spf_array test_host_z(spf_type type, const test_z *values, int64_t size)
{
    EXPECT(test_is_complex(type));
    const spf_array parts = test_host_array(test_real_type(type), (const double *)values, 2 * size);
    return (spf_array){parts.data, size, type};
}

spf_array test_upload_z(spf_context *ctx, spf_type type, const test_z *values, int64_t size)
{
    return test_resident(ctx, test_host_z(type, values, size));
}

test_z *test_download_z(spf_context *ctx, spf_array array)
{
    EXPECT(test_is_complex(array.type));
    return (test_z *)test_download(ctx, test_parts(array));
}

test_z *test_gaussian_integers(int64_t size, uint64_t seed)
{
    return (test_z *)test_small_integers(2 * size, seed);
}

test_reference test_from_z_triplets(int64_t rows, int64_t cols, const test_z_triplet *triplets,
                                    int64_t count)
{
    test_triplet *parts = test_alloc(count, sizeof *parts);
    for (int64_t k = 0; k < count; k++)
        parts[k] = (test_triplet){triplets[k].row, triplets[k].col, creal(triplets[k].value)};
    test_reference a = test_from_triplets(rows, cols, parts, count);
    for (int64_t k = 0; k < count; k++)
        parts[k].value = cimag(triplets[k].value);
    a.imaginary = test_from_triplets(rows, cols, parts, count).values;
    return a;
}

test_z_triplet *test_to_z_triplets(test_reference a)
{
    test_z_triplet *triplets = test_alloc(a.nnz, sizeof *triplets);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            triplets[k] = (test_z_triplet){i, a.columns[k], test_value_z(a, k)};
    return triplets;
}

test_reference test_with_imaginary_parts(test_reference a, uint64_t seed)
{
    a.imaginary = test_small_integers(a.nnz, seed);
    return a;
}

test_reference test_conjugated(test_reference a)
{
    double *opposites = test_alloc(a.nnz, sizeof *opposites);
    for (int64_t k = 0; k < a.nnz; k++)
        opposites[k] = -test_imaginary(a, k);
    a.imaginary = opposites;
    return a;
}

test_z *test_multiply_z(test_reference a, const test_z *x, int64_t width)
{
    test_z *y = test_alloc(a.rows * width, sizeof *y);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
            const test_z value = test_value_z(a, k);
            for (int64_t j = 0; j < width; j++)
                y[i * width + j] += value * x[a.columns[k] * width + j];
        }
    return y;
}

static bool is_finite(test_z value)
{
    return isfinite(creal(value)) && isfinite(cimag(value));
}

bool test_is_close_z(test_z got, test_z wanted, double relative)
{
    if (!is_finite(wanted))
        return !is_finite(got);
    return got == wanted || cabs(got - wanted) <= relative * cabs(wanted);
}

void test_expect_z_array(test_place place, spf_context *ctx, spf_array got, const test_z *wanted,
                         int64_t size, double relative)
{
    const int mark = test_mark();
    if (got.size != size)
        test_fail_at(place, "%" PRId64 " elements instead of %" PRId64, got.size, size);
    const test_z *values = test_download_z(ctx, got);
    for (int64_t i = 0; i < size; i++)
        if (!test_is_close_z(values[i], wanted[i], relative))
            test_fail_at(place, "element %" PRId64 " is %.17g%+.17gi instead of %.17g%+.17gi", i,
                         creal(values[i]), cimag(values[i]), creal(wanted[i]), cimag(wanted[i]));
    test_release_to(mark);
}
