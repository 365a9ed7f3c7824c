/* Making complex matrices from triplets, whole or as one triangle. */
#include "suites.h"

enum { ORDER = 90, COUNT = 3000 };

static spf_status from_triplets(test_cell cell, int64_t order, const test_z_triplet *triplets,
                                int64_t count, unsigned flags, spf_matrix **out)
{
    int64_t *rows = test_alloc(count, sizeof *rows);
    int64_t *columns = test_alloc(count, sizeof *columns);
    test_z *values = test_alloc(count, sizeof *values);
    for (int64_t k = 0; k < count; k++) {
        rows[k] = triplets[k].row;
        columns[k] = triplets[k].col;
        values[k] = triplets[k].value;
    }
    return spf_matrix_from_coo(cell.ctx, order, order, spf_array_i64(rows, count),
                               spf_array_i64(columns, count), test_host_z(cell.type, values, count),
                               flags, out);
}

/* The same places each time, in no order and with duplicates. */
static test_z_triplet *random_triplets(unsigned flags, bool upper, test_z *values)
{
    test_z_triplet *triplets = test_alloc(2 * COUNT, sizeof *triplets);
    uint64_t state = 1;
    for (int64_t k = 0; k < COUNT; k++) {
        const int64_t i = test_random_below(&state, ORDER);
        const int64_t j = test_random_below(&state, ORDER);
        const bool swaps = flags != 0 && (i > j) == upper;
        values[k] = i == j && flags == SPF_HERMITIAN ? creal(values[k]) : values[k];
        triplets[k] = (test_z_triplet){swaps ? j : i, swaps ? i : j, values[k]};
    }
    return triplets;
}

static test_reference whole_matrix(unsigned flags, test_z_triplet *triplets)
{
    int64_t count = COUNT;
    for (int64_t k = 0; flags != 0 && k < COUNT; k++) {
        const test_z_triplet t = triplets[k];
        if (t.row != t.col)
            triplets[count++] =
                (test_z_triplet){t.col, t.row, flags == SPF_HERMITIAN ? conj(t.value) : t.value};
    }
    return test_from_z_triplets(ORDER, ORDER, triplets, count);
}

static void check_assembly(test_cell cell, unsigned flags, bool upper)
{
    spf_matrix *a = NULL;
    test_z_triplet *first = random_triplets(flags, upper, test_gaussian_integers(COUNT, 1));
    test_label(TEST_LABEL_SHAPE, "flags %u, upper %d", flags, upper);
    EXPECT_OK(from_triplets(cell, ORDER, first, COUNT, flags | SPF_KEEP_ASSEMBLY, &a));
    a = test_convert(test_keep(a), cell.format);
    expect_matrix_and_copy(a, whole_matrix(flags, first));

    test_z *values = test_gaussian_integers(COUNT, 2);
    test_z_triplet *second = random_triplets(flags, upper, values);
    EXPECT_OK(spf_matrix_assemble(a, test_upload_z(cell.ctx, cell.type, values, COUNT)));
    expect_matrix_and_copy(a, whole_matrix(flags, second));
}

START_TEST(duplicates_are_summed_and_mirrored_at_each_assembly)
{
    const test_cell cell = test_grid_cell(_i);
    check_assembly(cell, 0, false);
    check_assembly(cell, SPF_SYMMETRIC, cell.wide);
    check_assembly(cell, SPF_HERMITIAN, !cell.wide);
}
END_TEST

