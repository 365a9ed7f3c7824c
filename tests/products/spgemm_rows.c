/* SpGEMM chooses its method by the length of a row of the result, and by the rows of B that it
 * merges. These factors give each length, from each kind of row. */
#include "factors.h"
#include "suites.h"

typedef enum { SHORT_ROWS, LONG_ROWS, MIXED_ROWS, ROW_KINDS } row_kind;

/* Row i of A B has lengths[i] entries, in columns that are multiples of `stride`. */
typedef struct {
    const double *lengths;
    int64_t rows, cols, stride;
    int terms; /* in each entry */
    row_kind kind;
} design;

#define LENGTHS(...) .lengths = NUMBERS(__VA_ARGS__), .rows = NUMBER_COUNT(__VA_ARGS__)

typedef struct {
    test_triplet *a, *b;
    int64_t inner, b_count;
    uint64_t state;
} builder;

static int64_t pieces_for(row_kind kind, int64_t length)
{
    return kind == LONG_ROWS ? 1 + length % 2 : 1 + length / 4;
}

/* Deals the columns out to new rows of B, which row i of A then takes in. */
static void deal_columns(builder *f, row_kind kind, int64_t i, const int64_t *columns,
                         int64_t length)
{
    const int64_t pieces = pieces_for(kind, length);
    for (int64_t k = 0; k < length; k++) {
        const bool to_long_row = kind == MIXED_ROWS && test_random_below(&f->state, 3) > 0;
        const int64_t piece = to_long_row ? pieces / 2 : test_random_below(&f->state, pieces);
        f->b[f->b_count++] = (test_triplet){f->inner + piece, columns[k], 1};
    }
    for (int64_t piece = 0; piece < pieces; piece++, f->inner++)
        f->a[f->inner] = (test_triplet){i, f->inner, 1};
}

/* One from each of `length` equal ranges. */
static int64_t *random_columns(design d, int64_t length, uint64_t *state)
{
    const int64_t choices = d.cols / d.stride;
    int64_t *columns = test_alloc(length, sizeof *columns);
    for (int64_t k = 0; k < length; k++) {
        const int64_t first = k * choices / length;
        columns[k] =
            d.stride * (first + test_random_below(state, (k + 1) * choices / length - first));
    }
    return columns;
}

static void expect_design(test_cell cell, design d)
{
    const int mark = test_mark();
    int64_t room = 0;
    for (int64_t i = 0; i < d.rows; i++)
        room += d.terms * ((int64_t)d.lengths[i] + 1);
    builder f = {test_alloc(room, sizeof *f.a), test_alloc(room, sizeof *f.b), 0, 0, 1};
    for (int64_t i = 0; i < d.rows; i++) {
        const int64_t *columns = random_columns(d, (int64_t)d.lengths[i], &f.state);
        for (int term = 0; term < d.terms; term++)
            deal_columns(&f, d.kind, i, columns, (int64_t)d.lengths[i]);
    }
    test_label(TEST_LABEL_SHAPE, "%s rows of B, %d terms in each entry",
               (const char *[]){"short", "long", "mixed"}[d.kind], d.terms);
    expect_sparse_product(SPGEMM, cell, test_from_triplets(d.rows, f.inner, f.a, f.inner),
                          test_from_triplets(f.inner, d.cols, f.b, f.b_count));
    test_release_to(mark);
}

/* With one term in each entry, the count of terms lies at the same limits as the length. */
static void expect_each_kind_of_row(test_cell cell, design d)
{
    d.terms = 3;
    for (d.kind = SHORT_ROWS; d.kind < ROW_KINDS; d.kind++)
        expect_design(cell, d);
    d.terms = 1;
    d.kind = MIXED_ROWS;
    expect_design(cell, d);
}

