/* Operations on complex vectors. */
#include "suites.h"

#include <math.h>

enum { SIZE = 10007 };

START_TEST(a_dot_product_conjugates_its_first_vector)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_array x = Z_VECTOR(cell, Z(1, 2), Z(0, 3));
    const spf_array y = Z_VECTOR(cell, 2, Z(1, -1));
    const spf_array resident = test_zeros(cell.ctx, SPF_C128, 1);
    spf_complex dot = {0, 0};
    EXPECT_OK(spf_vector_dot_z(cell.ctx, x, y, &dot));
    EXPECT(dot.re == -1 && dot.im == -7);
    EXPECT_OK(spf_vector_dot_z(cell.ctx, y, x, resident.data));
    EXPECT_Z_VALUES(cell.ctx, resident, Z(-1, 7));
    EXPECT_INVALID(spf_vector_dot(cell.ctx, x, y, &dot.re), "spf_vector_dot_z");
    EXPECT_OK(spf_vector_dot_z(cell.ctx, test_parts(x), test_parts(y), &dot));
    EXPECT(dot.re == -1 && dot.im == 0);
    EXPECT_OK(spf_vector_dot_z(cell.ctx, spf_array_slice(x, 0, 0), spf_array_slice(y, 0, 0), &dot));
    EXPECT(dot.re == 0 && dot.im == 0);
}
END_TEST

START_TEST(elementwise_operations_are_exact)
{
    const test_cell cell = test_grid_cell(_i);
    const test_z *u = test_gaussian_integers(SIZE, 1);
    test_z *wanted = test_alloc(SIZE, sizeof *wanted);
    const spf_array x = test_upload_z(cell.ctx, cell.type, u, SIZE);
    const spf_array y = test_filled(cell.ctx, cell.type, SIZE, NAN);
    test_z wanted_dot = 0;
    spf_complex dot = {0, 0};
    EXPECT_OK(spf_vector_fill_z(cell.ctx, (spf_complex){1, -2}, y));
    EXPECT_OK(spf_vector_axpby_z(cell.ctx, (spf_complex){2, 1}, x, (spf_complex){0, 3}, y));
    EXPECT_OK(spf_vector_conjugate(cell.ctx, y));
    EXPECT_OK(spf_vector_multiply(cell.ctx, x, y, y));
    EXPECT_OK(spf_vector_scale_z(cell.ctx, (spf_complex){1, 1}, y));
    EXPECT_OK(spf_vector_axpby(cell.ctx, 2, x, -1, y));
    EXPECT_OK(spf_vector_dot_z(cell.ctx, x, y, &dot));
    for (int64_t i = 0; i < SIZE; i++) {
        wanted[i] = 2 * u[i] - Z(1, 1) * u[i] * conj(Z(2, 1) * u[i] + Z(0, 3) * Z(1, -2));
        wanted_dot += conj(u[i]) * wanted[i];
    }
    EXPECT_Z_ARRAY(cell.ctx, y, wanted, SIZE, 0);
    EXPECT(Z(dot.re, dot.im) == wanted_dot);
}
END_TEST

START_TEST(indices_move_whole_elements)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_array x = Z_VECTOR(cell, Z(1, 2), Z(3, 4), Z(5, 6));
    const spf_array y = test_zeros(cell.ctx, cell.type, 3);
    const spf_array p = INDICES(cell, 2, 0, 1);
    EXPECT_OK(spf_vector_permute(cell.ctx, x, p, y));
    EXPECT_Z_VALUES(cell.ctx, y, Z(3, 4), Z(5, 6), Z(1, 2));
    EXPECT_OK(spf_vector_unpermute(cell.ctx, x, p, y));
    EXPECT_OK(spf_vector_scatter_add(cell.ctx, x, p, y));
    EXPECT_Z_VALUES(cell.ctx, y, Z(8, 10), Z(6, 8), Z(4, 6));
    EXPECT_OK(spf_vector_gather(cell.ctx, x, INDICES(cell, 1, 3, 0), y));
    EXPECT_Z_VALUES(cell.ctx, y, Z(3, 4), NAN, Z(1, 2));
}
END_TEST

START_TEST(norms_neither_overflow_nor_vanish)
{
    const test_cell cell = test_grid_cell(_i);
    const double large = cell.type == SPF_C64 ? 1e30 : 1e200;
    const double scales[] = {1, large, 1 / large};
    for (int i = 0; i < TEST_COUNT(scales); i++) {
        const double s = scales[i];
        const spf_array x = Z_VECTOR(cell, Z(3 * s, -4 * s), 0, Z(0, 12 * s));
        for (spf_norm norm = SPF_NORM_ONE; norm <= SPF_NORM_FROBENIUS; norm++) {
            double got = 0;
            EXPECT_OK(spf_vector_norm(cell.ctx, x, norm, &got));
            EXPECT_CLOSE(got, s * NUMBERS(17, 12, 13)[norm - SPF_NORM_ONE],
                         4 * test_epsilon(cell.type));
        }
    }
}
END_TEST

/* As with cabs, an infinite part outweighs a NaN beside it. */
START_TEST(either_part_can_spoil_a_norm)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_array spoiled[] = {Z_VECTOR(cell, 1, Z(2, NAN), 3),
                                 Z_VECTOR(cell, 1, Z(2, -INFINITY)),
                                 Z_VECTOR(cell, Z(INFINITY, NAN), 1)};
    for (int i = 0; i < TEST_COUNT(spoiled); i++)
        for (spf_norm norm = SPF_NORM_ONE; norm <= SPF_NORM_FROBENIUS; norm++) {
            double got = 0;
            test_label(TEST_LABEL_STEP, "vector %d, norm %d", i, (int)norm);
            EXPECT_OK(spf_vector_norm(cell.ctx, spoiled[i], norm, &got));
            EXPECT_CLOSE(got, NUMBERS(NAN, INFINITY, INFINITY)[i], 0);
        }
}
END_TEST

Suite *vectors_suite(void)
{
    Suite *suite = suite_create("vectors");
    test_add_complex_csr_grid(suite, a_dot_product_conjugates_its_first_vector);
    test_add_complex_csr_grid(suite, elementwise_operations_are_exact);
    test_add_complex_csr_grid(suite, indices_move_whole_elements);
    test_add_complex_csr_grid(suite, norms_neither_overflow_nor_vanish);
    test_add_complex_csr_grid(suite, either_part_can_spoil_a_norm);
    return suite;
}
