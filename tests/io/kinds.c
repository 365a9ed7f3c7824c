/* The kind of file that a name or an option asks for. */
#include "samples.h"

#include <string.h>
#include <unistd.h>

/* Those that need libarchive come last. */
static const struct {
    const char *name, *start;
} written[] = {{"a", "%%Matrix"},
               {"a.npz.txt", "%%Matrix"},
               {"a.PETSC", ""},
               {"a.bin.gz", "\x1f\x8b"},
               {"a.npz", "PK\3\4"},
               {"a.mtx.bz2", "BZh"},
               {"a.petsc.xz", "\xfd"
                              "7zXZ"},
               {"a.npz.zst", "\x28\xb5\x2f\xfd"}};

enum { WITHOUT_LIBARCHIVE = 4 };

START_TEST(matrices_by_name)
{
    const test_cell cell = test_grid_cell(_i);
    for (test_shapes shapes = {.largest = TEST_SMALL}; test_next_shape(&shapes);) {
        test_reference wanted =
            test_with_values(shapes.matrix, test_reals(cell.type, shapes.matrix.nnz, 1));
        if (test_is_complex(cell.type))
            wanted.imaginary = test_reals(cell.type, wanted.nnz, 2);
        const spf_matrix *a = test_matrix(cell, wanted);
        for (int i = 0; i < (spfi_has_libarchive() ? TEST_COUNT(written) : WITHOUT_LIBARCHIVE);
             i++) {
            const char *path = scratch_path(written[i].name);
            test_label(TEST_LABEL_STEP, "%s", written[i].name);
            EXPECT_OK(spf_matrix_write(a, path));
            EXPECT(strncmp(contents_of(path, NULL), written[i].start,
                           strlen(written[i].start) + (*written[i].start == '\0')) == 0);
            EXPECT_MATRIX(read_matrix(cell.ctx, path, cell.type), wanted, 0);
        }
    }
}
END_TEST

START_TEST(blocks_by_name)
{
    static const char *const names[] = {"x.mtx", "x.npy", "x.petsc", "x.csv", "x.tsv.gz"};
    const test_cell cell = test_grid_cell(_i);
    const spf_dense blocks[] = {
        {VECTOR(cell, 1, 2, 9, 3, 4, 9, 5, 0), 3, 2, 3, SPF_ROW_MAJOR},
        {test_host_array(cell.type, NUMBERS(1, 3, 5, 9, 2, 4, 0), 7), 3, 2, 4, SPF_COLUMN_MAJOR}};
    for (int i = 0; i < 2 * (test_is_complex(cell.type) ? 3 : TEST_COUNT(names)); i++) {
        const char *path = scratch_path(names[i / 2]);
        EXPECT_OK(spf_dense_write(cell.ctx, blocks[i % 2], path, NULL));
        const spf_dense back = block_in(cell.ctx, path, NULL);
        EXPECT(back.rows == 3 && back.cols == 2);
        EXPECT_VALUES(cell.ctx, back.values, 1, 3, 5, 2, 4, 0);
        EXPECT_OK(spf_array_write(cell.ctx, VECTOR(cell, 0.5, 0), path));
        EXPECT_BLOCK(path, 1, 0.5, 0);
    }
}
END_TEST

START_TEST(a_kind_that_cannot_be_written_is_refused)
{
    static const char *const names[] = {"a.mat", "a.H5",  "a.rb",  "a.tar.gz",
                                        "a.zip", "a.lz4", "a.npy", "a.csv"};
    spf_context *ctx = test_context(SPF_BACKEND_CPU);
    const spf_matrix *a = matrix_in(file_of(ARRAY "1 1\n4\n"), NULL);
    for (int i = 0; i < TEST_COUNT(names); i++) {
        const char *path = saved(text_of("old"), names[i]);
        EXPECT_ERROR(spf_matrix_write(a, path), SPF_ERROR_UNSUPPORTED, ".mtx");
        ck_assert_str_eq(contents_of(path, NULL), "old");
        EXPECT_OK(spf_matrix_write_with(a, path, OPTIONS(.kind = SPF_FILE_MATRIX_MARKET)));
        EXPECT_MATRIX(matrix_in(path, NULL), REFERENCE(1, 1, {0, 0, 4}), 0);
    }
    EXPECT_ERROR(spf_array_write(ctx, test_zeros(ctx, SPF_F64, 1), scratch_path("x.npz")),
                 SPF_ERROR_UNSUPPORTED, "an array is not written as .npz");
    EXPECT_ERROR(spf_array_write(ctx, test_zeros(ctx, SPF_C64, 1), scratch_path("x.csv")),
                 SPF_ERROR_UNSUPPORTED, "complex values are not written as .csv");
    EXPECT_INVALID(spf_matrix_write_with(a, scratch_path("a.petsc"), OPTIONS(.pattern = 1)),
                   "only a sparse matrix in Matrix Market");
}
END_TEST

