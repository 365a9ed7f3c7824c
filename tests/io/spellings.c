/* Files that must be read, however they are spelled. */
#include "suites.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Each is [5 -0.0025; -0.0025 0]. */
static const char *const spellings[] = {
    GENERAL "2 2 3\n1 1 5\n1 2 -0.0025\n2 1 -0.0025\n",
    GENERAL "2 2 4\n2 1 -2.5e-3\n1 1 7\n1 2 -25E-4\n1 1 -2\n",
    SYMMETRIC "2 2 2\n1 1 5\n2 1 -0.0025",
    SYMMETRIC "2 2 2\n1 1 5\n1 2 -0.0025\n",
    SYMMETRIC "+2 +2 +2\n+1 01 +5.\n2 1 -.0025\n",
    SYMMETRIC "2 2 2\n1 1 0.5d+1\n2 1 -2.5D-03\n",
    SYMMETRIC "\n% a\n \n2 2 2\n%\n\n1 1 5\n  % 9 9 9\n2 1 -0.0025\n\n% end",
    SYMMETRIC " \t2\t2  2 \n\t1\t1\t5\t\n   2   1   -0.0025   \n   ",
    "\n% from a colleague\n  " SYMMETRIC "2 2 2\n1 1 5\n2 1 -0.0025\n",
    "\xef\xbb\xbf" SYMMETRIC "% caf\xe9\n2 2 2\n1 1 5\n2 1 -0.0025\n",
    "%matrixmarket MATRIX Coordinate DOUBLE Symmetric \r\n2 2 2\r\n1 1 5\r\n2 1 -0.0025\r\n",
    "%%MatrixMarket matrix coordinate real hermitian\r2 2 2\r1 1 5\r\r2 1 -0.0025\r",
    BANNER("matrix coordinate float unsymmetric") "2 2 3\n1 1 5\n1 2 -0.0025\n2 1 -0.0025\n",
    BANNER("matrix coordinate real asymmetric") "2 2 3\n1 1 5\n1 2 -0.0025\n2 1 -0.0025\n",
    BANNER("matrix coordinate integer symmetric") "2 2 2\n1 1 5\n2 1 -0.0025\n",
    ARRAY "2 2\n5\n-0.0025\n-0.0025\n0\n",
    BANNER("matrix array real symmetric") "2 2\n5\n-0.0025\n0.0\n"};

START_TEST(same_matrix)
{
    const test_cell cell = test_grid_cell(_i);
    const test_reference wanted = REFERENCE(2, 2, {0, 0, 5}, {0, 1, -0.0025}, {1, 0, -0.0025});
    for (int i = 0; i < TEST_COUNT(spellings); i++) {
        test_label(TEST_LABEL_STEP, "spelling %d", i);
        EXPECT_MATRIX(read_matrix(cell.ctx, file_of(spellings[i]), cell.type), wanted, 0);
        EXPECT_MATRIX(read_matrix(cell.ctx, gzip_of(spellings[i]), cell.type), wanted, 0);
    }
}
END_TEST

static void expect_file(spf_context *ctx, const char *text, test_reference wanted)
{
    test_label(TEST_LABEL_STEP, "%s", text);
    EXPECT_MATRIX(read_matrix(ctx, file_of(text), SPF_F64), wanted, 0);
}

