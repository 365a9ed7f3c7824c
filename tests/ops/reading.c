/* Norms, and rows, columns and the diagonal as dense vectors. */
#include "suites.h"

#include <math.h>

static spf_array poisoned(test_cell cell, int64_t size)
{
    return test_filled(cell.ctx, cell.type, size, (double)NAN);
}

static double largest(const double *values, int64_t size)
{
    double most = 0;
    for (int64_t i = 0; i < size; i++)
        most = fmax(most, values[i]);
    return most;
}

static double norm_of(const spf_matrix *a, spf_norm norm)
{
    double result = -1;
    EXPECT_OK(spf_matrix_norm(a, norm, &result));
    return result;
}

static void expect_every_norm(const spf_matrix *a, double wanted)
{
    for (spf_norm norm = SPF_NORM_ONE; norm <= SPF_NORM_FROBENIUS; norm++)
        EXPECT_CLOSE(norm_of(a, norm), wanted, 0);
}

/* The shapes' values are integers, so every sum is exact in double. */
static void expect_norms(test_cell cell, test_reference m, bool by_columns)
{
    const spf_matrix *a = by_columns ? model_prepared(cell, m) : test_matrix(cell, m);
    const test_reference model = by_columns ? test_transposed(m) : m;
    const spf_array resident = test_filled(cell.ctx, SPF_F64, 1, -1);
    for (spf_norm norm = SPF_NORM_ONE; norm <= SPF_NORM_FROBENIUS; norm++) {
        const spf_array v = poisoned(cell, model.rows);
        const double *wanted = model_row_norms(model, norm);
        test_label(TEST_LABEL_STEP, "%s", spf_norm_name(norm));
        EXPECT_OK((by_columns ? spf_matrix_column_norms : spf_matrix_row_norms)(a, norm, v));
        EXPECT_ARRAY(cell.ctx, v, wanted, model.rows,
                     norm == SPF_NORM_FROBENIUS ? 4 * test_epsilon(cell.type) : 0);
        if (norm != SPF_NORM_ONE)
            continue;
        EXPECT_OK(spf_matrix_norm(a, by_columns ? SPF_NORM_ONE : SPF_NORM_INF, resident.data));
        EXPECT_VALUES(cell.ctx, resident, largest(wanted, model.rows));
    }
    EXPECT_CLOSE(norm_of(a, SPF_NORM_FROBENIUS), test_norm(m.values, m.nnz), 1e-15);
}

START_TEST(norms_match_the_reference)
{
    const test_cell cell = test_grid_cell(_i);
    const bool large = cell.format == SPF_FORMAT_HYB && !cell.wide;
    for (test_shapes shapes = model_shapes(cell, large ? TEST_LARGE : TEST_MEDIUM);
         test_next_shape(&shapes);) {
        expect_norms(cell, shapes.matrix, false);
        if (shapes.matrix.rows + shapes.matrix.nnz < 200000)
            expect_norms(cell, shapes.matrix, true);
    }
}
END_TEST

START_TEST(a_single_entry_is_every_norm)
{
    const test_cell cell = test_grid_cell(_i);
    spf_matrix *summed = NULL;
    expect_every_norm(test_matrix(cell, test_shape("corner")), 5);
    EXPECT_OK(spf_matrix_from_coo(cell.ctx, 1, 1, INDICES(cell, 0, 0), INDICES(cell, 0, 0),
                                  VECTOR(cell, 3, -1), 0, &summed));
    expect_every_norm(test_convert(test_keep(summed), cell.format), 2);
}
END_TEST

/* The exponents lie far out, and on both sides of each point where the squares are rescaled. */
START_TEST(squares_neither_overflow_nor_vanish)
{
    static const int exponents[] = {-1074, -665, -462, -147, -100, 100, 124, 458, 459, 665, 1020};
    const test_cell cell = test_grid_cell(_i);
    for (int i = 0; i < TEST_COUNT(exponents); i++) {
        const double scale = ldexp(1, exponents[i]);
        if (test_round(cell.type, scale) != scale)
            continue;
        const spf_matrix *a =
            test_matrix(cell, REFERENCE(1, 2, {0, 0, 3 * scale}, {0, 1, -4 * scale}));
        const spf_array v = poisoned(cell, 1);
        EXPECT_CLOSE(norm_of(a, SPF_NORM_FROBENIUS), 5 * scale, 0);
        EXPECT_OK(spf_matrix_row_norms(a, SPF_NORM_FROBENIUS, v));
        EXPECT_VALUES(cell.ctx, v, 5 * scale);
    }
}
END_TEST

