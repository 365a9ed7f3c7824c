/* Plain sparse products, and the judging of the library's. */
#ifndef TESTS_PRODUCTS_FACTORS_H
#define TESTS_PRODUCTS_FACTORS_H

#include "../support/support.h"

/* A B, or P^H (A P) with P as the second factor. `plain` sums each entry from +0 in the order of
 * the inner index, and rounds each product and sum to the type. */
typedef struct {
    const char *name;
    spf_status (*make)(const spf_matrix *a, const spf_matrix *b, unsigned flags, spf_matrix **out);
    spf_status (*update)(spf_matrix *c, const spf_matrix *a, const spf_matrix *b);
    test_reference (*plain)(spf_type type, test_reference a, test_reference b);
} sparse_product;

enum { SPGEMM, GALERKIN, SPARSE_PRODUCTS };
extern const sparse_product sparse_products[SPARSE_PRODUCTS];

/* A matrix and its reference. */
typedef struct {
    spf_matrix *matrix;
    test_reference reference;
} factor;

/* The pattern with random values, whose sums depend on their order. */
factor new_factor(test_cell cell, test_reference pattern, uint64_t seed);
void set_random_values(factor *f, uint64_t seed);

spf_matrix *product_of(int kind, const spf_matrix *a, const spf_matrix *b, unsigned flags);

/* c has the pattern and the bits of the plain product. */
void expect_product_of(int kind, const spf_matrix *c, factor a, factor b);

/* So has the product of two patterns without a plan, with one, and after an update. */
void expect_sparse_product(int kind, test_cell cell, test_reference a, test_reference b);

/* Up to 3 entries in a row, with some rows empty. */
test_reference prolongator(int64_t rows, int64_t cols);

#endif
