/* y = alpha A x + beta y. */
#include "suites.h"

START_TEST(product_matches_the_reference)
{
    const test_cell cell = test_grid_cell(_i);
    for (test_shapes shapes = {.largest = TEST_LARGE}; test_next_shape(&shapes);) {
        const spf_matrix *a = test_matrix(cell, shapes.matrix);
        EXPECT_MATRIX(a, shapes.matrix, 0);
        EXPECT_PRODUCT(SPF_NO_TRANSPOSE, 1, a, 0, shapes.matrix);
        EXPECT_PRODUCT(SPF_NO_TRANSPOSE, -0.5, a, 3, shapes.matrix);
    }
}
END_TEST

Suite *product_suite(void)
{
    Suite *suite = suite_create("product");
    test_add_grid(suite, product_matches_the_reference);
    return suite;
}
