/* Smoothed aggregation (Vanek, Mandel and Brezina, 1996).
 *
 * The set-up works in A's type and scale. The cycle works on scaled copies, whose entries are near
 * 1 and so fit a float. Each level's matrix becomes S A S, where the diagonal S puts the
 * eigenvalues in a fixed interval. The smoother's weights are then constants, which an update
 * leaves alone. */
#ifndef SPFI_PRECOND_AMG_HIERARCHY_H
#define SPFI_PRECOND_AMG_HIERARCHY_H

#include "spgemm/galerkin.h"

#include <sparsefmt/amg.h>

SPF_BEGIN_DECLARATIONS

enum { SPFI_MOST_LEVELS = 24, SPFI_MOST_MODES = 16, SPFI_MOST_DEGREE = 8, SPFI_NO_AGGREGATE = -1 };

/* Near-null-space vectors, row-major in A's wide type. Without `values` they are one constant. */
typedef struct {
    int count;
    spfi_wide *values;
} spfi_modes;

/* What an update keeps of a level's coarsening. */
typedef struct {
    int64_t count;
    int32_t *of_node;
    uint8_t *strong; /* for each entry of A, if the modes are one constant; otherwise NULL */
    int64_t longest_smoothed; /* a node with more entries in A keeps its tentative rows */
    spfi_modes tentative;     /* each row's entries of the tentative prolongator */
} spfi_aggregates;

typedef struct {
    spfi_pool memory;
    /* The values of `a`, `p` and `galerkin` are there only during a set-up or an update. */
    spfi_csr a;
    spf_matrix *coarse; /* which holds `a`, unless the caller's matrix does */
    /* NULL unless the level spans processes. Then A's columns go on past its rows, and so do the
     * arrays over the unknowns, to `length`; see distributed/share.h. */
    struct spfi_share *share;
    int64_t length;
    int block_size, degree;
    spfi_csr nodes; /* the pattern of its blocks, during the set-up */
    /* S with the sign of A's diagonal, or 0 for a row that is no more than rounding errors. */
    double *scale;

    /* To the next level. */
    spfi_aggregates aggregates;
    spfi_csr p;
    spfi_galerkin galerkin;

    /* The cycle's: I - S A S and the scaled P and P^H, or else S A S's inverse, transposed. */
    spf_matrix *iteration, *prolongation, *restriction;
    bool is_inverted;
    void *inverse;
    void *vectors[3]; /* the first is the right-hand side */
} spfi_level;

typedef struct {
    spf_context *ctx;
    const spf_matrix *matrix;
    struct spfi_shares *shares; /* or NULL */
    spf_amg_options options;    /* with the defaults filled in, and without the blocks */
    int count;
    spfi_level levels[SPFI_MOST_LEVELS];
    spf_type type;     /* of the cycle */
    double *magnitude; /* of the right-hand side that the cycle is working on */
} spfi_hierarchy;

static inline bool spfi_is_coarsest(const spfi_hierarchy *h, const spfi_level *level)
{
    return level == h->levels + h->count - 1;
}

/* The bytes of a mode's element, and of the coarsest inverse's. */
static inline size_t spfi_wide_size(const spfi_csr *a)
{
    return spf_type_size(spfi_value_type_of(a->type)->wide);
}

/* All are synchronous, apart from spfi_amg_cycle. */

/* hierarchy.c. Building starts from a first level that has its `a` and its length. */
spfi_level *spfi_add_level(spfi_hierarchy *h, int block_size);
spf_status spfi_hierarchy_build(spfi_hierarchy *h, spfi_modes modes);
spf_status spfi_hierarchy_update(spfi_hierarchy *h);
int64_t spfi_level_bytes(const spfi_level *level);
void spfi_hierarchy_release(spfi_hierarchy *h);

/* The point that rotations are about. */
typedef struct {
    bool is_set;
    double point[3];
} spfi_origin;

/* modes.c: the finest level's block size and modes, in temporaries. The origin is the first node
 * if it is NULL or not set, and then receives that. */
spf_status spfi_read_modes(spf_context *ctx, const spfi_csr *a, const spf_amg_options *options,
                           spfi_origin *origin, int *block_size, spfi_modes *modes);
/* Factors the modes, aggregate by aggregate, into the level's tentative prolongator and the next
 * level's modes, for which `coarse` has room. */
spf_status spfi_split_modes(spfi_level *level, spfi_modes modes, void *coarse);

/* scaling.c. An unknown's *weight* is the finest diagonal's share in it. Its own diagonal entry is
 * the less beside that, the nearer it is to A's null space. */
typedef struct {
    double *roots;   /* of the diagonal's magnitudes, with the signs of its real parts */
    double *weights; /* their roots too */
    uint32_t *needs_double;
    bool stays_in_float; /* so what would need double is passed over */
} spfi_diagonal;
/* Each fills in the level's scale, and moves `diagonal` on to it, in temporaries. */
spf_status spfi_scale_finest(spfi_level *level, spfi_diagonal *diagonal);
spf_status spfi_scale_coarser(spfi_level *level, spfi_diagonal *diagonal);

/* lanczos.c */
spf_status spfi_tighten_scale(const spfi_level *level, const spf_matrix *a);

/* aggregation.c: fills in the aggregates. */
spf_status spfi_aggregate(spfi_level *level, const double *roots, double threshold,
                          spfi_modes modes);

/* prolongator.c */
spf_status spfi_prolongator_pattern(spfi_level *level, int modes);
spf_status spfi_prolongator_values(const spfi_level *level);

/* coarsest.c */
spf_status spfi_invert_level(spfi_level *level, const spfi_diagonal *diagonal);

/* storage.c: makes or refreshes what the cycle reads, and frees the set-up's values. */
spf_status spfi_prepare_cycle(spfi_hierarchy *h);

/* cycle.c */
spf_status spfi_amg_cycle(const spfi_hierarchy *h, spf_array x, spf_array y);

/* S A S has no eigenvalue above this. */
#define SPFI_AMG_RADIUS 1.8

SPF_END_DECLARATIONS

#endif