START_TEST(kinds_of_matrix)
{
    spf_context *ctx = test_backend_context(_i);
    const test_reference skew = REFERENCE(2, 2, {0, 1, -4}, {1, 0, 4});
    expect_file(ctx, SYMMETRIC "2 2 2\n1 1 5\n2 1 7\n",
                REFERENCE(2, 2, {0, 0, 5}, {0, 1, 7}, {1, 0, 7}));
    expect_file(ctx, SYMMETRIC "3 3 2\n2 1 7\n1 3 8\n",
                REFERENCE(3, 3, {0, 1, 7}, {1, 0, 7}, {0, 2, 8}, {2, 0, 8}));
    expect_file(ctx, SKEW "2 2 1\n2 1 4\n", skew);
    expect_file(ctx, SKEW "2 2 1\n1 2 -4\n", skew);
    expect_file(ctx, BANNER("matrix array integer skew-symmetric") "2 2\n4\n", skew);
    expect_file(ctx, BANNER("matrix coordinate pattern skew-symmetric") "2 2 1\n2 1\n",
                REFERENCE(2, 2, {0, 1, -1}, {1, 0, 1}));
    expect_file(ctx, BANNER("matrix coordinate pattern general") "2 3 1\n2 3\n",
                REFERENCE(2, 3, {1, 2, 1}));
    expect_file(ctx, ARRAY "2 3\n1\n0\n0\n2\n3\n0\n",
                REFERENCE(2, 3, {0, 0, 1}, {1, 1, 2}, {0, 2, 3}));
    expect_file(ctx, BANNER("vector coordinate real general") "3 1\n2 6\n",
                REFERENCE(3, 1, {1, 0, 6}));
    expect_file(ctx, GENERAL "1 2147483647 2\n1 2147483647 0\n1 1 -0\n",
                REFERENCE(1, INT32_MAX, {0, 0, -0.0}, {0, INT32_MAX - 1, 0}));
    expect_file(
        ctx, GENERAL "1 4 4\n1 1 -Inf\n1 2 +INFINITY\n1 3 NaN\n1 4 0.25-100\n",
        REFERENCE(1, 4, {0, 0, -INFINITY}, {0, 1, INFINITY}, {0, 2, NAN}, {0, 3, 0.25e-100}));
    expect_file(ctx, GENERAL "0 0 0", test_new_reference(0, 0, 0));
    expect_file(ctx, ARRAY "2 0\n", test_new_reference(2, 0, 0));
}
END_TEST

START_TEST(vectors)
{
    static const char *const texts[] = {
        ARRAY "3 1\n1.5\n0\n-2\n", ARRAY "1 3\n1.5\n0\n-2\n",
        BANNER("vector array real general") "3\n1.5\n0\n-2\n",
        BANNER("vector coordinate real general") "3 2\n3 -2\n1 1.5\n",
        GENERAL "1 3 3\n1 1 1\n1 3 -2\n1 1 0.5\n"};
    const test_cell cell = test_grid_cell(_i);
    spf_array v;
    for (int i = 0; i < TEST_COUNT(texts); i++) {
        EXPECT_OK(spf_array_read(cell.ctx, file_of(texts[i]), cell.type, &v));
        EXPECT(v.type == cell.type);
        EXPECT_VALUES(cell.ctx, v, 1.5, 0, -2);
        spf_array_free(cell.ctx, &v);
    }
    EXPECT_ERROR(spf_array_read(cell.ctx, file_of(GENERAL "2 2 0\n"), cell.type, &v),
                 SPF_ERROR_PARSE, "line 2: a vector has one column or one row, but this is 2 x 2");
    EXPECT(v.data == NULL && v.size == 0);
}
END_TEST

static void note_progress(void *data, int64_t done, int64_t total)
{
    int64_t *last = data;
    EXPECT(done > *last && done <= total);
    *last = done;
}

/* Many blocks and pieces, whose ends fall on each byte of a line as the indentation grows. */
START_TEST(long_files)
{
    enum { ENTRIES = 30000, LINE = 8, ROOM = LINE * ENTRIES + 100 };
    static const char *const ends[] = {"  \n", " \r\n", "  \r"};
    spf_context *ctx = test_context(SPF_BACKEND_CPU);
    char *text = test_alloc(ROOM, 1);
    for (int indentation = 0; indentation < LINE; indentation++) {
        int64_t done = 0;
        const spf_file_options options = {
            .size = sizeof options, .progress = note_progress, .progress_data = &done};
        spf_matrix *a = NULL;
        int used = snprintf(text, ROOM, "%s%*s1 2 %d\n", GENERAL, indentation, "", ENTRIES);
        for (int i = 0; i < ENTRIES; i++)
            used += snprintf(text + used, LINE + 1, "1 %d %d%s", 1 + i % 2, 1 + i % 2, ends[_i]);
        EXPECT_OK(spf_matrix_read_with(ctx, file_of(text), SPF_F64, &options, &a));
        EXPECT_MATRIX(test_keep(a), REFERENCE(1, 2, {0, 0, 15000}, {0, 1, 30000}), 0);
        EXPECT(done == ENTRIES);
        text[used - LINE] = '3';
        EXPECT_ERROR(spf_matrix_read(ctx, file_of(text), SPF_F64, &a), SPF_ERROR_PARSE,
                     "line 30002: the row index 3");
    }
}
END_TEST

Suite *spellings_suite(void)
{
    Suite *suite = suite_create("spellings");
    test_add_typed_grid(suite, same_matrix);
    test_add_backends(suite, kinds_of_matrix);
    test_add_csr_grid(suite, vectors);
    test_add_loop(suite, long_files, 3);
    return suite;
}
