/* C = P^H (A P), of CSR arrays. */
#ifndef SPFI_SPGEMM_GALERKIN_H
#define SPFI_SPGEMM_GALERKIN_H

#include "spgemm/spgemm.h"

SPF_BEGIN_DECLARATIONS

/* P^H is outer.a, and C is outer.c. */
typedef struct {
    spf_matrix *restriction, *ap; /* P^H and A P */
    spfi_indices sources;         /* where the entries of P^H are in P */
    spfi_spgemm inner, outer;
} spfi_galerkin;

/* As spfi_spgemm_make, from a zeroed `g`. Unless it is `kept`, no update follows. If P's values are
 * the pool's, they are freed once A P is formed, to make room for C. */
spf_status spfi_galerkin_make(spfi_pool *pool, spfi_galerkin *g, const spfi_csr *a,
                              const spfi_csr *p, bool kept, spf_matrix **out);

/* The same for a kept product whose P has full blocks of `modes` columns. `nodes` is the pattern of
 * A's blocks. */
spf_status spfi_galerkin_make_blocks(spfi_pool *pool, spfi_galerkin *g, const spfi_csr *a,
                                     const spfi_csr *nodes, const spfi_csr *p, int modes,
                                     spf_matrix **out);

/* As spfi_spgemm_values. */
spf_status spfi_galerkin_values(spf_context *ctx, const spfi_galerkin *g, const spfi_csr *a,
                                const spfi_csr *p);

/* For what it holds beyond the pool, also after a failure. */
int64_t spfi_galerkin_bytes(const spfi_galerkin *g);
void spfi_galerkin_release(spfi_galerkin *g);

SPF_END_DECLARATIONS

#endif
