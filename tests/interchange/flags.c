/* The constructors' flags, in each layout. */
#include "../support/complex_values.h"
#include "suites.h"

#include <math.h>

START_TEST(one_based_layouts_give_the_same_matrix)
{
    const test_cell cell = test_grid_cell(_i);
    spf_context *ctx = cell.ctx;
    const unsigned one = SPF_ONE_BASED;
    const test_reference wanted = REFERENCE(2, 4, {0, 2, 1}, {0, 3, 2}, {1, 2, 3}, {1, 3, 4});
    const spf_array across = VECTOR(cell, 1, 2, 3, 4);
    const spf_array down = VECTOR(cell, 1, 3, 2, 4);
    const spf_array padded = VECTOR(cell, 1, 3, 2, 4, 0, NAN);
    const spf_array padded_columns = INDICES(cell, 3, 3, 4, 4, 0, -1);
    const spf_matrix *matrices[] = {
        BUILT(spf_matrix_from_csc(ctx, 2, 4, INDICES(cell, 1, 1, 1, 3, 5),
                                  INDICES(cell, 1, 2, 1, 2), down, one, &made)),
        BUILT(spf_matrix_from_bsr(ctx, 2, 4, 2, 2, SPF_ROW_MAJOR, INDICES(cell, 1, 2),
                                  INDICES(cell, 2), across, one, &made)),
        BUILT(spf_matrix_from_dia(ctx, 2, 4, INDICES(cell, 1, 2, 3),
                                  by_rows(VECTOR(cell, 0, 0, 3, 0, 0, 0, 1, 4, 0, 0, 0, 2), 3, 4),
                                  one, &made)),
        BUILT(spf_matrix_from_ell(ctx, 4, padded_columns, by_columns(padded, 2, 3), one, &made)),
        BUILT(spf_matrix_from_blocked_ell(ctx, 4, 2, INDICES(cell, 2), by_columns(down, 2, 2), one,
                                          &made)),
        BUILT(spf_matrix_from_sliced_ell(ctx, 2, 4, 2, INDICES(cell, 1, 7), padded_columns, padded,
                                         one, &made)),
        BUILT(spf_matrix_from_dense(ctx, by_rows(VECTOR(cell, 0, 0, 1, 2, 0, 0, 3, 4), 2, 4), one,
                                    &made))};
    for (int i = 0; i < TEST_COUNT(matrices); i++) {
        test_label(TEST_LABEL_STEP, "layout %d", i);
        EXPECT_MATRIX(matrices[i], wanted, 0);
    }
}
END_TEST

START_TEST(negative_indices_are_left_out_on_request)
{
    const test_cell cell = test_grid_cell(_i);
    spf_context *ctx = cell.ctx;
    const unsigned skip = SPF_SKIP_NEGATIVE;
    const test_reference wanted = REFERENCE(2, 2, {0, 0, 1}, {1, 1, 2});
    const int64_t rows[] = {1, INT64_MIN, 0, INT64_MAX};
    const spf_array values = VECTOR(cell, 2, NAN, 1, NAN);
    EXPECT_MATRIX(BUILT(spf_matrix_from_coo(ctx, 2, 2, spf_array_i64(rows, 4),
                                            INDICES(cell, 1, 7, 0, -1), values, skip, &made)),
                  wanted, 0);
    EXPECT_MATRIX(
        BUILT(spf_matrix_from_coo(ctx, 2, 2, INDICES(cell, 2, -1, 1, 0), INDICES(cell, 2, 0, 1, -2),
                                  values, skip | SPF_ONE_BASED, &made)),
        wanted, 0);
    /* These rows are in order. */
    const spf_array offsets = INDICES(cell, 0, 2, 4);
    const spf_array inner = INDICES(cell, -1, 0, -1, 1);
    const spf_array sorted = VECTOR(cell, NAN, 1, NAN, 2);
    EXPECT_MATRIX(BUILT(spf_matrix_from_csr(ctx, 2, 2, offsets, inner, sorted, skip, &made)),
                  wanted, 0);
    EXPECT_MATRIX(BUILT(spf_matrix_from_csc(ctx, 2, 2, offsets, inner, sorted, skip, &made)),
                  wanted, 0);
    EXPECT_MATRIX(BUILT(spf_matrix_from_bsr(ctx, 2, 2, 1, 1, SPF_ROW_MAJOR, offsets, inner, sorted,
                                            skip, &made)),
                  wanted, 0);
}
END_TEST

START_TEST(given_zeros_are_left_out_on_request_but_sums_are_not)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_array columns = INDICES(cell, 0, 1, 2, 2);
    const spf_array values = VECTOR(cell, -0.0, 1, 2, -2);
    EXPECT_MATRIX(
        BUILT(spf_matrix_from_coo(cell.ctx, 3, 3, columns, columns, values, SPF_SKIP_ZEROS, &made)),
        REFERENCE(3, 3, {1, 1, 1}, {2, 2, 0}), 0);
    EXPECT_MATRIX(BUILT(spf_matrix_from_csr(cell.ctx, 2, 3, INDICES(cell, 0, 3, 4), columns, values,
                                            SPF_SKIP_ZEROS, &made)),
                  REFERENCE(2, 3, {0, 1, 1}, {0, 2, 2}, {1, 2, -2}), 0);
    EXPECT_INVALID(spf_matrix_from_coo(cell.ctx, 3, 3, INDICES(cell, 0, -1, 0, 0), columns, values,
                                       SPF_SKIP_ZEROS, &made),
                   "row index -1");
    EXPECT_INVALID(spf_matrix_from_coo(cell.ctx, 3, 3, columns, columns, values,
                                       SPF_SKIP_ZEROS | SPF_KEEP_ASSEMBLY, &made),
                   "would be lost");
}
END_TEST

