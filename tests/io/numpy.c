/* .npy and .npz files, above all wrong ones. The Python package's tests have SciPy write right
 * ones. */
#include "samples.h"

#include <math.h>
#include <string.h>

static const char *npy_file(const char *header, sample elements)
{
    return saved(npy_with(header, elements), "a");
}

START_TEST(arrays)
{
    EXPECT_BLOCK(saved(NPY("<f8", "(2, 3)", 1, 2, 3, 4, 5, 0), "a"), 3, 1, 4, 2, 5, 3, 0);
    EXPECT_BLOCK(saved(NPY(">i2", "(2L,)", -300, 2), "a"), 1, -300, 2);
    EXPECT_BLOCK(saved(NPY("|u1", "()", 200), "a"), 1, 200);
    EXPECT_BLOCK(npy_file("{\"shape\":(2,2),\"fortran_order\":True,\"descr\":\">f4\"}",
                          ENCODED(">f4", 1, 2, 3, 4)),
                 2, 1, 2, 3, 4);
    EXPECT_BLOCK(npy_file(NPY_HEADER("<f2", "(3,)"), ENCODED("<u2", 0xc100, 1, 0x7c00)), 1, -2.5,
                 0x1p-24, (double)INFINITY);
    EXPECT_MATRIX(matrix_in(saved(NPY("<f4", "(1, 2)", 0, 7), "a"), NULL),
                  REFERENCE(1, 2, {0, 1, 7}), 0);
}
END_TEST

static const struct {
    const char *header, *words;
} wrong_headers[] = {{NPY_HEADER("<f8", "(3,)"), "declares 3 elements, but the file holds 2"},
                     {NPY_HEADER("<f8", "(1,)"), "more follows"},
                     {NPY_HEADER("<f8", "(-2,)"), "not a tuple of sizes"},
                     {NPY_HEADER("<f8", "(2"), "not a tuple of sizes"},
                     {NPY_HEADER("<f8", "2"), "gives no shape"},
                     {NPY_HEADER("<f8", "(1, 1, 1, 2)"), "more than 3 dimensions"},
                     {NPY_HEADER("<f16", "(1,)"), "the dtype f16 is not read"},
                     {NPY_HEADER("|O", "()"), "pickled"},
                     {"{'descr': '<f8', 'shape': (2,)}", "gives no fortran_order"},
                     {"", "gives no dtype"}};

START_TEST(wrong_arrays)
{
    EXPECT_REFUSED(try_block(npy_file(wrong_headers[_i].header, ENCODED("<f8", 1, 2)), NULL),
                   wrong_headers[_i].words);
}
END_TEST

START_TEST(nothing_is_lost)
{
    spf_context *ctx = test_context(SPF_BACKEND_CPU);
    const sample whole = NPY("<f8", "(2,)", 1, 1e39);
    const char *pair = npy_file(NPY_HEADER("<c16", "(1,)"), ENCODED("<f8", 1, 2));
    spf_array v;
    EXPECT_REFUSED(spf_array_read(ctx, saved(whole, "a"), SPF_F32, &v), "1e+39 at (1, 0)");
    EXPECT_REFUSED(spf_array_read(ctx, pair, SPF_F64, &v), "the values are complex");
    EXPECT_VALUES(ctx, test_parts(block_in(ctx, pair, NULL).values), 1, 2);
    for (size_t size = 1; size < whole.size; size++)
        EXPECT_REFUSED(try_block(file_of_bytes(whole.bytes, size), NULL), "");
}
END_TEST

/* [1 0 2; 0 3 0] in CSR, with some members replaced or added. */
static const char *npz_with(const member *changes)
{
    member all[12] = {NPZ_FORMAT("csr"),
                      {"shape.npy", NPY("<i8", "(2,)", 2, 3)},
                      {"data.npy", NPY("<f8", "(3,)", 1, 2, 3)},
                      {"indices.npy", NPY("<i4", "(3,)", 0, 2, 1)},
                      {"indptr.npy", NPY("<i4", "(3,)", 0, 2, 3)}};
    for (; changes->name != NULL; changes++) {
        member *m = all;
        while (m->name != NULL && strcmp(m->name, changes->name) != 0)
            m++;
        *m = *changes;
    }
    return saved(zip_of(all), "a.npz");
}

#define NPZ(...) npz_with(MEMBERS(__VA_ARGS__))

