/* Running the suites on one matrix after another. */
#ifndef SPARSEFMT_TOOLS_BENCH_RUN_H
#define SPARSEFMT_TOOLS_BENCH_RUN_H

#include "results.h"

typedef struct {
    bench_setup setup;
    unsigned types; /* a bit for each bench_type, or 0 for each matrix's own */
    spf_file_options input;
    bool reorders;
    bool prints_table;
    bool failed;         /* a check of ours */
    result_list results; /* for free() */
    int exit_code;       /* of the first thing that went wrong */
} bench_run;

/* Loads or generates the matrix, and adds a result for each type and ordering. What goes wrong is
 * printed, and does not end the run. */
void run_matrix(bench_run *run, const char *name, unsigned suites);

#endif
