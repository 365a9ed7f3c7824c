#include "arrays.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

bool test_is_complex(spf_type type)
{
    return type == SPF_C64 || type == SPF_C128;
}

spf_type test_real_type(spf_type type)
{
    if (!test_is_complex(type))
        return type;
    return type == SPF_C64 ? SPF_F32 : SPF_F64;
}

spf_array test_parts(spf_array array)
{
    return (spf_array){array.data, array.size * (1 + test_is_complex(array.type)),
                       test_real_type(array.type)};
}

double test_round(spf_type type, double value)
{
    return test_real_type(type) == SPF_F32 ? (double)(float)value : value;
}

double test_epsilon(spf_type type)
{
    return test_real_type(type) == SPF_F32 ? (double)FLT_EPSILON : DBL_EPSILON;
}

double test_get(spf_array host, int64_t i)
{
    i *= 1 + test_is_complex(host.type);
    switch (test_real_type(host.type)) {
    case SPF_F32:
        return (double)((const float *)host.data)[i];
    case SPF_I32:
        return ((const int32_t *)host.data)[i];
    case SPF_I64:
        return (double)((const int64_t *)host.data)[i];
    default:
        return ((const double *)host.data)[i];
    }
}

double test_get_imaginary(spf_array host, int64_t i)
{
    return test_is_complex(host.type) ? test_get(test_parts(host), 2 * i + 1) : 0;
}

static void set_real(spf_array host, int64_t i, double value)
{
    switch (host.type) {
    case SPF_F32:
        ((float *)host.data)[i] = (float)value;
        break;
    case SPF_I32:
        ((int32_t *)host.data)[i] = (int32_t)value;
        break;
    case SPF_I64:
        ((int64_t *)host.data)[i] = (int64_t)value;
        break;
    default:
        ((double *)host.data)[i] = value;
    }
}

void test_set(spf_array host, int64_t i, double value)
{
    if (test_is_complex(host.type)) {
        i *= 2;
        set_real(test_parts(host), i + 1, 0);
    }
    set_real(test_parts(host), i, value);
}

spf_array test_host_array(spf_type type, const double *values, int64_t size)
{
    const spf_array host = {test_alloc(size, spf_type_size(type)), size, type};
    for (int64_t i = 0; values != NULL && i < size; i++)
        test_set(host, i, values[i]);
    return host;
}

spf_array test_host_pairs(spf_type type, const double *values, const double *imaginary,
                          int64_t size)
{
    const spf_array host = test_host_array(type, values, size);
    for (int64_t i = 0; test_is_complex(type) && imaginary != NULL && i < size; i++)
        test_set(test_parts(host), 2 * i + 1, imaginary[i]);
    return host;
}

typedef struct {
    spf_context *ctx;
    spf_array array;
} owned_array;

static void free_array(void *object)
{
    owned_array *owned = object;
    spf_array_free(owned->ctx, &owned->array);
}

spf_array test_zeros(spf_context *ctx, spf_type type, int64_t size)
{
    owned_array *owned = test_alloc(1, sizeof *owned);
    owned->ctx = ctx;
    EXPECT_OK(spf_array_alloc(ctx, type, size, &owned->array));
    test_defer(free_array, owned);
    return owned->array;
}

spf_array test_resident(spf_context *ctx, spf_array array)
{
    const spf_array copy = test_zeros(ctx, array.type, array.size);
    EXPECT_OK(spf_array_copy(ctx, array, copy));
    return copy;
}

spf_array test_upload(spf_context *ctx, spf_type type, const double *values, int64_t size)
{
    return test_resident(ctx, test_host_array(type, values, size));
}

spf_array test_filled(spf_context *ctx, spf_type type, int64_t size, double value)
{
    const spf_array host = test_host_array(type, NULL, size);
    for (int64_t i = 0; i < size; i++)
        test_set(host, i, value);
    return test_resident(ctx, host);
}

spf_array test_on_host(spf_context *ctx, spf_array array)
{
    const spf_array host = test_host_array(array.type, NULL, array.size);
    EXPECT_OK(spf_array_copy(ctx, array, host));
    return host;
}

double *test_download(spf_context *ctx, spf_array array)
{
    const spf_array host = test_on_host(ctx, array);
    if (array.type == SPF_F64)
        return host.data;
    double *values = test_alloc(array.size, sizeof *values);
    for (int64_t i = 0; i < array.size; i++)
        values[i] = test_get(host, i);
    return values;
}

double *test_small_integers(int64_t size, uint64_t seed)
{
    static const double choices[] = {-3, -2, -1, 1, 2, 3};
    double *values = test_alloc(size, sizeof *values);
    for (int64_t i = 0; i < size; i++)
        values[i] = choices[test_random_below(&seed, TEST_COUNT(choices))];
    return values;
}

double *test_reals(spf_type type, int64_t size, uint64_t seed)
{
    double *values = test_alloc(size, sizeof *values);
    for (int64_t i = 0; i < size; i++)
        values[i] = test_round(type, test_random_real(&seed));
    return values;
}

bool test_is_close(double got, double wanted, double tolerance)
{
    if (isnan(wanted))
        return isnan(got);
    return got == wanted || (isfinite(wanted) && fabs(got - wanted) <= tolerance);
}

void test_expect_close(test_place place, double got, double wanted, double relative)
{
    if (!test_is_close(got, wanted, relative * fabs(wanted)))
        test_fail_at(place, "got %.17g instead of %.17g", got, wanted);
}

void test_expect_array(test_place place, spf_context *ctx, spf_array got, const double *wanted,
                       int64_t size, double relative)
{
    const int mark = test_mark();
    if (got.size != size)
        test_fail_at(place, "%" PRId64 " elements instead of %" PRId64, got.size, size);
    const double *values = test_download(ctx, got);
    for (int64_t i = 0; i < size; i++)
        if (!test_is_close(values[i], test_round(got.type, wanted[i]), relative * fabs(wanted[i])))
            test_fail_at(place, "element %" PRId64 " is %.17g instead of %.17g", i, values[i],
                         wanted[i]);
    test_release_to(mark);
}

void test_expect_same_bits(test_place place, spf_context *ctx, spf_array got, spf_array wanted)
{
    const int mark = test_mark();
    const size_t size = spf_type_size(test_real_type(got.type));
    if (got.size != wanted.size || got.type != wanted.type)
        test_fail_at(place, "the arrays differ in size or type");
    got = test_parts(test_on_host(ctx, got));
    wanted = test_parts(test_on_host(ctx, wanted));
    for (size_t i = 0; i < (size_t)got.size; i++)
        if (memcmp((char *)got.data + i * size, (char *)wanted.data + i * size, size) != 0)
            test_fail_at(place, "number %zu is %a instead of %a", i, test_get(got, (int64_t)i),
                         test_get(wanted, (int64_t)i));
    test_release_to(mark);
}
