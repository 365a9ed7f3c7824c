/* One matrix, written out in each layout. Its CSC, BSR and DIA arrays are SciPy's.
 *
 *     1 0 2 0 0 0
 *     0 3 0 0 0 0
 *     0 0 0 0 0 0
 *     4 0 5 0 0 6 */
#include "suites.h"

#include <math.h>

static test_reference example(void)
{
    return REFERENCE(4, 6, {0, 0, 1}, {0, 2, 2}, {1, 1, 3}, {3, 0, 4}, {3, 2, 5}, {3, 5, 6});
}

/* Outputs start full of something that no layout has. */
static spf_array indices_out(test_cell cell, int64_t size)
{
    return test_upload(cell.ctx, cell.wide ? SPF_I64 : SPF_I32, test_reals(SPF_F64, size, 1), size);
}

static spf_array values_out(test_cell cell, int64_t size)
{
    return test_filled(cell.ctx, cell.type, size, 99);
}

START_TEST(csc_lists_each_column)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_array offsets = indices_out(cell, 7);
    const spf_array rows = indices_out(cell, 6);
    const spf_array values = values_out(cell, 6);
    EXPECT_OK(spf_matrix_to_csc(test_matrix(cell, example()), offsets, rows, values));
    EXPECT_VALUES(cell.ctx, offsets, 0, 2, 3, 5, 5, 5, 6);
    EXPECT_VALUES(cell.ctx, rows, 0, 3, 1, 0, 3, 3);
    EXPECT_VALUES(cell.ctx, values, 1, 4, 3, 2, 5, 6);
    /* Out of order, and with 4 in two parts. */
    EXPECT_MATRIX(BUILT(spf_matrix_from_csc(cell.ctx, 4, 6, INDICES(cell, 0, 3, 4, 6, 6, 6, 7),
                                            INDICES(cell, 3, 0, 3, 1, 3, 0, 3),
                                            VECTOR(cell, 1, 1, 3, 3, 5, 2, 6), 0, &made)),
                  example(), 0);
}
END_TEST

START_TEST(bsr_fills_its_blocks_with_zeros_that_stay_stored)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_matrix *a = test_matrix(cell, example());
    const spf_array offsets = indices_out(cell, 3);
    const spf_array columns = indices_out(cell, 3);
    const spf_array values = values_out(cell, 18);
    int64_t blocks = 0;
    EXPECT_OK(spf_matrix_bsr_blocks(a, 2, 3, &blocks));
    EXPECT(blocks == 3);
    EXPECT_OK(spf_matrix_to_bsr(a, 2, 3, SPF_ROW_MAJOR, offsets, columns, values));
    EXPECT_VALUES(cell.ctx, offsets, 0, 1, 3);
    EXPECT_VALUES(cell.ctx, columns, 0, 0, 1);
    EXPECT_VALUES(cell.ctx, values, 1, 0, 2, 0, 3, 0, 0, 0, 0, 4, 0, 5, 0, 0, 0, 0, 0, 6);
    EXPECT_OK(spf_matrix_to_bsr(a, 2, 3, SPF_COLUMN_MAJOR, offsets, columns, values));
    EXPECT_VALUES(cell.ctx, values, 1, 0, 0, 3, 2, 0, 0, 4, 0, 0, 0, 5, 0, 0, 0, 0, 0, 6);
    EXPECT_OK(spf_matrix_from_bsr(cell.ctx, 4, 6, 2, 3, SPF_COLUMN_MAJOR, offsets, columns, values,
                                  0, &made));
    EXPECT(spf_matrix_nnz(test_keep(made)) == 18);
    EXPECT_MATRIX(BUILT(spf_matrix_from_bsr(cell.ctx, 4, 6, 2, 3, SPF_COLUMN_MAJOR, offsets,
                                            columns, values, SPF_SKIP_ZEROS, &made)),
                  example(), 0);
}
END_TEST

START_TEST(bsr_blocks_are_sorted_and_summed)
{
    const test_cell cell = test_grid_cell(_i);
    EXPECT_MATRIX(BUILT(spf_matrix_from_bsr(cell.ctx, 2, 4, 1, 2, SPF_ROW_MAJOR,
                                            INDICES(cell, 0, 0, 3), INDICES(cell, 1, 0, 1),
                                            VECTOR(cell, 1, 2, 3, 4, 10, 20), 0, &made)),
                  REFERENCE(2, 4, {1, 0, 3}, {1, 1, 4}, {1, 2, 11}, {1, 3, 22}), 0);
}
END_TEST

