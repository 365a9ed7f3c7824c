/* What is written, and what happens to the file that was there. */
#include "suites.h"

#include <locale.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const char GERMAN[] = "de_DE";
static const char SMALL[] = GENERAL "2 3 2\n1 3 1.5\n2 1 -4\n";

START_TEST(round_trip)
{
    const test_cell cell = test_grid_cell(_i);
    const test_size largest =
        cell.format == SPF_FORMAT_CSR && !cell.wide ? TEST_MEDIUM : TEST_SMALL;
    for (test_shapes shapes = {.largest = largest}; test_next_shape(&shapes);) {
        const char *path = scratch_path(cell.wide ? "a.mtx.gz" : "a.mtx");
        test_reference wanted =
            test_with_values(shapes.matrix, test_reals(cell.type, shapes.matrix.nnz, 1));
        if (cell.type == SPF_C64 || cell.type == SPF_C128)
            wanted.imaginary = test_reals(cell.type, wanted.nnz, 2);
        EXPECT_OK(spf_matrix_write(test_matrix(cell, wanted), path));
        EXPECT_MATRIX(read_matrix(cell.ctx, path, cell.type), wanted, 0);
    }
}
END_TEST

START_TEST(several_batches)
{
    const test_cell cell = {test_context(SPF_BACKEND_CPU), SPF_BACKEND_CPU, SPF_F64, SPF_FORMAT_CSR,
                            false};
    const test_reference wanted = test_laplacian(250);
    const char *path = scratch_path("a.mtx.gz");
    EXPECT_OK(spf_matrix_write(test_matrix(cell, wanted), path));
    EXPECT(strncmp(contents_of(path, NULL), "\x1f\x8b", 2) == 0);
    EXPECT_MATRIX(read_matrix(cell.ctx, path, SPF_F64), wanted, 0);
}
END_TEST

START_TEST(arrays)
{
    const test_cell cell = test_grid_cell(_i);
    const char *path = scratch_path("x.mtx");
    const spf_array x = VECTOR(cell, 0.1, -0.0, 0, -INFINITY, NAN);
    spf_array back;
    EXPECT_OK(spf_array_write(cell.ctx, x, path));
    ck_assert_str_eq(contents_of(path, NULL), ARRAY "5 1\n0.1\n-0\n0\n-inf\nnan\n");
    EXPECT_OK(spf_array_read(cell.ctx, path, cell.type, &back));
    EXPECT_SAME_BITS(cell.ctx, back, x);
    spf_array_free(cell.ctx, &back);
    EXPECT_OK(spf_array_write(cell.ctx, spf_array_f64(NUMBERS(2), 1), path));
    ck_assert_str_eq(contents_of(path, NULL), ARRAY "1 1\n2\n");
}
END_TEST

static spf_matrix *small_matrix(void)
{
    return read_matrix(test_context(SPF_BACKEND_CPU), file_of(SMALL), SPF_F64);
}

START_TEST(comments)
{
    const spf_file_options options = {.size = sizeof options, .comment = "one\r\n1 1 1\rthree\n"};
    const char *path = scratch_path("a.mtx");
    EXPECT_OK(spf_matrix_write_with(small_matrix(), path, &options));
    ck_assert_str_eq(contents_of(path, NULL),
                     GENERAL "% one\n% 1 1 1\n% three\n2 3 2\n1 3 1.5\n2 1 -4\n");
}
END_TEST

static void restore_locale(void *unused)
{
    (void)unused;
    setlocale(LC_ALL, "C");
}

/* LOCPATH is set only for a moment, since it hides the system's own locales. */
static bool set_german_locale(void)
{
    setenv("LOCPATH", "tests/io/locales", 1);
    const bool found = setlocale(LC_ALL, GERMAN) != NULL;
    unsetenv("LOCPATH");
    return found;
}