static void expect_reassembly(test_cell cell, const spf_matrix *a, spf_array values,
                              test_reference wanted)
{
    spf_matrix *converted = test_convert(a, cell.format);
    EXPECT_OK(spf_matrix_assemble(converted, values));
    EXPECT_MATRIX(converted, wanted, 0);
}

START_TEST(assembly_takes_skipped_values_and_padding_again)
{
    const test_cell cell = test_grid_cell(_i);
    spf_context *ctx = cell.ctx;
    const unsigned keep = SPF_KEEP_ASSEMBLY;
    const spf_array ones = VECTOR(cell, 1, 1, 1, 1);
    const spf_array next = VECTOR(cell, 10, 20, 30, 40);
    const spf_array inner = INDICES(cell, 1, -1, 0, 1);
    expect_reassembly(cell,
                      BUILT(spf_matrix_from_coo(ctx, 2, 2, INDICES(cell, 1, 0, 0, 1), inner, ones,
                                                keep | SPF_SKIP_NEGATIVE, &made)),
                      next, REFERENCE(2, 2, {0, 0, 30}, {1, 1, 50}));
    expect_reassembly(
        cell, BUILT(spf_matrix_from_ell(ctx, 2, inner, by_columns(ones, 2, 2), keep, &made)), next,
        REFERENCE(2, 2, {0, 0, 30}, {0, 1, 10}, {1, 1, 40}));
    expect_reassembly(
        cell,
        BUILT(spf_matrix_from_bsr(ctx, 2, 2, 2, 2, SPF_COLUMN_MAJOR, INDICES(cell, 0, 1),
                                  INDICES(cell, 0), ones, keep, &made)),
        next, REFERENCE(2, 2, {0, 0, 10}, {1, 0, 20}, {0, 1, 30}, {1, 1, 40}));
    const spf_array none = INDICES(cell, -1, -1, -1, -1);
    expect_reassembly(
        cell,
        BUILT(spf_matrix_from_coo(ctx, 2, 2, none, none, ones, keep | SPF_SKIP_NEGATIVE, &made)),
        next, test_new_reference(2, 2, 0));
}
END_TEST

START_TEST(assembly_keeps_the_zeros_that_may_change)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_array zeros = VECTOR(cell, 0, 0, 0, 0);
    const spf_array next = VECTOR(cell, 10, 20, 30, 40);
    const spf_dense column = {zeros, 2, 1, 2, SPF_ROW_MAJOR};
    expect_reassembly(cell,
                      BUILT(spf_matrix_from_dense(cell.ctx, column, SPF_KEEP_ASSEMBLY, &made)),
                      next, REFERENCE(2, 1, {0, 0, 10}, {1, 0, 30}));
    expect_reassembly(cell,
                      BUILT(spf_matrix_from_dia(cell.ctx, 2, 2, INDICES(cell, 1, 0),
                                                by_rows(zeros, 2, 2), SPF_KEEP_ASSEMBLY, &made)),
                      next, REFERENCE(2, 2, {0, 1, 20}, {0, 0, 30}, {1, 1, 40}));
}
END_TEST

START_TEST(a_padded_triangle_is_mirrored)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_array values = Z_VECTOR(cell, Z(9, 9), Z(1, 2), 3, 4);
    const spf_matrix *a =
        BUILT(spf_matrix_from_dia(cell.ctx, 2, 2, INDICES(cell, 1, 0), by_rows(values, 2, 2),
                                  SPF_HERMITIAN | SPF_KEEP_ASSEMBLY, &made));
    EXPECT_MATRIX(a, Z_REFERENCE(2, 2, {0, 0, 3}, {0, 1, Z(1, 2)}, {1, 0, Z(1, -2)}, {1, 1, 4}), 0);
    expect_reassembly(cell, a, Z_VECTOR(cell, 9, Z(5, 6), 7, 8),
                      Z_REFERENCE(2, 2, {0, 0, 7}, {0, 1, Z(5, 6)}, {1, 0, Z(5, -6)}, {1, 1, 8}));
    EXPECT_MATRIX(
        BUILT(spf_matrix_from_ell(cell.ctx, 2, INDICES(cell, -1, 1, 1, 2), by_rows(values, 2, 2),
                                  SPF_SYMMETRIC | SPF_ONE_BASED, &made)),
        Z_REFERENCE(2, 2, {0, 0, Z(1, 2)}, {0, 1, 3}, {1, 0, 3}, {1, 1, 4}), 0);
}
END_TEST

Suite *flags_suite(void)
{
    Suite *suite = suite_create("flags");
    test_add_typed_grid(suite, one_based_layouts_give_the_same_matrix);
    test_add_typed_grid(suite, negative_indices_are_left_out_on_request);
    test_add_typed_grid(suite, given_zeros_are_left_out_on_request_but_sums_are_not);
    test_add_sweep_grid(suite, assembly_takes_skipped_values_and_padding_again);
    test_add_sweep_grid(suite, assembly_keeps_the_zeros_that_may_change);
    test_add_complex_csr_grid(suite, a_padded_triangle_is_mirrored);
    return suite;
}