START_TEST(dia_aligns_each_diagonal_with_the_columns)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_matrix *a = test_matrix(cell, example());
    const spf_array diagonals = indices_out(cell, 4);
    const spf_array values = values_out(cell, 24);
    int64_t count = 0;
    EXPECT_OK(spf_matrix_dia_diagonals(a, &count));
    EXPECT(count == 4);
    EXPECT_OK(spf_matrix_to_dia(a, diagonals, by_rows(values, 4, 6)));
    EXPECT_VALUES(cell.ctx, diagonals, -3, -1, 0, 2);
    EXPECT_VALUES(cell.ctx, values, 4, 0, 0, 0, 0, 0, 0, 0, 5, 0, 0, 0, 1, 3, 0, 0, 0, 0, 0, 0, 2,
                  0, 0, 6);
}
END_TEST

START_TEST(dia_ignores_what_lies_outside_the_matrix)
{
    const test_cell cell = test_grid_cell(_i);
    const int64_t diagonals[] = {1, INT64_MIN, -1, INT64_MAX};
    const spf_array given = spf_array_i64(diagonals, 4);
    const spf_array long_rows =
        VECTOR(cell, NAN, 1, 2, NAN, 9, 9, 9, 9, 3, 4, NAN, NAN, 9, 9, 9, 9);
    EXPECT_MATRIX(
        BUILT(spf_matrix_from_dia(cell.ctx, 3, 3, given, by_rows(long_rows, 4, 4), 0, &made)),
        REFERENCE(3, 3, {0, 1, 1}, {1, 2, 2}, {1, 0, 3}, {2, 1, 4}), 0);
    const spf_dense short_rows = {long_rows, 4, 2, 4, SPF_ROW_MAJOR};
    EXPECT_MATRIX(BUILT(spf_matrix_from_dia(cell.ctx, 3, 3, given, short_rows, 0, &made)),
                  REFERENCE(3, 3, {0, 1, 1}, {1, 0, 3}, {2, 1, 4}), 0);
}
END_TEST

START_TEST(ell_pads_each_row_to_the_width_given)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_array columns = indices_out(cell, 16);
    const spf_array values = values_out(cell, 16);
    EXPECT_OK(spf_matrix_to_ell(test_matrix(cell, example()), columns, by_columns(values, 4, 4)));
    EXPECT_VALUES(cell.ctx, columns, 0, 1, -1, 0, 2, -1, -1, 2, -1, -1, -1, 5, -1, -1, -1, -1);
    EXPECT_VALUES(cell.ctx, values, 1, 3, 0, 4, 2, 0, 0, 5, 0, 0, 0, 6, 0, 0, 0, 0);
    /* Padding may stand anywhere in a row, and hold anything. */
    const spf_array holes = VECTOR(cell, 2, NAN, 1, 7, 7, 3, 7, 7, 7, 6, 5, 4);
    EXPECT_MATRIX(BUILT(spf_matrix_from_ell(cell.ctx, 6,
                                            INDICES(cell, 2, -1, 0, -1, -5, 1, -1, -1, -1, 5, 2, 0),
                                            by_rows(holes, 4, 3), 0, &made)),
                  example(), 0);
}
END_TEST

START_TEST(our_own_ell_view_is_such_an_ell)
{
    test_cell cell = test_grid_cell(_i);
    spf_ell_view view = SPF_ELL_VIEW_INIT;
    cell.format = SPF_FORMAT_ELL;
    EXPECT_OK(spf_matrix_ell_view(test_matrix(cell, example()), &view));
    const spf_dense values = {view.values, 4, view.width, view.stride, SPF_COLUMN_MAJOR};
    EXPECT_MATRIX(BUILT(spf_matrix_from_ell(cell.ctx, 6, view.columns, values, 0, &made)),
                  example(), 0);
}
END_TEST

