#include "factors.h"

#include "../support/complex_values.h"

#include <stdlib.h>

static int by_column(const void *left, const void *right)
{
    const int32_t a = *(const int32_t *)left;
    const int32_t b = *(const int32_t *)right;
    return (a > b) - (a < b);
}

/* A dense row for Gustavson's method, and the columns that are in use. */
typedef struct {
    double *sums, *imaginary; /* the second is NULL for a real type */
    bool *used;
    int32_t *columns;
    int64_t count;
} accumulator;

static void add_term(accumulator *row, spf_type type, int32_t j, spf_complex a, spf_complex b)
{
    row->sums[j] = test_round(type, row->sums[j] + test_round(type, a.re * b.re - a.im * b.im));
    if (row->imaginary != NULL)
        row->imaginary[j] =
            test_round(type, row->imaginary[j] + test_round(type, a.re * b.im + a.im * b.re));
}

static void accumulate_row(accumulator *row, spf_type type, test_reference a, test_reference b,
                           int64_t i)
{
    for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
        for (int64_t m = b.offsets[a.columns[k]]; m < b.offsets[a.columns[k] + 1]; m++) {
            const int32_t j = b.columns[m];
            if (!row->used[j])
                row->columns[row->count++] = j;
            row->used[j] = true;
            add_term(row, type, j, (spf_complex){a.values[k], test_imaginary(a, k)},
                     (spf_complex){b.values[m], test_imaginary(b, m)});
        }
}

static void append_row(accumulator *row, test_reference *c, int64_t i)
{
    qsort(row->columns, (size_t)row->count, sizeof *row->columns, by_column);
    for (int64_t k = 0; k < row->count; k++) {
        const int32_t j = row->columns[k];
        c->columns[c->nnz] = j;
        if (row->imaginary != NULL && c->imaginary != NULL) {
            c->imaginary[c->nnz] = row->imaginary[j];
            row->imaginary[j] = 0;
        }
        c->values[c->nnz++] = row->sums[j];
        row->sums[j] = 0;
        row->used[j] = false;
    }
    row->count = 0;
    c->offsets[i + 1] = c->nnz;
}

static int64_t most_entries(test_reference a, test_reference b)
{
    int64_t terms = 0;
    for (int64_t k = 0; k < a.nnz; k++)
        terms += b.offsets[a.columns[k] + 1] - b.offsets[a.columns[k]];
    return terms < a.rows * b.cols ? terms : a.rows * b.cols;
}

static test_reference plain_spgemm(spf_type type, test_reference a, test_reference b)
{
    test_reference c = test_new_reference(a.rows, b.cols, most_entries(a, b));
    c.imaginary = test_is_complex(type) ? test_alloc(c.nnz, sizeof(double)) : NULL;
    const int mark = test_mark();
    accumulator row = {test_alloc(b.cols, sizeof(double)),
                       c.imaginary != NULL ? test_alloc(b.cols, sizeof(double)) : NULL,
                       test_alloc(b.cols, sizeof(bool)), test_alloc(b.nnz, sizeof(int32_t)), 0};
    c.nnz = 0;
    for (int64_t i = 0; i < a.rows; i++) {
        accumulate_row(&row, type, a, b, i);
        append_row(&row, &c, i);
    }
    test_release_to(mark);
    return c;
}

static test_reference plain_galerkin(spf_type type, test_reference a, test_reference p)
{
    return plain_spgemm(type, test_conjugated(test_transposed(p)), plain_spgemm(type, a, p));
}

const sparse_product sparse_products[SPARSE_PRODUCTS] = {
    {"spf_spgemm", spf_spgemm, spf_spgemm_update, plain_spgemm},
    {"spf_galerkin", spf_galerkin, spf_galerkin_update, plain_galerkin}};

static test_reference with_random_values(spf_type type, test_reference r, uint64_t seed)
{
    r.values = test_reals(type, r.nnz, seed);
    r.imaginary = test_is_complex(type) ? test_reals(type, r.nnz, ~seed) : NULL;
    return r;
}

factor new_factor(test_cell cell, test_reference pattern, uint64_t seed)
{
    pattern = with_random_values(cell.type, pattern, seed);
    return (factor){test_matrix(cell, pattern), pattern};
}

void set_random_values(factor *f, uint64_t seed)
{
    const spf_type type = spf_matrix_type(f->matrix);
    f->reference = with_random_values(type, f->reference, seed);
    EXPECT_OK(spf_matrix_set_values(f->matrix, test_values_of(type, f->reference)));
}

spf_matrix *product_of(int kind, const spf_matrix *a, const spf_matrix *b, unsigned flags)
{
    spf_matrix *c = NULL;
    test_label(TEST_LABEL_STEP, "%s of %s and %s, flags %u", sparse_products[kind].name,
               spf_format_name(spf_matrix_format(a)), spf_format_name(spf_matrix_format(b)), flags);
    EXPECT_OK(sparse_products[kind].make(a, b, flags, &c));
    test_keep(c);
    EXPECT(spf_matrix_format(c) == SPF_FORMAT_CSR && spf_matrix_type(c) == spf_matrix_type(a));
    return c;
}

void expect_product_of(int kind, const spf_matrix *c, factor a, factor b)
{
    const int mark = test_mark();
    const test_reference wanted =
        sparse_products[kind].plain(spf_matrix_type(c), a.reference, b.reference);
    EXPECT_MATRIX(c, wanted, 0);
    test_release_to(mark);
}

void expect_sparse_product(int kind, test_cell cell, test_reference a, test_reference b)
{
    const int mark = test_mark();
    factor left = new_factor(cell, a, 1);
    factor right = new_factor(cell, b, 2);
    const test_reference wanted =
        sparse_products[kind].plain(cell.type, left.reference, right.reference);
    EXPECT_MATRIX(product_of(kind, left.matrix, right.matrix, 0), wanted, 0);
    spf_matrix *c = product_of(kind, left.matrix, right.matrix, SPF_KEEP_PLAN);
    EXPECT_MATRIX(c, wanted, 0);

    test_label(TEST_LABEL_STEP, "%s_update", sparse_products[kind].name);
    set_random_values(&left, 3);
    set_random_values(&right, 4);
    EXPECT_OK(sparse_products[kind].update(c, left.matrix, right.matrix));
    expect_product_of(kind, c, left, right);
    test_release_to(mark);
}

static int64_t up_to_three(int64_t row)
{
    return row % 11 == 10 ? 0 : 1 + row % 3;
}

test_reference prolongator(int64_t rows, int64_t cols)
{
    return test_with_row_lengths(rows, cols, up_to_three);
}
