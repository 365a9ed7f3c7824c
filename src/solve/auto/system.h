/* The caller's matrix, in the numbering and the format that the automatic solver works in. */
#ifndef SPFI_SOLVE_AUTO_SYSTEM_H
#define SPFI_SOLVE_AUTO_SYSTEM_H

#include "solve/auto/remote.h"

#include <sparsefmt/amg.h>
#include <sparsefmt/auto.h>

typedef struct {
    /* References, which are to one matrix where a step changed nothing. Preconditioners are made
     * from the second, and the method multiplies by the third. */
    spf_matrix *given, *ordered, *stored;
    spf_array permutation;     /* empty if the numbering is the caller's */
    spf_amg_options multigrid; /* with the near-null space in the solver's numbering */
    spfi_remote remote; /* if it spans processes. Then the matrices are all its local part. */
    spfi_pool memory;
} spfi_system;

static inline spfi_network *spfi_system_network(const spfi_system *system)
{
    return system->remote.a.network;
}

static inline const spfi_remote *spfi_remote_of(const spfi_system *system)
{
    return spfi_system_network(system) != NULL ? &system->remote : NULL;
}

/* All are synchronous. A system starts as the caller's matrix, which is the local part of
 * `distributed` unless that is NULL. `products` is the number of SpMVs that may repay arranging it.
 */
spf_status spfi_system_start(const spf_matrix *a, const spfi_distributed *distributed,
                             spfi_system *out);
spf_status spfi_system_arrange(spfi_system *system, const spf_auto_options *options,
                               int64_t products);
spf_status spfi_system_update(const spfi_system *system);
void spfi_system_release(spfi_system *system);

/* A hash of this process's values, given two work vectors. It allocates nothing. */
spf_status spfi_system_fingerprint(const spfi_system *system, spf_array x, spf_array y,
                                   uint64_t *out);

/* Whether so many SpMVs would repay reordering A, if its numbering is scattered. */
bool spfi_may_repay_reordering(const spf_matrix *a, int64_t products);

/* Multigrid's default options, but that a matrix too small to gain from float keeps its type. */
spf_amg_options spfi_multigrid_options(const spf_matrix *a);

/* Copies a vector to the solver's numbering. Asynchronous. */
spf_status spfi_system_permute(const spfi_system *system, spf_array from, spf_array to);

#endif
