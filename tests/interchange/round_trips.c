/* Every awkward shape goes out and comes back. Half of the cells keep the arrays on the host, with
 * 64-bit indices. */
#include "suites.h"

enum { MOST_SLOTS = 1 << 20 };

typedef struct {
    test_cell cell;
    test_reference m;
    const spf_matrix *a;
} trip;

static spf_array room(const trip *t, spf_type type, int64_t size)
{
    return t->cell.wide ? test_host_array(type, NULL, size) : test_zeros(t->cell.ctx, type, size);
}

static spf_array indices(const trip *t, int64_t size)
{
    return room(t, t->cell.wide ? SPF_I64 : SPF_I32, size);
}

/* A block with gaps. */
static spf_dense block(const trip *t, int64_t rows, int64_t cols, spf_order order)
{
    const int64_t leading = (order == SPF_ROW_MAJOR ? cols : rows) + 1;
    const int64_t lines = order == SPF_ROW_MAJOR ? rows : cols;
    return (spf_dense){room(t, t->cell.type, lines * leading), rows, cols, leading, order};
}

static void through_csc(const trip *t)
{
    const spf_array offsets = indices(t, t->m.cols + 1);
    const spf_array rows = indices(t, t->m.nnz);
    const spf_array values = room(t, t->cell.type, t->m.nnz);
    EXPECT_OK(spf_matrix_to_csc(t->a, offsets, rows, values));
    EXPECT_SAME_BITS(t->cell.ctx, values, test_values_of(t->cell.type, test_transposed(t->m)));
    EXPECT_MATRIX(BUILT(spf_matrix_from_csc(t->cell.ctx, t->m.rows, t->m.cols, offsets, rows,
                                            values, 0, &made)),
                  t->m, 0);
}

/* The largest divisor of n up to `most`. */
static int64_t divisor(int64_t n, int64_t most)
{
    while (n % most != 0)
        most--;
    return most;
}

static void through_bsr(const trip *t, spf_order order)
{
    const int64_t height = divisor(t->m.rows, order == SPF_ROW_MAJOR ? 3 : 5);
    const int64_t width = divisor(t->m.cols, 4);
    int64_t blocks = -1;
    EXPECT_OK(spf_matrix_bsr_blocks(t->a, height, width, &blocks));
    const spf_array offsets = indices(t, t->m.rows / height + 1);
    const spf_array columns = indices(t, blocks);
    const spf_array values = room(t, t->cell.type, blocks * height * width);
    const spf_array again = room(t, t->cell.type, values.size);
    EXPECT_OK(spf_matrix_to_bsr(t->a, height, width, order, offsets, columns, values));
    const spf_matrix *filled =
        BUILT(spf_matrix_from_bsr(t->cell.ctx, t->m.rows, t->m.cols, height, width, order, offsets,
                                  columns, values, 0, &made));
    EXPECT(spf_matrix_nnz(filled) == values.size);
    EXPECT_MATRIX(BUILT(spf_matrix_from_bsr(t->cell.ctx, t->m.rows, t->m.cols, height, width, order,
                                            offsets, columns, values, SPF_SKIP_ZEROS, &made)),
                  t->m, 0);
    EXPECT_OK(spf_matrix_to_bsr(filled, height, width, order, offsets, columns, again));
    EXPECT_SAME_BITS(t->cell.ctx, again, values);
}

static void through_dia(const trip *t, spf_order order)
{
    int64_t count = -1;
    EXPECT_OK(spf_matrix_dia_diagonals(t->a, &count));
    if (count * t->m.cols > MOST_SLOTS)
        return;
    const spf_array diagonals = indices(t, count);
    const spf_dense values = block(t, count, t->m.cols, order);
    EXPECT_OK(spf_matrix_to_dia(t->a, diagonals, values));
    EXPECT_MATRIX(
        BUILT(spf_matrix_from_dia(t->cell.ctx, t->m.rows, t->m.cols, diagonals, values, 0, &made)),
        t->m, 0);
}

static void through_ell(const trip *t, spf_order order)
{
    const int64_t width = test_longest_row(t->m);
    if (width * t->m.rows > MOST_SLOTS)
        return;
    const spf_dense values = block(t, t->m.rows, width, order);
    const spf_array columns = indices(t, values.values.size);
    EXPECT_OK(spf_matrix_to_ell(t->a, columns, values));
    EXPECT_MATRIX(BUILT(spf_matrix_from_ell(t->cell.ctx, t->m.cols, columns, values, 0, &made)),
                  t->m, 0);
}

static void through_sliced_ell(const trip *t, int64_t size)
{
    int64_t slots = -1;
    EXPECT_OK(spf_matrix_sliced_ell_slots(t->a, size, &slots));
    if (slots > MOST_SLOTS)
        return;
    const spf_array offsets = indices(t, (t->m.rows + size - 1) / size + 1);
    const spf_array columns = indices(t, slots);
    const spf_array values = room(t, t->cell.type, slots);
    EXPECT_OK(spf_matrix_to_sliced_ell(t->a, size, offsets, columns, values));
    EXPECT_MATRIX(BUILT(spf_matrix_from_sliced_ell(t->cell.ctx, t->m.rows, t->m.cols, size, offsets,
                                                   columns, values, 0, &made)),
                  t->m, 0);
}

static void through_dense(const trip *t, spf_order order)
{
    if (t->m.rows * t->m.cols > MOST_SLOTS)
        return;
    const spf_dense values = block(t, t->m.rows, t->m.cols, order);
    EXPECT_OK(spf_matrix_to_dense(t->a, values));
    EXPECT_MATRIX(BUILT(spf_matrix_from_dense(t->cell.ctx, values, 0, &made)), t->m, 0);
}

START_TEST(every_shape_comes_back_from_every_layout)
{
    const test_cell cell = test_grid_cell(_i);
    const test_size largest = test_is_quick() ? TEST_SMALL : TEST_MEDIUM;
    for (test_shapes shapes = {.largest = largest}; test_next_shape(&shapes);) {
        trip t = {cell, shapes.matrix, NULL};
        t.m.imaginary = test_is_complex(cell.type) ? test_small_integers(t.m.nnz, 1) : NULL;
        t.a = test_matrix(cell, t.m);
        through_csc(&t);
        for (spf_order order = SPF_ROW_MAJOR; order <= SPF_COLUMN_MAJOR; order++) {
            through_bsr(&t, order);
            through_dia(&t, order);
            through_ell(&t, order);
            through_sliced_ell(&t, order == SPF_ROW_MAJOR ? 3 : 32);
            through_dense(&t, order);
        }
    }
}
END_TEST

START_TEST(stored_zeros_come_back_where_the_layout_has_indices)
{
    const test_cell cell = test_grid_cell(_i);
    const test_reference m = REFERENCE(2, 3, {0, 0, 0}, {0, 2, -0.0}, {1, 1, 5});
    const trip t = {cell, m, test_matrix(cell, m)};
    through_csc(&t);
    through_ell(&t, SPF_COLUMN_MAJOR);
    through_sliced_ell(&t, 4);
}
END_TEST

Suite *round_trips_suite(void)
{
    Suite *suite = suite_create("round_trips");
    test_add_typed_grid(suite, every_shape_comes_back_from_every_layout);
    test_add_sweep_grid(suite, stored_zeros_come_back_where_the_layout_has_indices);
    return suite;
}
