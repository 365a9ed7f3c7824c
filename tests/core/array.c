/* Allocating, slicing and copying arrays. */
#include "suites.h"

START_TEST(new_arrays_are_zero)
{
    spf_context *ctx = test_backend_context(_i);
    for (spf_type type = SPF_F32; type <= SPF_I64; type++) {
        const int mark = test_mark();
        test_filled(ctx, type, 1000, 7);
        test_release_to(mark);
        EXPECT_SAME_BITS(ctx, test_zeros(ctx, type, 1000), test_host_array(type, NULL, 1000));
    }
}
END_TEST

START_TEST(freeing_empties_the_view)
{
    spf_context *ctx = test_backend_context(_i);
    spf_array array;
    EXPECT_OK(spf_array_alloc(ctx, SPF_F32, 5, &array));
    spf_array_free(ctx, &array);
    EXPECT(array.data == NULL && array.size == 0);
    spf_array_free(ctx, &array);
}
END_TEST

START_TEST(an_impossible_array_is_refused)
{
    spf_context *ctx = test_backend_context(_i);
    spf_array array;
    EXPECT_INVALID(spf_array_alloc(ctx, SPF_F64, -1, &array), "-1");
    EXPECT_INVALID(spf_array_alloc(ctx, (spf_type)9, 1, &array), "type");
    EXPECT_ERROR(spf_array_alloc(ctx, SPF_F64, INT64_MAX, &array), SPF_ERROR_OUT_OF_MEMORY,
                 "bytes");
    EXPECT(array.data == NULL && array.size == 0);
}
END_TEST

START_TEST(a_slice_is_a_checked_view)
{
    spf_context *ctx = test_backend_context(_i);
    const spf_array array = test_upload(ctx, SPF_F32, NUMBERS(1, 2, 3, 4, 5), 5);
    const int64_t outside[][2] = {{-1, 1}, {0, -1}, {4, 2}, {6, 0}, {1, INT64_MAX}, {INT64_MAX, 1}};
    EXPECT_OK(spf_array_copy(ctx, spf_array_slice(array, 3, 2), spf_array_slice(array, 1, 2)));
    EXPECT_VALUES(ctx, array, 1, 4, 5, 4, 5);
    EXPECT(spf_array_slice(array, 5, 0).size == 0);
    for (int i = 0; i < TEST_COUNT(outside); i++) {
        const spf_array slice = spf_array_slice(array, outside[i][0], outside[i][1]);
        EXPECT_INVALID(spf_array_copy(ctx, slice, slice), "-1");
    }
    EXPECT_INVALID(spf_array_copy(ctx, spf_array_slice(array, 0, 3), spf_array_slice(array, 2, 3)),
                   "overlap");
}
END_TEST

/* Bits 0 and 1 of the variant put an array in the context's memory, and bit 2 widens the source. */
START_TEST(indices_change_width_between_any_memories)
{
    spf_context *ctx = test_backend_context(_i);
    const double *values = NUMBERS(INT32_MIN, -1, 0, INT32_MAX);
    for (unsigned variant = 0; variant < 8; variant++) {
        spf_array from = test_host_array((variant & 4) != 0 ? SPF_I64 : SPF_I32, values, 4);
        spf_array to = test_host_array((variant & 4) != 0 ? SPF_I32 : SPF_I64, NULL, 4);
        from = (variant & 1) != 0 ? test_resident(ctx, from) : from;
        to = (variant & 2) != 0 ? test_resident(ctx, to) : to;
        EXPECT_OK(spf_array_copy(ctx, from, to));
        EXPECT_ARRAY(ctx, to, values, 4, 0);
    }
}
END_TEST

START_TEST(a_copy_that_would_lose_something_writes_nothing)
{
    spf_context *ctx = test_backend_context(_i);
    const spf_array to = test_filled(ctx, SPF_I32, 2, 7);
    EXPECT_INVALID(spf_array_copy(ctx, test_host_array(SPF_I64, NUMBERS(1, 0x1p31), 2), to),
                   "element 1");
    EXPECT_INVALID(spf_array_copy(ctx, test_host_array(SPF_I64, NUMBERS(-0x1p31 - 1, 0), 2), to),
                   "element 0");
    EXPECT_INVALID(spf_array_copy(ctx, test_host_array(SPF_F32, NULL, 2), to), "type");
    EXPECT_INVALID(spf_array_copy(ctx, test_host_array(SPF_I32, NULL, 3), to), "elements");
    EXPECT_VALUES(ctx, to, 7, 7);
}
END_TEST

Suite *array_suite(void)
{
    Suite *suite = suite_create("array");
    test_add_backends(suite, new_arrays_are_zero);
    test_add_backends(suite, freeing_empties_the_view);
    test_add_backends(suite, an_impossible_array_is_refused);
    test_add_backends(suite, a_slice_is_a_checked_view);
    test_add_backends(suite, indices_change_width_between_any_memories);
    test_add_backends(suite, a_copy_that_would_lose_something_writes_nothing);
    return suite;
}
