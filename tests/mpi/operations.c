/* Operations on a distributed matrix, beside the serial library's on the whole of it. Small
 * integers make the results exact, however the sums are split. */
#include "suites.h"

#include <math.h>

typedef struct {
    test_cell cell;
    partition how;
    spf_matrix *serial;
    spf_mpi_matrix *a;
} twins;

static twins twins_of(test_cell cell, test_reference whole, partition how)
{
    share s = share_of(cell, whole, how);
    s.options = options_of(cell);
    return (twins){cell, how, test_matrix(cell, whole), distribute(s)};
}

/* Each partition, with the formats in turn. */
static void for_each_partition(int index, test_reference real, void (*check)(twins))
{
    test_cell cell = any_cell_of(index);
    for (partition how = EVEN; how < PARTITIONS; how++) {
        cell.format = (spf_format)((index + (int)how) % test_last_format() + 1);
        test_label(TEST_LABEL_STEP, "partition %d, %s", (int)how, spf_format_name(cell.format));
        check(twins_of(cell, reference_of(cell, real), how));
    }
}

static spf_array integers(test_cell cell, int64_t size, uint64_t seed)
{
    return test_resident(cell.ctx, test_host_pairs(cell.type, test_small_integers(size, seed),
                                                   test_small_integers(size, seed + 50), size));
}

static spf_array slice_of(twins t, spf_array whole)
{
    const block own = block_of(t.how, whole.size);
    return spf_array_slice(whole, own.first, own.size);
}

static spf_array copy_of(twins t, spf_array array)
{
    const spf_array copy = test_zeros(t.cell.ctx, array.type, array.size);
    EXPECT_OK(spf_array_copy(t.cell.ctx, array, copy));
    return copy;
}

/* Zeros of either sign are equal. */
static void expect_equal(twins t, spf_array got, spf_array wanted)
{
    wanted = test_parts(wanted);
    EXPECT_ARRAY(t.cell.ctx, test_parts(got), test_download(t.cell.ctx, wanted), wanted.size, 0);
}

static void expect_twins(twins t)
{
    expect_rows(t.cell, t.a, test_entries(t.serial), t.how);
}

static spf_complex scalar_of(twins t, double re, double im)
{
    return (spf_complex){re, test_is_complex(t.cell.type) ? im : 0};
}

static int64_t size_of_x(twins t, spf_transpose op)
{
    return op == SPF_NO_TRANSPOSE ? spf_matrix_cols(t.serial) : spf_matrix_rows(t.serial);
}

static int64_t size_of_y(twins t, spf_transpose op)
{
    return op == SPF_NO_TRANSPOSE ? spf_matrix_rows(t.serial) : spf_matrix_cols(t.serial);
}

static void check_products(twins t)
{
    const spf_complex alpha = scalar_of(t, 2, -1);
    for (spf_transpose op = SPF_NO_TRANSPOSE; op <= SPF_CONJUGATE_TRANSPOSE; op++) {
        const spf_array x = integers(t.cell, size_of_x(t, op), 1);
        const spf_array wanted = integers(t.cell, size_of_y(t, op), 2);
        const spf_array y = test_filled(t.cell.ctx, x.type, slice_of(t, wanted).size, NAN);
        EXPECT_OK(spf_spmv(op, 1, t.serial, x, 0, wanted));
        EXPECT_OK(spf_spmv_z(op, alpha, t.serial, x, alpha, wanted));
        EXPECT_OK(spf_mpi_spmv_op(op, 1, t.a, slice_of(t, x), 0, y));
        EXPECT_OK(spf_mpi_spmv_op_z(op, alpha, t.a, slice_of(t, x), alpha, y));
        expect_equal(t, y, slice_of(t, wanted));
        /* The transposed copies follow. */
        EXPECT_OK(spf_matrix_scale(t.serial, SPF_PART_ALL, -1));
        EXPECT_OK(spf_mpi_matrix_scale(t.a, -1));
    }
}

START_TEST(transposed_products_match)
{
    for_each_partition(_i, test_shape(_i % 3 == 0 ? "tall" : "wide"), check_products);
}
END_TEST

static spf_dense dense_of(twins t, int64_t rows, int64_t width, bool by_rows, uint64_t seed)
{
    const int64_t leading = (by_rows ? width : rows) + 1;
    return (spf_dense){integers(t.cell, leading * ((by_rows ? rows : width) + 1), seed), rows,
                       width, leading, by_rows ? SPF_ROW_MAJOR : SPF_COLUMN_MAJOR};
}

