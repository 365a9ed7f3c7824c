/* The P of smoothed aggregation (Vaněk, Mandel and Brezina), with every entry taken as strong. */
#ifndef SPARSEFMT_TOOLS_BENCH_PROLONGATOR_H
#define SPARSEFMT_TOOLS_BENCH_PROLONGATOR_H

#include "measure.h"

/* *out = (I - 4/3 inv(D) A) T for a square A, in CSR. T has a 1 for each row's aggregate, and D
 * holds the rows' absolute sums, so that A needs no diagonal. For a complex A it is the real part
 * of that, in A's type. */
spf_status make_prolongator(const problem *p, spf_matrix **out);

#endif
