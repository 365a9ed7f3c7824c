/* Reading some of a file's rows gives the bits that reading all of it does. */
#include "../watch/ran_out.h"
#include "samples.h"

#include <stdio.h>

#define COMPLEX(symmetry) BANNER("matrix coordinate complex " symmetry)

static spf_matrix *rows_in(spf_context *ctx, const char *path, spf_type type,
                           const spf_file_options *options, int64_t first, int64_t count,
                           spf_file_info *info)
{
    spf_matrix *a = NULL;
    EXPECT_OK(spf_matrix_read_rows(ctx, path, type, options, first, count, info, &a));
    return test_keep(a);
}

static spf_status try_rows(const char *path, int64_t first, int64_t count)
{
    spf_file_info info = SPF_FILE_INFO_INIT;
    spf_matrix *a = NULL;
    const spf_status status = spf_matrix_read_rows(test_context(SPF_BACKEND_CPU), path,
                                                   SPF_TYPE_OF_FILE, NULL, first, count, &info, &a);
    spf_matrix_destroy(a);
    return status;
}

static spf_array starts_of(const char *path, const spf_file_options *options, int parts)
{
    const spf_array starts = test_host_array(SPF_I64, NULL, parts + 1);
    EXPECT_OK(spf_file_split_rows(test_context(SPF_BACKEND_CPU), path, options, starts));
    return starts;
}

#define EXPECT_STARTS(path, options, ...)                                                          \
    EXPECT_VALUES(test_context(SPF_BACKEND_CPU),                                                   \
                  starts_of(path, options, NUMBER_COUNT(__VA_ARGS__) - 1), __VA_ARGS__)

static void expect_same_matrix(spf_context *ctx, const spf_matrix *got, const spf_matrix *wanted)
{
    const spf_matrix *both[] = {got, wanted};
    spf_array csr[2][3];
    EXPECT(spf_matrix_cols(got) == spf_matrix_cols(wanted));
    for (int i = 0; i < 2; i++) {
        csr[i][0] = test_zeros(ctx, SPF_I64, spf_matrix_rows(both[i]) + 1);
        csr[i][1] = test_zeros(ctx, SPF_I64, spf_matrix_nnz(both[i]));
        csr[i][2] = test_zeros(ctx, spf_matrix_type(both[i]), spf_matrix_nnz(both[i]));
        EXPECT_OK(spf_matrix_to_csr(both[i], csr[i][0], csr[i][1], csr[i][2]));
    }
    for (int i = 0; i < 3; i++)
        EXPECT_SAME_BITS(ctx, csr[0][i], csr[1][i]);
}

static void expect_blocks_match(const char *path, spf_type type, const spf_file_options *options,
                                int parts)
{
    spf_context *ctx = test_context(SPF_BACKEND_CPU);
    const int64_t *starts = starts_of(path, options, parts).data;
    spf_matrix *whole = NULL;
    int64_t checksum = 0;
    EXPECT_OK(spf_matrix_read_with(ctx, path, type, options, &whole));
    EXPECT(starts[0] == 0 && starts[parts] == spf_matrix_rows(test_keep(whole)));
    for (int i = 0; i < parts; i++) {
        const int64_t count = starts[i + 1] - starts[i];
        spf_file_info info = SPF_FILE_INFO_INIT;
        spf_matrix *wanted = NULL;
        const spf_matrix *got = rows_in(ctx, path, type, options, starts[i], count, &info);
        EXPECT(info.rows == starts[parts] && info.cols == spf_matrix_cols(whole));
        EXPECT(i == 0 || info.checksum == checksum);
        checksum = info.checksum;
        EXPECT_OK(spf_matrix_submatrix(whole, starts[i], 0, count, info.cols, &wanted));
        expect_same_matrix(ctx, got, test_keep(wanted));
    }
}

static void expect_windows_match(const char *path, const spf_file_options *options)
{
    for (int parts = 1; parts <= 7; parts += 2) {
        expect_blocks_match(path, SPF_TYPE_OF_FILE, options, parts);
        expect_blocks_match(path, SPF_C64, options, parts);
    }
}

