/* Multigrid, for the layers above. */
#ifndef SPFI_PRECOND_AMG_AMG_H
#define SPFI_PRECOND_AMG_AMG_H

#include "operator/network.h"

/* spf_operator_amg for one process's rows. *out starts as NULL. Collective, and fails on all
 * processes or none. */
spf_status spfi_distributed_amg(const spfi_distributed *a, const spf_amg_options *options,
                                spf_operator **out);

#endif
