/* The results as tables for people, and as JSON. Both go to standard output. */
#ifndef SPARSEFMT_TOOLS_BENCH_REPORT_H
#define SPARSEFMT_TOOLS_BENCH_REPORT_H

#include "results.h"

#include <stdio.h>

/* A long run shows its first table's rows as soon as they are known, and the other tables at its
 * end. */
void table_begin(const bench_setup *setup);
void table_add(const bench_setup *setup, const bench_result *r);
void table_end(const bench_setup *setup, result_list results);

/* The tables of four suites and SpMV's bars, for those functions. */
void bars_rows(const bench_setup *setup, const bench_result *r);
void spmm_headings(const bench_setup *setup);
void spmm_rows(const bench_setup *setup, const bench_result *r);
/* Returns whether there were any. */
bool spmm_summaries(const bench_setup *setup, result_list results, result_group group);
void spgemm_headings(const bench_setup *setup);
void spgemm_rows(const bench_setup *setup, const bench_result *r);
void solution_headings(const bench_setup *setup);
void solution_rows(const bench_setup *setup, const bench_result *r);
void factor_headings(const bench_setup *setup);
void factor_rows(const bench_setup *setup, const bench_result *r);

void report_json(FILE *stream, const bench_setup *setup, result_list results);

#endif
