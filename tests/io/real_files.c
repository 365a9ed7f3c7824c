/* Files from public collections and from other libraries' tests, against SciPy's results. */
#include "suites.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>

static double largest_row_sum(test_reference a)
{
    double largest = 0;
    for (int64_t row = 0; row < a.rows; row++) {
        double sum = 0;
        for (int64_t i = a.offsets[row]; i < a.offsets[row + 1]; i++)
            sum += fabs(a.values[i]);
        largest = fmax(largest, sum);
    }
    return largest;
}

static double norm_of_product(test_reference a)
{
    return test_norm(test_multiply(a, test_data_vector(a.cols)), a.rows);
}

static void expect_listed_results(test_data_file file)
{
    const double tolerance = 1e-11;
    const test_reference a =
        test_entries(read_matrix(test_context(SPF_BACKEND_AUTO), file.path, SPF_F64));
    const test_reference transposed = test_transposed(a);
    EXPECT(a.rows == file.rows && a.cols == file.cols && a.nnz == file.entries);
    EXPECT_CLOSE(largest_row_sum(transposed), file.norm_one, tolerance);
    EXPECT_CLOSE(largest_row_sum(a), file.norm_inf, tolerance);
    EXPECT_CLOSE(test_norm(a.values, a.nnz), file.norm_frobenius, tolerance);
    EXPECT_CLOSE(norm_of_product(a), file.norm_ax, tolerance);
    EXPECT_CLOSE(norm_of_product(transposed), file.norm_atx, tolerance);
}

START_TEST(small_files)
{
    expect_listed_results(test_data_at("matrix-market", _i));
}
END_TEST

START_TEST(collections)
{
    expect_listed_results(test_data_at("matrices", _i));
}
END_TEST

START_TEST(invalid_files)
{
    spf_context *ctx = test_context(SPF_BACKEND_CPU);
    char pattern[2048];
    glob_t found;
    snprintf(pattern, sizeof pattern, "%s/*.mtx", test_data_path("matrix-market", "invalid"));
    EXPECT(glob(pattern, 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        spf_matrix *a = NULL;
        test_label(TEST_LABEL_SHAPE, "%s", found.gl_pathv[i]);
        EXPECT_ERROR(spf_matrix_read(ctx, found.gl_pathv[i], SPF_F64, &a), SPF_ERROR_PARSE,
                     ".mtx: line ");
    }
    globfree(&found);
}
END_TEST

Suite *real_files_suite(void)
{
    Suite *suite = suite_create("real files");
    test_add_loop(suite, small_files, test_data_count("matrix-market"));
    test_add_loop(suite, collections, test_is_quick() ? 0 : test_data_count("matrices"));
    if (test_data_path("matrix-market", "invalid") != NULL)
        test_add(suite, invalid_files);
    else
        test_skip("invalid files: SPF_TEST_DATA names no folder with matrix-market/invalid");
    return suite;
}
