/* The problem's matrix in BSR, for the peers: square blocks, padded with zeros. */
#ifndef SPARSEFMT_TOOLS_BENCH_BSR_H
#define SPARSEFMT_TOOLS_BENCH_BSR_H

#include "measure.h"

enum { LEAST_BLOCK = 2, LARGEST_BLOCK = 8, LEAST_PERCENT_FILLED = 75 };

typedef struct {
    int size;
    bool column_major;
} block_layout;

/* The number of blocks of that size; or 0 if they do not tile the matrix, or are too empty. */
spf_status bsr_count_blocks(const problem *p, int size, int64_t *blocks);

/* Makes the arrays, with 32-bit indices. They must be freed even after a failure. */
spf_status bsr_allocate(const problem *p, int size, int64_t blocks, spf_csr_view *bsr);

/* Lays the matrix out in them. */
spf_status bsr_fill(const problem *p, block_layout layout, const spf_csr_view *bsr);

void free_csr_arrays(const problem *p, spf_csr_view *arrays);

#endif
