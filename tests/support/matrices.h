/* Handing a reference to the library, and comparing the two. */
#ifndef TESTS_SUPPORT_MATRICES_H
#define TESTS_SUPPORT_MATRICES_H

#include "reference.h"

/* Has the matrix destroyed when the test ends. */
spf_matrix *test_keep(spf_matrix *a);

/* The reference in the cell's type and format, with no limit on padding. HYB takes the mean row
 * length as its width, so that both parts are used if the lengths differ. */
spf_matrix *test_matrix(test_cell cell, test_reference reference);
spf_matrix *test_convert(const spf_matrix *a, spf_format format);

/* The reference's values in host memory. */
spf_array test_values_of(spf_type type, test_reference reference);

/* The entries that a matrix holds. */
test_reference test_entries(const spf_matrix *a);

void test_expect_matrix(test_place place, const spf_matrix *a, test_reference wanted,
                        double relative);
void test_expect_mixed_product(test_place place, spf_transpose op, const spf_matrix *a,
                               test_reference reference);
void test_expect_product(test_place place, spf_transpose op, double alpha, const spf_matrix *a,
                         double beta, test_reference reference);

/* The same shape and pattern, and values within a relative tolerance of the wanted ones rounded to
 * the matrix's type. A tolerance of 0 also tells a real -0 from 0. */
#define EXPECT_MATRIX(a, wanted, relative) test_expect_matrix(TEST_HERE, a, wanted, relative)

/* y = alpha op(A) x + beta y for random x and y of small integers; if beta is 0, y starts as NaN.
 * A row must be exact if no order of summation could round it, and otherwise within the bound on
 * rounding. */
#define EXPECT_PRODUCT(op, alpha, a, beta, reference)                                              \
    test_expect_product(TEST_HERE, op, alpha, a, beta, reference)

/* The same for double vectors, whose elements no float could hold. The values are small integers.
 */
#define EXPECT_MIXED_PRODUCT(op, a, reference)                                                     \
    test_expect_mixed_product(TEST_HERE, op, a, reference)

#endif
