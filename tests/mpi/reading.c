/* Reading files. Each rank writes a copy of its own, as if it were on another node. */
#include "suites.h"

#include <sys/stat.h>
#include <unistd.h>

#define GENERAL "%%MatrixMarket matrix coordinate real general\n"
#define SYMMETRIC "%%MatrixMarket matrix coordinate real symmetric\n"
#define ARRAY "%%MatrixMarket matrix array real general\n"
#define DIAGONAL GENERAL "3 3 3\n1 1 1\n2 2 2\n3 3 3\n"

static spf_mpi_matrix *read_together(spf_context *ctx, const char *path, spf_type type,
                                     const spf_file_options *options)
{
    spf_mpi_matrix *a = NULL;
    EXPECT_OK(spf_mpi_matrix_read(ctx, MPI_COMM_WORLD, path, type, options, NULL, &a));
    test_defer(destroy_matrix, a);
    return a;
}

static spf_status try_reading(test_cell cell, const char *path, const spf_file_options *options)
{
    spf_mpi_matrix *a = NULL;
    const spf_status status =
        spf_mpi_matrix_read(cell.ctx, MPI_COMM_WORLD, path, cell.type, options, NULL, &a);
    EXPECT((a == NULL) == (status != SPF_OK));
    spf_mpi_matrix_destroy(a);
    return status;
}

static spf_mpi_info info_of(const spf_mpi_matrix *a)
{
    spf_mpi_info info = SPF_MPI_INFO_INIT;
    EXPECT_OK(spf_mpi_matrix_info(a, &info));
    return info;
}

