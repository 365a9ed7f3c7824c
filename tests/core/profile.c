/* The row profile, the sizes it predicts, and SPF_FORMAT_AUTO. */
#include "backend/context.h"
#include "suites.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static spf_profile profile_of(const spf_matrix *a, const spf_convert_options *options)
{
    spf_profile profile = SPF_PROFILE_INIT;
    EXPECT_OK(spf_matrix_profile(a, options, &profile));
    return profile;
}

static void expect_statistics(const spf_profile *got, test_reference r)
{
    int64_t histogram[SPF_PROFILE_BINS] = {0};
    int64_t shortest = r.nnz;
    const double mean = r.rows > 0 ? (double)r.nnz / (double)r.rows : 0;
    double variance = 0;
    for (int64_t i = 0; i < r.rows; i++) {
        const int64_t length = r.offsets[i + 1] - r.offsets[i];
        int bin = 0;
        while (length >> bin != 0)
            bin++;
        histogram[bin]++;
        shortest = length < shortest ? length : shortest;
        variance += ((double)length - mean) * ((double)length - mean) / (double)r.rows;
    }
    EXPECT(got->min_row_length == shortest && got->max_row_length == test_longest_row(r));
    EXPECT(got->empty_rows == histogram[0]);
    EXPECT(memcmp(got->histogram, histogram, sizeof histogram) == 0);
    EXPECT_CLOSE(got->mean_row_length, mean, 1e-15);
    EXPECT_CLOSE(got->row_length_deviation, sqrt(variance), 1e-9);
}

static void expect_structure(const spf_profile *got, test_reference r)
{
    int64_t bandwidth = 0;
    double mirrored = 0;
    double equal = 0;
    for (int64_t row = 0; row < r.rows; row++)
        for (int64_t k = r.offsets[row]; k < r.offsets[row + 1]; k++) {
            const int64_t mirror = r.columns[k] < r.rows ? test_find(r, r.columns[k], row) : -1;
            bandwidth = spfi_max(bandwidth, llabs(r.columns[k] - row));
            mirrored += mirror >= 0;
            equal += mirror >= 0 && r.values[mirror] == r.values[k];
        }
    EXPECT(got->bandwidth == bandwidth);
    EXPECT(got->pattern_symmetry == (r.nnz > 0 ? mirrored / (double)r.nnz : 1));
    EXPECT(got->value_symmetry == (r.nnz > 0 ? equal / (double)r.nnz : 1));
}

static void expect_diagonal(const spf_profile *got, test_reference r)
{
    int64_t zero = 0;
    int64_t missing = 0;
    for (int64_t i = 0; i < spfi_min(r.rows, r.cols); i++) {
        const int64_t position = test_find(r, i, i);
        missing += position < 0;
        zero += position >= 0 && r.values[position] == 0;
    }
    EXPECT(got->zero_diagonals == zero && got->missing_diagonals == missing);
}

START_TEST(the_profile_describes_the_rows)
{
    const test_cell cell = test_grid_cell(_i);
    const test_size largest = cell.format == SPF_FORMAT_CSR && cell.wide ? TEST_LARGE : TEST_SMALL;
    for (test_shapes shapes = {.largest = largest}; test_next_shape(&shapes);) {
        const spf_profile profile = profile_of(test_matrix(cell, shapes.matrix), NULL);
        expect_statistics(&profile, shapes.matrix);
        expect_structure(&profile, shapes.matrix);
        expect_diagonal(&profile, shapes.matrix);
    }
}
END_TEST

START_TEST(mirrors_are_compared_by_their_bits)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_profile profile =
        profile_of(test_matrix(cell, REFERENCE(3, 3, {0, 1, 0}, {1, 0, -0.0}, {0, 2, NAN},
                                               {2, 0, NAN}, {2, 1, 1})),
                   NULL);
    EXPECT(profile.pattern_symmetry == 0.8 && profile.value_symmetry == 0.4);
}
END_TEST

