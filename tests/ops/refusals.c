/* Bad scalars, indices and patterns are named, and change nothing. */
#include "suites.h"

#include <math.h>

/* Row 1 stores a zero on the diagonal, and row 2 nothing there. */
static test_reference gapped(void)
{
    return REFERENCE(3, 3, {0, 0, 2}, {0, 2, 3}, {1, 1, 0}, {2, 0, 5});
}

START_TEST(bad_scalars_are_refused)
{
    const test_cell cell = test_grid_cell(_i);
    const double huge = cell.type == SPF_F32 ? 1e39 : (double)INFINITY;
    spf_matrix *a = model_prepared(cell, gapped());
    spf_matrix *out = a;
    double norm = 0;
    EXPECT_INVALID(spf_matrix_scale(a, SPF_PART_ALL, huge), "factor");
    EXPECT_INVALID(spf_matrix_scale(a, (spf_part)7, 2), "7 is not a part");
    EXPECT_INVALID(spf_matrix_divide(a, cell.type == SPF_F32 ? 1e-60 : 0), "divisor");
    EXPECT_INVALID(spf_matrix_divide(a, (double)NAN), "divisor");
    EXPECT_INVALID(spf_matrix_add_scalar(a, SPF_PART_UPPER, -huge), "value");
    EXPECT_INVALID(spf_matrix_axpby(a, huge, 1, a), "alpha");
    EXPECT_INVALID(spf_matrix_add(1, a, (double)NAN, a, &out), "beta");
    EXPECT_INVALID(spf_matrix_zero_rows(a, INDICES(cell, 0), huge), "diagonal");
    EXPECT_INVALID(spf_matrix_compress(a, -1, &out), "tolerance");
    EXPECT_INVALID(spf_matrix_compress(a, (double)NAN, &out), "tolerance");
    EXPECT_INVALID(spf_matrix_norm(a, (spf_norm)0, &norm), "0 is not a norm");
    EXPECT(out == NULL);
    EXPECT_BOTH(a, gapped());
}
END_TEST

START_TEST(bad_indices_are_refused)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_array v = VECTOR(cell, 1, 2, 3);
    const spf_array none = SPF_ARRAY_INIT;
    spf_matrix *a = model_prepared(cell, gapped());
    spf_matrix *out = a;
    EXPECT_INVALID(spf_matrix_row(a, 3, v), "row 3");
    EXPECT_INVALID(spf_matrix_column(a, -1, v), "column -1");
    EXPECT_INVALID(spf_matrix_replace_column(a, INT64_C(1) << 32, v, &out), "column 4294967296");
    EXPECT_INVALID(spf_matrix_submatrix(a, 2, 0, 2, 1, &out), "2 rows from row 2");
    EXPECT_INVALID(spf_matrix_submatrix(a, 0, 1, 1, INT64_MAX, &out), "from column 1");
    EXPECT_INVALID(spf_matrix_zero_rows(a, INDICES(cell, 0, 3), 1), "rows[1] is 3");
    EXPECT_INVALID(spf_matrix_permute(a, INDICES(cell, 0, 2, 2), none, &out), "p[1] is 2");
    EXPECT_INVALID(spf_matrix_permute(a, none, INDICES(cell, 1, 0, -1), &out), "q[2] is -1");
    EXPECT_INVALID(spf_matrix_permute(a, INDICES(cell, 1, 0), none, &out), "3 are needed");
    EXPECT(out == NULL);
    EXPECT_VALUES(cell.ctx, v, 1, 2, 3);
    EXPECT_BOTH(a, gapped());
}
END_TEST

START_TEST(a_missing_entry_is_named)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_status missing = SPF_ERROR_ZERO_DIAGONAL;
    const spf_array v = VECTOR(cell, 1, 2, 3);
    const spf_matrix *outside = test_matrix(cell, REFERENCE(3, 3, {0, 0, 1}, {2, 1, 1}, {2, 2, 1}));
    spf_matrix *a = model_prepared(cell, gapped());
    EXPECT_ERROR(spf_matrix_inverse_diagonal(a, v), missing, "row 1");
    const double tiny = cell.type == SPF_F64 ? 1e-310 : 1e-42;
    EXPECT_ERROR(spf_matrix_inverse_diagonal(
                     test_matrix(cell, REFERENCE(3, 3, {0, 0, 1}, {1, 1, 1}, {2, 2, tiny})), v),
                 missing, "row 2");
    EXPECT_ERROR(spf_matrix_add_scalar(a, SPF_PART_DIAGONAL, 1), missing, "row 2");
    EXPECT_ERROR(spf_matrix_zero_rows(a, INDICES(cell, 0, 2), 1), missing, "row 2");
    EXPECT_ERROR(spf_matrix_zero_rows_columns(a, INDICES(cell, 2), 1, VECTOR(cell, 1, 1, 1), v),
                 missing, "row 2");
    EXPECT_INVALID(spf_matrix_axpby(a, 2, 1, outside), "row 2, column 1");
    EXPECT_INVALID(spf_matrix_assemble(a, VECTOR(cell, 1, 2, 3, 4)), "SPF_KEEP_ASSEMBLY");
    EXPECT_VALUES(cell.ctx, v, 1, 2, 3);
    EXPECT_BOTH(a, gapped());
}
END_TEST

static int64_t one_entry(int64_t row)
{
    (void)row;
    return 1;
}

/* A dense column costs ELL nothing, until it becomes a row. */
START_TEST(a_result_keeps_the_padding_limit)
{
    const test_cell cell = test_grid_cell(_i);
    const test_reference column = test_with_row_lengths(40, 40, one_entry);
    spf_convert_options options = SPF_CONVERT_OPTIONS_INIT;
    spf_matrix *ell = NULL;
    spf_matrix *out = NULL;
    for (int64_t k = 0; k < column.nnz; k++)
        column.columns[k] = 0;
    options.ell_padding_limit = 2;
    EXPECT_OK(spf_convert(test_matrix(cell, column), SPF_FORMAT_ELL, &options, &ell));
    EXPECT_ERROR(spf_matrix_transpose(test_keep(ell), &out), SPF_ERROR_SIZE_LIMIT, "HYB");
    EXPECT(out == NULL);
    EXPECT_PRODUCT(SPF_TRANSPOSE, 1, ell, 0, column);

    /* A copy that cannot be replaced stays. */
    const int64_t bytes = spf_matrix_bytes(ell);
    options.allowed_formats = SPF_FORMAT_BIT(SPF_FORMAT_ELL);
    EXPECT_ERROR(spf_matrix_prepare_transpose(ell, &options), SPF_ERROR_SIZE_LIMIT, "HYB");
    options.value_type = cell.type == SPF_F32 ? SPF_F64 : SPF_F32;
    EXPECT_INVALID(spf_matrix_prepare_transpose(ell, &options), "type");
    EXPECT(spf_matrix_bytes(ell) == bytes);
}
END_TEST

Suite *refusals_suite(void)
{
    Suite *suite = suite_create("refusals");
    test_add_grid(suite, bad_scalars_are_refused);
    test_add_grid(suite, bad_indices_are_refused);
    test_add_grid(suite, a_missing_entry_is_named);
    test_add_csr_grid(suite, a_result_keeps_the_padding_limit);
    return suite;
}
