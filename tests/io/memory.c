/* No header sizes an allocation, and any allocation may fail. */
#include "../watch/ran_out.h"
#include "samples.h"

static void expect_cheap_refusal(sample file, spf_status status, const char *words)
{
    const char *path = saved(file, "a");
    watch_restart(WATCH_NO_FAILURE);
    EXPECT_ERROR(try_block(path, NULL), status, words);
    EXPECT(watch_read().peak_bytes < 1 << 20);
}

START_TEST(claims_of_plain_files)
{
    expect_cheap_refusal(NPY("<f8", "(999999, 999999)", 1), SPF_ERROR_PARSE, "999998000001");
    expect_cheap_refusal(NPY("<f8", "(99999999999999999999, 9)", 1), SPF_ERROR_PARSE, "holds 1");
    expect_cheap_refusal(joined(text_of("\x93NUMPY"), ENCODED("<u2", 2, 65535, 65535)),
                         SPF_ERROR_PARSE, "longer than the limit");
    expect_cheap_refusal(ENCODED(">i4", 1211216, 2e9, 2e9, 2e9, 1), SPF_ERROR_PARSE, "2000000000");
    expect_cheap_refusal(ENCODED(">i8", 1211216, 1, 1, 9e18, 1), SPF_ERROR_PARSE, "cut off");
    expect_cheap_refusal(ENCODED(">i8", 1211214, 3e9), SPF_ERROR_SIZE_LIMIT, "3000000000");
    expect_cheap_refusal(text_of(GENERAL "%%AMGX rhs\n2000000000 2000000000 0\n1\n"),
                         SPF_ERROR_PARSE, "announces 2000000000 numbers");
    expect_cheap_refusal(text_of(GENERAL "99999 99999 1\n1 1 1\n"), SPF_ERROR_SIZE_LIMIT,
                         "too large to read as dense columns");
}
END_TEST

START_TEST(claims_of_archives)
{
    expect_cheap_refusal(
        zip_of(MEMBERS(NPZ_FORMAT("csr"), {"data.npy", NPY("<f8", "(900000000000,)", 1)})),
        SPF_ERROR_PARSE, "900000000000");
    expect_cheap_refusal(
        zip_of(MEMBERS(NPZ_FORMAT("csr"), {"shape.npy", NPY("<i8", "(2,)", 2e9, 2e9)},
                       {"data.npy", NPY("<f8", "(1,)", 1)}, {"indices.npy", NPY("<i4", "(1,)", 0)},
                       {"indptr.npy", NPY("<i4", "(2,)", 0, 1)})),
        SPF_ERROR_PARSE, "where 2000000001 is needed");
}
END_TEST

static void read_while_allocations_fail(const char *path, const spf_file_options *options)
{
    spf_context *ctx = test_context(SPF_BACKEND_CPU);
    const int64_t live = watch_read().live_blocks;
    spf_dense block;
    int64_t refused = -1;
    do
        watch_restart(++refused);
    while (watch_ran_out(spf_dense_read(ctx, path, SPF_F64, options, &block), refused, live));
    spf_array_free(ctx, &block.values);
    EXPECT(refused > 0 && watch_read().live_blocks == live);
}

static const char *write_while_allocations_fail(const char *name, const spf_file_options *options)
{
    const spf_matrix *a = matrix_in(file_of(SYMMETRIC "2 2 1\n2 1 4\n"), NULL);
    const char *path = scratch_path(name);
    const int64_t live = watch_read().live_blocks;
    int64_t refused = -1;
    do
        watch_restart(++refused);
    while (watch_ran_out(spf_matrix_write_with(a, path, options), refused, live));
    return path;
}

START_TEST(failed_allocations_with_plain_files)
{
    read_while_allocations_fail(saved(NPY("<f8", "(2,)", 1, 2), "a"), NULL);
    read_while_allocations_fail(file_of("1 2\n3 4\n"), NULL);
    read_while_allocations_fail(file_of("1 2\n"), OPTIONS(.kind = SPF_FILE_EDGES_FROM_0));
    read_while_allocations_fail(file_of(GENERAL "%%AMGX diagonal\n1 1 0\n2\n"), NULL);
    read_while_allocations_fail(write_while_allocations_fail("a.petsc", NULL), NULL);
    write_while_allocations_fail("a.mtx", OPTIONS(.symmetry = SPF_FILE_SYMMETRIC));
}
END_TEST

START_TEST(failed_allocations_with_archives)
{
    const sample tar = tar_of(MEMBERS({"b.npy", NPY("<f8", "()", 1)}, {"a.bin", petsc_mat(">f8")}));
    read_while_allocations_fail(saved(compressed(tar, SPFI_XZ), "a.txz"), NULL);
    read_while_allocations_fail(write_while_allocations_fail("a.npz", NULL), NULL);
}
END_TEST

Suite *memory_suite(void)
{
    Suite *suite = suite_create("memory");
    test_add(suite, claims_of_plain_files);
    test_add(suite, failed_allocations_with_plain_files);
    if (can_test_archives("the memory for archives")) {
        test_add(suite, claims_of_archives);
        test_add(suite, failed_allocations_with_archives);
    }
    return suite;
}
