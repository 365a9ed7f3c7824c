/* Everything that crosses between the processes that share an operator. For an operator that is not
 * split, nothing does. */
#ifndef SPFI_SOLVE_COLLECTIVE_H
#define SPFI_SOLVE_COLLECTIVE_H

#include "solve/operator.h"

SPF_BEGIN_DECLARATIONS

/* Replaces values in host memory by their sums over the processes. */
spf_status spfi_sum_on_host(const spf_operator *a, double *values, int64_t count);

/* The same for values in the context's memory, through `buffer` on the host. */
spf_status spfi_sum_resident(const spf_operator *a, double *values, int64_t count, double *buffer);

/* Returns `status` if it is a failure, else another process's failure, else SPF_OK. */
spf_status spfi_agree(const spf_operator *a, spf_status status);

/* Fails on every process unless all have the same settings. */
spf_status spfi_check_same(const spf_operator *a, const double *settings, size_t count);

SPF_END_DECLARATIONS

#endif
