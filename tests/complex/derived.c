/* New matrices from complex ones. */
#include "suites.h"

#include <math.h>

static spf_matrix *made;

/* The call sets `made` to this matrix. */
#define EXPECT_MADE(call, wanted)                                                                  \
    do {                                                                                           \
        EXPECT_OK(call);                                                                           \
        EXPECT_MATRIX(test_keep(made), wanted, 0);                                                 \
    } while (0)

static test_reference sum_of(test_z alpha, test_reference a, test_z beta, test_reference b)
{
    test_z_triplet *terms = test_alloc(a.nnz + b.nnz, sizeof *terms);
    const test_z_triplet *of_a = test_to_z_triplets(a);
    const test_z_triplet *of_b = test_to_z_triplets(b);
    for (int64_t k = 0; k < a.nnz + b.nnz; k++) {
        terms[k] = k < a.nnz ? of_a[k] : of_b[k - a.nnz];
        terms[k].value *= k < a.nnz ? alpha : beta;
    }
    return test_from_z_triplets(a.rows, a.cols, terms, a.nnz + b.nnz);
}

/* The second shape's pattern is symmetric, which a GPU transposes in another way. */
START_TEST(transposes_sums_and_parts)
{
    static const char *const names[] = {"rising", "blocks"};
    const test_cell cell = test_grid_cell(_i);
    for (int i = 0; i < TEST_COUNT(names); i++) {
        const test_reference r = complex_shape(names[i]);
        const test_reference t = test_transposed(r);
        const spf_matrix *a = test_matrix(cell, r);
        EXPECT_MADE(spf_matrix_transpose(a, &made), t);
        EXPECT_MADE(spf_matrix_add_z((spf_complex){1, 2}, a, (spf_complex){0, -1},
                                     test_matrix(cell, t), &made),
                    sum_of(Z(1, 2), r, Z(0, -1), t));
        EXPECT_MADE(spf_matrix_conjugate_transpose(a, &made), test_conjugated(t));
        EXPECT_MADE(spf_matrix_symmetric_part(a, &made), sum_of(0.5, r, 0.5, t));
        EXPECT_MADE(spf_matrix_hermitian_part(a, &made), sum_of(0.5, r, 0.5, test_conjugated(t)));
        EXPECT_MADE(spf_matrix_real_part(a, &made), r);
        EXPECT(spf_matrix_type(made) == test_real_type(cell.type) &&
               spf_matrix_format(made) == cell.format);
        EXPECT_MADE(spf_matrix_imaginary_part(a, &made), test_with_values(r, r.imaginary));
    }
}
END_TEST

START_TEST(a_real_matrix_has_those_parts_too)
{
    const test_cell cell = test_backend_cell(_i);
    const test_reference r = test_shape("rising");
    const spf_matrix *a = test_matrix(cell, r);
    EXPECT_MADE(spf_matrix_real_part(a, &made), r);
    EXPECT_MADE(spf_matrix_imaginary_part(a, &made),
                test_with_values(r, test_alloc(r.nnz, sizeof(double))));
    EXPECT_MADE(spf_matrix_conjugate_transpose(a, &made), test_transposed(r));
    EXPECT_MADE(spf_matrix_hermitian_part(a, &made), sum_of(0.5, r, 0.5, test_transposed(r)));
}
END_TEST

START_TEST(entries_move_whole)
{
    const test_cell cell = test_grid_cell(_i);
    const test_z p = Z(1, 2);
    const test_z q = Z(3, -4);
    const test_z r = Z(0, 6);
    const test_z s = Z(0.5, 0.5);
    const spf_matrix *a =
        test_matrix(cell, Z_REFERENCE(2, 3, {0, 0, p}, {0, 2, q}, {1, 0, r}, {1, 2, s}));
    EXPECT_MADE(spf_matrix_extract(a, SPF_PART_LOWER, &made),
                Z_REFERENCE(2, 3, {0, 0, p}, {1, 0, r}));
    EXPECT_MADE(spf_matrix_submatrix(a, 0, 1, 2, 2, &made),
                Z_REFERENCE(2, 2, {0, 1, q}, {1, 1, s}));
    EXPECT_MADE(spf_matrix_indexed_submatrix(a, INDICES(cell, 1), INDICES(cell, 2, 0, 2), &made),
                Z_REFERENCE(1, 3, {0, 0, s}, {0, 1, r}, {0, 2, s}));
    EXPECT_MADE(spf_matrix_permute(a, INDICES(cell, 1, 0), INDICES(cell, 2, 0, 1), &made),
                Z_REFERENCE(2, 3, {1, 2, p}, {1, 1, q}, {0, 2, r}, {0, 1, s}));
    EXPECT_MADE(spf_matrix_compress(a, 4.5, &made),
                Z_REFERENCE(2, 3, {0, 0, p}, {0, 2, q}, {1, 0, r}));
    EXPECT_MADE(spf_matrix_compress(a, 5, &made), Z_REFERENCE(2, 3, {0, 0, p}, {1, 0, r}));
    EXPECT_MADE(spf_matrix_replace_column(a, 0, Z_VECTOR(cell, r, 0), &made),
                Z_REFERENCE(2, 3, {0, 0, r}, {0, 2, q}, {1, 2, s}));
}
END_TEST

START_TEST(extreme_values_survive_means_and_compression)
{
    const test_cell cell = test_grid_cell(_i);
    const double huge = cell.type == SPF_C64 ? 0x1p127 : 0x1p1023;
    const double tiny = cell.type == SPF_C64 ? 1e-30 : 1e-200;
    const spf_matrix *a =
        test_matrix(cell, Z_REFERENCE(2, 2, {0, 1, Z(1, huge)}, {1, 0, Z(3, -1.5 * huge)}));
    EXPECT_MADE(spf_matrix_hermitian_part(a, &made),
                Z_REFERENCE(2, 2, {0, 1, Z(2, 1.25 * huge)}, {1, 0, Z(2, -1.25 * huge)}));
    const test_reference kept =
        Z_REFERENCE(1, 4, {0, 1, Z(tiny, tiny)}, {0, 2, Z(0, NAN)}, {0, 3, Z(huge, huge)});
    EXPECT_MADE(spf_matrix_compress(test_matrix(cell, kept), tiny, &made), kept);
}
END_TEST

Suite *derived_suite(void)
{
    Suite *suite = suite_create("derived");
    test_add_complex_grid(suite, transposes_sums_and_parts);
    test_add_backends(suite, a_real_matrix_has_those_parts_too);
    test_add_complex_grid(suite, entries_move_whole);
    test_add_complex_csr_grid(suite, extreme_values_survive_means_and_compression);
    return suite;
}
