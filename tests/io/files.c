#include "io/archive.h"
#include "suites.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

static void remove_path(void *path)
{
    remove(path);
}

const char *scratch_path(const char *name)
{
    char *folder = test_alloc(PATH_MAX, 1);
    char *path = test_alloc(PATH_MAX, 1);
    const char *root = getenv("TMPDIR");
    snprintf(folder, PATH_MAX, "%s/sparsefmt-test-XXXXXX", root != NULL ? root : "/tmp");
    EXPECT(mkdtemp(folder) != NULL);
    EXPECT(snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX);
    test_defer(remove_path, folder);
    test_defer(remove_path, path);
    return path;
}

static const char *store(const void *bytes, size_t size, const char *mode)
{
    const char *path = scratch_path("a.mtx");
    gzFile file = gzopen(path, mode);
    EXPECT(file != NULL && gzwrite(file, bytes, (unsigned)size) == (int)size);
    EXPECT(gzclose(file) == Z_OK);
    return path;
}

const char *file_of_bytes(const void *bytes, size_t size)
{
    return store(bytes, size, "wT");
}

const char *file_of(const char *text)
{
    return file_of_bytes(text, strlen(text));
}

const char *gzip_of(const char *text)
{
    return store(text, strlen(text), "w1");
}

char *contents_of(const char *path, size_t *size)
{
    struct stat status;
    EXPECT(stat(path, &status) == 0);
    char *bytes = test_alloc(status.st_size + 1, 1);
    FILE *file = fopen(path, "rb");
    EXPECT(file != NULL);
    const size_t count = fread(bytes, 1, (size_t)status.st_size, file);
    fclose(file);
    if (size != NULL)
        *size = count;
    return bytes;
}

spf_matrix *read_matrix(spf_context *ctx, const char *path, spf_type type)
{
    spf_matrix *a = NULL;
    EXPECT_OK(spf_matrix_read(ctx, path, type, &a));
    EXPECT(spf_matrix_format(a) == SPF_FORMAT_CSR && spf_matrix_type(a) == type);
    return test_keep(a);
}

spf_matrix *matrix_in(const char *path, const spf_file_options *options)
{
    spf_matrix *a = NULL;
    EXPECT_OK(
        spf_matrix_read_with(test_context(SPF_BACKEND_CPU), path, SPF_TYPE_OF_FILE, options, &a));
    return test_keep(a);
}

spf_dense block_in(spf_context *ctx, const char *path, const spf_file_options *options)
{
    spf_dense block;
    EXPECT_OK(spf_dense_read(ctx, path, SPF_TYPE_OF_FILE, options, &block));
    EXPECT(block.order == SPF_COLUMN_MAJOR && block.leading == block.rows);
    spf_array read = block.values;
    block.values = test_resident(ctx, test_on_host(ctx, read));
    spf_array_free(ctx, &read);
    return block;
}

spf_status try_matrix(const char *path, const spf_file_options *options)
{
    const int mark = test_mark();
    spf_matrix *a = NULL;
    const spf_status status =
        spf_matrix_read_with(test_context(SPF_BACKEND_CPU), path, SPF_TYPE_OF_FILE, options, &a);
    spf_matrix_destroy(a);
    test_release_to(mark);
    return status;
}

spf_status try_block(const char *path, const spf_file_options *options)
{
    const int mark = test_mark();
    spf_context *ctx = test_context(SPF_BACKEND_CPU);
    spf_dense block;
    const spf_status status = spf_dense_read(ctx, path, SPF_TYPE_OF_FILE, options, &block);
    spf_array_free(ctx, &block.values);
    test_release_to(mark);
    return status;
}

void expect_block(const char *path, int64_t cols, const double *values, int64_t size)
{
    spf_context *ctx = test_context(SPF_BACKEND_CPU);
    const spf_dense block = block_in(ctx, path, NULL);
    EXPECT(block.cols == cols && block.rows * cols == size);
    EXPECT_ARRAY(ctx, block.values, values, size, 0);
}

bool can_test_archives(const char *what)
{
    if (!spfi_has_libarchive())
        test_skip("%s: the library was built without libarchive", what);
    return spfi_has_libarchive();
}
