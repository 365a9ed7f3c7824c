/* The same bits on every run, where sums are long and their order matters. */
#include "suites.h"

enum { REPEATS = 10000, RUNS = 4 };

/* Three rows that repeat (big, 1, -big), so that each order of summation loses other ones. */
static test_reference cancelling_rows(spf_type type)
{
    const double big = test_real_type(type) == SPF_F32 ? 1e8 : 1e17;
    test_reference r = test_new_reference(3, 3 * REPEATS, 9 * REPEATS);
    for (int64_t k = 0; k < r.nnz; k++) {
        r.offsets[k / r.cols + 1] = k + 1;
        r.columns[k] = (int32_t)(k % r.cols);
        r.values[k] = NUMBERS(big, 1, -big)[k % 3];
    }
    r.imaginary = r.values;
    return r;
}

/* The row sums by SpMM, for two columns, and then by SpGEMM. */
static void sum_rows_by_products(test_cell cell, const spf_matrix *a, spf_array sums)
{
    const int64_t rows = spf_matrix_rows(a);
    const int64_t cols = spf_matrix_cols(a);
    const spf_dense x = {test_filled(cell.ctx, cell.type, 2 * cols, 1), cols, 2, 2, SPF_ROW_MAJOR};
    spf_matrix *c = NULL;
    EXPECT_OK(spf_spmm(SPF_NO_TRANSPOSE, 1, a, x, 0, (spf_dense){sums, rows, 2, 2, SPF_ROW_MAJOR}));
    cell.format = SPF_FORMAT_CSR;
    EXPECT_OK(spf_spgemm(a, test_matrix(cell, test_filled_reference(cols, 1, 1)), 0, &c));
    EXPECT_OK(spf_matrix_column(test_keep(c), 0, spf_array_slice(sums, 2 * rows, rows)));
}

/* Every kind of sum over the matrix, side by side in one array. */
static spf_array all_sums(test_cell cell, const spf_matrix *a, spf_array *scalars)
{
    const int64_t rows = spf_matrix_rows(a);
    const int64_t cols = spf_matrix_cols(a);
    const spf_array x = test_filled(cell.ctx, cell.type, cols, 1);
    const spf_array u = test_upload(cell.ctx, cell.type, test_reals(cell.type, rows, 1), rows);
    const spf_array sums = test_zeros(cell.ctx, cell.type, 2 * (rows + cols) + 3 * rows);
    double *results = (*scalars = test_host_array(SPF_F64, NULL, 7)).data;
    EXPECT_OK(spf_spmv(SPF_NO_TRANSPOSE, 1, a, x, 0, spf_array_slice(sums, 0, rows)));
    EXPECT_OK(spf_matrix_row_norms(a, SPF_NORM_ONE, spf_array_slice(sums, rows, rows)));
    EXPECT_OK(spf_spmv(SPF_TRANSPOSE, 1, a, u, 0, spf_array_slice(sums, 2 * rows, cols)));
    EXPECT_OK(spf_matrix_column_norms(a, SPF_NORM_FROBENIUS,
                                      spf_array_slice(sums, 2 * rows + cols, cols)));
    sum_rows_by_products(cell, a, spf_array_slice(sums, 2 * (rows + cols), 3 * rows));
    for (spf_norm norm = SPF_NORM_ONE; norm <= SPF_NORM_FROBENIUS; norm++)
        EXPECT_OK(spf_matrix_norm(a, norm, results++));
    EXPECT_OK(spf_bilinear_z(u, a, x, (spf_complex *)results));
    EXPECT_OK(spf_vector_dot_z(cell.ctx, sums, sums, (spf_complex *)results + 1));
    return sums;
}

/* Every other run builds the matrix anew, so its layout must be reproducible too. */
static void expect_same_sums(test_cell cell, test_reference r)
{
    const spf_matrix *a = test_matrix(cell, r);
    spf_array first_scalars;
    const spf_array first = all_sums(cell, a, &first_scalars);
    for (int run = 1; run < (test_is_quick() ? 2 : RUNS); run++) {
        spf_array scalars;
        test_label(TEST_LABEL_STEP, "run %d", run);
        EXPECT_SAME_BITS(cell.ctx,
                         all_sums(cell, run % 2 == 0 ? a : test_matrix(cell, r), &scalars), first);
        EXPECT_SAME_BITS(cell.ctx, scalars, first_scalars);
    }
}

START_TEST(long_sums_give_the_same_bits)
{
    static const char *const names[] = {"scattered", "power law", "long rows"};
    const test_cell cell = test_grid_cell(_i);
    expect_same_sums(cell, cancelling_rows(cell.type));
    expect_same_sums(cell, test_transposed(cancelling_rows(cell.type)));
    for (int i = 0; i < TEST_COUNT(names) && !test_is_quick(); i++) {
        const test_reference r = test_shape(names[i]);
        expect_same_sums(cell, test_with_values(r, test_reals(cell.type, r.nnz, 2)));
    }
}
END_TEST

Suite *reproducible_suite(void)
{
    Suite *suite = suite_create("reproducible");
    test_add_sweep_grid(suite, long_sums_give_the_same_bits);
    return suite;
}
