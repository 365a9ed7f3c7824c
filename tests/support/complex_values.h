/* Whole complex numbers, in C's own arithmetic. support.h leaves this out, as <complex.h> takes the
 * names `complex` and `I`. */
#ifndef TESTS_SUPPORT_COMPLEX_VALUES_H
#define TESTS_SUPPORT_COMPLEX_VALUES_H

#include "support.h"

#include <complex.h>

typedef double complex test_z;

/* Unlike re + im * I, this keeps signed zeros and infinities apart. */
static inline test_z Z(double re, double im)
{
    const union {
        double parts[2];
        test_z whole;
    } number = {{re, im}};
    return number.whole;
}

static inline spf_complex test_scalar(test_z value)
{
    return (spf_complex){creal(value), cimag(value)};
}

/* A list of complex numbers, and a vector of them in the cell's type and memory. */
#define Z_LIST(...) ((const test_z[]){__VA_ARGS__})
#define Z_VECTOR(cell, ...)                                                                        \
    test_upload_z((cell).ctx, (cell).type, Z_LIST(__VA_ARGS__), TEST_COUNT(Z_LIST(__VA_ARGS__)))

/* New arrays of a complex type, and a copy of one on the host. */
spf_array test_host_z(spf_type type, const test_z *values, int64_t size);
spf_array test_upload_z(spf_context *ctx, spf_type type, const test_z *values, int64_t size);
test_z *test_download_z(spf_context *ctx, spf_array array);

/* Both parts as from test_small_integers. */
test_z *test_gaussian_integers(int64_t size, uint64_t seed);

typedef struct {
    int64_t row, col;
    test_z value;
} test_z_triplet;

#define Z_TRIPLETS(...) ((const test_z_triplet[]){__VA_ARGS__})
#define Z_REFERENCE(rows, cols, ...)                                                               \
    test_from_z_triplets(rows, cols, Z_TRIPLETS(__VA_ARGS__), TEST_COUNT(Z_TRIPLETS(__VA_ARGS__)))

/* As their real siblings. */
test_reference test_from_z_triplets(int64_t rows, int64_t cols, const test_z_triplet *triplets,
                                    int64_t count);
test_z_triplet *test_to_z_triplets(test_reference a);

static inline test_z test_value_z(test_reference a, int64_t k)
{
    return Z(a.values[k], test_imaginary(a, k));
}

/* The same real parts, with small random integers as imaginary parts; and with their opposites. */
test_reference test_with_imaginary_parts(test_reference a, uint64_t seed);
test_reference test_conjugated(test_reference a);

/* A X, for row-major blocks of that width. */
test_z *test_multiply_z(test_reference a, const test_z *x, int64_t width);

/* Within a tolerance relative to the magnitude. If a part of `wanted` is not finite, `got` only has
 * to have such a part too. */
bool test_is_close_z(test_z got, test_z wanted, double relative);

void test_expect_z_array(test_place place, spf_context *ctx, spf_array got, const test_z *wanted,
                         int64_t size, double relative);

#define EXPECT_Z_ARRAY(ctx, got, wanted, size, relative)                                           \
    test_expect_z_array(TEST_HERE, ctx, got, wanted, size, relative)
#define EXPECT_Z_VALUES(ctx, got, ...)                                                             \
    EXPECT_Z_ARRAY(ctx, got, Z_LIST(__VA_ARGS__), TEST_COUNT(Z_LIST(__VA_ARGS__)), 0)

#endif
