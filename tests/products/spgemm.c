/* SpGEMM and the Galerkin product, of any formats and shapes. */
#include "factors.h"
#include "suites.h"

#include <math.h>

START_TEST(an_entry_that_cancels_is_kept_and_comes_back)
{
    const test_cell cell = test_grid_cell(_i);
    const spf_matrix *a = test_matrix(cell, test_filled_reference(1, 2, 1));
    spf_matrix *b = test_matrix(cell, REFERENCE(2, 3, {0, 1, 1}, {0, 2, 5}, {1, 0, 2}, {1, 1, -1}));
    spf_matrix *c = product_of(SPGEMM, a, b, SPF_KEEP_PLAN);
    EXPECT_MATRIX(c, REFERENCE(1, 3, {0, 0, 2}, {0, 1, 0}, {0, 2, 5}), 0);
    EXPECT_OK(spf_matrix_set_values(b, VECTOR(cell, 1, 5, 2, 1)));
    EXPECT_OK(spf_spgemm_update(c, a, b));
    EXPECT_MATRIX(c, REFERENCE(1, 3, {0, 0, 2}, {0, 1, 2}, {0, 2, 5}), 0);
}
END_TEST

START_TEST(linear_interpolation_halves_the_second_difference)
{
    const test_cell cell = test_grid_cell(_i);
    const test_reference p =
        REFERENCE(5, 2, {0, 0, 0.5}, {1, 0, 1}, {2, 0, 0.5}, {2, 1, 0.5}, {3, 1, 1}, {4, 1, 0.5});
    spf_matrix *a = NULL;
    EXPECT_OK(spf_gallery_stencil(cell.ctx, 3, 5, 1, 1, cell.type, &a));
    EXPECT_MATRIX(
        product_of(GALERKIN, test_convert(test_keep(a), cell.format), test_matrix(cell, p), 0),
        REFERENCE(2, 2, {0, 0, 1}, {0, 1, -0.5}, {1, 0, -0.5}, {1, 1, 1}), 0);
}
END_TEST

/* Sums start from +0, a stored zero times Inf is NaN, and nothing is flushed to zero. */
START_TEST(special_values_follow_the_plain_sum)
{
    const test_cell cell = test_grid_cell(_i);
    const double inf = (double)INFINITY;
    const double tiny = cell.type == SPF_F32 ? 0x1p-140 : 0x1p-1060;
    const test_reference a = REFERENCE(3, 3, {0, 0, -1}, {1, 1, 0}, {2, 0, 2}, {2, 2, 1});
    const test_reference b = REFERENCE(3, 3, {0, 0, 0}, {0, 2, tiny}, {1, 1, inf}, {1, 2, -4},
                                       {2, 1, -inf}, {2, 2, tiny});
    const test_reference wanted = REFERENCE(3, 3, {0, 0, 0}, {0, 2, -tiny}, {1, 1, (double)NAN},
                                            {1, 2, 0}, {2, 0, 0}, {2, 1, -inf}, {2, 2, 3 * tiny});
    const spf_matrix *left = test_matrix(cell, a);
    const spf_matrix *right = test_matrix(cell, b);
    spf_matrix *c = product_of(SPGEMM, left, right, SPF_KEEP_PLAN);
    EXPECT_MATRIX(c, wanted, 0);
    EXPECT_OK(spf_spgemm_update(c, left, right));
    EXPECT_MATRIX(c, wanted, 0);
}
END_TEST

START_TEST(every_pair_of_formats)
{
    test_cell cell = test_grid_cell(_i);
    factor a = new_factor(cell, test_shape("rising"), 1);
    const test_reference p = prolongator(a.reference.cols, 20);
    for (cell.format = SPF_FORMAT_CSR; cell.format <= test_last_format(); cell.format++)
        for (int kind = 0; kind < SPARSE_PRODUCTS; kind++) {
            factor b = new_factor(cell, p, 2);
            spf_matrix *c = product_of(kind, a.matrix, b.matrix, SPF_KEEP_PLAN);
            expect_product_of(kind, c, a, b);
            set_random_values(&a, 10 * (uint64_t)cell.format + kind);
            set_random_values(&b, 3);
            EXPECT_OK(sparse_products[kind].update(c, a.matrix, b.matrix));
            expect_product_of(kind, c, a, b);
        }
}
END_TEST