static spf_dense own_rows(twins t, spf_dense whole)
{
    const block own = block_of(t.how, whole.rows);
    const int64_t first = own.first * (whole.order == SPF_ROW_MAJOR ? whole.leading : 1);
    whole.values = spf_array_slice(whole.values, first, whole.values.size - first);
    whole.rows = own.size;
    return whole;
}

/* The serial product fills the same rows of a copy of Y, so the elements around them count too. */
static void check_block_product(twins t, spf_transpose op, int64_t width, int orders)
{
    const spf_complex alpha = scalar_of(t, 2, -1);
    const spf_complex beta = scalar_of(t, -1, 3);
    const spf_dense x = dense_of(t, size_of_x(t, op), width, orders & 1, 1);
    const spf_dense y = dense_of(t, size_of_y(t, op), width, orders & 2, 2);
    const spf_dense wanted = dense_of(t, y.rows, width, orders & 2, 2);
    const block own = block_of(t.how, y.rows);
    spf_matrix *factor = t.serial;
    spf_matrix *rows = NULL;
    if (op != SPF_NO_TRANSPOSE) {
        const spf_matrix *plain = test_convert(t.serial, SPF_FORMAT_CSR);
        EXPECT_OK(op == SPF_TRANSPOSE ? spf_matrix_transpose(plain, &factor)
                                      : spf_matrix_conjugate_transpose(plain, &factor));
        test_keep(factor);
    }
    EXPECT_OK(spf_matrix_submatrix(factor, own.first, 0, own.size, x.rows, &rows));
    EXPECT_OK(spf_spmm_z(SPF_NO_TRANSPOSE, alpha, test_keep(rows), x, beta, own_rows(t, wanted)));
    EXPECT_OK(spf_mpi_spmm_z(op, alpha, t.a, own_rows(t, x), beta, own_rows(t, y)));
    expect_equal(t, y.values, wanted.values);
}

static void check_block_products(twins t)
{
    static const int64_t widths[] = {0, 3, 1, 9, 4, 2, 5};
    for (int i = 0; i < TEST_COUNT(widths); i++)
        check_block_product(t, (spf_transpose)(i % 3), widths[i], i + 2 * rank);
}

START_TEST(block_products_match)
{
    for_each_partition(_i, test_shape(_i % 3 == 0 ? "tall" : "wide"), check_block_products);
}
END_TEST

static void expect_norms(twins t)
{
    for (spf_norm norm = SPF_NORM_ONE; norm <= SPF_NORM_FROBENIUS; norm++) {
        double got = -1;
        double wanted = -1;
        EXPECT_OK(spf_matrix_norm(t.serial, norm, &wanted));
        EXPECT_OK(spf_mpi_matrix_norm(t.a, norm, &got));
        EXPECT_CLOSE(got, wanted,
                     test_is_complex(t.cell.type) ? 4 * test_epsilon(t.cell.type) + 1e-14 : 1e-14);
    }
}

static void check_scaling(twins t)
{
    const spf_array left = integers(t.cell, spf_matrix_rows(t.serial), 1);
    const spf_array right = integers(t.cell, spf_matrix_cols(t.serial), 2);
    EXPECT_OK(spf_matrix_scale_z(t.serial, SPF_PART_ALL, scalar_of(t, 2, 1)));
    EXPECT_OK(spf_matrix_scale_rows(t.serial, left));
    EXPECT_OK(spf_matrix_scale_columns(t.serial, right));
    EXPECT_OK(spf_mpi_matrix_scale_z(t.a, scalar_of(t, 2, 1)));
    EXPECT_OK(spf_mpi_matrix_scale_rows(t.a, slice_of(t, left)));
    EXPECT_OK(spf_mpi_matrix_scale_columns(t.a, slice_of(t, right)));
    expect_twins(t);
    expect_norms(t);
}

START_TEST(scaling_and_norms_match)
{
    for_each_partition(_i, test_shape(_i % 3 == 0 ? "tall" : "wide"), check_scaling);
}
END_TEST

