/* Complex files, and real ones read as a complex type. */
#include "suites.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define COMPLEX(symmetry) BANNER("matrix coordinate complex " symmetry)
#define COMPLEX_ARRAY(symmetry) BANNER("matrix array complex " symmetry)

static const spf_type complex_types[] = {SPF_C64, SPF_C128};

/* Signs of zero count. */
static void expect_parts(spf_context *ctx, spf_array values, const double *wanted, int64_t count)
{
    const size_t bytes = (size_t)count * spf_type_size(values.type);
    void *got = test_alloc(count, spf_type_size(values.type));
    float *rounded = test_alloc(2 * count, sizeof *rounded);
    for (int64_t i = 0; i < 2 * count; i++)
        rounded[i] = (float)wanted[i];
    EXPECT(values.size == count);
    EXPECT_OK(spf_array_copy(ctx, values, (spf_array){got, count, values.type}));
    EXPECT(memcmp(got, values.type == SPF_C64 ? (const void *)rounded : wanted, bytes) == 0);
}

static spf_array values_of(const spf_matrix *a)
{
    spf_csr_view view = SPF_CSR_VIEW_INIT;
    EXPECT_OK(spf_matrix_csr_view(a, &view));
    return view.values;
}

/* The values are in the order of CSR. */
static const struct {
    const char *text;
    int count;
    double parts[8];
} files[] = {
    {COMPLEX("general") "2 2 3\n2 1 3 4\n1 2 .1 -0\n2 1 1D0 +1e1\n", 2, {0.1, -0.0, 4, 14}},
    {COMPLEX("hermitian") "2 2 1\n2 1 3 4\n", 2, {3, -4, 3, 4}},
    {COMPLEX("symmetric") "2 2 1\n2 1 3 4\n", 2, {3, 4, 3, 4}},
    {COMPLEX("skew-symmetric") "2 2 1\n2 1 3 4\n", 2, {-3, -4, 3, 4}},
    {COMPLEX("Hermitian") "2 2 2\r\n1 2\t3 4\r\n2 2 5 1e-15", 3, {3, 4, 3, -4, 5, 1e-15}},
    {COMPLEX_ARRAY("general") "2 2\n1 2\n0 3\n4 0\n0 0\n", 3, {1, 2, 4, 0, 0, 3}},
    {COMPLEX_ARRAY("hermitian") "2 2\n1 0\n3 4\n0 0\n", 3, {1, 0, 3, -4, 3, 4}},
    {COMPLEX_ARRAY("symmetric") "2 2\n1 2\n3 4\n5 6\n", 4, {1, 2, 3, 4, 3, 4, 5, 6}},
    {COMPLEX_ARRAY("skew-symmetric") "2 2\n3 4\n", 2, {-3, -4, 3, 4}},
    {SKEW "2 2 1\n2 1 3\n", 2, {-3, 0, 3, 0}},
    {BANNER("matrix coordinate integer hermitian") "2 2 1\n2 1 3\n", 2, {3, 0, 3, 0}},
    {BANNER("matrix coordinate pattern symmetric") "2 2 1\n2 1\n", 2, {1, 0, 1, 0}},
    {ARRAY "2 2\n0\n0.1\n0\n7\n", 2, {0.1, 0, 7, 0}}};

START_TEST(every_symmetry_is_mirrored)
{
    spf_context *ctx = test_context(SPF_BACKEND_CPU);
    for (int t = 0; t < TEST_COUNT(complex_types); t++)
        expect_parts(ctx, values_of(read_matrix(ctx, file_of(files[_i].text), complex_types[t])),
                     files[_i].parts, files[_i].count);
}
END_TEST

START_TEST(the_file_gives_the_type)
{
    spf_context *ctx = test_context(SPF_BACKEND_CPU);
    spf_matrix *a = NULL;
    EXPECT_OK(spf_matrix_read(ctx, gzip_of(files[_i].text), SPF_TYPE_OF_FILE, &a));
    EXPECT(spf_matrix_type(test_keep(a)) ==
           (strstr(files[_i].text, "complex") ? SPF_C128 : SPF_F64));
}
END_TEST

START_TEST(vectors_are_made_dense)
{
    static const char *const texts[] = {
        COMPLEX_ARRAY("general") "3 1\n1 2\n0 0\n3 -4\n",
        COMPLEX("general") "1 3 3\n1 3 1 -1\n1 1 1 2\n1 3 2 -3\n",
        BANNER("vector coordinate complex general") "3 2\n3 3 -4\n1 1 2\n"};
    spf_context *ctx = test_context(SPF_BACKEND_CPU);
    for (int i = 0; i < TEST_COUNT(texts); i++) {
        spf_array v;
        EXPECT_OK(spf_array_read(ctx, file_of(texts[i]), SPF_TYPE_OF_FILE, &v));
        EXPECT(v.type == SPF_C128);
        expect_parts(ctx, v, (const double[]){1, 2, 0, 0, 3, -4}, 3);
        spf_array_free(ctx, &v);
        EXPECT_ERROR(spf_array_read(ctx, file_of(texts[i]), SPF_F32, &v), SPF_ERROR_PARSE,
                     "read the file as c128 or c64");
    }
}
END_TEST

