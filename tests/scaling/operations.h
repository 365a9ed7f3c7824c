/* The calls whose time and memory are measured. */
#ifndef TESTS_SCALING_OPERATIONS_H
#define TESTS_SCALING_OPERATIONS_H

#include "../support/support.h"

/* A square matrix as shuffled triplets, as CSR and in the format being measured. */
typedef struct {
    spf_context *ctx;
    int64_t order;
    spf_array rows, columns, values;
    spf_array x, y, permutation;
    const char *path;
    spf_matrix *csr, *a;
} workload;

typedef struct {
    const char *name;
    double seconds;     /* the least of a few runs */
    int64_t peak_bytes; /* allocated by the call, its result included */
} measurement;

enum { MOST_MEASUREMENTS = 40 };

typedef struct {
    measurement list[MOST_MEASUREMENTS];
    int count;
} measurements;

/* With CSR, these include the calls that give only CSR: assembling and reading. */
measurements measure_operations(const workload *w);

#endif
