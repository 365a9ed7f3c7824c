#ifndef TESTS_IO_SUITES_H
#define TESTS_IO_SUITES_H

#include "../support/support.h"

Suite *numbers_suite(void);
Suite *spellings_suite(void);
Suite *refusals_suite(void);
Suite *writing_suite(void);
Suite *real_files_suite(void);
Suite *complex_suite(void);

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

#endif
