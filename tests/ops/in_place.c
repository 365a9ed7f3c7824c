/* The operations that change values. Each is checked on the matrix and on its transposed copy. */
#include "suites.h"

#include <math.h>

/* A matrix, and the reference that follows it through its changes. */
typedef struct {
    test_cell cell;
    spf_matrix *a;
    test_reference m;
    const test_triplet *at; /* each entry's row and column */
} subject;

static void for_each_shape(int cell_index, void (*change)(const subject *s))
{
    const test_cell cell = test_grid_cell(cell_index);
    for (test_shapes shapes = model_shapes(cell, TEST_MEDIUM); test_next_shape(&shapes);) {
        const test_reference m = shapes.matrix;
        const subject s = {cell, model_prepared(cell, m), m, test_to_triplets(m)};
        const int64_t bytes = spf_matrix_bytes(s.a);
        change(&s);
        EXPECT(spf_matrix_bytes(s.a) == bytes);
    }
}

static spf_array upload(const subject *s, const double *values, int64_t size)
{
    return test_upload(s->cell.ctx, s->cell.type, values, size);
}

/* Every part has a factor of its own, so one check at the end tells them apart. */
static void scale_and_shift(const subject *s)
{
    static const double factors[] = {-0.5, 3, 5, 7, 11, 13, 17};
    const spf_type type = s->cell.type;
    for (spf_part part = SPF_PART_ALL; part <= SPF_PART_STRICT_UPPER; part++) {
        const double addend = part == SPF_PART_DIAGONAL ? 0 : 1 + (double)part;
        EXPECT_OK(spf_matrix_scale(s->a, part, factors[part]));
        if (addend != 0)
            EXPECT_OK(spf_matrix_add_scalar(s->a, part, addend));
        for (int64_t k = 0; k < s->m.nnz; k++)
            if (model_in_part(part, s->at[k].row, s->at[k].col))
                s->m.values[k] =
                    test_round(type, test_round(type, s->m.values[k] * factors[part]) + addend);
    }
    EXPECT_BOTH(s->a, s->m);

    const double *left = test_reals(type, s->m.rows, 1);
    const double *right = test_reals(type, s->m.cols, 2);
    EXPECT_OK(spf_matrix_divide(s->a, 49));
    EXPECT_OK(spf_matrix_scale_rows(s->a, upload(s, left, s->m.rows)));
    EXPECT_OK(spf_matrix_scale_columns(s->a, upload(s, right, s->m.cols)));
    for (int64_t k = 0; k < s->m.nnz; k++)
        s->m.values[k] =
            test_round(type, test_round(type, s->m.values[k] / 49) * left[s->at[k].row]) *
            right[s->at[k].col];
    EXPECT_BOTH(s->a, s->m);
}

START_TEST(scaling_and_adding_match_the_reference)
{
    for_each_shape(_i, scale_and_shift);
}
END_TEST

/* Writes values through a view of the ELL part, as a caller's kernel would. */
static void write_heads(const subject *s, const spf_ell_view *ell)
{
    double *slots = test_alloc(ell->values.size, sizeof *slots);
    for (int64_t k = 0; k < s->m.nnz; k++) {
        const int64_t entry = k - s->m.offsets[s->at[k].row];
        if (entry < ell->width)
            slots[entry * ell->stride + s->at[k].row] = s->m.values[k];
    }
    EXPECT_OK(spf_array_copy(s->cell.ctx, upload(s, slots, ell->values.size), ell->values));
}

static void write_tails(const subject *s, int64_t width, spf_array values)
{
    double *tails = test_alloc(values.size, sizeof *tails);
    for (int64_t k = 0, count = 0; k < s->m.nnz; k++)
        if (k - s->m.offsets[s->at[k].row] >= width)
            tails[count++] = s->m.values[k];
    EXPECT_OK(spf_array_copy(s->cell.ctx, upload(s, tails, values.size), values));
}

static void write_through_views(const subject *s)
{
    spf_csr_view csr = SPF_CSR_VIEW_INIT;
    spf_ell_view ell = SPF_ELL_VIEW_INIT;
    spf_coo_view coo = SPF_COO_VIEW_INIT;
    const bool hyb = spf_matrix_hyb_view(s->a, &ell, &coo) == SPF_OK;
    if (hyb || spf_matrix_ell_view(s->a, &ell) == SPF_OK)
        write_heads(s, &ell);
    if (hyb || spf_matrix_coo_view(s->a, &coo) == SPF_OK)
        write_tails(s, ell.width, coo.values);
    if (spf_matrix_csr_view(s->a, &csr) == SPF_OK)
        write_tails(s, 0, csr.values);
}