START_TEST(csr_input_may_be_unsorted_one_triangle_or_borrowed)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_array offsets = INDICES(cell, 0, 2, 3);
    const spf_array sorted = INDICES(cell, 0, 1, 1);
    const spf_array values = Z_VECTOR(cell, 2, Z(3, 4), 5);
    spf_matrix *a = NULL;
    EXPECT_OK(spf_matrix_from_csr(cell.ctx, 2, 2, offsets, INDICES(cell, 1, 0, 1), values, 0, &a));
    EXPECT_MATRIX(test_keep(a), Z_REFERENCE(2, 2, {0, 0, Z(3, 4)}, {0, 1, 2}, {1, 1, 5}), 0);
    EXPECT_OK(spf_matrix_from_csr(cell.ctx, 2, 2, offsets, sorted, values, SPF_HERMITIAN, &a));
    EXPECT_MATRIX(test_keep(a),
                  Z_REFERENCE(2, 2, {0, 0, 2}, {0, 1, Z(3, 4)}, {1, 0, Z(3, -4)}, {1, 1, 5}), 0);
    EXPECT_OK(spf_matrix_from_csr(cell.ctx, 2, 2, offsets, sorted, values, SPF_BORROW, &a));
    EXPECT_OK(spf_matrix_conjugate(test_keep(a)));
    EXPECT_Z_VALUES(cell.ctx, values, 2, Z(3, -4), 5);
}
END_TEST

START_TEST(a_hermitian_matrix_needs_one_triangle_and_a_real_diagonal)
{
    const test_cell cell = test_grid_cell(_i);
    const test_z_triplet *imaginary =
        Z_TRIPLETS({0, 0, 1}, {1, 1, Z(1, 0.01)}, {1, 1, Z(1, -0.01)});
    const test_z_triplet *rounded = Z_TRIPLETS({0, 0, Z(1, test_epsilon(cell.type))});
    spf_matrix *a = NULL;
    EXPECT_INVALID(from_triplets(cell, 2, imaginary, 2, SPF_HERMITIAN, &a), "row 1");
    EXPECT(a == NULL);
    EXPECT_INVALID(from_triplets(cell, 2, imaginary, 1, SPF_HERMITIAN | SPF_SYMMETRIC, &a),
                   "together");
    EXPECT_INVALID(from_triplets(cell, 2, Z_TRIPLETS({0, 1, 1}, {1, 0, 1}), 2, SPF_HERMITIAN, &a),
                   "SPF_HERMITIAN takes one triangle");
    EXPECT_OK(from_triplets(cell, 2, imaginary, 3, SPF_HERMITIAN, &a));
    EXPECT_MATRIX(test_keep(a), REFERENCE(2, 2, {0, 0, 1}, {1, 1, 2}), 0);
    EXPECT_OK(from_triplets(cell, 2, rounded, 1, SPF_HERMITIAN, &a));
    test_keep(a);
}
END_TEST

START_TEST(a_real_hermitian_matrix_is_symmetric_until_it_becomes_complex)
{
    test_cell cell = test_backend_cell(_i);
    const spf_convert_options options = {.size = sizeof options, .value_type = SPF_C128};
    spf_matrix *a = NULL;
    EXPECT_OK(spf_matrix_from_coo(cell.ctx, 2, 2, INDICES(cell, 1), INDICES(cell, 0),
                                  VECTOR(cell, 3), SPF_HERMITIAN | SPF_KEEP_ASSEMBLY, &a));
    EXPECT_OK(spf_matrix_assemble(test_keep(a), VECTOR(cell, 4)));
    EXPECT_MATRIX(a, REFERENCE(2, 2, {0, 1, 4}, {1, 0, 4}), 0);
    spf_matrix *b = NULL;
    cell.type = SPF_C128;
    EXPECT_OK(spf_convert(a, SPF_FORMAT_CSR, &options, &b));
    EXPECT_OK(spf_matrix_assemble(test_keep(b), Z_VECTOR(cell, Z(3, 4))));
    EXPECT_MATRIX(b, Z_REFERENCE(2, 2, {0, 1, Z(3, -4)}, {1, 0, Z(3, 4)}), 0);
}
END_TEST

Suite *construct_suite(void)
{
    Suite *suite = suite_create("construct");
    test_add_complex_grid(suite, duplicates_are_summed_and_mirrored_at_each_assembly);
    test_add_complex_csr_grid(suite, csr_input_may_be_unsorted_one_triangle_or_borrowed);
    test_add_complex_csr_grid(suite, a_hermitian_matrix_needs_one_triangle_and_a_real_diagonal);
    test_add_backends(suite, a_real_hermitian_matrix_is_symmetric_until_it_becomes_complex);
    return suite;
}
