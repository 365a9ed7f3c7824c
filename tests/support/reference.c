#include "reference.h"

#include <stdlib.h>

test_reference test_new_reference(int64_t rows, int64_t cols, int64_t nnz)
{
    return (test_reference){rows,
                            cols,
                            nnz,
                            test_alloc(rows + 1, sizeof(int64_t)),
                            test_alloc(nnz, sizeof(int32_t)),
                            test_alloc(nnz, sizeof(double)),
                            NULL};
}

typedef struct {
    int64_t key, input;
} sort_item;

static int by_key_then_input(const void *left, const void *right)
{
    const sort_item *a = left;
    const sort_item *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->input > b->input) - (a->input < b->input);
}

test_reference test_from_triplets(int64_t rows, int64_t cols, const test_triplet *triplets,
                                  int64_t count)
{
    test_reference a = test_new_reference(rows, cols, count);
    const int mark = test_mark();
    sort_item *order = test_alloc(count, sizeof *order);
    for (int64_t k = 0; k < count; k++)
        order[k] = (sort_item){triplets[k].row * cols + triplets[k].col, k};
    qsort(order, (size_t)count, sizeof *order, by_key_then_input);
    a.nnz = 0;
    for (int64_t k = 0; k < count; k++) {
        const test_triplet entry = triplets[order[k].input];
        if (k > 0 && order[k].key == order[k - 1].key) {
            a.values[a.nnz - 1] += entry.value;
            continue;
        }
        a.offsets[entry.row + 1]++;
        a.columns[a.nnz] = (int32_t)entry.col;
        a.values[a.nnz++] = entry.value;
    }
    for (int64_t i = 0; i < rows; i++)
        a.offsets[i + 1] += a.offsets[i];
    test_release_to(mark);
    return a;
}

test_triplet *test_to_triplets(test_reference a)
{
    test_triplet *triplets = test_alloc(a.nnz, sizeof *triplets);
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            triplets[k] = (test_triplet){i, a.columns[k], a.values[k]};
    return triplets;
}

test_reference test_transposed(test_reference a)
{
    test_reference t = test_new_reference(a.cols, a.rows, a.nnz);
    if (a.imaginary != NULL)
        t.imaginary = test_alloc(a.nnz, sizeof *t.imaginary);
    int64_t *filled = test_alloc(t.rows, sizeof *filled);
    for (int64_t k = 0; k < a.nnz; k++)
        t.offsets[a.columns[k] + 1]++;
    for (int64_t j = 0; j < t.rows; j++)
        t.offsets[j + 1] += t.offsets[j];
    for (int64_t i = 0; i < a.rows; i++)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
            const int64_t place = t.offsets[a.columns[k]] + filled[a.columns[k]]++;
            t.columns[place] = (int32_t)i;
            t.values[place] = a.values[k];
            if (a.imaginary != NULL)
                t.imaginary[place] = a.imaginary[k];
        }
    return t;
}

test_reference test_with_values(test_reference a, double *values)
{
    a.values = values;
    return a;
}

int64_t test_find(test_reference a, int64_t row, int64_t col)
{
    for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; k++)
        if (a.columns[k] == col)
            return k;
    return -1;
}

int64_t test_longest_row(test_reference a)
{
    int64_t longest = 0;
    for (int64_t i = 0; i < a.rows; i++)
        if (a.offsets[i + 1] - a.offsets[i] > longest)
            longest = a.offsets[i + 1] - a.offsets[i];
    return longest;
}

double *test_multiply(test_reference a, const double *x)
{
    double *y = test_alloc(a.rows, sizeof *y);
    for (int64_t i = 0; i < a.rows; i++) {
        long double sum = 0;
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            sum += (long double)a.values[k] * x[a.columns[k]];
        y[i] = (double)sum;
    }
    return y;
}