static void give_new_values(const subject *s)
{
    const test_reference second = test_with_values(s->m, test_small_integers(s->m.nnz, 3));
    EXPECT_OK(spf_matrix_set_values(s->a, upload(s, second.values, second.nnz)));
    EXPECT_BOTH(s->a, second);
    EXPECT_PRODUCT(SPF_TRANSPOSE, 1, s->a, 0, second);

    if (s->cell.format != SPF_FORMAT_PACKED)
        write_through_views(s);
    EXPECT_OK(spf_matrix_values_changed(s->a));
    EXPECT_BOTH(s->a, s->cell.format != SPF_FORMAT_PACKED ? s->m : second);

    EXPECT_OK(
        spf_matrix_set_values(s->a, test_host_array(s->cell.type, second.values, second.nnz)));
    EXPECT_BOTH(s->a, second);
}

START_TEST(new_values_replace_the_old)
{
    for_each_shape(_i, give_new_values);
}
END_TEST

static void add_a_subset(const subject *s)
{
    test_cell other = s->cell;
    bool *keep = test_alloc(s->m.nnz, sizeof *keep);
    for (int64_t k = 0; k < s->m.nnz; k++)
        keep[k] = k % 3 != 1;
    other.format = (spf_format)(SPF_FORMAT_CSR + s->m.rows % test_last_format());
    const spf_matrix *b =
        test_matrix(other, model_select(s->m.rows, s->m.cols, s->at, s->m.nnz, keep));
    EXPECT_OK(spf_matrix_axpby(s->a, 2, -5, b));
    EXPECT_OK(spf_matrix_axpby(s->a, 3, 4, s->a));
    for (int64_t k = 0; k < s->m.nnz; k++)
        s->m.values[k] *= keep[k] ? -21 : 14;
    EXPECT_BOTH(s->a, s->m);
}

START_TEST(axpby_matches_the_reference)
{
    for_each_shape(_i, add_a_subset);
}
END_TEST

/* Lists every third row that stores its diagonal, or every third of all, and the first one twice.
 */
static spf_array list_rows(const subject *s, bool with_diagonal, bool *listed)
{
    double *rows = test_alloc(s->m.rows + 1, sizeof *rows);
    int64_t count = 0;
    for (int64_t i = s->m.rows - 1; i >= 0; i -= 3)
        if (!with_diagonal || test_find(s->m, i, i) >= 0) {
            rows[count++] = (double)i;
            listed[i] = true;
        }
    rows[count] = rows[0];
    return test_upload(s->cell.ctx, s->cell.wide ? SPF_I32 : SPF_I64, rows, count + (count > 0));
}

static void zero_rows(const subject *s)
{
    for (int diagonal = 9; diagonal >= 0; diagonal -= 9) {
        bool *listed = test_alloc(s->m.rows, sizeof *listed);
        EXPECT_OK(spf_matrix_zero_rows(s->a, list_rows(s, diagonal != 0, listed), diagonal));
        for (int64_t k = 0; k < s->m.nnz; k++)
            if (listed[s->at[k].row])
                s->m.values[k] = s->at[k].row == s->at[k].col ? diagonal : 0;
        EXPECT_BOTH(s->a, s->m);
    }
}

START_TEST(zeroed_rows_match_the_reference)
{
    for_each_shape(_i, zero_rows);
}
END_TEST

static void zero_rows_and_columns(const subject *s)
{
    const int64_t n = s->m.rows;
    if (s->m.cols != n)
        return;
    bool *listed = test_alloc(n, sizeof *listed);
    double *x = test_small_integers(n, 6);
    double *b = test_small_integers(n, 7);
    const spf_array rows = list_rows(s, true, listed);
    const spf_array corrected = upload(s, b, n);
    for (int64_t i = 0; i < n; i++)
        x[i] = listed[i] ? x[i] : (double)NAN;
    EXPECT_OK(spf_matrix_zero_rows_columns(s->a, rows, 2, upload(s, x, n), corrected));
    for (int64_t k = 0; k < s->m.nnz; k++) {
        const test_triplet entry = s->at[k];
        if (listed[entry.col])
            b[entry.row] -= entry.value * x[entry.col];
        if (listed[entry.row] || listed[entry.col])
            s->m.values[k] = entry.row == entry.col ? 2 : 0;
    }
    for (int64_t i = 0; i < n; i++)
        b[i] = listed[i] ? 2 * x[i] : b[i];
    EXPECT_BOTH(s->a, s->m);
    EXPECT_ARRAY(s->cell.ctx, corrected, b, n, 0);
}

START_TEST(a_dirichlet_condition_matches_the_reference)
{
    for_each_shape(_i, zero_rows_and_columns);
}
END_TEST

START_TEST(columns_are_zeroed_without_a_right_hand_side)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_array none = SPF_ARRAY_INIT;
    spf_matrix *a =
        model_prepared(cell, REFERENCE(2, 2, {0, 0, 1}, {0, 1, 2}, {1, 0, 3}, {1, 1, 4}));
    EXPECT_OK(spf_matrix_zero_rows_columns(a, INDICES(cell, 1), 7, none, none));
    EXPECT_OK(spf_matrix_add_scalar(a, SPF_PART_DIAGONAL, 10));
    EXPECT_BOTH(a, REFERENCE(2, 2, {0, 0, 11}, {0, 1, 0}, {1, 0, 0}, {1, 1, 17}));
}
END_TEST