START_TEST(an_older_struct_keeps_what_follows_it)
{
    const test_cell cell = test_grid_cell(_i);
    spf_profile profile = {.size = offsetof(spf_profile, bandwidth), .bandwidth = -7};
    EXPECT_OK(spf_matrix_profile(test_matrix(cell, test_laplacian(4)), NULL, &profile));
    EXPECT(profile.max_row_length == 5 && profile.bandwidth == -7 && profile.value_symmetry == 0);
    profile = (spf_profile){.size = offsetof(spf_profile, zero_diagonals), .block_size = -7};
    EXPECT_OK(spf_matrix_profile(test_matrix(cell, test_laplacian(4)), NULL, &profile));
    EXPECT(profile.bandwidth == 4 && profile.block_size == -7);
}
END_TEST

START_TEST(stored_zeros_on_the_diagonal_are_told_from_gaps)
{
    const test_cell cell = test_grid_cell(_i);
    const test_reference tall = REFERENCE(8, 6, {0, 0, 0}, {0, 3, 0}, {1, 1, -0.0}, {2, 0, 1},
                                          {2, 5, 1}, {3, 3, NAN}, {4, 4, 1e-30}, {7, 5, 1});
    for (int wide = 0; wide < 2; wide++) {
        const spf_profile profile =
            profile_of(test_matrix(cell, wide ? test_transposed(tall) : tall), NULL);
        EXPECT(profile.zero_diagonals == 2 && profile.missing_diagonals == 2);
    }
}
END_TEST

START_TEST(an_imaginary_diagonal_entry_is_no_zero)
{
    test_reference r = REFERENCE(4, 4, {0, 0, 0}, {1, 1, 0}, {2, 2, 1});
    r.imaginary = (double[]){1, 0, 0};
    const spf_profile profile = profile_of(test_matrix(test_grid_cell(_i), r), NULL);
    EXPECT(profile.zero_diagonals == 1 && profile.missing_diagonals == 1);
}
END_TEST

static int64_t block_size_of(test_cell cell, const char *spec)
{
    spf_matrix *a = NULL;
    test_label(TEST_LABEL_SHAPE, "%s", spec);
    EXPECT_OK(spf_gallery_matrix(cell.ctx, spec, NULL, cell.type, &a));
    return profile_of(test_convert(test_keep(a), cell.format), NULL).block_size;
}

START_TEST(the_block_size_is_the_unknowns_at_a_node)
{
    const test_cell cell = test_grid_cell(_i);
    EXPECT(block_size_of(cell, "elasticity:n=200") == 3);
    EXPECT(block_size_of(cell, "diffusion3d:n=6") == 1);
}
END_TEST

static bool reordering_pays(spf_context *ctx, const char *spec)
{
    spf_matrix *a = NULL;
    test_label(TEST_LABEL_SHAPE, "%s", spec);
    EXPECT_OK(spf_gallery_matrix(ctx, spec, NULL, SPF_F64, &a));
    return profile_of(test_keep(a), NULL).reordering_pays != 0;
}

START_TEST(reordering_pays_for_a_scattered_mesh_alone)
{
    spf_context *ctx = test_backend_context(_i);
    EXPECT(!reordering_pays(ctx, "mesh3d:n=10000,ordering=shuffled"));
    ctx->machine.near_bytes = 0;
    EXPECT(reordering_pays(ctx, "mesh3d:n=60000,ordering=shuffled"));
    EXPECT(reordering_pays(ctx, "elasticity:n=20000,ordering=shuffled"));
    EXPECT(!reordering_pays(ctx, "mesh3d:n=60000"));
    EXPECT(!reordering_pays(ctx, "diffusion3d:n=45"));
    EXPECT(!reordering_pays(ctx, "random:n=80000"));
    EXPECT(!reordering_pays(ctx, "rmat:n=65536"));
}
END_TEST

