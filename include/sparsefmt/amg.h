/* Algebraic multigrid, by smoothed aggregation. */
#ifndef SPARSEFMT_AMG_H
#define SPARSEFMT_AMG_H

#include <sparsefmt/dense.h>
#include <sparsefmt/operator.h>

SPF_BEGIN_DECLARATIONS

/* Start from SPF_AMG_OPTIONS_INIT. Zero in any other field means its default.
 *
 * The two blocks have either precision, lie in host or device memory, and are read only while the
 * operator is made. One without columns is not given, and at most one may be. */
typedef struct {
    size_t size;
    /* A row for each node, of 1 to 3 real coordinates. The rigid-body modes follow from them if a
     * node has as many unknowns, or 3 in the plane or 6 in space, with its rotations last. */
    spf_dense coordinates;
    /* A row for each unknown, and up to 16 vectors that A nearly annihilates, which may be complex
     * if A is. Default: a constant for each unknown of a node. */
    spf_dense near_null_space;
    /* The unknowns at a node, which are adjacent: up to 16. Default: from the coordinates, or else
     * the size of A's dense blocks. */
    int block_size;
    /* The products by A in each smoothing, up to 8. Default: 1, and 2 on the small levels of a
     * Hermitian A. */
    int degree;
    /* A coupling is strong from this share of its nodes' strongest ones on, up to 1. Default: from
     * the block size. */
    double strength_threshold;
    /* Not 0: the cycle keeps A's type. Default: single precision, where that is safe. */
    int full_precision;
} spf_amg_options;

/* Start from SPF_AMG_LEVEL_INIT. */
typedef struct {
    size_t size;
    int64_t rows, entries;
    int64_t block_size;
    /* How the cycle stores the level's matrix. A coarsest one that it inverts is SPF_FORMAT_CSR. */
    spf_format format;
    spf_type type;
    /* With its prolongator, its vectors and what an update needs, but not the caller's matrix. */
    int64_t bytes;
    /* For spf_mpi_amg, the rows and entries are the whole level's, and the rest is this process's.
     * So many processes hold its rows; otherwise 1. */
    int64_t processes;
    /* What this process sends in one cycle, on the level and on the way to it and back. */
    int64_t messages, message_bytes;
} spf_amg_level;

/* clang-format off */
#define SPF_AMG_OPTIONS_INIT {sizeof(spf_amg_options), {{NULL, 0, (spf_type)0}, 0, 0, 0, (spf_order)0}, {{NULL, 0, (spf_type)0}, 0, 0, 0, (spf_order)0}, 0, 0, 0.0, 0}
#define SPF_AMG_LEVEL_INIT {sizeof(spf_amg_level), 0, 0, 0, SPF_FORMAT_AUTO, (spf_type)0, 0, 0, 0, 0}
/* clang-format on */

/* Makes the preconditioner of one V-cycle, for a square A in any format. It is Hermitian (for
 * a real A, symmetric) and definite if A is, and A may be semidefinite or only nearly Hermitian.
 * `options` may be NULL. Synchronous. A zero or missing diagonal entry gives
 * SPF_ERROR_ZERO_DIAGONAL and names the row.
 *
 * spf_operator_update follows new values of A, with the same aggregates, patterns and types.
 * Values that it refuses leave it as it was. If memory runs out, it is still a Hermitian and fixed
 * operator, but a poorer one until an update succeeds. */
SPF_API spf_status spf_operator_amg(const spf_matrix *a, const spf_amg_options *options,
                                    spf_operator **out);

/* The number of levels, or 0 for NULL or another kind of operator. Never waits. */
SPF_API int spf_operator_amg_levels(const spf_operator *op);

/* Describes a level, of which 0 is the finest. Never waits. */
SPF_API spf_status spf_operator_amg_level(const spf_operator *op, int index, spf_amg_level *level);

SPF_END_DECLARATIONS

#endif
