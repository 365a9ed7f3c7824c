/* New values for a sparse product that kept its plan. */
#include "factors.h"
#include "suites.h"

static factor fine_matrix(test_cell cell, uint64_t seed)
{
    return new_factor(cell, test_laplacian(9), seed);
}

static factor interpolation(test_cell cell, uint64_t seed)
{
    return new_factor(cell, prolongator(81, 25), seed);
}

static void expect_update(int kind, spf_matrix *c, factor a, factor b)
{
    EXPECT_OK(sparse_products[kind].update(c, a.matrix, b.matrix));
    expect_product_of(kind, c, a, b);
}

static void scale_factor(factor *f, double by)
{
    EXPECT_OK(spf_matrix_scale(f->matrix, SPF_PART_ALL, by));
    f->reference = test_entries(f->matrix);
}

START_TEST(an_update_follows_each_factor)
{
    const test_cell cell = test_grid_cell(_i);
    for (int kind = 0; kind < SPARSE_PRODUCTS; kind++) {
        factor a = fine_matrix(cell, 1);
        factor b = interpolation(cell, 2);
        spf_matrix *c = product_of(kind, a.matrix, b.matrix, SPF_KEEP_PLAN);
        const int64_t bytes = spf_matrix_bytes(c);
        set_random_values(&a, 3);
        expect_update(kind, c, a, b);
        scale_factor(&b, 1.7);
        expect_update(kind, c, a, b);
        EXPECT_OK(spf_matrix_add_scalar(c, SPF_PART_ALL, 5));
        expect_update(kind, c, a, b);
        EXPECT(spf_matrix_bytes(c) == bytes);
    }
}
END_TEST

START_TEST(an_update_takes_the_same_patterns_in_any_format)
{
    const test_cell cell = test_grid_cell(_i);
    const factor a = fine_matrix(cell, 1);
    const factor b = interpolation(cell, 2);
    for (int kind = 0; kind < SPARSE_PRODUCTS; kind++) {
        spf_matrix *c = product_of(kind, a.matrix, b.matrix, SPF_KEEP_PLAN);
        test_cell other = cell;
        for (other.format = SPF_FORMAT_CSR; other.format <= test_last_format(); other.format++) {
            test_label(TEST_LABEL_STEP, "%s_update from %s", sparse_products[kind].name,
                       spf_format_name(other.format));
            expect_update(kind, c, fine_matrix(other, 10 + other.format),
                          interpolation(other, 20 + other.format));
        }
        expect_update(kind, c, a, b);
    }
}
END_TEST

static spf_matrix *product_of_destroyed_factors(int kind, test_cell cell)
{
    const int mark = test_mark();
    spf_matrix *c = NULL;
    EXPECT_OK(sparse_products[kind].make(fine_matrix(cell, 1).matrix, interpolation(cell, 2).matrix,
                                         SPF_KEEP_PLAN, &c));
    test_release_to(mark);
    return test_keep(c);
}

START_TEST(a_plan_outlives_its_factors)
{
    const test_cell cell = test_grid_cell(_i);
    for (int kind = 0; kind < SPARSE_PRODUCTS; kind++) {
        spf_matrix *c = product_of_destroyed_factors(kind, cell);
        expect_update(kind, c, fine_matrix(cell, 3), interpolation(cell, 4));
    }
}
END_TEST

START_TEST(an_update_refreshes_the_transposed_copy)
{
    const test_cell cell = test_grid_cell(_i);
    for (int kind = 0; kind < SPARSE_PRODUCTS; kind++) {
        factor a = fine_matrix(cell, 1);
        const factor b = interpolation(cell, 2);
        spf_matrix *c = product_of(kind, a.matrix, b.matrix, SPF_KEEP_PLAN);
        EXPECT_OK(spf_matrix_prepare_transpose(c, NULL));
        set_random_values(&a, 3);
        expect_update(kind, c, a, b);
        EXPECT_PRODUCT(SPF_TRANSPOSE, 1, c, 0, test_entries(c));
        EXPECT_PRODUCT(SPF_NO_TRANSPOSE, 1, c, 0, test_entries(c));
    }
}
END_TEST

Suite *spgemm_update_suite(void)
{
    Suite *suite = suite_create("spgemm_update");
    test_add_sweep_grid(suite, a_plan_outlives_its_factors);
    if (test_is_quick())
        return suite;
    test_add_grid(suite, an_update_follows_each_factor);
    test_add_half_grid(suite, an_update_takes_the_same_patterns_in_any_format);
    test_add_csr_grid(suite, an_update_refreshes_the_transposed_copy);
    return suite;
}
