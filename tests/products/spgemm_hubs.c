/* Very long rows of A, whose terms a GPU lists and sorts. The CPU runs that code too here. */
#include "../support/machine.h"
#include "factors.h"
#include "suites.h"

enum { INNER = 20000 };

static test_cell many_core_cell(int index)
{
    const test_cell cell = test_grid_cell(index);
    test_imitate_gpu(cell.ctx);
    return cell;
}

static int64_t a_few_long(int64_t row)
{
    const int64_t lengths[] = {1025, 3, 0, 1024, INNER, 9000, 40, 5000};
    return lengths[row];
}

static int64_t all_long(int64_t row)
{
    return row == 7 ? INNER : 4200;
}

static int64_t none_to_four(int64_t row)
{
    return row % 5;
}

static int64_t only_the_first(int64_t row)
{
    return row == 0 ? 3 : 0;
}

static int64_t twelve(int64_t row)
{
    (void)row;
    return 12;
}

START_TEST(hubs_among_other_rows)
{
    const test_cell cell = many_core_cell(_i);
    const test_reference a = test_with_row_lengths(8, INNER, a_few_long);
    expect_sparse_product(SPGEMM, cell, a, test_with_row_lengths(INNER, 30000, none_to_four));
    expect_sparse_product(SPGEMM, cell, a, test_with_row_lengths(INNER, 1, none_to_four));
}
END_TEST

START_TEST(hubs_without_terms)
{
    test_triplet *entries = test_alloc(INNER, sizeof *entries);
    entries[0] = (test_triplet){0, 0, 1};
    for (int64_t k = 1; k < INNER; k++)
        entries[k] = (test_triplet){1, k, 1};
    expect_sparse_product(SPGEMM, many_core_cell(_i), test_from_triplets(2, INNER, entries, INNER),
                          test_with_row_lengths(INNER, 5, only_the_first));
}
END_TEST

/* Only the longest row's terms are few enough to list. */
START_TEST(the_list_of_terms_stays_in_proportion_to_the_factors)
{
    const test_cell cell = many_core_cell(_i);
    const factor a = new_factor(cell, test_with_row_lengths(30, INNER, all_long), 1);
    const factor b = new_factor(cell, test_with_row_lengths(INNER, 200, twelve), 2);
    const spf_matrix *c = product_of(SPGEMM, a.matrix, b.matrix, SPF_KEEP_PLAN);
    const int64_t plan_bytes =
        spf_matrix_bytes(c) - spf_matrix_bytes(product_of(SPGEMM, a.matrix, b.matrix, 0));
    expect_product_of(SPGEMM, c, a, b);
    EXPECT(plan_bytes >= 8 * spf_matrix_nnz(b.matrix));
    EXPECT(plan_bytes <= 25 * spf_matrix_nnz(b.matrix));
}
END_TEST

Suite *spgemm_hubs_suite(void)
{
    Suite *suite = suite_create("spgemm_hubs");
    test_add_typed_grid(suite, hubs_among_other_rows);
    test_add_csr_grid(suite, hubs_without_terms);
    test_add_csr_grid(suite, the_list_of_terms_stays_in_proportion_to_the_factors);
    return suite;
}
