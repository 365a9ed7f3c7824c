/* Real matrices, in folders under the one that SPF_TEST_DATA names. Each folder's EXPECTED.tsv
 * lists its files, with the columns below. */
#ifndef TESTS_SUPPORT_DATA_H
#define TESTS_SUPPORT_DATA_H

#include "runner.h"

typedef struct {
    char name[256], path[1024];
    int64_t rows, cols, entries;
    double norm_one, norm_inf, norm_frobenius;
    double norm_ax, norm_atx; /* the 2-norms of A x and A' x for x = test_data_vector */
} test_data_file;

/* The number of files listed for a folder such as "matrices". Without it: 0, and a skip. */
int test_data_count(const char *folder);

/* One of them, which becomes the shape label. */
test_data_file test_data_at(const char *folder, int index);

/* The path of something under SPF_TEST_DATA, or NULL if it is not there. The next call overwrites
 * it. */
const char *test_data_path(const char *folder, const char *name);

/* x[j] = 1 + (j mod 7) / 8. */
double *test_data_vector(int64_t size);

double test_norm(const double *values, int64_t size);

#endif
