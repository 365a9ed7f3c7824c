/* Conversions keep every bit of both parts, and change the type where nothing is dropped. */
#include "suites.h"

#include <string.h>

static spf_array values_of(const spf_matrix *a)
{
    const spf_array values = test_host_array(spf_matrix_type(a), NULL, spf_matrix_nnz(a));
    EXPECT_OK(spf_matrix_to_csr(a, test_host_array(SPF_I64, NULL, spf_matrix_rows(a) + 1),
                                test_host_array(SPF_I32, NULL, values.size), values));
    return values;
}

/* Random bits, among which are NaNs with payloads, and some parts of -0. */
static spf_array random_bits(spf_type type, int64_t size)
{
    const spf_array values = test_host_array(type, NULL, size);
    uint64_t state = 1;
    for (size_t word = 0; word < (size_t)size * spf_type_size(type) / 8; word++) {
        const uint64_t bits = test_random(&state) | (word % 5 == 0 ? 0x7ff000007f800000U : 0);
        memcpy((char *)values.data + 8 * word, &bits, sizeof bits);
    }
    for (int64_t part = 0; part < 2 * size; part += 7)
        test_set(test_parts(values), part, -0.0);
    return values;
}

START_TEST(every_conversion_keeps_the_bits)
{
    static const char *const names[] = {"power law", "blocks", "small stencil", "no entries"};
    const test_cell cell = test_grid_cell(_i);
    for (int i = 0; i < TEST_COUNT(names); i++) {
        const test_reference r = test_shape(names[i]);
        const spf_array bits = random_bits(cell.type, r.nnz);
        spf_matrix *a = test_matrix(cell, r);
        spf_matrix *t = NULL;
        EXPECT_OK(spf_matrix_set_values(a, bits));
        for (spf_format format = SPF_FORMAT_AUTO; format <= test_last_format(); format++) {
            test_label(TEST_LABEL_STEP, "to %s", spf_format_name(format));
            EXPECT_SAME_BITS(cell.ctx, values_of(test_convert(a, format)), bits);
        }
        EXPECT_OK(spf_matrix_conjugate_transpose(a, &t));
        EXPECT_OK(spf_matrix_transpose(test_keep(t), &a));
        EXPECT_OK(spf_matrix_conjugate(test_keep(a)));
        EXPECT_SAME_BITS(cell.ctx, values_of(a), bits);
    }
}
END_TEST

static spf_status retype(const spf_matrix *a, spf_type type, spf_matrix **out)
{
    const spf_convert_options options = {.size = sizeof options, .value_type = type};
    return spf_convert(a, spf_matrix_format(a), &options, out);
}

START_TEST(any_type_becomes_either_complex_one)
{
    static const spf_type types[] = {SPF_C64, SPF_C128};
    const test_cell cell = test_grid_cell(_i);
    test_reference r = test_shape("small stencil");
    r.values = test_reals(cell.type, r.nnz, 1);
    r.imaginary = test_is_complex(cell.type) ? test_reals(cell.type, r.nnz, 2) : NULL;
    const spf_matrix *a = test_matrix(cell, r);
    for (spf_format format = SPF_FORMAT_CSR; format <= test_last_format(); format++)
        for (int i = 0; i < TEST_COUNT(types); i++) {
            spf_matrix *b = NULL;
            EXPECT_OK(retype(test_convert(a, format), types[i], &b));
            EXPECT(spf_matrix_type(test_keep(b)) == types[i]);
            EXPECT_MATRIX(b, r, 0);
        }
}
END_TEST

START_TEST(no_part_is_dropped_or_overflows)
{
    test_cell cell = test_backend_cell(_i);
    spf_matrix *b = NULL;
    EXPECT_INVALID(retype(test_matrix(cell, REFERENCE(1, 1, {0, 0, 1e39})), SPF_C64, &b),
                   "overflows");
    cell.type = SPF_C128;
    const spf_matrix *a = test_matrix(cell, Z_REFERENCE(2, 2, {0, 0, 1}, {1, 1, Z(1, 1e39)}));
    for (spf_format format = SPF_FORMAT_AUTO; format <= test_last_format(); format++) {
        const spf_convert_options real = {.size = sizeof real,
                                          .value_type = format % 2 == 0 ? SPF_F64 : SPF_F32};
        EXPECT_INVALID(spf_convert(a, format, &real, &b), "spf_matrix_real_part");
    }
    EXPECT_INVALID(retype(a, SPF_C64, &b), "element 1 overflows");
    EXPECT(b == NULL);
    EXPECT_INVALID(
        spf_array_copy(cell.ctx, Z_VECTOR(cell, Z(1, 2)), test_zeros(cell.ctx, SPF_F64, 1)),
        "c128");
}
END_TEST

START_TEST(the_profile_counts_both_parts)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_matrix *a = test_matrix(cell, Z_REFERENCE(2, 2, {0, 1, Z(1, 2)}, {1, 0, Z(1, -2)}));
    spf_profile profile = SPF_PROFILE_INIT;
    EXPECT_OK(spf_matrix_profile(a, NULL, &profile));
    EXPECT(profile.format_bytes[SPF_FORMAT_CSR] ==
           3 * (cell.wide ? 8 : 4) + 2 * (4 + (int64_t)spf_type_size(cell.type)));
}
END_TEST

Suite *convert_suite(void)
{
    Suite *suite = suite_create("convert");
    test_add_complex_grid(suite, every_conversion_keeps_the_bits);
    test_add_typed_grid(suite, any_type_becomes_either_complex_one);
    test_add_backends(suite, no_part_is_dropped_or_overflows);
    test_add_complex_csr_grid(suite, the_profile_counts_both_parts);
    return suite;
}
