/* What a run has shown, in sentences. */
#ifndef SPARSEFMT_TOOLS_BENCH_CONCLUSION_H
#define SPARSEFMT_TOOLS_BENCH_CONCLUSION_H

#include "results.h"

#include <stdio.h>

/* `failed` says that a check of ours did not pass. */
void conclude(FILE *stream, const bench_setup *setup, result_list results, bool failed);

#endif
