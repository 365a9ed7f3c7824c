/* PETSc's binary files. tests/bindings/petsc.c has PETSc itself write and load them. */
#include "samples.h"

#include <string.h>

static test_reference small(void)
{
    return REFERENCE(2, 3, {0, 0, 1}, {0, 2, 2}, {1, 1, 3});
}

START_TEST(each_index_and_scalar)
{
    static const spf_type scalars[] = {SPF_F32, SPF_F64, SPF_C64, SPF_C128};
    const spf_type scalar = scalars[_i / 2];
    const char *real = test_real_type(scalar) == SPF_F32 ? ">f4" : ">f8";
    const sample file =
        joined(ENCODED(_i % 2 ? ">i8" : ">i4", 1211216, 2, 3, 3, 2, 1, 0, 2, 1),
               test_is_complex(scalar) ? ENCODED(real, 1, 0, 2, 0, 3, 0) : ENCODED(real, 1, 2, 3));
    const char *path = saved(file, "a.petsc");
    const spf_matrix *a = matrix_in(path, OPTIONS(.petsc_scalar = scalar == SPF_C64 ? scalar : 0));
    EXPECT(spf_matrix_type(a) == (test_is_complex(scalar) ? SPF_C128 : SPF_F64));
    EXPECT_MATRIX(a, small(), 0);
    EXPECT_OK(spf_matrix_write_with(
        a, path, OPTIONS(.petsc_scalar = scalar, .petsc_index = _i % 2 ? SPF_I64 : SPF_I32)));
    EXPECT(loaded(path).size == file.size &&
           memcmp(loaded(path).bytes, file.bytes, file.size) == 0);
}
END_TEST

START_TEST(several_objects)
{
    const char *real = _i ? ">f4" : ">f8";
    const sample b = PETSC_VEC(real, 5, 6);
    const sample x = PETSC_VEC(real, 7, 8);
    const sample systems[] = {joined(petsc_mat(real), b), joined(b, petsc_mat(real)),
                              joined(joined(petsc_mat(real), b), x)};
    for (int i = 0; i < TEST_COUNT(systems); i++) {
        EXPECT_MATRIX(matrix_in(saved(systems[i], "a"), NULL), small(), 0);
        EXPECT_BLOCK(saved(systems[i], "a"), 1, 5, 6);
    }
    EXPECT_BLOCK(saved(joined(b, x), "a"), 2, 5, 6, 7, 8);
    EXPECT_BLOCK(saved(joined(ENCODED(">i4", 1211216, 2, 2, -1), ENCODED(real, 1, 2, 3, 4)), "a"),
                 2, 1, 3, 2, 4);
}
END_TEST

static spf_status try_words(sample words)
{
    return try_matrix(saved(words, "a"), NULL);
}

#define WORDS(...) try_words(ENCODED(">i4", __VA_ARGS__))

START_TEST(wrong_files)
{
    const sample whole = petsc_mat(">f8");
    EXPECT_REFUSED(WORDS(1211218, 1, 0), "neither Mat nor Vec");
    EXPECT_REFUSED(WORDS(1211216, -1, 1, 0), "negative size");
    EXPECT_REFUSED(WORDS(1211216, 1, 1, 1, 2, 0, 0), "row 0, counting from 0, has the length 2");
    EXPECT_REFUSED(WORDS(1211216, 1, 1, 1, 0, 0, 0), "declares 1 entries, but the rows hold 0");
    EXPECT_REFUSED(WORDS(1211216, 1, 1, 1, 1, 1, 0), "the entry (0, 1), counting from 0");
    EXPECT_REFUSED(WORDS(1211214, 2, 0, 0, 1211218, 0), "fits both f64 and f32");
    EXPECT_REFUSED(try_matrix(saved(whole, "a"), OPTIONS(.petsc_scalar = SPF_F32)),
                   "does not fit f32 scalars");
    for (size_t size = 4; size < whole.size; size++)
        EXPECT_REFUSED(
            try_matrix(file_of_bytes(whole.bytes, size), OPTIONS(.petsc_scalar = SPF_F64)),
            "cut off");
}
END_TEST

START_TEST(writing_loses_nothing)
{
    const char *path = scratch_path("a.petsc");
    const char *huge = file_of(ARRAY "1 1\n1e39\n");
    const char *pair = file_of(BANNER("matrix array complex general") "1 1\n1 2\n");
    const spf_file_options *single = OPTIONS(.petsc_scalar = SPF_F32);
    EXPECT_INVALID(spf_matrix_write_with(matrix_in(huge, NULL), path, single), "overflows");
    EXPECT_INVALID(spf_matrix_write_with(matrix_in(pair, NULL), path, single), "imaginary parts");
}
END_TEST

Suite *petsc_suite(void)
{
    Suite *suite = suite_create("petsc");
    test_add_loop(suite, each_index_and_scalar, 8);
    test_add_loop(suite, several_objects, 2);
    test_add(suite, wrong_files);
    test_add(suite, writing_loses_nothing);
    return suite;
}