/* A product with a unit vector is exact, and so shows a column's bits. */
static void expect_serial_entries(spf_context *ctx, const char *text, spf_type type,
                                  const spf_file_options *options)
{
    const char *path = test_temporary_file(text);
    spf_matrix *whole = NULL;
    EXPECT_OK(spf_matrix_read_with(ctx, path, type, options, &whole));
    test_keep(whole);
    spf_mpi_matrix *a = read_together(ctx, path, type, options);
    const spf_mpi_info info = info_of(a);
    const int64_t rows = spf_operator_rows(spf_mpi_matrix_operator(a));
    const int64_t cols = spf_operator_cols(spf_mpi_matrix_operator(a));
    int64_t nnz = info.local_nnz + info.remote_nnz;
    MPI_Allreduce(MPI_IN_PLACE, &nnz, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    EXPECT(info.global_rows == spf_matrix_rows(whole) &&
           info.global_cols == spf_matrix_cols(whole) && nnz == spf_matrix_nnz(whole));
    EXPECT(info.global_rows != info.global_cols || rows == cols);
    type = spf_matrix_type(whole);
    const spf_array y = test_zeros(ctx, type, rows);
    const spf_array wanted = test_zeros(ctx, type, info.global_rows);
    for (int64_t j = 0; j < info.global_cols; j++) {
        double *unit = test_alloc(info.global_cols, sizeof *unit);
        unit[j] = 1;
        EXPECT_OK(spf_mpi_spmv(1, a, test_upload(ctx, type, unit + info.first_col, cols), 0, y));
        EXPECT_OK(spf_matrix_column(whole, j, wanted));
        EXPECT_SAME_BITS(ctx, y, spf_array_slice(wanted, info.first_row, rows));
    }
}

START_TEST(ranks_read_the_serial_entries)
{
    static const char *const texts[] = {
        SYMMETRIC "4 4 7\n4 1 1e17\n2 3 2\n4 1 1\n4 1 -1e17\n3 3 5\n4 1 .3\n1 1 .7\n",
        GENERAL "2 5 3\n2 5 1\n1 1 2\n1 4 3\n", GENERAL "1 1 1\n1 1 4\n", GENERAL "0 0 0\n",
        ARRAY "3 2\n1\n0\n3\n4\n5\n6\n"};
    const spf_file_options edges = {sizeof edges, .kind = SPF_FILE_EDGES_FROM_1,
                                    .symmetry = SPF_FILE_SYMMETRIC};
    const test_cell cell = cell_of(_i);
    for (int i = 0; i < TEST_COUNT(texts); i++)
        expect_serial_entries(cell.ctx, texts[i], cell.type, NULL);
    expect_serial_entries(cell.ctx, "1 2\n5 2\n1 2\n", cell.type, &edges);
    expect_serial_entries(
        cell.ctx, "%%MatrixMarket matrix coordinate complex hermitian\n3 3 2\n3 1 1 2\n2 3 .1 4\n",
        SPF_TYPE_OF_FILE, NULL);
}
END_TEST

/* Row i of this triangle has i entries, so equal numbers of rows would be far from balanced. */
START_TEST(ranks_get_equal_shares_of_entries)
{
    enum { ORDER = 60, ENTRIES = ORDER * (ORDER + 1) / 2 };
    const test_cell cell = cell_of(0);
    const char *path = test_temporary_file("");
    test_triplet *triplets = test_alloc(ENTRIES, sizeof *triplets);
    for (int row = 0, k = 0; row < ORDER; row++)
        for (int column = 0; column <= row; column++)
            triplets[k++] = (test_triplet){row, column, 1};
    EXPECT_OK(spf_matrix_write(
        test_matrix(cell, test_from_triplets(ORDER, ORDER, triplets, ENTRIES)), path));
    const spf_mpi_info info = info_of(read_together(cell.ctx, path, cell.type, NULL));
    const int64_t surplus = info.local_nnz + info.remote_nnz - ENTRIES / ranks;
    EXPECT(surplus >= -ORDER && surplus <= ORDER);
}
END_TEST

START_TEST(ranks_read_their_blocks_of_a_vector)
{
    const test_cell cell = cell_of(_i);
    const char *path = test_temporary_file("1\n2\n3\n4\n");
    for (int how = 0; how < PARTITIONS; how++) {
        const spf_mpi_matrix *a = distribute(share_of(cell, test_laplacian(2), (partition)how));
        const block own = block_of((partition)how, 4);
        spf_array b;
        EXPECT_OK(spf_mpi_array_read(a, path, NULL, &b));
        EXPECT(b.type == cell.type);
        EXPECT_ARRAY(cell.ctx, b, NUMBERS(1, 2, 3, 4) + own.first, own.size, 0);
        spf_array_free(cell.ctx, &b);
        EXPECT_INVALID(spf_mpi_array_read(a, test_temporary_file("1\n2\n3\n4\n5\n"), NULL, &b),
                       "has 5 elements, but the matrix has 4 rows");
        EXPECT(b.data == NULL && b.size == 0);
        EXPECT_INVALID(spf_mpi_array_read(a, path, NULL, is_last() ? NULL : &b), "`out`");
    }
}
END_TEST

START_TEST(a_fault_on_one_rank_fails_all)
{
    const test_cell cell = cell_of(0);
    const char *good = test_temporary_file(DIAGONAL);
    const char *cut = test_temporary_file(GENERAL "3 3 3\n1 1 1\n");
    const spf_mpi_options options = {sizeof options, .transfer = (spf_mpi_transfer)(9 * is_last())};
    spf_mpi_matrix *a = NULL;
    for (int culprit = 0; culprit < ranks; culprit++) {
        const bool is_me = rank == culprit;
        EXPECT_ERROR(try_reading(cell, is_me ? "no-such-file.mtx" : good, NULL), SPF_ERROR_FILE,
                     "no-such-file.mtx");
        EXPECT_ERROR(try_reading(cell, is_me ? cut : good, NULL), SPF_ERROR_PARSE, "holds 1");
        EXPECT_INVALID(try_reading(cell, is_me ? NULL : good, NULL), "`path`");
        EXPECT_INVALID(spf_mpi_matrix_read(is_me ? NULL : cell.ctx, MPI_COMM_WORLD, good, cell.type,
                                           NULL, NULL, &a),
                       "`ctx`");
    }
    EXPECT_INVALID(
        spf_mpi_matrix_read(cell.ctx, MPI_COMM_WORLD, good, cell.type, NULL, &options, &a),
        "not a way to transfer");
    EXPECT_ERROR(
        try_reading(cell, test_temporary_file(SYMMETRIC "3 3 3\n1 1 1\n3 2 1\n2 3 1\n"), NULL),
        SPF_ERROR_PARSE, "on lines 4 and 5");
}
END_TEST

START_TEST(different_files_are_caught)
{
    static const char *const others[] = {GENERAL "3 3 3\n1 1 9\n2 2 2\n3 3 3\n",
                                         GENERAL "1 1 1\n1 1 1\n",
                                         SYMMETRIC "3 3 3\n1 1 1\n2 2 2\n3 3 3\n"};
    test_cell cell = cell_of(0);
    const char *usual = test_temporary_file(DIAGONAL);
    for (int i = 0; i < TEST_COUNT(others); i++)
        EXPECT_ERROR(try_reading(cell, is_last() ? test_temporary_file(others[i]) : usual, NULL),
                     SPF_ERROR_FILE, "differ from those that rank 0 read");
    spf_array b;
    EXPECT_ERROR(spf_mpi_array_read(read_together(cell.ctx, usual, cell.type, NULL),
                                    test_temporary_file(is_last() ? "9\n2\n3\n" : "1\n2\n3\n"),
                                    NULL, &b),
                 SPF_ERROR_FILE, "differ from those that rank 0 read");
    EXPECT(b.data == NULL);
    cell.type = is_last() ? SPF_F32 : SPF_F64;
    EXPECT_ERROR(try_reading(cell, usual, NULL), SPF_ERROR_FILE, "same file, type");
}
END_TEST

/* Nothing writes to the pipe, so opening it would wait for ever. */
START_TEST(pipes_are_refused)
{
    const test_cell cell = cell_of(0);
    const char *good = test_temporary_file(DIAGONAL);
    const char *fifo = test_temporary_file("");
    spf_array b;
    EXPECT(unlink(fifo) == 0 && mkfifo(fifo, 0600) == 0);
    EXPECT_ERROR(try_reading(cell, "-", NULL), SPF_ERROR_FILE, "standard input: a pipe");
    EXPECT_ERROR(try_reading(cell, is_last() ? fifo : good, NULL), SPF_ERROR_FILE, "several ranks");
    EXPECT_ERROR(spf_mpi_array_read(read_together(cell.ctx, good, cell.type, NULL), fifo, NULL, &b),
                 SPF_ERROR_FILE, "several ranks");
}
END_TEST

Suite *reading_suite(void)
{
    Suite *suite = suite_create("reading");
    const int cells = test_has_gpu() ? 4 : 2;
    test_add_loop(suite, ranks_read_the_serial_entries, cells);
    test_add_loop(suite, ranks_read_their_blocks_of_a_vector, cells);
    test_add(suite, ranks_get_equal_shares_of_entries);
    test_add(suite, a_fault_on_one_rank_fails_all);
    if (ranks > 1) {
        test_add(suite, different_files_are_caught);
        test_add(suite, pipes_are_refused);
    }
    return suite;
}
