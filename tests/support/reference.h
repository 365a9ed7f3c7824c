/* A plain serial matrix on the host, which judges the library and shares no code with it. */
#ifndef TESTS_SUPPORT_REFERENCE_H
#define TESTS_SUPPORT_REFERENCE_H

#include "arrays.h"

/* CSR, with sorted rows and no duplicates. */
typedef struct {
    int64_t rows, cols, nnz;
    int64_t *offsets;
    int32_t *columns;
    double *values;
    double *imaginary; /* parts of the values, or NULL for zeros */
} test_reference;

typedef struct {
    int64_t row, col;
    double value;
} test_triplet;

/* REFERENCE(2, 2, {0, 0, 2}, {1, 1, 3}) is diag(2, 3). */
#define TRIPLETS(...) ((const test_triplet[]){__VA_ARGS__})
#define REFERENCE(rows, cols, ...)                                                                 \
    test_from_triplets(rows, cols, TRIPLETS(__VA_ARGS__), TEST_COUNT(TRIPLETS(__VA_ARGS__)))

/* Zeroed arrays with room for `nnz` entries. */
test_reference test_new_reference(int64_t rows, int64_t cols, int64_t nnz);

/* From triplets in any order. Duplicates are summed in that order, in double. */
test_reference test_from_triplets(int64_t rows, int64_t cols, const test_triplet *triplets,
                                  int64_t count);
test_triplet *test_to_triplets(test_reference a);

test_reference test_transposed(test_reference a);

/* The same pattern with other values, which are not copied. */
test_reference test_with_values(test_reference a, double *values);

static inline double test_imaginary(test_reference a, int64_t k)
{
    return a.imaginary != NULL ? a.imaginary[k] : 0;
}

/* The position of an entry, or -1 if it is not stored. */
int64_t test_find(test_reference a, int64_t row, int64_t col);

int64_t test_longest_row(test_reference a);

/* A x, summed in long double. */
double *test_multiply(test_reference a, const double *x);

#endif
