/* The option --reorder, which spy and convert share. */
#ifndef SPARSEFMT_TOOLS_REORDERING_H
#define SPARSEFMT_TOOLS_REORDERING_H

#include "cli.h"

/* It sets *kind to an spf_ordering. */
cli_option reordering_option(int *kind);

/* Replaces *a by the renumbered matrix. Unless `permutation` is NULL, that gets each row's new
 * number as a double in host memory, whose data is for free(). */
spf_status reordering_apply(spf_matrix **a, spf_ordering kind, spf_array *permutation);

#endif
