/* Changing format and value type. */
#include "suites.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Zeros, infinities, a subnormal, and quiet and signalling NaNs with payloads. With `only` they are
 * all the values, so few that a dictionary would hold them; otherwise random bits come between. */
static spf_array special_values(spf_type type, int64_t count, bool only)
{
    static const uint64_t doubles[] = {
        0, 0x8000000000000000, 0x7ff0000000000000, 0xfff0000000000000,
        1, 0x7ff8000000000123, 0x7ff0000000000001, 0xffffffffffffffff};
    static const uint32_t floats[] = {0, 0x80000000, 0x7f800000, 0xff800000,
                                      1, 0x7fc00123, 0x7f800001, 0xffffffff};
    const spf_array values = test_host_array(type, NULL, count);
    const size_t size = spf_type_size(type);
    uint64_t state = 5;
    for (int64_t k = 0; k < count; k++) {
        const uint64_t random = test_random(&state);
        const void *special =
            type == SPF_F32 ? (const void *)&floats[random % 8] : &doubles[random % 8];
        memcpy((char *)values.data + (size_t)k * size, only || k % 2 == 0 ? special : &random,
               size);
    }
    return values;
}

START_TEST(every_pair_of_formats_keeps_every_bit)
{
    const test_cell cell = test_grid_cell(_i);
    for (test_shapes shapes = {.largest = TEST_MEDIUM}; test_next_shape(&shapes);) {
        const test_reference r = shapes.matrix;
        const spf_array offsets = spf_array_i64(r.offsets, r.rows + 1);
        const spf_array columns = spf_array_i32(r.columns, r.nnz);
        const spf_array values = special_values(cell.type, r.nnz, (shapes.next + _i) % 2 == 0);
        spf_matrix *a = NULL;
        EXPECT_OK(spf_matrix_from_csr(cell.ctx, r.rows, r.cols, offsets, columns, values, 0, &a));
        const spf_matrix *source = test_convert(test_keep(a), cell.format);
        for (spf_format format = SPF_FORMAT_CSR; format <= test_last_format(); format++) {
            test_label(TEST_LABEL_STEP, "to %s", spf_format_name(format));
            const spf_matrix *b = test_convert(source, format);
            const spf_array got[] = {test_host_array(SPF_I64, NULL, r.rows + 1),
                                     test_host_array(SPF_I32, NULL, r.nnz),
                                     test_host_array(cell.type, NULL, r.nnz)};
            EXPECT(spf_matrix_format(b) == format && spf_matrix_cols(b) == r.cols);
            EXPECT_OK(spf_matrix_to_csr(b, got[0], got[1], got[2]));
            EXPECT_SAME_BITS(cell.ctx, got[0], offsets);
            EXPECT_SAME_BITS(cell.ctx, got[1], columns);
            EXPECT_SAME_BITS(cell.ctx, got[2], values);
        }
    }
}
END_TEST

static spf_matrix *convert_with(const spf_matrix *a, spf_format format, spf_convert_options options)
{
    spf_matrix *b = NULL;
    options.size = sizeof options;
    EXPECT_OK(spf_convert(a, format, &options, &b));
    return test_keep(b);
}

START_TEST(hyb_takes_any_width)
{
    static const int64_t widths[] = {0, SPF_HYB_WIDTH_ZERO, 1, 5, 600, INT64_MAX};
    const test_cell cell = test_grid_cell(_i);
    for (test_shapes shapes = {.largest = TEST_MEDIUM}; test_next_shape(&shapes);) {
        const spf_matrix *a = test_matrix(cell, shapes.matrix);
        for (int i = 0; i < (test_is_quick() ? 2 : TEST_COUNT(widths)); i++) {
            const spf_matrix *b =
                convert_with(a, SPF_FORMAT_HYB, (spf_convert_options){.hyb_width = widths[i]});
            test_label(TEST_LABEL_STEP, "width %g", (double)widths[i]);
            EXPECT_MATRIX(b, shapes.matrix, 0);
            EXPECT_PRODUCT(SPF_NO_TRANSPOSE, 2, b, 3, shapes.matrix);
        }
    }
}
END_TEST

START_TEST(the_value_type_can_change)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_type other = cell.type == SPF_F32 ? SPF_F64 : SPF_F32;
    test_reference r = test_shape("tall");
    r.values = test_reals(cell.type, r.nnz, 6);
    r.values[0] = -(double)INFINITY;
    r.values[1] = (double)NAN;
    r.values[2] = -0.0;
    const spf_matrix *b =
        convert_with(test_matrix(cell, r), cell.format, (spf_convert_options){.value_type = other});
    EXPECT(spf_matrix_type(b) == other);
    EXPECT_MATRIX(b, r, 0);
    EXPECT_PRODUCT(SPF_NO_TRANSPOSE, 1, b, 0, test_entries(b));
}
END_TEST

START_TEST(narrowing_refuses_overflow)
{
    test_cell cell = test_grid_cell(_i);
    const spf_convert_options options = {.size = sizeof options, .value_type = SPF_F32};
    spf_matrix *b = NULL;
    cell.type = SPF_F64;
    EXPECT_INVALID(spf_convert(test_matrix(cell, REFERENCE(1, 2, {0, 0, 1}, {0, 1, -1e39})),
                               cell.format, &options, &b),
                   "overflows");
    /* This rounds down to the largest float. */
    const test_reference largest = REFERENCE(1, 1, {0, 0, 0x1.fffffefp127});
    EXPECT_MATRIX(convert_with(test_matrix(cell, largest), cell.format, options), largest, 0);
}
END_TEST

static int64_t one_long_row(int64_t row)
{
    return row == 7 ? 32769 : 0;
}

