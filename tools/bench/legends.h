/* What the tables' columns mean. */
#ifndef SPARSEFMT_TOOLS_BENCH_LEGENDS_H
#define SPARSEFMT_TOOLS_BENCH_LEGENDS_H

#include "results.h"

enum { IF_PEERS = 1, IF_DETAILS = 2, FOR_EACH_PEER = 4 };

/* A list ends with a zeroed element. */
typedef struct {
    const char *heading, *meaning;
    unsigned when;
} legend;

extern const char *const peer_headings[PEERS];

extern const legend product_legend[], cost_legend[], reordering_legend[], operation_legend[],
    transpose_legend[], solver_legend[], spmm_legend[], spgemm_legend[], solution_legend[],
    factor_legend[], summary_legend[];

/* Prints the lines that apply to the run. NULL has none. */
void put_legend(const bench_setup *setup, const legend *lines);

#endif