/* The subnormal value takes the way through the C library. */
START_TEST(german_locale)
{
    static const char text[] = GENERAL "1 2 2\n1 1 1.5\n1 2 4.9406564584124654e-324\n";
    const char *path = file_of(text);
    test_defer(restore_locale, NULL);
    EXPECT(set_german_locale() && *localeconv()->decimal_point == ',');
    const spf_matrix *a = read_matrix(test_context(SPF_BACKEND_CPU), path, SPF_F64);
    EXPECT_MATRIX(a, REFERENCE(1, 2, {0, 0, 1.5}, {0, 1, 0x1p-1074}), 0);
    EXPECT_OK(spf_matrix_write(a, path));
    ck_assert_str_eq(contents_of(path, NULL), text);
}
END_TEST

/* A limit on the size of files fails a write as a full disk does. */
static spf_status write_with_little_room(const spf_matrix *a, const char *path)
{
    struct rlimit old;
    EXPECT(getrlimit(RLIMIT_FSIZE, &old) == 0);
    void (*handler)(int) = signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){50, old.rlim_max});
    const spf_status status = spf_matrix_write(a, path);
    setrlimit(RLIMIT_FSIZE, &old);
    signal(SIGXFSZ, handler);
    return status;
}

START_TEST(failure_keeps_the_old_file)
{
    const spf_matrix *a = small_matrix();
    const char *path = file_of("old");
    char *folder = test_alloc((int64_t)strlen(path), 1);
    memcpy(folder, path, (size_t)(strrchr(path, '/') - path));
    EXPECT_ERROR(write_with_little_room(a, path), SPF_ERROR_FILE, "a.mtx: cannot write");
    ck_assert_str_eq(contents_of(path, NULL), "old");
    EXPECT_ERROR(spf_matrix_write(a, folder), SPF_ERROR_FILE, "Is a directory");
    EXPECT_MSG(unlink(path) == 0 && rmdir(folder) == 0, "a partial file was left");
    EXPECT_ERROR(spf_matrix_write(a, path), SPF_ERROR_FILE, "No such file");
}
END_TEST

START_TEST(links_and_permissions_survive)
{
    const char *target = file_of("old");
    const char *link = scratch_path("link.mtx");
    struct stat status;
    EXPECT(chmod(target, 0660) == 0 && symlink(target, link) == 0);
    EXPECT_OK(spf_matrix_write(small_matrix(), link));
    ck_assert_str_eq(contents_of(target, NULL), SMALL);
    EXPECT(lstat(link, &status) == 0 && S_ISLNK(status.st_mode));
    EXPECT(stat(target, &status) == 0 && (status.st_mode & 0777) == 0660);
}
END_TEST

START_TEST(an_open_file_is_written_in_place)
{
    const char *path = file_of("before\n");
    char name[32];
    FILE *log = fopen(path, "a");
    ck_assert_ptr_nonnull(log);
    snprintf(name, sizeof name, "/dev/fd/%d", fileno(log));
    EXPECT_OK(spf_array_write(test_context(SPF_BACKEND_CPU), spf_array_f64(NUMBERS(2), 1), name));
    EXPECT(fputs("after\n", log) >= 0 && fclose(log) == 0);
    ck_assert_str_eq(contents_of(path, NULL), "before\n" ARRAY "1 1\n2\nafter\n");
}
END_TEST

Suite *writing_suite(void)
{
    Suite *suite = suite_create("writing");
    test_add_grid(suite, round_trip);
    test_add_complex_grid(suite, round_trip);
    test_add(suite, several_batches);
    test_add_csr_grid(suite, arrays);
    test_add(suite, comments);
    test_add(suite, failure_keeps_the_old_file);
    test_add(suite, links_and_permissions_survive);
    test_add(suite, an_open_file_is_written_in_place);
    if (set_german_locale())
        test_add(suite, german_locale);
    else
        test_skip("a decimal comma: the locale %s could not be made (Debian: locales)", GERMAN);
    restore_locale(NULL);
    return suite;
}