START_TEST(blocked_ell_has_a_column_for_each_block)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_array values = VECTOR(cell, 1, 2, NAN, 9, 3, 0, 9, 9, 5, 6, 9, 10, 7, 8, 11, 12);
    EXPECT_MATRIX(BUILT(spf_matrix_from_blocked_ell(cell.ctx, 6, 2, INDICES(cell, 1, -1, 2, 0),
                                                    by_rows(values, 4, 4), 0, &made)),
                  REFERENCE(4, 6, {0, 2, 1}, {0, 3, 2}, {1, 2, 3}, {1, 3, 0}, {2, 4, 5}, {2, 5, 6},
                            {3, 4, 7}, {3, 5, 8}, {2, 0, 9}, {2, 1, 10}, {3, 0, 11}, {3, 1, 12}),
                  0);
}
END_TEST

START_TEST(sliced_ell_pads_the_last_slice_too)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_matrix *a = test_matrix(cell, example());
    const spf_array offsets = indices_out(cell, 3);
    const spf_array columns = indices_out(cell, 15);
    const spf_array values = values_out(cell, 15);
    int64_t slots = 0;
    EXPECT_OK(spf_matrix_sliced_ell_slots(a, 3, &slots));
    EXPECT(slots == 15);
    EXPECT_OK(spf_matrix_to_sliced_ell(a, 3, offsets, columns, values));
    EXPECT_VALUES(cell.ctx, offsets, 0, 6, 15);
    EXPECT_VALUES(cell.ctx, columns, 0, 1, -1, 2, -1, -1, 0, -1, -1, 2, -1, -1, 5, -1, -1);
    EXPECT_VALUES(cell.ctx, values, 1, 3, 0, 2, 0, 0, 4, 0, 0, 5, 0, 0, 6, 0, 0);
}
END_TEST

START_TEST(a_dense_matrix_keeps_its_gaps)
{
    const test_cell cell = test_grid_cell(_i);
    const test_reference small = REFERENCE(2, 3, {0, 0, 1}, {0, 2, 2}, {1, 1, 3});
    const spf_array resident = values_out(cell, 9);
    const spf_array places[] = {resident, test_on_host(cell.ctx, resident)};
    for (int place = 0; place < 2; place++) {
        const spf_dense block = {places[place], 2, 3, 3, SPF_COLUMN_MAJOR};
        EXPECT_OK(spf_matrix_to_dense(test_matrix(cell, small), block));
        EXPECT_VALUES(cell.ctx, block.values, 1, 0, 99, 0, 3, 99, 2, 0, 99);
        EXPECT_MATRIX(BUILT(spf_matrix_from_dense(cell.ctx, block, 0, &made)), small, 0);
    }
}
END_TEST

START_TEST(only_zeros_are_left_out_of_a_dense_matrix)
{
    const test_cell cell = test_grid_cell(_i);
    const double tiny = test_real_type(cell.type) == SPF_F32 ? 0x1p-149 : 0x1p-1074;
    const spf_array values =
        test_host_pairs(cell.type, NUMBERS(0, -0.0, tiny, NAN, -0.0, -INFINITY),
                        NUMBERS(-0.0, 0, 0, 0, tiny, 0), 6);
    const spf_matrix *a = BUILT(spf_matrix_from_dense(cell.ctx, by_rows(values, 1, 6), 0, &made));
    const test_reference got = test_entries(a);
    EXPECT(got.nnz == 3 + test_is_complex(cell.type));
    EXPECT(got.columns[0] == 2 && got.values[0] == tiny && isnan(got.values[1]));
    EXPECT(got.columns[got.nnz - 1] == 5);
}
END_TEST

Suite *examples_suite(void)
{
    Suite *suite = suite_create("examples");
    test_add_sweep_grid(suite, csc_lists_each_column);
    test_add_sweep_grid(suite, bsr_fills_its_blocks_with_zeros_that_stay_stored);
    test_add_typed_grid(suite, bsr_blocks_are_sorted_and_summed);
    test_add_sweep_grid(suite, dia_aligns_each_diagonal_with_the_columns);
    test_add_typed_grid(suite, dia_ignores_what_lies_outside_the_matrix);
    test_add_sweep_grid(suite, ell_pads_each_row_to_the_width_given);
    test_add_typed_grid(suite, our_own_ell_view_is_such_an_ell);
    test_add_typed_grid(suite, blocked_ell_has_a_column_for_each_block);
    test_add_sweep_grid(suite, sliced_ell_pads_the_last_slice_too);
    test_add_sweep_grid(suite, a_dense_matrix_keeps_its_gaps);
    test_add_typed_grid(suite, only_zeros_are_left_out_of_a_dense_matrix);
    return suite;
}