START_TEST(sparse_formats)
{
    const test_cell cell = test_grid_cell(_i);
    const char *const paths[] = {
        NPZ({"format.npy", npy_with(NPY_HEADER("<U3", "()"), ENCODED("<u4", 'c', 's', 'r'))}),
        NPZ(NPZ_FORMAT("csc"), {"indptr.npy", NPY("<i8", "(4,)", 0, 1, 2, 3)},
            {"indices.npy", NPY("<i8", "(3,)", 0, 1, 0)},
            {"data.npy", NPY("|i1", "(3,)", 1, 3, 2)}),
        NPZ(NPZ_FORMAT("coo"), {"row.npy", NPY("<i4", "(3,)", 0, 0, 1)},
            {"col.npy", NPY("<i4", "(3,)", 0, 2, 1)}),
        NPZ(NPZ_FORMAT("coo"), {"coords.npy", NPY("<i4", "(2, 3)", 0, 0, 1, 0, 2, 1)}),
        NPZ(NPZ_FORMAT("bsr"), {"data.npy", NPY("<f4", "(3, 1, 1)", 1, 2, 3)}),
        NPZ(NPZ_FORMAT("dia"), {"offsets.npy", NPY("<i8", "(4,)", 0, 2, 0x1p62, -0x1p63)},
            {"data.npy", NPY("<f8", "(4, 3)", 1, 3, 9, 9, 9, 2, 9, 9, 9, 9, 9, 9)})};
    for (int i = 0; i < TEST_COUNT(paths); i++) {
        test_label(TEST_LABEL_STEP, "file %d", i);
        EXPECT_MATRIX(read_matrix(cell.ctx, paths[i], cell.type),
                      REFERENCE(2, 3, {0, 0, 1}, {0, 2, 2}, {1, 1, 3}), 0);
    }
    EXPECT_BLOCK(
        NPZ({"shape.npy", NPY("<i8", "(1,)", 4)}, {"indptr.npy", NPY("<i4", "(2,)", 0, 3)}), 1, 1,
        3, 2, 0);
}
END_TEST

START_TEST(wrong_matrices)
{
    const struct {
        const char *path, *words;
    } cases[] = {
        {NPZ(NPZ_FORMAT("lil")), "the sparse format is 'lil'"},
        {NPZ(NPZ_FORMAT("coo")), "lacks the member row.npy"},
        {NPZ(NPZ_FORMAT("bsr")), "data.npy has 1 dimensions, not 3"},
        {NPZ(NPZ_FORMAT("bsr"), {"data.npy", NPY("<f8", "(1, 1, 2)", 1, 2)}), "do not tile"},
        {NPZ({"shape.npy", NPY("<i8", "(2,)", 2, -3)}), "is negative"},
        {NPZ({"shape.npy", NPY("<i8", "(3,)", 2, 3, 1)}), "has 3 dimensions"},
        {NPZ({"shape.npy", NPY("<i8", "(2,)", 3, 3)}), "indptr.npy has the length 3 where 4"},
        {NPZ({"indptr.npy", NPY("<i4", "(3,)", 1, 2, 3)}), "does not start with 0"},
        {NPZ({"indptr.npy", NPY("<i4", "(3,)", 0, 2, 1)}), "element 2 of indptr.npy is 1"},
        {NPZ({"indptr.npy", NPY("<i4", "(3,)", 0, 2, 4)}), "element 2 of indptr.npy is 4"},
        {NPZ({"indices.npy", NPY("<i8", "(3,)", 0, 0x1p32, 1)}), "indices.npy is 4294967296"},
        {NPZ({"indices.npy", NPY("<f8", "(3,)", 0, 2, 1)}), "cannot have the dtype f8"},
        {NPZ({"data.npy", NPY("<f8", "(4,)", 1)}), "a.npz: data.npy: the header declares 4"},
        {NPZ(NPZ_FORMAT("coo"), {"coords.npy", NPY("<i4", "(2, 3)", 0, 0, 2, 0, 2, 1)}),
         "the entry (2, 1), counting from 0, is outside"}};
    for (int i = 0; i < TEST_COUNT(cases); i++)
        EXPECT_REFUSED(try_matrix(cases[i].path, NULL), cases[i].words);
}
END_TEST

/* As from numpy.savez. Nothing tells CSR from CSC, and the values alone are not the matrix. */
START_TEST(arrays_without_a_format)
{
    const sample npz = zip_of(MEMBERS({"data.npy", NPY("<f8", "(1,)", 5)},
                                      {_i ? "row.npy" : "indptr.npy", NPY("<i4", "(1,)", 0)}));
    const char *path = saved(npz, "data.npz");
    EXPECT_REFUSED(try_matrix(path, NULL), "lacks the member format.npy");
    EXPECT_MATRIX(matrix_in(path, OPTIONS(.member = "data")), REFERENCE(1, 1, {0, 0, 5}), 0);
}
END_TEST

Suite *numpy_suite(void)
{
    Suite *suite = suite_create("numpy");
    test_add(suite, arrays);
    test_add_loop(suite, wrong_arrays, TEST_COUNT(wrong_headers));
    test_add(suite, nothing_is_lost);
    if (can_test_archives(".npz files")) {
        test_add_typed_grid(suite, sparse_formats);
        test_add(suite, wrong_matrices);
        test_add_loop(suite, arrays_without_a_format, 2);
    }
    return suite;
}