START_TEST(predicted_bytes_are_what_a_conversion_takes)
{
    const test_cell cell = test_grid_cell(_i);
    for (test_shapes shapes = {.largest = TEST_MEDIUM}; test_next_shape(&shapes);) {
        const test_reference r = shapes.matrix;
        const spf_matrix *a = test_matrix(cell, r);
        const spf_profile profile = profile_of(a, NULL);
        /* A partition adds at most 5%, and a little on any matrix. */
        const double partition = 0.05 * (double)profile.format_bytes[SPF_FORMAT_CSR] + 1024;
        EXPECT(profile.format_bytes[SPF_FORMAT_CSR] ==
               (r.rows + 1) * (cell.wide ? 8 : 4) +
                   r.nnz * (4 + (int64_t)spf_type_size(cell.type)));
        EXPECT(profile.format_padding[SPF_FORMAT_ELL] >= r.rows * test_longest_row(r) - r.nnz);
        for (spf_format format = SPF_FORMAT_CSR; format <= SPF_FORMAT_HYB; format++) {
            spf_matrix *b = NULL;
            EXPECT_OK(spf_convert(a, format, NULL, &b));
            const int64_t extra = spf_matrix_bytes(test_keep(b)) - profile.format_bytes[format];
            EXPECT_MSG(extra >= 0 && (double)extra <= partition,
                       "%s takes %lld bytes more than predicted", spf_format_name(format),
                       (long long)extra);
        }
    }
}
END_TEST

START_TEST(auto_follows_the_recommendation)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_convert_options options = {.size = sizeof options, .expected_products = 1000000};
    for (test_shapes shapes = {.largest = TEST_MEDIUM}; test_next_shape(&shapes);) {
        const spf_matrix *a = test_matrix(cell, shapes.matrix);
        const spf_profile profile = profile_of(a, &options);
        spf_matrix *b = NULL;
        EXPECT_OK(spf_convert(a, SPF_FORMAT_AUTO, &options, &b));
        EXPECT(spf_matrix_format(test_keep(b)) == profile.recommended);
        EXPECT(profile.reason[0] != '\0' && spf_matrix_format_reason(a)[0] == '\0');
        EXPECT(strcmp(spf_matrix_format_reason(b), profile.reason) == 0);
        EXPECT_PRODUCT(SPF_NO_TRANSPOSE, 1, b, 0, shapes.matrix);
    }
}
END_TEST

START_TEST(auto_keeps_to_the_options)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_matrix *a = test_matrix(cell, test_shape("arrow"));
    spf_convert_options options = {.size = sizeof options, .expected_products = 1};
    spf_matrix *b = NULL;
    EXPECT(profile_of(a, &options).recommended == SPF_FORMAT_CSR);
    for (spf_format format = SPF_FORMAT_CSR; format <= test_last_format(); format++) {
        options.allowed_formats = SPF_FORMAT_BIT(format);
        EXPECT(profile_of(a, &options).recommended == format);
    }
    options.allowed_formats = SPF_FORMAT_BIT(SPF_FORMAT_ELL);
    options.ell_padding_limit = 3;
    EXPECT_ERROR(spf_convert(a, SPF_FORMAT_AUTO, &options, &b), SPF_ERROR_SIZE_LIMIT, "bytes");
}
END_TEST

Suite *profile_suite(void)
{
    Suite *suite = suite_create("profile");
    test_add_csr_grid(suite, auto_follows_the_recommendation);
    test_add_csr_grid(suite, mirrors_are_compared_by_their_bits);
    test_add_backends(suite, reordering_pays_for_a_scattered_mesh_alone);
    test_add_grid(suite, stored_zeros_on_the_diagonal_are_told_from_gaps);
    test_add_complex_grid(suite, an_imaginary_diagonal_entry_is_no_zero);
    if (test_is_quick())
        return suite;
    test_add_grid(suite, the_profile_describes_the_rows);
    test_add_sweep_grid(suite, the_block_size_is_the_unknowns_at_a_node);
    test_add_csr_grid(suite, an_older_struct_keeps_what_follows_it);
    test_add_csr_grid(suite, predicted_bytes_are_what_a_conversion_takes);
    test_add_csr_grid(suite, auto_keeps_to_the_options);
    return suite;
}
