/* Multigrid across processes, with aggregates that stay within one (Tuminaro and Tong, 2000).
 *
 * A process numbers a level's unknowns with its own first, and then the *ghosts*: those of others
 * that it meets. Its rows of A have all those columns, and any array over the unknowns has room for
 * the ghosts. So the serial kernels run on it as they are, and these functions fill in the ghosts
 * between them. Seen as square, with empty rows for the ghosts, A gives the serial Galerkin product
 * this process's terms of the next level, and the rows that others own are sent there.
 *
 * Patterns at the processes' boundaries pass through the host, and values only through halos.
 *
 * Those functions that take a level do nothing if it has no share. All are collective, and all but
 * the cycle's are synchronous and belong in a stretch of operator/rendezvous.h. */
#ifndef SPFI_PRECOND_AMG_DISTRIBUTED_SHARE_H
#define SPFI_PRECOND_AMG_DISTRIBUTED_SHARE_H

#include "operator/rendezvous.h"
#include "precond/amg/hierarchy.h"

typedef struct {
    int64_t node, place;
} spfi_ghost;

/* A level's nodes as one process knows them. It lasts for the set-up. */
typedef struct {
    int64_t *starts; /* of each process's */
    int64_t first, own;
    int64_t count, *ghosts; /* in the order in which they were met */
    spfi_ghost *sorted;
} spfi_numbering;

typedef struct spfi_share {
    struct spfi_shares *all;
    spfi_numbering nodes;
    int64_t total_rows, total_entries, first_row;
    int processes; /* that own any row */

    /* The first ghosts are those that the finer level's P has in this process's rows. */
    int64_t transfer_ghosts;
    /* Terms of A from outside the process's own product, or on the finest level its remote part. */
    int64_t terms;
    int32_t *term_rows, *term_columns;
    spf_matrix *product; /* the process's own, of the finer level */
    int64_t p_entries;   /* with the ghosts' rows */

    /* Of a double for each unknown, a vector of A's type, P's values and the product's; and the
     * cycle's two. */
    spfi_network_halo *reals, *lanczos, *p_values, *product_values, *smoothing, *transfer;
} spfi_share;

typedef struct spfi_shares {
    spfi_network *network;
    spf_context *ctx;
    spf_matrix *remote;
    struct spfi_scratch *scratch;
    spfi_share levels[SPFI_MOST_LEVELS];
} spfi_shares;

static inline spfi_network *spfi_network_of(const spfi_level *level)
{
    return level->share != NULL ? level->share->all->network : NULL;
}

static inline int64_t spfi_total_rows(const spfi_level *level)
{
    return level->share != NULL ? level->share->total_rows : level->a.rows;
}

/* What no process fills in is 0. */
static inline spf_status spfi_alloc_with_ghosts(const spfi_level *level, spfi_pool *pool,
                                                int64_t count, size_t size, void *out)
{
    return (level->share != NULL ? spfi_alloc_zeroed : spfi_alloc)(pool, count, size, out);
}

/* A, or its nodes, with the ghosts' empty rows. */
static inline spfi_csr spfi_squared(spfi_csr a)
{
    a.rows = a.cols;
    return a;
}

/* P with the ghosts' rows. */
static inline spfi_csr spfi_whole_prolongator(const spfi_level *level)
{
    spfi_csr p = level->p;
    p.rows = level->a.cols;
    p.nnz = level->share != NULL ? level->share->p_entries : p.nnz;
    return p;
}

/* numbering.c */

/* Zeroed host memory, and halos, that last until spfi_free_scratch. */
spf_status spfi_scratch_alloc(spfi_shares *all, int64_t count, size_t size, void *out);
spf_status spfi_scratch_halo(spfi_shares *all, spfi_network_halo ***out);
void spfi_free_scratch(spfi_shares *all);

/* A copy on the host, with 64 bits, of the indices from `first` on. */
spf_status spfi_download(spfi_shares *all, spfi_indices from, int64_t first, int64_t count,
                         int64_t **out);