START_TEST(windows_of_text)
{
    static const char *const texts[] = {
        GENERAL "3 4 7\n3 1 1e17\n1 4 -0\n3 1 1\n2 2 0\n3 1 -1e17\n3 1 .1\n1 1 nan\n",
        GENERAL "0 0 0\n",
        GENERAL "4 2 0\n",
        GENERAL "1 3 2\n1 3 5\n1 1 6\n",
        GENERAL "%%AMGX 2 2 diagonal rhs\n2 2 1\n1 2 .5\n1 2 3 4\n8 9\n",
        SYMMETRIC "4 4 6\n4 1 1e17\n2 3 2\n4 1 1\n4 1 -1e17\n3 3 5\n4 1 .3\n",
        SKEW "3 3 2\n3 1 0\n1 2 4\n",
        BANNER("matrix coordinate pattern skew-symmetric") "3 3 2\n2 1\n3 2\n",
        COMPLEX("hermitian") "3 3 3\n3 1 1 2\n2 2 4 0\n2 3 5 0\n",
        BANNER("vector coordinate real general") "3 2\n3 7\n1 8\n",
        ARRAY "3 2\n1\n0\n3\n-0\n5\n6\n",
        BANNER("matrix array real skew-symmetric") "4 4\n1\n2\n0\n4\n5\n6\n",
        BANNER("matrix array complex hermitian") "2 2\n1 0\n2 3\n0 0\n"};
    for (int i = 0; i < TEST_COUNT(texts); i++) {
        test_label(TEST_LABEL_STEP, "text %d", i);
        expect_windows_match(i % 2 ? file_of(texts[i]) : gzip_of(texts[i]), NULL);
    }
    const char *edges = file_of("from,to,weight\n1,2,3\n6,2,4\n1,2,.1\n");
    expect_windows_match(edges, OPTIONS(.kind = SPF_FILE_EDGES_FROM_0));
    expect_windows_match(edges,
                         OPTIONS(.kind = SPF_FILE_EDGES_FROM_1, .symmetry = SPF_FILE_SYMMETRIC));
}
END_TEST

START_TEST(windows_of_binary_files)
{
    expect_windows_match(saved(petsc_mat(">f8"), "a"), NULL);
    expect_windows_match(saved(NPY("<f4", "(3, 2)", 1, 0, 3, 4, 0, 6), "a"), NULL);
}
END_TEST

/* The first member is parsed and then outranked. */
START_TEST(windows_of_archives)
{
    const char *text = SYMMETRIC "3 3 2\n2 1 4\n3 3 5\n";
    const char *npz = scratch_path("a.npz");
    const sample tar = tar_of(MEMBERS({"other.mtx", text_of(ARRAY "4 1\n1\n2\n3\n4\n")},
                                      {"a.mtx", text_of(text)}, {"c.bin", petsc_mat(">f8")}));
    const char *path = saved(compressed(tar, SPFI_XZ), "a.tar.xz");
    expect_windows_match(path, NULL);
    expect_windows_match(path, OPTIONS(.member = "c"));
    EXPECT_STARTS(path, NULL, 0, 1, 2, 3);
    EXPECT_OK(spf_matrix_write(matrix_in(file_of(text), NULL), npz));
    expect_windows_match(npz, NULL);
}
END_TEST

/* `count` lines of random entries in the lower triangle, or of values alone. */
static const char *long_file(const char *header, int64_t order, int64_t count)
{
    const char *path = scratch_path("a.mtx");
    FILE *file = fopen(path, "w");
    uint64_t state = 1;
    EXPECT(file != NULL);
    fputs(header, file);
    for (int64_t i = 0; i < count; i++) {
        if (order > 0) {
            const int row = (int)test_random_below(&state, order);
            fprintf(file, "%d %d ", row + 1, (int)test_random_below(&state, row + 1) + 1);
        }
        fprintf(file, "%.1f\n", test_random_real(&state));
    }
    EXPECT(fclose(file) == 0);
    return path;
}

