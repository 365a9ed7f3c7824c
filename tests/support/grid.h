/* The grid: back end x value type x format x width of offsets. */
#ifndef TESTS_SUPPORT_GRID_H
#define TESTS_SUPPORT_GRID_H

#include "runner.h"

typedef struct {
    spf_context *ctx; /* made for this test alone */
    spf_backend backend;
    spf_type type;
    spf_format format;
    /* The context acts as a GPU's with a large matrix: 64-bit offsets, all of PACKED's plans. */
    bool wide;
} test_cell;

/* Adds a test that runs once in each cell, and starts with `test_cell cell = test_grid_cell(_i)`.
 */
void test_add_grid(Suite *suite, const TTest *test);
/* The same over the CSR cells alone, for a test that has no format or chooses its own. */
void test_add_csr_grid(Suite *suite, const TTest *test);
/* The same with only two pairings of type and width, for a costly test; and that on the GPU alone.
 */
void test_add_half_grid(Suite *suite, const TTest *test);
void test_add_gpu_grid(Suite *suite, const TTest *test);
/* Those have real types. These have the complex ones: in each format, and in CSR. */
void test_add_complex_grid(Suite *suite, const TTest *test);
void test_add_complex_csr_grid(Suite *suite, const TTest *test);
/* All four types in CSR. On the GPU each has one width. */
void test_add_typed_grid(Suite *suite, const TTest *test);
/* For a costly test: each format has a real and a complex type, and both widths. And that on the
 * GPU alone. */
void test_add_sweep_grid(Suite *suite, const TTest *test);
void test_add_gpu_sweep_grid(Suite *suite, const TTest *test);
test_cell test_grid_cell(int index);

/* Adds a test that runs once on each back end, and starts with test_backend_context(_i), or with
 * test_backend_cell(_i) for a cell of doubles in CSR. */
void test_add_backends(Suite *suite, const TTest *test);
spf_context *test_backend_context(int index);
test_cell test_backend_cell(int index);

/* A CPU context gets three threads on any machine, so that work is split, and unevenly. */
spf_context *test_context(spf_backend backend);

/* The formats are numbered from SPF_FORMAT_CSR to this. */
spf_format test_last_format(void);

#endif