START_TEST(nan_and_infinity_reach_every_norm)
{
    const test_cell cell = test_grid_cell(_i);
    const test_reference m = test_shape("long rows");
    const spf_array v = poisoned(cell, m.rows);
    m.values[m.nnz - 1] = -(double)INFINITY;
    expect_every_norm(test_matrix(cell, m), (double)INFINITY);
    m.values[7] = (double)NAN;
    const spf_matrix *a = test_matrix(cell, m);
    expect_every_norm(a, (double)NAN);
    EXPECT_OK(spf_matrix_row_norms(a, SPF_NORM_INF, v));
    const double *got = test_download(cell.ctx, v);
    EXPECT(isnan(got[0]) && isfinite(got[1]) && isinf(got[m.rows - 1]));
}
END_TEST

static void expect_row_and_column(test_cell cell, const spf_matrix *a, test_reference m,
                                  test_triplet at)
{
    double *row = test_alloc(m.cols, sizeof *row);
    double *column = test_alloc(m.rows, sizeof *column);
    const spf_array got_row = poisoned(cell, m.cols);
    const spf_array got_column = poisoned(cell, m.rows);
    for (int64_t k = m.offsets[at.row]; k < m.offsets[at.row + 1]; k++)
        row[m.columns[k]] = m.values[k];
    for (int64_t i = 0; i < m.rows; i++)
        column[i] = model_at(m, i, at.col);
    EXPECT_OK(spf_matrix_row(a, at.row, got_row));
    EXPECT_OK(spf_matrix_column(a, at.col, got_column));
    EXPECT_ARRAY(cell.ctx, got_row, row, m.cols, 0);
    EXPECT_ARRAY(cell.ctx, got_column, column, m.rows, 0);
}

START_TEST(lines_match_the_reference)
{
    const test_cell cell = test_grid_cell(_i);
    for (test_shapes shapes = model_shapes(cell, TEST_MEDIUM); test_next_shape(&shapes);) {
        const test_reference m = shapes.matrix;
        const spf_matrix *a = test_matrix(cell, m);
        const spf_array d = poisoned(cell, m.rows < m.cols ? m.rows : m.cols);
        const spf_array lengths = test_filled(cell.ctx, cell.wide ? SPF_I32 : SPF_I64, m.rows, -1);
        double *wanted = test_alloc(m.rows, sizeof *wanted);
        for (int64_t i = 0; i < d.size; i++)
            wanted[i] = model_at(m, i, i);
        EXPECT_OK(spf_matrix_diagonal(a, d));
        EXPECT_ARRAY(cell.ctx, d, wanted, d.size, 0);
        for (int64_t i = 0; i < m.rows; i++)
            wanted[i] = (double)(m.offsets[i + 1] - m.offsets[i]);
        EXPECT_OK(spf_matrix_row_lengths(a, lengths));
        EXPECT_ARRAY(cell.ctx, lengths, wanted, m.rows, 0);
        if (d.size == 0)
            continue;
        expect_row_and_column(cell, a, m, (test_triplet){0, m.cols - 1, 0});
        expect_row_and_column(cell, a, m,
                              (test_triplet){m.rows - 1, m.nnz > 0 ? m.columns[m.nnz / 2] : 0, 0});
    }
}
END_TEST

START_TEST(a_diagonal_is_as_long_as_the_shorter_side)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_matrix *a = test_matrix(cell, REFERENCE(3, 1, {0, 0, 4}, {1, 0, 5}, {2, 0, 6}));
    const spf_array d = VECTOR(cell, 7, 7, 7);
    EXPECT_OK(spf_matrix_diagonal(a, spf_array_slice(d, 1, 1)));
    EXPECT_VALUES(cell.ctx, d, 7, 4, 7);
    EXPECT_OK(spf_matrix_inverse_diagonal(a, spf_array_slice(d, 1, 1)));
    EXPECT_VALUES(cell.ctx, d, 7, 0.25, 7);
}
END_TEST

Suite *reading_suite(void)
{
    Suite *suite = suite_create("reading");
    test_add_grid(suite, norms_match_the_reference);
    test_add_grid(suite, a_single_entry_is_every_norm);
    test_add_csr_grid(suite, squares_neither_overflow_nor_vanish);
    test_add_grid(suite, nan_and_infinity_reach_every_norm);
    test_add_grid(suite, lines_match_the_reference);
    test_add_grid(suite, a_diagonal_is_as_long_as_the_shorter_side);
    return suite;
}