START_TEST(windows_of_many_blocks_of_text)
{
    expect_blocks_match(long_file(SYMMETRIC "99 99 30000\n", 99, 30000), SPF_F32, NULL, 3);
    expect_blocks_match(long_file(BANNER("matrix array real symmetric") "300 300\n", 0, 45150),
                        SPF_F64, NULL, 3);
}
END_TEST

static int64_t peak_of_window(const char *path, const spf_file_options *options)
{
    spf_context *ctx = test_context(SPF_BACKEND_CPU);
    spf_file_info info = SPF_FILE_INFO_INIT;
    const int64_t before = watch_read().live_bytes;
    watch_restart(WATCH_NO_FAILURE);
    starts_of(path, options, 2);
    rows_in(ctx, path, SPF_F64, options, 5000, 10, &info);
    return watch_read().peak_bytes - before;
}

/* The longer file's further triplets would take 6 MB. */
START_TEST(memory_follows_the_window)
{
    const spf_file_options *edges =
        OPTIONS(.kind = SPF_FILE_EDGES_FROM_1, .symmetry = SPF_FILE_SYMMETRIC);
    const int64_t shorter = peak_of_window(long_file("", 9999, 200000), edges);
    EXPECT(peak_of_window(long_file("", 9999, 600000), edges) < shorter + (1 << 20));
    EXPECT(peak_of_window(long_file(GENERAL "9999 9999 600000\n", 9999, 600000), NULL) <
           shorter + (1 << 20));
}
END_TEST

START_TEST(blocks_are_balanced_by_entries)
{
    const char *arrow = "5 5 5\n1 1 1\n2 1 1\n3 1 1\n4 1 1\n5 1 1\n";
    EXPECT_STARTS(saved(joined(text_of(GENERAL), text_of(arrow)), "a"), NULL, 0, 1, 2, 3, 4, 5);
    EXPECT_STARTS(saved(joined(text_of(SYMMETRIC), text_of(arrow)), "a"), NULL, 0, 1, 5);
    EXPECT_STARTS(file_of(GENERAL "2 2 1\n1 1 1\n"), NULL, 0, 0, 1, 2);
    /* Rows are counted in bins of 2048 here. */
    EXPECT_STARTS(file_of("0 0\n5000 0\n1000000000 0\n2147483646 0\n"),
                  OPTIONS(.kind = SPF_FILE_EDGES_FROM_0), 0, 2048, 6144, 1000001536, 2147483647);
    EXPECT_INVALID(spf_file_split_rows(test_context(SPF_BACKEND_CPU), "a", NULL,
                                       test_host_array(SPF_I64, NULL, 1)),
                   "has 1 of i64");
}
END_TEST

START_TEST(windows_of_vectors)
{
    const char *paths[] = {file_of(ARRAY "4 1\n1\n-0\n3\n4\n"),
                           file_of(ARRAY "1 4\n1\n-0\n3\n4\n"),
                           file_of(GENERAL "1 4 4\n1 4 1e17\n1 2 3\n1 4 1\n1 4 -1e17\n"),
                           file_of(GENERAL "%%AMGX rhs\n4 4 2\n2 2 9\n4 1 9\n5 6 7 8\n"),
                           file_of("1\n2\n0\n4\n"),
                           saved(NPY("<f8", "(4,)", 1, 2, 3, 4), "a"),
                           saved(PETSC_VEC(">f8", 1, 2, 3, 4), "a")};
    spf_context *ctx = test_context(SPF_BACKEND_CPU);
    for (int i = 0; i < TEST_COUNT(paths); i++) {
        const spf_array whole = block_in(ctx, paths[i], NULL).values;
        for (int64_t first = 0; first <= 4; first++) {
            spf_file_info info = SPF_FILE_INFO_INIT;
            spf_array got;
            test_label(TEST_LABEL_STEP, "file %d from %d", i, (int)first);
            EXPECT_OK(spf_array_read_rows(ctx, paths[i], SPF_F64, NULL, first, 2, &info, &got));
            EXPECT(info.rows == 4 && info.cols == 1);
            EXPECT_SAME_BITS(ctx, got, spf_array_slice(whole, first, first < 3 ? 2 : 4 - first));
            spf_array_free(ctx, &got);
        }
    }
}
END_TEST

