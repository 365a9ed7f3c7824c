/* The library as configure builds it without libarchive. Matrix Market's own suites run too. */
#include "samples.h"

#include <unistd.h>

static const char LACK[] = "built without";

START_TEST(packed_files_say_what_is_missing)
{
    /* The starts of zip, bzip2, xz and zstd files */
    const sample files[] = {ENCODED(">u2", 0x504b, 0x0304, 0x1400),
                            joined(text_of("BZh91AY&SY"), ENCODED(">u4", 0x9be1c42a, 0x00000ddf)),
                            ENCODED(">u4", 0xfd377a58, 0x5a000004),
                            ENCODED(">u4", 0x28b52ffd, 0x00586101),
                            compressed(tar_of(MEMBERS({"a.mtx", text_of(GENERAL)})), SPFI_GZIP)};
    for (int i = 0; i < TEST_COUNT(files); i++) {
        EXPECT_REFUSED(try_matrix(saved(files[i], "a"), NULL), LACK);
        EXPECT_REFUSED(try_block(saved(files[i], "a"), OPTIONS(.member = "a")), LACK);
    }
}
END_TEST

START_TEST(only_gzip_is_written)
{
    static const char *const names[] = {"a.npz", "a.mtx.bz2", "a.mtx.xz", "a.mtx.zst"};
    const spf_matrix *a = matrix_in(saved(petsc_mat(">f8"), "a"), NULL);
    const char *gzip = scratch_path("a.petsc.gz");
    for (int i = 0; i < TEST_COUNT(names); i++) {
        const char *path = scratch_path(names[i]);
        EXPECT_ERROR(spf_matrix_write(a, path), SPF_ERROR_UNSUPPORTED, LACK);
        EXPECT(access(path, F_OK) != 0);
    }
    EXPECT_OK(spf_matrix_write(a, gzip));
    EXPECT_MATRIX(matrix_in(gzip, NULL), test_entries(a), 0);
}
END_TEST

static Suite *without_libarchive_suite(void)
{
    Suite *suite = suite_create("without libarchive");
    test_add(suite, packed_files_say_what_is_missing);
    test_add(suite, only_gzip_is_written);
    return suite;
}

int main(void)
{
    static Suite *(*const suites[])(void) = {without_libarchive_suite, spellings_suite,
                                             refusals_suite};
    return test_main(suites, TEST_COUNT(suites));
}
