/* Matrices from real problems, in every format, against norms computed by SciPy. */
#include "suites.h"

#include <math.h>

/* ELL for a graph with one large hub would take gigabytes. */
enum { MOST_ELL_SLOTS = 1 << 24 };

static void expect_product_norm(const spf_matrix *a, const test_data_file *file)
{
    spf_context *ctx = spf_matrix_context(a);
    const spf_type type = spf_matrix_type(a);
    const spf_array y = test_filled(ctx, type, file->rows, (double)NAN);
    EXPECT_OK(spf_spmv(SPF_NO_TRANSPOSE, 1, a,
                       test_upload(ctx, type, test_data_vector(file->cols), file->cols), 0, y));
    EXPECT_CLOSE(test_norm(test_download(ctx, y), y.size), file->norm_ax,
                 type == SPF_F32 ? 1e-5 : 1e-12);
}

static void check_formats(const spf_matrix *a, const test_data_file *file)
{
    const test_reference r = test_entries(a);
    const bool ell_fits = r.rows * test_longest_row(r) <= MOST_ELL_SLOTS;
    for (spf_format format = SPF_FORMAT_AUTO; format <= test_last_format(); format++) {
        const int mark = test_mark();
        const spf_convert_options unlimited = {.size = sizeof unlimited,
                                               .ell_padding_limit = (double)INFINITY};
        spf_matrix *b = NULL;
        test_label(TEST_LABEL_STEP, "%s %s %s",
                   spf_backend_name(spf_context_backend(spf_matrix_context(a))),
                   spf_format_name(format), spf_type_name(spf_matrix_type(a)));
        if (format == SPF_FORMAT_ELL && !ell_fits) {
            EXPECT_ERROR(spf_convert(a, format, NULL, &b), SPF_ERROR_SIZE_LIMIT, "HYB");
            continue;
        }
        EXPECT_OK(spf_convert(a, format, format == SPF_FORMAT_ELL ? &unlimited : NULL, &b));
        EXPECT_MATRIX(test_keep(b), r, 0);
        EXPECT_PRODUCT(SPF_NO_TRANSPOSE, 2, b, -1, r);
        expect_product_norm(b, file);
        test_release_to(mark);
    }
}

START_TEST(a_real_matrix_gives_its_known_product)
{
    const test_data_file file = test_data_at("matrices", _i);
    spf_matrix *read = NULL;
    EXPECT_OK(spf_matrix_read(test_context(SPF_BACKEND_CPU), file.path, SPF_F64, &read));
    const test_reference r = test_entries(test_keep(read));
    EXPECT(r.rows == file.rows && r.cols == file.cols && r.nnz == file.entries);
    for (spf_backend backend = SPF_BACKEND_CPU;
         backend <= (test_has_gpu() ? SPF_BACKEND_CUDA : SPF_BACKEND_CPU); backend++) {
        spf_context *ctx = test_context(backend);
        for (spf_type type = SPF_F32; type <= SPF_F64; type++)
            check_formats(test_matrix((test_cell){ctx, backend, type, SPF_FORMAT_CSR, false}, r),
                          &file);
    }
}
END_TEST

Suite *real_matrices_suite(void)
{
    Suite *suite = suite_create("real_matrices");
    if (!test_is_quick())
        test_add_loop(suite, a_real_matrix_gives_its_known_product, test_data_count("matrices"));
    return suite;
}