START_TEST(norms_keep_their_range_and_nan)
{
    const test_cell cell = cell_of(_i);
    const bool is_single = cell.type == SPF_F32;
    const double values[] = {is_single ? 3e38 : 1e300, is_single ? 1e-37 : 1e-300, 0, INFINITY};
    for (int i = 0; i < TEST_COUNT(values); i++)
        expect_norms(twins_of(cell, test_filled_reference(6, 6, values[i]), EVEN));
    const test_reference spoiled = test_filled_reference(6, 6, INFINITY);
    spoiled.values[5] = NAN;
    expect_norms(twins_of(cell, spoiled, EVEN));
}
END_TEST

/* Of a 7 x 7 grid. Rank 1 names none, and the others share them, with row 24 named by each. */
static const int64_t fixed[] = {48, 0, 15, 16, 23, 32, 33, 25, 24};

static spf_array named_rows(void)
{
    int64_t *rows = test_alloc(TEST_COUNT(fixed) + 1, sizeof *rows);
    int64_t count = 0;
    if (rank == 1)
        return (spf_array){0};
    for (int i = 0; i < TEST_COUNT(fixed); i++)
        if (rank == (i % ranks == 1 ? 0 : i % ranks))
            rows[count++] = fixed[i];
    rows[count] = 24;
    return spf_array_i64(rows, count + 1);
}

static spf_array all_rows(twins t)
{
    return test_resident(t.cell.ctx, spf_array_i64(fixed, TEST_COUNT(fixed)));
}

static void check_rows(twins t)
{
    const spf_array wanted = integers(t.cell, 49, 1);
    const spf_array d = copy_of(t, slice_of(t, wanted));
    const spf_array none = {0};
    EXPECT_OK(spf_matrix_zero_rows(t.serial, all_rows(t), 5));
    EXPECT_OK(spf_mpi_matrix_zero_rows(t.a, named_rows(), 5));
    expect_twins(t);
    EXPECT_OK(spf_matrix_diagonal(t.serial, wanted));
    EXPECT_OK(spf_mpi_matrix_diagonal(t.a, d));
    expect_equal(t, d, slice_of(t, wanted));
    EXPECT_OK(spf_matrix_zero_rows_columns(t.serial, all_rows(t), 0, none, none));
    EXPECT_OK(spf_mpi_matrix_zero_rows_columns(t.a, named_rows(), 0, none, none));
    expect_twins(t);
}

/* x is NaN wherever it must not be read. */
static void check_rows_and_columns(twins t)
{
    const spf_array values = test_host_array(t.cell.type, NULL, 49);
    for (int i = 0; i < values.size; i++)
        test_set(values, i, NAN);
    for (int i = 0; i < TEST_COUNT(fixed); i++)
        test_set(values, fixed[i], i + 1);
    const spf_array x = test_resident(t.cell.ctx, values);
    const spf_array wanted = integers(t.cell, 49, 2);
    const spf_array b = copy_of(t, slice_of(t, wanted));
    EXPECT_OK(spf_matrix_zero_rows_columns(t.serial, all_rows(t), 2, x, wanted));
    EXPECT_OK(spf_mpi_matrix_zero_rows_columns(t.a, named_rows(), 2, slice_of(t, x), b));
    expect_twins(t);
    expect_equal(t, b, slice_of(t, wanted));
}

START_TEST(dirichlet_conditions_match)
{
    for_each_partition(_i, test_laplacian(7), check_rows);
    for_each_partition(_i, test_laplacian(7), check_rows_and_columns);
}
END_TEST

static void expect_refused_conditions(twins t, spf_array x, spf_array b)
{
    const int64_t rows[] = {0, 5, is_last() ? 6 : 0};
    const spf_array good = spf_array_i64(rows, 1);
    const spf_array none = {0};
    EXPECT_INVALID(spf_mpi_matrix_zero_rows(t.a, spf_array_i64(rows, 3), 0), "rows[2] is 6");
    EXPECT_INVALID(spf_mpi_matrix_zero_rows(t.a, good, is_last() ? NAN : 1), "not finite");
    EXPECT_ERROR(spf_mpi_matrix_zero_rows_columns(t.a, spf_array_i64(rows, 2), 1, x, b),
                 SPF_ERROR_ZERO_DIAGONAL, "global row 5");
    EXPECT_INVALID(spf_mpi_matrix_zero_rows_columns(t.a, good, 1, x, is_last() ? x : b), "overlap");
    if (ranks == 1)
        return;
    EXPECT_INVALID(spf_mpi_matrix_zero_rows(t.a, good, rank), "disagree on the diagonal value");
    EXPECT_INVALID(
        spf_mpi_matrix_zero_rows_columns(t.a, good, 1, is_last() ? none : x, is_last() ? none : b),
        "some ranks gave x and b");
}