START_TEST(result_rows_up_to_129)
{
    expect_each_kind_of_row(test_grid_cell(_i),
                            (design){LENGTHS(0, 1, 2, 3, 5, 7, 8, 9, 15, 16, 17, 0, 31, 32, 33, 63,
                                             64, 65, 127, 128, 129, 0),
                                     .cols = 70000, .stride = 1});
}
END_TEST

START_TEST(result_rows_up_to_1025)
{
    expect_each_kind_of_row(test_grid_cell(_i),
                            (design){LENGTHS(255, 256, 257, 0, 511, 512, 513, 1, 1023, 1024, 1025),
                                     .cols = 70000, .stride = 1});
}
END_TEST

START_TEST(result_rows_up_to_4097)
{
    expect_each_kind_of_row(
        test_grid_cell(_i),
        (design){LENGTHS(2047, 2048, 2049, 4, 4095, 4096, 4097), .cols = 70000, .stride = 1});
}
END_TEST

START_TEST(result_rows_of_tens_of_thousands)
{
    expect_each_kind_of_row(test_grid_cell(_i),
                            (design){LENGTHS(8193, 2, 33000), .cols = 40000, .stride = 1});
}
END_TEST

START_TEST(millions_of_columns)
{
    expect_design(test_grid_cell(_i), (design){LENGTHS(3, 40, 700, 0, 5000, 20000), .cols = 2500001,
                                               .stride = 1, .terms = 3, .kind = MIXED_ROWS});
}
END_TEST

/* They would all collide in a hash table that looks at the low bits. */
START_TEST(columns_that_are_multiples_of_a_power_of_two)
{
    const test_cell cell = test_grid_cell(_i);
    expect_design(cell, (design){LENGTHS(2, 30, 64, 200), .cols = 1 << 24, .stride = 1 << 16,
                                 .terms = 3, .kind = SHORT_ROWS});
    expect_design(cell, (design){LENGTHS(500, 1500, 4096), .cols = 1 << 22, .stride = 1 << 10,
                                 .terms = 3, .kind = MIXED_ROWS});
}
END_TEST

START_TEST(many_terms_in_each_entry)
{
    const test_cell cell = test_grid_cell(_i);
    expect_sparse_product(SPGEMM, cell, test_filled_reference(3, 5000, 1), prolongator(5000, 7));
    expect_sparse_product(SPGEMM, cell, test_filled_reference(5, 150, 1),
                          test_filled_reference(150, 300, 1));
}
END_TEST

static int64_t sixty_or_so(int64_t row)
{
    return 55 + row % 9;
}

static int64_t a_hundred_or_so(int64_t row)
{
    return 95 + row % 9;
}

/* More rows than a GPU works on at once, so that accumulators are reused. */
START_TEST(many_long_result_rows)
{
    const test_cell cell = test_backend_cell(_i);
    expect_sparse_product(SPGEMM, cell, test_with_row_lengths(150, 400, sixty_or_so),
                          test_with_row_lengths(400, 12000, a_hundred_or_so));
}
END_TEST

START_TEST(a_dense_row_and_a_dense_column)
{
    const test_reference arrow = test_shape("arrow");
    expect_sparse_product(SPGEMM, test_grid_cell(_i), arrow, arrow);
}
END_TEST

Suite *spgemm_rows_suite(void)
{
    Suite *suite = suite_create("spgemm_rows");
    test_add_typed_grid(suite, result_rows_up_to_129);
    test_add_typed_grid(suite, result_rows_up_to_1025);
    test_add_typed_grid(suite, result_rows_up_to_4097);
    test_add_typed_grid(suite, millions_of_columns);
    test_add_typed_grid(suite, many_terms_in_each_entry);
    if (test_is_quick())
        return suite;
    test_add_typed_grid(suite, result_rows_of_tens_of_thousands);
    test_add_csr_grid(suite, columns_that_are_multiples_of_a_power_of_two);
    test_add_backends(suite, many_long_result_rows);
    test_add_csr_grid(suite, a_dense_row_and_a_dense_column);
    return suite;
}