/* (big + 1) - big is 0 only in the order given. */
START_TEST(assembly_sums_in_input_order_after_conversion)
{
    const test_cell cell = test_grid_cell(_i);
    spf_matrix *csr = NULL;
    EXPECT_OK(spf_matrix_from_coo(cell.ctx, 2, 3, INDICES(cell, 1, 0, 1, 0, 1, 1),
                                  INDICES(cell, 2, 1, 2, 0, 0, 2), VECTOR(cell, 1, 1, 1, 1, 1, 1),
                                  SPF_KEEP_ASSEMBLY, &csr));
    spf_matrix *a = test_convert(test_keep(csr), cell.format);
    EXPECT_OK(spf_matrix_prepare_transpose(a, NULL));
    EXPECT_OK(spf_matrix_assemble(a, VECTOR(cell, 0x1p60, 2, 1, -0.0, 4, -0x1p60)));
    EXPECT_BOTH(a, REFERENCE(2, 3, {0, 0, -0.0}, {0, 1, 2}, {1, 0, 4}, {1, 2, 0}));
    EXPECT_OK(spf_matrix_assemble(a, test_host_array(cell.type, NUMBERS(1, 2, 3, 4, 5, 6), 6)));
    EXPECT_BOTH(a, REFERENCE(2, 3, {0, 0, 4}, {0, 1, 2}, {1, 0, 5}, {1, 2, 10}));
    EXPECT_INVALID(spf_matrix_assemble(a, VECTOR(cell, 1, 2, 3, 4)), "6 are needed");
}
END_TEST

START_TEST(division_is_not_by_a_reciprocal)
{
    const test_cell cell = test_grid_cell(_i);
    const double tiny = cell.type == SPF_F64 ? 1e-310 : 1e-42;
    spf_matrix *a = model_prepared(cell, REFERENCE(1, 1, {0, 0, tiny}));
    EXPECT_OK(spf_matrix_divide(a, tiny));
    EXPECT_BOTH(a, REFERENCE(1, 1, {0, 0, 1}));
}
END_TEST

START_TEST(a_factor_of_zero_does_not_read_its_matrix)
{
    const test_cell cell = test_grid_cell(_i);
    const test_reference poison = REFERENCE(1, 2, {0, 0, (double)NAN}, {0, 1, (double)INFINITY});
    spf_matrix *a = model_prepared(cell, poison);
    EXPECT_OK(spf_matrix_axpby(a, 0, 2, test_matrix(cell, REFERENCE(1, 2, {0, 1, 3}))));
    EXPECT_OK(spf_matrix_axpby(a, 2, 0, test_matrix(cell, poison)));
    EXPECT_BOTH(a, REFERENCE(1, 2, {0, 0, 0}, {0, 1, 12}));
}
END_TEST

START_TEST(borrowed_values_change_in_place)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_array values = VECTOR(cell, 1, 2, 3);
    spf_matrix *a = NULL;
    EXPECT_OK(spf_matrix_from_csr(cell.ctx, 2, 2, INDICES(cell, 0, 2, 3), INDICES(cell, 0, 1, 0),
                                  values, SPF_BORROW, &a));
    EXPECT_OK(spf_matrix_prepare_transpose(test_keep(a), NULL));
    EXPECT_OK(spf_matrix_scale(a, SPF_PART_ALL, 2));
    EXPECT_VALUES(cell.ctx, values, 2, 4, 6);
    EXPECT_OK(spf_array_copy(cell.ctx, VECTOR(cell, 7, 8, 9), values));
    EXPECT_OK(spf_matrix_set_values(a, values));
    EXPECT_BOTH(a, REFERENCE(2, 2, {0, 0, 7}, {0, 1, 8}, {1, 0, 9}));
}
END_TEST

Suite *in_place_suite(void)
{
    Suite *suite = suite_create("in place");
    test_add_grid(suite, scaling_and_adding_match_the_reference);
    test_add_grid(suite, new_values_replace_the_old);
    test_add_grid(suite, axpby_matches_the_reference);
    test_add_grid(suite, zeroed_rows_match_the_reference);
    test_add_grid(suite, a_dirichlet_condition_matches_the_reference);
    test_add_grid(suite, columns_are_zeroed_without_a_right_hand_side);
    test_add_grid(suite, assembly_sums_in_input_order_after_conversion);
    test_add_grid(suite, division_is_not_by_a_reciprocal);
    test_add_grid(suite, a_factor_of_zero_does_not_read_its_matrix);
    test_add_csr_grid(suite, borrowed_values_change_in_place);
    return suite;
}