static void expect_refused_products(twins t, spf_array x, spf_array b, spf_array bad)
{
    const spf_dense in = dense_of(t, x.size, 2 + is_last(), true, 1);
    const spf_dense out = dense_of(t, x.size, 2 + is_last(), false, 2);
    EXPECT_INVALID(spf_mpi_spmv_op(SPF_TRANSPOSE, 1, t.a, bad, 0, b), "elements");
    EXPECT_INVALID(spf_mpi_spmm(SPF_TRANSPOSE, 1, t.a, in, 0, is_last() ? in : out), "overlap");
    if (ranks == 1)
        return;
    EXPECT_INVALID(spf_mpi_spmv_op((spf_transpose)is_last(), 1, t.a, x, 0, b), "disagree on op");
    EXPECT_INVALID(spf_mpi_spmm(SPF_NO_TRANSPOSE, 1, t.a, in, 0, out), "the number of vectors");
}

START_TEST(one_ranks_bad_arguments_change_nothing)
{
    const twins t = twins_of(cell_of(_i), REFERENCE(6, 6, {0, 0, 1}, {0, 5, 2}, {5, 0, 3}), EVEN);
    const spf_array x = slice_of(t, integers(t.cell, 6, 1));
    const spf_array b = copy_of(t, x);
    const spf_array bad = integers(t.cell, x.size + is_last(), 2);
    double norm = 0;
    EXPECT_INVALID(spf_mpi_matrix_scale(t.a, is_last() ? INFINITY : 2), "not finite");
    EXPECT_INVALID(spf_mpi_matrix_scale_z(t.a, (spf_complex){2, is_last()}), "imaginary part");
    EXPECT_INVALID(spf_mpi_matrix_scale_rows(t.a, bad), "elements");
    EXPECT_INVALID(spf_mpi_matrix_scale_columns(t.a, bad), "elements");
    EXPECT_INVALID(spf_mpi_matrix_diagonal(t.a, bad), "elements");
    EXPECT_INVALID(spf_mpi_matrix_norm(t.a, SPF_NORM_ONE, is_last() ? NULL : &norm), "result");
    if (ranks > 1)
        EXPECT_INVALID(spf_mpi_matrix_norm(t.a, is_last() ? SPF_NORM_ONE : SPF_NORM_INF, &norm),
                       "disagree on the norm");
    expect_refused_conditions(t, x, b);
    expect_refused_products(t, x, b, bad);
    expect_twins(t);
    expect_equal(t, b, x);
}
END_TEST

START_TEST(only_square_blocks_have_a_diagonal)
{
    const twins t = twins_of(cell_of(_i), test_shape("tall"), NONE_ON_SECOND);
    spf_operator *op = NULL;
    EXPECT_INVALID(spf_mpi_matrix_diagonal(t.a, slice_of(t, integers(t.cell, 97, 1))),
                   "square blocks");
    EXPECT_INVALID(spf_mpi_ilu0(t.a, NULL, &op), "square blocks");
    EXPECT_INVALID(spf_mpi_matrix_zero_rows(t.a, named_rows(), 1), "square blocks");
    EXPECT_OK(spf_mpi_matrix_zero_rows(t.a, named_rows(), 0));
    EXPECT_OK(spf_matrix_zero_rows(t.serial, all_rows(t), 0));
    expect_twins(t);
}
END_TEST

Suite *operations_suite(void)
{
    const int cells = test_has_gpu() ? 4 : 2;
    Suite *suite = suite_create("operations");
    test_add_loop(suite, transposed_products_match, 2 * cells);
    test_add_loop(suite, block_products_match, 2 * cells);
    test_add_loop(suite, scaling_and_norms_match, 2 * cells);
    test_add_loop(suite, norms_keep_their_range_and_nan, cells);
    test_add_loop(suite, dirichlet_conditions_match, 2 * cells);
    test_add_loop(suite, one_ranks_bad_arguments_change_nothing, cells);
    test_add_loop(suite, only_square_blocks_have_a_diagonal, cells);
    return suite;
}