START_TEST(checking_before_writing)
{
    const char *old = saved(text_of("old"), "a.mtx");
    const char *absent = scratch_path("x.csv");
    EXPECT_OK(spf_file_check_writable(old, 1, SPF_F64, OPTIONS(.pattern = 1)));
    ck_assert_str_eq(contents_of(old, NULL), "old");
    EXPECT_OK(spf_file_check_writable(absent, 0, SPF_F32, NULL));
    EXPECT(access(absent, F_OK) != 0);
    EXPECT_ERROR(spf_file_check_writable(absent, 1, SPF_F64, NULL), SPF_ERROR_UNSUPPORTED,
                 "x.csv: a sparse matrix is not written as .csv");
    EXPECT_ERROR(spf_file_check_writable(absent, 0, SPF_C64, NULL), SPF_ERROR_UNSUPPORTED,
                 "complex");
    EXPECT_INVALID(spf_file_check_writable(old, 0, SPF_F64, OPTIONS(.pattern = 1)),
                   "only a sparse");
    EXPECT_INVALID(spf_file_check_writable(scratch_path("a.petsc"), 1, SPF_C64,
                                           OPTIONS(.petsc_scalar = SPF_F32)),
                   "imaginary parts");
    EXPECT_ERROR(spf_file_check_writable(scratch_path("none/a.mtx"), 1, SPF_F64, NULL),
                 SPF_ERROR_FILE, "a.mtx: cannot write");
    EXPECT(spf_file_check_writable(scratch_path("a.npz.xz"), 1, SPF_F64, NULL) ==
           (spfi_has_libarchive() ? SPF_OK : SPF_ERROR_UNSUPPORTED));
}
END_TEST

#define COORDINATE(words) BANNER("matrix coordinate " words)

/* Each is written back as it is, or refused with these words. */
static const struct {
    const char *text;
    spf_file_symmetry symmetry;
    int pattern;
    const char *words;
} structures[] = {
    {SYMMETRIC "3 3 3\n1 1 5\n3 1 nan\n3 2 0\n", SPF_FILE_SYMMETRIC, 0, NULL},
    {SKEW "2 2 2\n1 1 0\n2 1 4\n", SPF_FILE_SKEW_SYMMETRIC, 0, NULL},
    {COORDINATE("complex hermitian") "2 2 2\n2 1 3 4\n2 2 1 0\n", SPF_FILE_HERMITIAN, 0, NULL},
    {COORDINATE("pattern general") "2 3 1\n1 3\n", SPF_FILE_GENERAL, 1, NULL},
    {COORDINATE("pattern symmetric") "2 2 2\n1 1\n2 1\n", SPF_FILE_SYMMETRIC, 1, NULL},
    {COORDINATE("pattern skew-symmetric") "2 2 1\n2 1\n", SPF_FILE_SKEW_SYMMETRIC, 1, NULL},
    {GENERAL "2 3 0\n", SPF_FILE_SYMMETRIC, 0, "it is 2 x 3"},
    {GENERAL "2 2 1\n1 2 0\n", SPF_FILE_SYMMETRIC, 0, "(1, 2), counting from 1, has no stored"},
    {SKEW "2 2 1\n2 1 4\n", SPF_FILE_SYMMETRIC, 0, "does not match its mirror"},
    {GENERAL "1 1 1\n1 1 1\n", SPF_FILE_SKEW_SYMMETRIC, 0, "is not zero"},
    {COORDINATE("complex general") "1 1 1\n1 1 1 1\n", SPF_FILE_HERMITIAN, 0, "is not real"},
    {GENERAL "1 1 1\n1 1 2\n", SPF_FILE_GENERAL, 1, "is not 1"}};

START_TEST(triangles_and_patterns)
{
    spf_context *ctx = test_backend_context(_i);
    for (int i = 0; i < TEST_COUNT(structures); i++) {
        const char *path = file_of(structures[i].text);
        const spf_type type = strstr(structures[i].text, "complex") != NULL ? SPF_C128 : SPF_F64;
        const spf_status status = spf_matrix_write_with(
            read_matrix(ctx, path, type), path,
            OPTIONS(.symmetry = structures[i].symmetry, .pattern = structures[i].pattern));
        if (structures[i].words != NULL)
            EXPECT_INVALID(status, structures[i].words);
        else
            EXPECT_OK(status);
        ck_assert_str_eq(contents_of(path, NULL), structures[i].text);
    }
}
END_TEST

Suite *kinds_suite(void)
{
    Suite *suite = suite_create("kinds");
    can_test_archives("writing .npz, bzip2, xz and zstd");
    test_add_typed_grid(suite, matrices_by_name);
    test_add_typed_grid(suite, blocks_by_name);
    test_add(suite, a_kind_that_cannot_be_written_is_refused);
    test_add(suite, checking_before_writing);
    test_add_backends(suite, triangles_and_patterns);
    return suite;
}
