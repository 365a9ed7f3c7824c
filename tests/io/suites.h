#ifndef TESTS_IO_SUITES_H
#define TESTS_IO_SUITES_H

#include "../support/support.h"

Suite *numbers_suite(void);
Suite *spellings_suite(void);
Suite *refusals_suite(void);
Suite *writing_suite(void);
Suite *real_files_suite(void);
Suite *complex_suite(void);
Suite *archives_suite(void);
Suite *numpy_suite(void);
Suite *petsc_suite(void);
Suite *tables_suite(void);
Suite *kinds_suite(void);
Suite *memory_suite(void);
Suite *windows_suite(void);

#define BANNER(words) "%%MatrixMarket " words "\n"
#define GENERAL BANNER("matrix coordinate real general")
#define SYMMETRIC BANNER("matrix coordinate real symmetric")
#define SKEW BANNER("matrix coordinate real skew-symmetric")
#define ARRAY BANNER("matrix array real general")

/* A path in a new folder. Both are removed when the test ends. */
const char *scratch_path(const char *name);

/* Scratch files named a.mtx with these contents. The last is compressed. */
const char *file_of_bytes(const void *bytes, size_t size);
const char *file_of(const char *text);
const char *gzip_of(const char *text);

/* A file's bytes, and a terminator. `size` may be NULL. */
char *contents_of(const char *path, size_t *size);

/* A matrix that must be read, and lasts until the test ends. */
spf_matrix *read_matrix(spf_context *ctx, const char *path, spf_type type);

#define OPTIONS(...) (&(const spf_file_options){.size = sizeof(spf_file_options), __VA_ARGS__})

/* The same with options, in the file's own type. The matrix is on the CPU. */
spf_matrix *matrix_in(const char *path, const spf_file_options *options);
spf_dense block_in(spf_context *ctx, const char *path, const spf_file_options *options);

/* The status of reading, on the CPU. */
spf_status try_matrix(const char *path, const spf_file_options *options);
spf_status try_block(const char *path, const spf_file_options *options);

#define EXPECT_REFUSED(call, words) EXPECT_ERROR(call, SPF_ERROR_PARSE, words)

/* The file holds a block of this many columns, with these values column by column. */
void expect_block(const char *path, int64_t cols, const double *values, int64_t size);
#define EXPECT_BLOCK(path, cols, ...)                                                              \
    expect_block(path, cols, NUMBERS(__VA_ARGS__), NUMBER_COUNT(__VA_ARGS__))

/* Reports a skip if not. */
bool can_test_archives(const char *what);

#endif
