/* Wrong contents get a message that says where. The promises' sweeps spoil the arguments' shapes.
 */
#include "suites.h"

START_TEST(wrong_offsets_are_named_in_the_layouts_words)
{
    const test_cell cell = test_backend_cell(_i);
    spf_context *ctx = cell.ctx;
    const spf_array two = INDICES(cell, 0, 1);
    const spf_array values = VECTOR(cell, 1, 2);
    const spf_array falling = INDICES(cell, 0, 3, 2);
    EXPECT_INVALID(spf_matrix_from_csc(ctx, 5, 2, falling, two, values, 0, &made),
                   "column 1 ends before it starts");
    EXPECT_INVALID(
        spf_matrix_from_bsr(ctx, 2, 2, 1, 1, SPF_ROW_MAJOR, falling, two, values, 0, &made),
        "block row 1 ends before it starts");
    EXPECT_INVALID(spf_matrix_from_bsr(ctx, 1, 2, 1, 1, SPF_ROW_MAJOR, two, two, values, 0, &made),
                   "there are 2 blocks");
    EXPECT_INVALID(spf_matrix_from_sliced_ell(ctx, 4, 2, 2, falling, two, values, 0, &made),
                   "slice 1 ends before it starts");
    EXPECT_INVALID(spf_matrix_from_sliced_ell(ctx, 3, 2, 2, INDICES(cell, 0, 0, 1),
                                              INDICES(cell, 0), VECTOR(cell, 1), 0, &made),
                   "slice 1 a number of slots that is no multiple of slice_size");
    EXPECT(made == NULL);
}
END_TEST

START_TEST(an_index_out_of_range_is_named_by_its_place_in_the_callers_array)
{
    const test_cell cell = test_backend_cell(_i);
    spf_context *ctx = cell.ctx;
    const int64_t huge[] = {-1, 0, INT64_C(1) << 32, 1};
    const spf_array values = VECTOR(cell, 1, 2, 3, 4);
    const spf_array offsets = INDICES(cell, 0, 4);
    const spf_array wide = spf_array_i64(huge, 4);
    EXPECT_INVALID(spf_matrix_from_csc(ctx, 2, 1, offsets, wide, values, 0, &made),
                   "entry 0 has the row index -1, outside the matrix's 2 rows (SPF_SKIP_NEGATIVE");
    EXPECT_INVALID(spf_matrix_from_csc(ctx, 2, 1, offsets, wide, values, SPF_SKIP_NEGATIVE, &made),
                   "entry 2 has the row index 4294967296");
    EXPECT_INVALID(spf_matrix_from_ell(ctx, 2, wide, by_columns(values, 2, 2), 0, &made),
                   "entry 2 has the column index 4294967296");
    EXPECT_INVALID(spf_matrix_from_blocked_ell(ctx, 2, 1, wide, by_rows(values, 2, 2), 0, &made),
                   "entry 2 has the block column index 4294967296");
    EXPECT_INVALID(spf_matrix_from_bsr(ctx, 2, 4, 2, 2, SPF_ROW_MAJOR, INDICES(cell, 0, 1),
                                       INDICES(cell, 2), values, 0, &made),
                   "block column index 2, outside the matrix's 2 block columns");
    /* The last slice has an entry in a row that the matrix lacks. */
    EXPECT_INVALID(spf_matrix_from_sliced_ell(ctx, 1, 2, 2, offsets, INDICES(cell, 0, -1, -1, 1),
                                              values, 0, &made),
                   "entry 3 has the row index 1");
    EXPECT_INVALID(spf_matrix_from_dense(ctx, by_columns(values, 2, 2), SPF_SYMMETRIC, &made),
                   "entry 2, at (0, 1), is above the diagonal and entry 1, at (1, 0), below it");
}
END_TEST

START_TEST(zero_based_indices_are_not_taken_for_one_based_padding)
{
    const test_cell cell = test_backend_cell(_i);
    const spf_array columns = INDICES(cell, 0, 1);
    const spf_array values = VECTOR(cell, 1, 2);
    EXPECT_INVALID(
        spf_matrix_from_ell(cell.ctx, 2, columns, by_rows(values, 1, 2), SPF_ONE_BASED, &made),
        "are the indices zero-based?");
    EXPECT_INVALID(spf_matrix_from_coo(cell.ctx, 2, 2, columns, columns, values,
                                       SPF_ONE_BASED | SPF_SKIP_NEGATIVE, &made),
                   "are the indices zero-based?");
}
END_TEST

START_TEST(only_whole_csr_arrays_are_borrowed)
{
    const test_cell cell = test_backend_cell(_i);
    const spf_array offsets = INDICES(cell, 0, 1);
    const spf_array inner = INDICES(cell, 0);
    const spf_array values = VECTOR(cell, 1);
    EXPECT_INVALID(spf_matrix_from_csc(cell.ctx, 1, 1, offsets, inner, values, SPF_BORROW, &made),
                   "not to CSC");
    EXPECT_INVALID(spf_matrix_from_dense(cell.ctx, by_rows(values, 1, 1), SPF_BORROW, &made),
                   "not to a dense matrix");
    EXPECT_INVALID(spf_matrix_from_csr(cell.ctx, 1, 1, offsets, inner, values,
                                       SPF_BORROW | SPF_SKIP_NEGATIVE, &made),
                   "SPF_SKIP_NEGATIVE leaves entries out");
}
END_TEST

START_TEST(an_output_that_cannot_hold_the_matrix_is_left_alone)
{
    const test_cell cell = test_backend_cell(_i);
    const spf_matrix *a = test_matrix(cell, REFERENCE(2, 3, {0, 0, 1}, {0, 1, 2}, {0, 2, 3}));
    const spf_array columns = INDICES(cell, 7, 7, 7, 7);
    const spf_array values = VECTOR(cell, 7, 7, 7, 7);
    int64_t count = 0;
    EXPECT_INVALID(spf_matrix_to_ell(a, columns, by_columns(values, 2, 2)),
                   "values has 2 columns, but the longest row has 3 entries");
    EXPECT_INVALID(spf_matrix_to_sliced_ell(a, 2, INDICES(cell, 7, 7), columns, values),
                   "columns has 4 elements");
    EXPECT_INVALID(spf_matrix_to_dia(a, columns, by_rows(values, 1, 3)), "diagonals");
    EXPECT_INVALID(spf_matrix_bsr_blocks(a, 2, 2, &count),
                   "block_width is 2, which does not divide the 3 columns");
    EXPECT_INVALID(spf_matrix_sliced_ell_slots(a, 0, &count), "slice_size is 0");
    EXPECT_VALUES(cell.ctx, columns, 7, 7, 7, 7);
    EXPECT_VALUES(cell.ctx, values, 7, 7, 7, 7);
}
END_TEST

Suite *refusals_suite(void)
{
    Suite *suite = suite_create("refusals");
    test_add_backends(suite, wrong_offsets_are_named_in_the_layouts_words);
    test_add_backends(suite, an_index_out_of_range_is_named_by_its_place_in_the_callers_array);
    test_add_backends(suite, zero_based_indices_are_not_taken_for_one_based_padding);
    test_add_backends(suite, only_whole_csr_arrays_are_borrowed);
    test_add_backends(suite, an_output_that_cannot_hold_the_matrix_is_left_alone);
    return suite;
}