static const struct {
    const char *text, *words;
} malformed[] = {
    {COMPLEX("general") "2 2 1\n1 1 3\n",
     "line 3: missing fields: expected 'row column real imaginary'"},
    {COMPLEX("general") "2 2 1\n1 1 3 4 5\n", "line 3: extra fields"},
    {COMPLEX("general") "2 2 1\n1 1 3 x\n", "line 3: the value 'x' is not a number"},
    {COMPLEX("general") "2 2 1\n1 1 3+4j\n", "two plain numbers"},
    {COMPLEX("general") "2 2 1\n1 1 3 4i\n", "two plain numbers"},
    {COMPLEX("general") "2 2 1\n1 1 (3,4)\n", "two plain numbers"},
    {COMPLEX("general") "2 2 1\n1 1 3 4e38\n", "overflows float; read the file as c128"},
    {GENERAL "2 2 1\n1 1 3 4\n", "if the values are complex, the banner must say so"},
    {COMPLEX("skew-symmetric") "2 2 1\n1 1 0 4\n", "line 3: a skew-symmetric matrix cannot"},
    {COMPLEX("hermitian") "2 3 0\n", "line 2: a symmetric, skew-symmetric or Hermitian"},
    {COMPLEX("hermitian") "2 2 2\n2 1 3 4\n1 2 3 -4\n", "line 4: a Hermitian file lists one"},
    {COMPLEX("hermitian") "2 2 2\n2 1 3 4\n%\n2 2 1 .001\n",
     "line 5: a Hermitian matrix has a real diagonal, but (2, 2)"},
    {COMPLEX_ARRAY("hermitian") "2 2\n0 0\n3 4\n\n0 1\n",
     "line 6: a Hermitian matrix has a real diagonal, but (2, 2)"}};

START_TEST(malformed_files)
{
    spf_matrix *a = NULL;
    EXPECT_ERROR(
        spf_matrix_read(test_context(SPF_BACKEND_CPU), file_of(malformed[_i].text), SPF_C64, &a),
        SPF_ERROR_PARSE, malformed[_i].words);
}
END_TEST

/* Enough lines for several pieces, all of the longest kind but the first few. */
static double *awkward_parts(spf_type type, int64_t count)
{
    const bool single = type == SPF_C64;
    const double edges[] = {-0.0,
                            0,
                            (double)INFINITY,
                            -(double)NAN,
                            single ? (double)FLT_MAX : DBL_MAX,
                            single ? (double)FLT_TRUE_MIN : DBL_TRUE_MIN};
    double *parts = test_alloc(2 * count, sizeof *parts);
    for (int64_t i = 0; i < 2 * count; i++)
        parts[i] = i < TEST_COUNT(edges) ? edges[i] : (single ? -1e-30 : -1e-200) / (double)i;
    return parts;
}

START_TEST(values_come_back_to_the_bit)
{
    const int64_t count = test_is_quick() ? 100 : 20000;
    spf_context *ctx = test_context(SPF_BACKEND_AUTO);
    const spf_type type = complex_types[_i];
    const double *parts = awkward_parts(type, count);
    const char *path = scratch_path("z.mtx");
    float *rounded = test_alloc(2 * count, sizeof *rounded);
    int32_t *columns = test_alloc(count, sizeof *columns);
    for (int64_t i = 0; i < 2 * count; i++) {
        rounded[i] = (float)parts[i];
        columns[i / 2] = (int32_t)(i / 2);
    }
    const spf_array values =
        type == SPF_C64 ? spf_array_c64(rounded, count) : spf_array_c128(parts, count);
    spf_array v;
    EXPECT_OK(spf_array_write(ctx, values, path));
    EXPECT(strstr(contents_of(path, NULL), COMPLEX_ARRAY("general")) != NULL);
    EXPECT_OK(spf_array_read(ctx, path, type, &v));
    expect_parts(ctx, v, parts, count);
    spf_array_free(ctx, &v);

    spf_matrix *a = NULL;
    EXPECT_OK(spf_matrix_from_csr(ctx, 1, count, spf_array_i64((const int64_t[]){0, count}, 2),
                                  spf_array_i32(columns, count), values, 0, &a));
    EXPECT_OK(spf_matrix_write(test_keep(a), path));
    EXPECT(strstr(contents_of(path, NULL), COMPLEX("general")) != NULL);
    expect_parts(ctx, values_of(read_matrix(ctx, path, type)), parts, count);
}
END_TEST

START_TEST(another_librarys_file)
{
    spf_context *ctx = test_context(SPF_BACKEND_CPU);
    const char *path = test_data_path("matrix-market", "invalid/fmm_eye3_complex.mtx");
    expect_parts(ctx, values_of(read_matrix(ctx, path, SPF_C128)),
                 (const double[]){1, 0, 1, 0, 1, 0}, 3);
}
END_TEST

Suite *complex_suite(void)
{
    Suite *suite = suite_create("complex");
    test_add_loop(suite, every_symmetry_is_mirrored, TEST_COUNT(files));
    test_add_loop(suite, the_file_gives_the_type, TEST_COUNT(files));
    test_add(suite, vectors_are_made_dense);
    test_add_loop(suite, malformed_files, TEST_COUNT(malformed));
    test_add_loop(suite, values_come_back_to_the_bit, TEST_COUNT(complex_types));
    if (test_data_path("matrix-market", "invalid/fmm_eye3_complex.mtx") != NULL)
        test_add(suite, another_librarys_file);
    else
        test_skip("a complex file: SPF_TEST_DATA names no folder with matrix-market/invalid");
    return suite;
}