START_TEST(a_window_ends_with_the_file)
{
    const char *path = file_of(GENERAL "3 2 1\n3 2 7\n");
    spf_context *ctx = test_context(SPF_BACKEND_CPU);
    spf_file_info info = SPF_FILE_INFO_INIT;
    EXPECT_MATRIX(rows_in(ctx, path, SPF_F64, NULL, 1, INT64_MAX, &info),
                  REFERENCE(2, 2, {1, 1, 7}), 0);
    EXPECT(spf_matrix_rows(rows_in(ctx, path, SPF_F64, NULL, INT64_MAX, INT64_MAX, &info)) == 0);
    EXPECT_INVALID(try_rows(path, -1, 1), "negative");
    EXPECT_INVALID(try_rows(path, 0, -1), "negative");
}
END_TEST

START_TEST(faults_reach_the_windows_that_they_touch)
{
    const char *both = file_of(SYMMETRIC "3 3 3\n2 2 1\n3 1 1\n1 3 1\n");
    EXPECT_REFUSED(try_rows(both, 0, 1), "on lines 4 and 5");
    EXPECT_REFUSED(try_rows(both, 2, 1), "on lines 4 and 5");
    EXPECT_REFUSED(try_rows(file_of(COMPLEX("hermitian") "2 2 2\n1 1 1 0\n2 2 1 1\n"), 1, 1),
                   "line 4: a Hermitian matrix has a real diagonal");
    EXPECT_REFUSED(try_rows(file_of(GENERAL "2 2 2\n1 1 1\n2 2 x\n"), 0, 0), "line 4");
    EXPECT_REFUSED(try_rows(file_of(GENERAL "2 2 3\n1 1 1\n2 2 1\n"), 0, 1), "the file holds 2");
}
END_TEST

START_TEST(the_checksum_covers_the_whole_file)
{
    static const char *const texts[] = {
        GENERAL "3 3 1\n3 2 1\n", GENERAL "3 3 1\n3 2 -1\n",  GENERAL "3 3 1\n2 3 1\n",
        GENERAL "3 4 1\n3 2 1\n", SYMMETRIC "3 3 1\n3 2 1\n", GENERAL "3 3 2\n1 1 0\n3 2 1\n"};
    spf_context *ctx = test_context(SPF_BACKEND_CPU);
    spf_file_info first = SPF_FILE_INFO_INIT;
    spf_file_info info = SPF_FILE_INFO_INIT;
    rows_in(ctx, gzip_of(GENERAL "% the same\n3 3 1\n3 2 1.0\n"), SPF_F64, NULL, 0, 3, &first);
    for (int i = 0; i < TEST_COUNT(texts); i++) {
        rows_in(ctx, file_of(texts[i]), SPF_F64, NULL, 0, 0, &info);
        EXPECT((info.checksum == first.checksum) == (i == 0));
    }
}
END_TEST

Suite *windows_suite(void)
{
    Suite *suite = suite_create("windows");
    test_add(suite, windows_of_text);
    test_add(suite, windows_of_binary_files);
    test_add(suite, windows_of_many_blocks_of_text);
    test_add(suite, windows_of_vectors);
    test_add(suite, memory_follows_the_window);
    test_add(suite, blocks_are_balanced_by_entries);
    test_add(suite, a_window_ends_with_the_file);
    test_add(suite, faults_reach_the_windows_that_they_touch);
    test_add(suite, the_checksum_covers_the_whole_file);
    if (can_test_archives("windows of archives"))
        test_add(suite, windows_of_archives);
    return suite;
}