START_TEST(too_much_padding_is_refused_with_its_cost)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_matrix *a = test_matrix(cell, test_with_row_lengths(65536, 65536, one_long_row));
    const spf_convert_options wide_hyb = {.size = sizeof wide_hyb, .hyb_width = 30000};
    spf_profile profile = SPF_PROFILE_INIT;
    spf_matrix *b = test_alloc(1, 1);
    char bytes[32];
    EXPECT_OK(spf_matrix_profile(a, NULL, &profile));
    EXPECT(profile.format_bytes[SPF_FORMAT_ELL] >=
           65536LL * 32769 * (4 + (int64_t)spf_type_size(cell.type)));
    snprintf(bytes, sizeof bytes, "%lld bytes", (long long)profile.format_bytes[SPF_FORMAT_ELL]);
    EXPECT_ERROR(spf_convert(a, SPF_FORMAT_ELL, NULL, &b), SPF_ERROR_SIZE_LIMIT, bytes);
    EXPECT_ERROR(spf_convert(a, SPF_FORMAT_ELL, NULL, &b), SPF_ERROR_SIZE_LIMIT, "HYB");
    EXPECT_ERROR(spf_convert(a, SPF_FORMAT_HYB, &wide_hyb, &b), SPF_ERROR_SIZE_LIMIT, "bytes");
    EXPECT(b == NULL);
    EXPECT(spf_matrix_bytes(convert_with(a, SPF_FORMAT_HYB, (spf_convert_options){0})) < 4 << 20);
}
END_TEST

START_TEST(the_padding_limit_is_exact)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_matrix *a = test_matrix(cell, REFERENCE(2, 2, {0, 0, 1}, {0, 1, 2}));
    const spf_convert_options tight = {.size = sizeof tight, .ell_padding_limit = 1.99};
    spf_matrix *b = NULL;
    EXPECT_ERROR(spf_convert(a, SPF_FORMAT_ELL, &tight, &b), SPF_ERROR_SIZE_LIMIT, "1.99");
    convert_with(a, SPF_FORMAT_ELL, (spf_convert_options){.ell_padding_limit = 2});
}
END_TEST

static int64_t longer_at_the_end(int64_t row)
{
    return row == (1 << 21) - 1 ? 3 : 1;
}

START_TEST(the_last_of_many_rows_sets_the_ell_width)
{
    const test_cell cell = {
        .ctx = test_backend_context(_i), .type = SPF_F32, .format = SPF_FORMAT_CSR};
    const test_reference r = test_with_row_lengths(1 << 21, 1 << 21, longer_at_the_end);
    const spf_matrix *a =
        convert_with(test_matrix(cell, r), SPF_FORMAT_ELL, (spf_convert_options){0});
    spf_ell_view view = SPF_ELL_VIEW_INIT;
    EXPECT_OK(spf_matrix_ell_view(a, &view));
    EXPECT(view.width == 3);
    EXPECT_MATRIX(a, r, 0);
}
END_TEST

START_TEST(bad_options_are_refused)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_matrix *a = test_matrix(cell, test_laplacian(2));
    const size_t size = sizeof(spf_convert_options);
    const struct {
        spf_convert_options options;
        const char *words;
    } cases[] = {
        {{.size = 0}, "_INIT"},
        {{.size = size, .hyb_width = -2}, "width"},
        {{.size = size, .ell_padding_limit = 0.5}, "padding"},
        {{.size = size, .ell_padding_limit = (double)NAN}, "padding"},
        {{.size = size, .expected_products = -1}, "products"},
        {{.size = size, .value_type = SPF_I32}, "i32"},
        {{.size = size, .allowed_formats = 1U << 20}, "allowed"},
    };
    spf_profile profile = SPF_PROFILE_INIT;
    spf_matrix *b = NULL;
    for (int i = 0; i < TEST_COUNT(cases); i++) {
        EXPECT_INVALID(spf_convert(a, SPF_FORMAT_CSR, &cases[i].options, &b), cases[i].words);
        EXPECT_INVALID(spf_matrix_profile(a, &cases[i].options, &profile), cases[i].words);
    }
    EXPECT_INVALID(spf_convert(a, (spf_format)6, NULL, &b), "format");
    EXPECT_INVALID(spf_convert(a, (spf_format)-1, NULL, &b), "format");
}
END_TEST

START_TEST(options_from_a_later_version_work_until_a_new_field_is_set)
{
    const spf_matrix *a = test_matrix(test_grid_cell(_i), test_laplacian(2));
    struct {
        spf_convert_options known;
        int64_t added;
    } later = {{.size = sizeof later}, 0};
    spf_matrix *b = NULL;
    EXPECT_OK(spf_convert(a, SPF_FORMAT_COO, &later.known, &b));
    test_keep(b);
    later.added = 1;
    EXPECT_ERROR(spf_convert(a, SPF_FORMAT_COO, &later.known, &b), SPF_ERROR_UNSUPPORTED,
                 "version");
}
END_TEST

Suite *convert_suite(void)
{
    Suite *suite = suite_create("convert");
    test_add_csr_grid(suite, hyb_takes_any_width);
    test_add_grid(suite, the_value_type_can_change);
    if (test_is_quick())
        return suite;
    test_add_grid(suite, every_pair_of_formats_keeps_every_bit);
    test_add_grid(suite, narrowing_refuses_overflow);
    test_add_csr_grid(suite, too_much_padding_is_refused_with_its_cost);
    test_add_csr_grid(suite, the_padding_limit_is_exact);
    test_add_backends(suite, the_last_of_many_rows_sets_the_ell_width);
    test_add_csr_grid(suite, bad_options_are_refused);
    test_add_csr_grid(suite, options_from_a_later_version_work_until_a_new_field_is_set);
    return suite;
}