void spfi_start_numbering(spfi_share *share, int64_t *starts, int block_size);
/* Replaces global unknowns by the process's numbers, making ghosts of the nodes that it has not
 * met. A negative one stays. */
spf_status spfi_localize(spfi_share *share, int block_size, int64_t *unknowns, int64_t count);
int64_t spfi_global_unknown(const spfi_numbering *nodes, int block_size, int64_t local);

/* A halo of `width` elements for each of the first so many ghost nodes. */
spf_status spfi_plan_node_halo(spfi_share *share, spf_type type, int width, int64_t ghosts,
                               spfi_network_halo **out);

/* Copies the offsets of a's rows into the pool, and adds more, given on the host. NULL adds empty
 * rows. */
spf_status spfi_append_rows(spfi_shares *all, spfi_pool *pool, spfi_csr *a, int64_t count,
                            const int64_t *ends);

/* ghosts.c: each fills in the ghosts of an array, from their owners. */

/* A double for each unknown, as far as the level's length. */
spf_status spfi_fetch_reals(const spfi_level *level, double *values);
/* The way back, which adds. */
spf_status spfi_add_back_reals(const spfi_level *level, double *values);
/* `width` elements for each node that A's rows meet. The second uses the first one's halo again. */
spf_status spfi_plan_for_nodes(const spfi_level *level, spf_type type, int width,
                               spfi_network_halo **out);
spf_status spfi_fetch_with(const spfi_level *level, spfi_network_halo *halo, spf_type type,
                           int width, void *values);
spf_status spfi_fetch_for_nodes(const spfi_level *level, spf_type type, int width, void *values);

/* A vector of A's type. */
spf_status spfi_fetch_to_multiply(const spfi_level *level, void *x);

/* The cycle's halos, and their exchanges of a vector that is given without its ghosts. */
spf_status spfi_plan_cycle(const spfi_level *level, spf_type type);
spf_status spfi_fetch_to_smooth(const spfi_level *level, spf_array x);
spf_status spfi_fetch_to_prolong(const spfi_level *coarse, spf_array x);
spf_status spfi_add_back_restricted(const spfi_level *coarse, spf_array b);
/* What this process sends for a level in a cycle with so many SpMVs there. Not collective. */
spfi_volume spfi_cycle_volume(const spfi_level *level, int products);

/* aggregates.c */

/* Numbers all processes' aggregates, gives them their owners, and fills in the ghosts'. Says
 * how many there are, and whether they have fewer owners than the level. */
spf_status spfi_share_aggregates(spfi_level *level, int modes, int64_t *total, bool *are_gathered);
/* Fills in the ghosts' tentative prolongator, and sends the coarse modes to their owners. */
spf_status spfi_share_modes(const spfi_level *level, void *coarse);

/* prolongator.c: the pattern of the ghosts' rows of P, and their values. */
spf_status spfi_fetch_prolongator_pattern(spfi_level *level, int modes);
spf_status spfi_fetch_prolongator_values(const spfi_level *level);

/* matrices.c: a level's A, from its terms. The first two also find out where those belong. */
spf_status spfi_share_finest(spfi_level *level, const spfi_distributed *a);
spf_status spfi_share_product(spfi_level *coarse, const spfi_csr *product);
spf_status spfi_sum_finest(spfi_level *level, const spf_matrix *local);
spf_status spfi_sum_product(spfi_level *coarse, const spfi_csr *product);

/* Not collective. NULL is ignored. */
void spfi_shares_release(spfi_shares *all);

/* modes.c: as spfi_read_modes, so that all processes have the same block size and modes, also those
 * without rows. The options that steer the cycle must be the same too. */
spf_status spfi_read_modes_together(const spfi_distributed *a, const spf_amg_options *options,
                                    int *block_size, spfi_modes *modes);

#endif
