/* Norms, diagonals, rows and columns of complex matrices. */
#include "suites.h"

#include <math.h>

static double *row_norms(test_reference r, spf_norm norm)
{
    double *norms = test_alloc(r.rows, sizeof *norms);
    for (int64_t i = 0; i < r.rows; i++)
        for (int64_t k = r.offsets[i]; k < r.offsets[i + 1]; k++) {
            const double magnitude = cabs(test_value_z(r, k));
            if (norm == SPF_NORM_ONE)
                norms[i] += magnitude;
            else
                norms[i] =
                    norm == SPF_NORM_INF ? fmax(norms[i], magnitude) : hypot(norms[i], magnitude);
        }
    return norms;
}

static double matrix_norm(test_reference r, spf_norm norm)
{
    const bool squares = norm == SPF_NORM_FROBENIUS;
    if (norm == SPF_NORM_ONE)
        r = test_transposed(r);
    const double *norms = row_norms(r, squares ? norm : SPF_NORM_ONE);
    double total = 0;
    for (int64_t i = 0; i < r.rows; i++)
        total = squares ? hypot(total, norms[i]) : fmax(total, norms[i]);
    return total;
}

/* The rows' norms come as reals, and the columns' in the matrix's own type. */
static void check_norms(test_cell cell, test_reference r, double scale)
{
    const double tolerance = 1e-12 + 2 * test_epsilon(cell.type);
    for (int64_t k = 0; k < r.nnz; k++) {
        r.imaginary[k] *= 100 * scale;
        r.values[k] *= scale;
    }
    const spf_matrix *a = test_matrix(cell, r);
    const spf_array of_rows = test_filled(cell.ctx, test_real_type(cell.type), r.rows, NAN);
    const spf_array of_columns =
        test_upload_z(cell.ctx, cell.type, test_gaussian_integers(r.cols, 1), r.cols);
    for (spf_norm norm = SPF_NORM_ONE; norm <= SPF_NORM_FROBENIUS; norm++) {
        double got = 0;
        test_label(TEST_LABEL_STEP, "scale %g, norm %d", scale, (int)norm);
        EXPECT_OK(spf_matrix_norm(a, norm, &got));
        EXPECT_CLOSE(got, matrix_norm(r, norm), tolerance);
        EXPECT_OK(spf_matrix_row_norms(a, norm, of_rows));
        EXPECT_ARRAY(cell.ctx, of_rows, row_norms(r, norm), r.rows, tolerance);
        EXPECT_OK(spf_matrix_column_norms(a, norm, of_columns));
        const spf_array wanted =
            test_host_array(SPF_C128, row_norms(test_transposed(r), norm), r.cols);
        EXPECT_Z_ARRAY(cell.ctx, of_columns, wanted.data, r.cols, tolerance);
    }
}

START_TEST(norms_take_magnitudes_at_any_scale)
{
    const test_cell cell = test_grid_cell(_i);
    const double large = cell.type == SPF_C64 ? 1e25 : 1e200;
    check_norms(cell, complex_shape("long rows"), 1);
    check_norms(cell, complex_shape("tall"), large);
    check_norms(cell, complex_shape("wide"), 1 / large);
}
END_TEST

START_TEST(rows_columns_and_the_diagonal_are_not_conjugated)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_matrix *a =
        test_matrix(cell, Z_REFERENCE(3, 3, {0, 0, Z(2, 1)}, {0, 1, 1}, {1, 0, Z(0, -1)},
                                      {1, 2, Z(1, 1)}, {2, 2, Z(1, -2)}));
    const spf_array v = Z_VECTOR(cell, Z(9, 9), Z(9, 9), Z(9, 9));
    EXPECT_OK(spf_matrix_diagonal(a, v));
    EXPECT_Z_VALUES(cell.ctx, v, Z(2, 1), 0, Z(1, -2));
    EXPECT_OK(spf_matrix_row(a, 1, v));
    EXPECT_Z_VALUES(cell.ctx, v, Z(0, -1), 0, Z(1, 1));
    EXPECT_OK(spf_matrix_column(a, 2, v));
    EXPECT_Z_VALUES(cell.ctx, v, 0, Z(1, 1), Z(1, -2));
    EXPECT_ERROR(spf_matrix_inverse_diagonal(a, v), SPF_ERROR_ZERO_DIAGONAL, "row 1");
}
END_TEST

START_TEST(division_neither_overflows_nor_vanishes)
{
    const test_cell cell = test_grid_cell(_i);
    const double large = cell.type == SPF_C64 ? 1e30 : 1e200;
    const double tolerance = 8 * test_epsilon(cell.type);
    const spf_array inverses = test_zeros(cell.ctx, cell.type, 2);
    const double scales[] = {large, 1 / large};
    for (int i = 0; i < TEST_COUNT(scales); i++) {
        const double s = scales[i];
        spf_matrix *a =
            test_matrix(cell, Z_REFERENCE(2, 2, {0, 0, Z(3 * s, 4 * s)}, {1, 1, Z(0, 2 * s)}));
        EXPECT_OK(spf_matrix_inverse_diagonal(a, inverses));
        EXPECT_Z_ARRAY(cell.ctx, inverses, Z_LIST(Z(0.12 / s, -0.16 / s), Z(0, -0.5 / s)), 2,
                       tolerance);
        EXPECT_OK(spf_matrix_divide_z(a, (spf_complex){2 * s, s}));
        EXPECT_MATRIX(a, Z_REFERENCE(2, 2, {0, 0, Z(2, 1)}, {1, 1, Z(0.4, 0.8)}), tolerance);
    }
}
END_TEST

Suite *reading_suite(void)
{
    Suite *suite = suite_create("reading");
    test_add_complex_grid(suite, norms_take_magnitudes_at_any_scale);
    test_add_complex_grid(suite, rows_columns_and_the_diagonal_are_not_conjugated);
    test_add_complex_csr_grid(suite, division_neither_overflows_nor_vanishes);
    return suite;
}
