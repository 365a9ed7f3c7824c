/* The norms and the transposed product of real matrices, against figures from SciPy. */
#include "suites.h"

static void expect_figures(const spf_matrix *a, const test_data_file *file)
{
    spf_context *ctx = spf_matrix_context(a);
    const double wanted[] = {file->norm_one, file->norm_inf, file->norm_frobenius};
    const spf_array x = test_upload(ctx, SPF_F64, test_data_vector(file->rows), file->rows);
    const spf_array y = test_zeros(ctx, SPF_F64, file->cols);
    for (spf_norm norm = SPF_NORM_ONE; norm <= SPF_NORM_FROBENIUS; norm++) {
        double got = 0;
        EXPECT_OK(spf_matrix_norm(a, norm, &got));
        EXPECT_CLOSE(got, wanted[norm - SPF_NORM_ONE], 1e-11);
    }
    EXPECT_OK(spf_spmv(SPF_TRANSPOSE, 1, a, x, 0, y));
    EXPECT_CLOSE(test_norm(test_download(ctx, y), y.size), file->norm_atx, 1e-10);
}

static void expect_in_each_format(spf_context *ctx, const test_data_file *file)
{
    spf_matrix *csr = NULL;
    EXPECT_OK(spf_matrix_read(ctx, file->path, SPF_F64, &csr));
    test_keep(csr);
    for (spf_format format = SPF_FORMAT_CSR; format <= test_last_format(); format++) {
        spf_matrix *a = NULL;
        const spf_status status = spf_convert(csr, format, NULL, &a);
        test_label(TEST_LABEL_STEP, "%s", spf_format_name(format));
        if (format == SPF_FORMAT_ELL && status == SPF_ERROR_SIZE_LIMIT)
            continue;
        EXPECT_OK(status);
        expect_figures(test_keep(a), file);
    }
}

START_TEST(real_matrices_have_their_norms)
{
    spf_context *ctx = test_backend_context(_i);
    const int count = test_data_count("matrices");
    for (int index = 0; index < count; index += test_is_quick() ? 8 : 1) {
        const int mark = test_mark();
        const test_data_file file = test_data_at("matrices", index);
        expect_in_each_format(ctx, &file);
        test_release_to(mark);
    }
}
END_TEST

Suite *real_matrices_suite(void)
{
    Suite *suite = suite_create("real matrices");
    if (test_data_count("matrices") > 0)
        test_add_backends(suite, real_matrices_have_their_norms);
    return suite;
}
