/* Moving numbers to and from a context. On the host a test holds every type as double, and a
 * complex element by its real part; complex_values.h has whole ones. */
#ifndef TESTS_SUPPORT_ARRAYS_H
#define TESTS_SUPPORT_ARRAYS_H

#include "grid.h"

/* A list of doubles, and its length. */
#define NUMBERS(...) ((const double[]){__VA_ARGS__})
#define NUMBER_COUNT(...) TEST_COUNT(NUMBERS(__VA_ARGS__))

/* A vector of the cell's type, and an array of 32-bit indices, in the cell's memory. */
#define VECTOR(cell, ...)                                                                          \
    test_upload((cell).ctx, (cell).type, NUMBERS(__VA_ARGS__), NUMBER_COUNT(__VA_ARGS__))
#define INDICES(cell, ...)                                                                         \
    test_upload((cell).ctx, SPF_I32, NUMBERS(__VA_ARGS__), NUMBER_COUNT(__VA_ARGS__))

bool test_is_complex(spf_type type);
/* The type of a complex type's parts. Any other is its own. */
spf_type test_real_type(spf_type type);
/* The same memory as reals, two to a complex element. */
spf_array test_parts(spf_array array);

double test_round(spf_type type, double value);
double test_epsilon(spf_type type);

/* Elements of an array in host memory. */
double test_get(spf_array host, int64_t i);
double test_get_imaginary(spf_array host, int64_t i);
void test_set(spf_array host, int64_t i, double value);

/* New arrays: in host memory (zeros if `values` is NULL), and in the context's. */
spf_array test_host_array(spf_type type, const double *values, int64_t size);
/* A real type leaves out `imaginary`, which may be NULL too. */
spf_array test_host_pairs(spf_type type, const double *values, const double *imaginary,
                          int64_t size);
spf_array test_zeros(spf_context *ctx, spf_type type, int64_t size);
spf_array test_filled(spf_context *ctx, spf_type type, int64_t size, double value);
spf_array test_upload(spf_context *ctx, spf_type type, const double *values, int64_t size);
spf_array test_resident(spf_context *ctx, spf_array array);

/* Copies on the host, in the array's own type and as doubles. */
spf_array test_on_host(spf_context *ctx, spf_array array);
double *test_download(spf_context *ctx, spf_array array);

/* Random numbers on the host: from -3 to 3 but not 0, and in (-1, 1) rounded to the type. */
double *test_small_integers(int64_t size, uint64_t seed);
double *test_reals(spf_type type, int64_t size, uint64_t seed);

/* Whether `got` is within `tolerance` of `wanted`; Inf matches only itself, and NaN only NaN. */
bool test_is_close(double got, double wanted, double tolerance);

void test_expect_close(test_place place, double got, double wanted, double relative);
void test_expect_array(test_place place, spf_context *ctx, spf_array got, const double *wanted,
                       int64_t size, double relative);
void test_expect_same_bits(test_place place, spf_context *ctx, spf_array got, spf_array wanted);

/* Tolerances are relative to each wanted number, and 0 asks for equality. EXPECT_ARRAY and
 * EXPECT_VALUES round the wanted numbers to the array's type first. */
#define EXPECT_CLOSE(got, wanted, relative) test_expect_close(TEST_HERE, got, wanted, relative)
#define EXPECT_ARRAY(ctx, got, wanted, size, relative)                                             \
    test_expect_array(TEST_HERE, ctx, got, wanted, size, relative)
#define EXPECT_VALUES(ctx, got, ...)                                                               \
    EXPECT_ARRAY(ctx, got, NUMBERS(__VA_ARGS__), NUMBER_COUNT(__VA_ARGS__), 0)
#define EXPECT_SAME_BITS(ctx, got, wanted) test_expect_same_bits(TEST_HERE, ctx, got, wanted)

#endif