START_TEST(small_shapes_times_their_transposes)
{
    const test_cell cell = test_grid_cell(_i);
    for (test_shapes shapes = {.largest = TEST_SMALL}; test_next_shape(&shapes);)
        expect_sparse_product(SPGEMM, cell, shapes.matrix, test_transposed(shapes.matrix));
}
END_TEST

START_TEST(awkward_shapes_as_either_factor)
{
    const test_cell cell = test_grid_cell(_i);
    for (test_shapes shapes = {.largest = TEST_MEDIUM}; test_next_shape(&shapes);) {
        const test_reference r = shapes.matrix;
        expect_sparse_product(SPGEMM, cell, r, prolongator(r.cols, r.cols / 3 + 1));
        expect_sparse_product(SPGEMM, cell, test_transposed(prolongator(r.rows, r.rows / 3 + 1)),
                              r);
    }
}
END_TEST

START_TEST(galerkin_products_of_awkward_shapes)
{
    static const char *const squares[] = {"0 x 0", "no entries", "arrow", "blocks", "power law"};
    const test_cell cell = test_grid_cell(_i);
    for (int k = 0; k < TEST_COUNT(squares); k++) {
        const test_reference a = test_shape(squares[k]);
        expect_sparse_product(GALERKIN, cell, a, prolongator(a.rows, a.rows / 4));
    }
    for (test_shapes shapes = {.largest = TEST_SMALL}; test_next_shape(&shapes);)
        expect_sparse_product(GALERKIN, cell, prolongator(shapes.matrix.rows, shapes.matrix.rows),
                              shapes.matrix);
}
END_TEST

START_TEST(one_matrix_may_be_both_factors)
{
    const test_cell cell = test_grid_cell(_i);
    factor a = new_factor(cell, test_shape("small stencil"), 1);
    for (int kind = 0; kind < SPARSE_PRODUCTS; kind++) {
        spf_matrix *c = product_of(kind, a.matrix, a.matrix, SPF_KEEP_PLAN);
        expect_product_of(kind, c, a, a);
        set_random_values(&a, 2 + (uint64_t)kind);
        EXPECT_OK(sparse_products[kind].update(c, a.matrix, a.matrix));
        expect_product_of(kind, c, a, a);
    }
}
END_TEST

START_TEST(a_product_is_an_ordinary_matrix)
{
    const test_cell cell = test_grid_cell(_i);
    const test_reference r = test_laplacian(20);
    const spf_matrix *a = test_matrix(cell, r);
    const factor square = {product_of(SPGEMM, a, a, SPF_KEEP_PLAN),
                           sparse_products[SPGEMM].plain(cell.type, r, r)};
    EXPECT_PRODUCT(SPF_NO_TRANSPOSE, 1, square.matrix, 0, square.reference);
    EXPECT_MATRIX(test_convert(square.matrix, SPF_FORMAT_PACKED), square.reference, 0);
    expect_product_of(SPGEMM, product_of(SPGEMM, square.matrix, square.matrix, 0), square, square);
}
END_TEST

Suite *spgemm_suite(void)
{
    Suite *suite = suite_create("spgemm");
    test_add_grid(suite, an_entry_that_cancels_is_kept_and_comes_back);
    test_add_half_grid(suite, linear_interpolation_halves_the_second_difference);
    test_add_sweep_grid(suite, one_matrix_may_be_both_factors);
    if (test_is_quick())
        return suite;
    test_add_grid(suite, special_values_follow_the_plain_sum);
    test_add_sweep_grid(suite, every_pair_of_formats);
    test_add_half_grid(suite, small_shapes_times_their_transposes);
    test_add_typed_grid(suite, awkward_shapes_as_either_factor);
    test_add_typed_grid(suite, galerkin_products_of_awkward_shapes);
    test_add_csr_grid(suite, a_product_is_an_ordinary_matrix);
    return suite;
}
