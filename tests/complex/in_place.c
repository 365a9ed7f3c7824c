/* Changing complex values in place, with the transposed copy kept in step. */
#include "suites.h"

#include <math.h>

/* A matrix with a transposed copy and a symmetric pattern, and the entries that it should have. */
typedef struct {
    spf_matrix *a;
    test_reference first;
    test_z_triplet *entries;
} tracked;

static tracked track(test_cell cell)
{
    const test_reference r = complex_shape("small stencil");
    spf_matrix *a = test_matrix(cell, r);
    EXPECT_OK(spf_matrix_prepare_transpose(a, NULL));
    return (tracked){a, r, test_to_z_triplets(r)};
}

static test_reference model_of(tracked t)
{
    return test_from_z_triplets(t.first.rows, t.first.cols, t.entries, t.first.nnz);
}

/* The call gives each entry `e` the new value. */
#define EXPECT_CHANGE(t, call, new_value)                                                          \
    do {                                                                                           \
        test_label(TEST_LABEL_SHAPE, "%s", #call);                                                 \
        EXPECT_OK(call);                                                                           \
        for (test_z_triplet *e = (t).entries; e < (t).entries + (t).first.nnz; e++)                \
            e->value = (new_value);                                                                \
        expect_matrix_and_copy((t).a, model_of(t));                                                \
    } while (0)

START_TEST(scalars_change_the_entries)
{
    const tracked t = track(test_grid_cell(_i));
    const spf_complex s = {1, -2};
    EXPECT_CHANGE(t, spf_matrix_scale_z(t.a, SPF_PART_LOWER, s),
                  e->value * (e->row >= e->col ? Z(1, -2) : 1));
    EXPECT_CHANGE(t, spf_matrix_add_scalar_z(t.a, SPF_PART_DIAGONAL, s),
                  e->value + (e->row == e->col ? Z(1, -2) : 0));
    EXPECT_CHANGE(t, spf_matrix_conjugate(t.a), conj(e->value));
    EXPECT_CHANGE(t, spf_matrix_divide_z(t.a, (spf_complex){1, 1}), e->value * Z(0.5, -0.5));
    EXPECT_CHANGE(t, spf_matrix_divide(t.a, -2), e->value / -2);
}
END_TEST

START_TEST(vectors_and_matrices_change_the_entries)
{
    const test_cell cell = test_grid_cell(_i);
    const tracked t = track(cell);
    const test_reference r = t.first;
    const test_z *d = test_gaussian_integers(r.rows, 1);
    const test_z *values = test_gaussian_integers(r.nnz, 2);
    const spf_array factors = test_upload_z(cell.ctx, cell.type, d, r.rows);
    EXPECT_CHANGE(t, spf_matrix_set_values(t.a, test_host_z(cell.type, values, r.nnz)),
                  values[e - t.entries]);
    EXPECT_CHANGE(t, spf_matrix_scale_rows(t.a, factors), e->value * d[e->row]);
    EXPECT_CHANGE(t, spf_matrix_scale_columns(t.a, factors), e->value * d[e->col]);
    EXPECT_CHANGE(
        t, spf_matrix_axpby_z(t.a, (spf_complex){0, 2}, (spf_complex){1, 1}, test_matrix(cell, r)),
        Z(0, 2) * e->value + Z(1, 1) * test_value_z(r, e - t.entries));
    const test_reference mirrors = test_transposed(model_of(t));
    EXPECT_CHANGE(t, spf_matrix_symmetrize(t.a),
                  (e->value + test_value_z(mirrors, e - t.entries)) / 2);
    EXPECT_CHANGE(t, spf_matrix_zero_rows(t.a, INDICES(cell, 8), 2),
                  e->row == 8 ? Z(2 * (e->col == 8), 0) : e->value);
}
END_TEST

START_TEST(a_dirichlet_condition_takes_complex_values)
{
    enum { ROW = 8 };
    const test_cell cell = test_grid_cell(_i);
    const tracked t = track(cell);
    const int64_t n = t.first.rows;
    test_z *x = test_alloc(n, sizeof *x);
    x[ROW] = Z(0, 3);
    test_z *wanted = test_multiply_z(t.first, x, 1);
    for (int64_t i = 0; i < n; i++)
        wanted[i] = i == ROW ? 2 * x[i] : -wanted[i];
    const spf_array imposed = test_upload_z(cell.ctx, cell.type, x, n);
    const spf_array b = test_zeros(cell.ctx, cell.type, n);
    EXPECT_CHANGE(t, spf_matrix_zero_rows_columns(t.a, INDICES(cell, ROW), 2, imposed, b),
                  e->row == ROW || e->col == ROW ? Z(2 * (e->row == e->col), 0) : e->value);
    EXPECT_Z_ARRAY(cell.ctx, b, wanted, n, 0);

    spf_dirichlet *dirichlet = NULL;
    EXPECT_OK(spf_vector_fill(cell.ctx, 0, b));
    EXPECT_OK(spf_dirichlet_create(test_matrix(cell, t.first), INDICES(cell, ROW), 2, &dirichlet));
    EXPECT_OK(spf_dirichlet_apply(dirichlet, imposed, b));
    spf_dirichlet_destroy(dirichlet);
    EXPECT_Z_ARRAY(cell.ctx, b, wanted, n, 0);
}
END_TEST

START_TEST(both_parts_of_a_scalar_are_checked)
{
    const test_cell cell = test_grid_cell(_i);
    const tracked t = track(cell);
    const spf_complex too_large = {1, cell.type == SPF_C64 ? 1e39 : (double)INFINITY};
    const spf_complex too_small = {0, cell.type == SPF_C64 ? 1e-50 : 0};
    EXPECT_INVALID(spf_matrix_scale_z(t.a, SPF_PART_ALL, too_large), "not finite");
    EXPECT_INVALID(spf_matrix_add_scalar_z(t.a, SPF_PART_ALL, (spf_complex){0, NAN}), "not finite");
    EXPECT_INVALID(spf_matrix_divide_z(t.a, too_small), "zero");
    EXPECT_MATRIX(t.a, t.first, 0);
}
END_TEST

Suite *in_place_suite(void)
{
    Suite *suite = suite_create("in_place");
    test_add_complex_grid(suite, scalars_change_the_entries);
    test_add_complex_grid(suite, vectors_and_matrices_change_the_entries);
    test_add_complex_grid(suite, a_dirichlet_condition_takes_complex_values);
    test_add_complex_csr_grid(suite, both_parts_of_a_scalar_are_checked);
    return suite;
}
