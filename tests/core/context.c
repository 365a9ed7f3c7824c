/* Contexts, names and the version. */
#include "suites.h"

#include <stdio.h>

START_TEST(a_context_describes_itself)
{
    spf_context *ctx = test_backend_context(_i);
    const bool gpu = spf_context_backend(ctx) == SPF_BACKEND_CUDA;
    EXPECT(gpu ? spf_context_device(ctx) >= 0 : spf_context_device(ctx) == -1);
    EXPECT(spf_context_device_name(ctx)[0] != '\0');
    EXPECT(spf_context_stream(ctx) == NULL);
    EXPECT_OK(spf_context_set_threads(ctx, 7));
    EXPECT_INVALID(spf_context_set_threads(ctx, -1), "-1");
    EXPECT_INVALID(spf_context_set_threads(ctx, 1025), "1025");
    EXPECT(spf_context_threads(ctx) == 7);
    EXPECT_OK(spf_context_set_threads(ctx, 0));
    EXPECT(spf_context_threads(ctx) >= 1);
    EXPECT_OK(spf_context_synchronize(ctx));
}
END_TEST

START_TEST(auto_takes_the_gpu_if_there_is_one)
{
    EXPECT(spf_context_backend(test_context(SPF_BACKEND_AUTO)) ==
           (test_has_gpu() ? SPF_BACKEND_CUDA : SPF_BACKEND_CPU));
}
END_TEST

START_TEST(a_missing_gpu_is_never_replaced_by_the_cpu)
{
    spf_context *ctx = test_context(SPF_BACKEND_CPU);
    EXPECT_ERROR(spf_context_set_stream(ctx, ctx), SPF_ERROR_UNSUPPORTED, "CPU");
    EXPECT_ERROR(spf_context_create_on_device(spf_device_count(), &ctx), SPF_ERROR_NO_DEVICE, "");
    EXPECT(ctx == NULL);
    if (!test_has_gpu())
        EXPECT_ERROR(spf_context_create(SPF_BACKEND_CUDA, &ctx), SPF_ERROR_NO_DEVICE, "");
    EXPECT_INVALID(spf_context_create_on_device(-1, &ctx), "-1");
    EXPECT_INVALID(spf_context_create((spf_backend)3, &ctx), "3");
}
END_TEST

START_TEST(a_matrix_keeps_its_context_alive)
{
    const test_cell cell = test_grid_cell(_i);
    const test_reference reference = test_shape("tall");
    const int mark = test_mark();
    test_cell brief = cell;
    spf_matrix *survivor = NULL;
    brief.ctx = test_context(cell.backend);
    EXPECT_OK(spf_convert(test_matrix(brief, reference), cell.format, NULL, &survivor));
    test_release_to(mark);
    EXPECT(spf_matrix_context(test_keep(survivor)) == brief.ctx);
    EXPECT_PRODUCT(SPF_NO_TRANSPOSE, 1, survivor, 0, reference);
}
END_TEST

START_TEST(enumerations_have_names)
{
    char version[32];
    snprintf(version, sizeof version, "%d.%d.%d", SPF_VERSION_MAJOR, SPF_VERSION_MINOR,
             SPF_VERSION_PATCH);
    ck_assert_str_eq(spf_version(), version);
    ck_assert_str_eq(spf_status_name(SPF_ERROR_OUT_OF_MEMORY), "out of memory");
    ck_assert_str_eq(spf_backend_name(SPF_BACKEND_CUDA), "cuda");
    ck_assert_str_eq(spf_type_name(SPF_F64), "f64");
    ck_assert_str_eq(spf_format_name(SPF_FORMAT_PACKED), "packed");
    for (spf_status status = SPF_OK; status <= SPF_ERROR_COMMUNICATION; status++)
        ck_assert_str_ne(spf_status_name(status), "unknown");
    for (spf_part part = SPF_PART_ALL; part <= SPF_PART_STRICT_UPPER; part++)
        ck_assert_str_ne(spf_part_name(part), "unknown");
    for (spf_norm norm = SPF_NORM_ONE; norm <= SPF_NORM_FROBENIUS; norm++)
        ck_assert_str_ne(spf_norm_name(norm), "unknown");
}
END_TEST

START_TEST(a_value_outside_its_enumeration_is_unknown)
{
    const int value = _i == 0 ? -1 : 99;
    const char *const names[] = {spf_status_name((spf_status)value),
                                 spf_backend_name((spf_backend)value),
                                 spf_type_name((spf_type)value),
                                 spf_format_name((spf_format)value),
                                 spf_transpose_name((spf_transpose)value),
                                 spf_norm_name((spf_norm)value),
                                 spf_part_name((spf_part)value)};
    for (int i = 0; i < TEST_COUNT(names); i++)
        ck_assert_str_eq(names[i], "unknown");
    EXPECT(spf_type_size((spf_type)value) == 0);
}
END_TEST

Suite *context_suite(void)
{
    Suite *suite = suite_create("context");
    test_add_backends(suite, a_context_describes_itself);
    test_add(suite, auto_takes_the_gpu_if_there_is_one);
    test_add(suite, a_missing_gpu_is_never_replaced_by_the_cpu);
    test_add_grid(suite, a_matrix_keeps_its_context_alive);
    test_add(suite, enumerations_have_names);
    test_add_loop(suite, a_value_outside_its_enumeration_is_unknown, 2);
    return suite;
}
