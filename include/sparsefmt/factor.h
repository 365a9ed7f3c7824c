/* Operators that solve with a part of a square matrix or with its factors: triangular solves,
 * incomplete factorizations, and forms of Jacobi.
 *
 * Each takes a matrix in any format and keeps it alive. It holds its own copy of what it needs from
 * the values, which spf_operator_update renews. Applying it is asynchronous. */
#ifndef SPARSEFMT_FACTOR_H
#define SPARSEFMT_FACTOR_H

#include <sparsefmt/operator.h>

SPF_BEGIN_DECLARATIONS

typedef enum {
    SPF_STORED_DIAGONAL = 0,
    SPF_UNIT_DIAGONAL = 1 /* ones, whatever the matrix stores there */
} spf_diagonal_kind;

/* Makes the operator that solves T y = x, where T is the SPF_PART_LOWER or SPF_PART_UPPER of A. The
 * other entries are ignored. Synchronous. With SPF_STORED_DIAGONAL, a zero or missing diagonal
 * entry gives SPF_ERROR_ZERO_DIAGONAL and names the row. */
SPF_API spf_status spf_operator_triangular_solve(const spf_matrix *a, spf_part part,
                                                 spf_diagonal_kind diagonal, spf_operator **out);

/* The order in which rows are eliminated. Vectors keep the caller's numbering in both. */
typedef enum {
    SPF_FACTOR_DEFAULT = 0, /* natural */
    SPF_FACTOR_NATURAL = 1,
    /* That of spf_matrix_coloring: far more rows at once, but often more iterations. */
    SPF_FACTOR_MULTICOLOR = 2
} spf_factor_ordering;

/* Start from SPF_FACTOR_OPTIONS_INIT. Zero in any other field means its default. */
typedef struct {
    size_t size;
    spf_factor_ordering ordering;
    /* If nonzero, a failed pivot is an error. By default the shift is doubled, to 0.001 at least,
     * until no pivot fails. */
    int fixed_shift;
    /* The first attempt factorizes A + shift diag(A). Not negative. Default: 0. */
    double shift;
} spf_factor_options;

/* clang-format off */
#define SPF_FACTOR_OPTIONS_INIT {sizeof(spf_factor_options), SPF_FACTOR_DEFAULT, 0, 0.0}
/* clang-format on */

/* Makes the ILU(0) preconditioner, which solves L U y = x. The factors have the pattern of A and
 * the whole diagonal. `options` may be NULL. Synchronous. A pivot fails if it is zero to within
 * rounding, or if the factors overflow; one that no shift repairs gives SPF_ERROR_ZERO_DIAGONAL and
 * names the row. An Inf or NaN in A gives SPF_ERROR_INVALID_ARGUMENT. */
SPF_API spf_status spf_operator_ilu0(const spf_matrix *a, const spf_factor_options *options,
                                     spf_operator **out);

/* Likewise the IC(0) preconditioner, which solves L D L^H y = x, for a real symmetric or complex
 * Hermitian A that is positive or negative definite. A may store either triangle or both; of two
 * mirrored entries the lower is read. A pivot also fails if it has the wrong sign. A diagonal that
 * has a zero or both signs gives SPF_ERROR_ZERO_DIAGONAL, and one that is not real
 * SPF_ERROR_INVALID_ARGUMENT. */
SPF_API spf_status spf_operator_ic0(const spf_matrix *a, const spf_factor_options *options,
                                    spf_operator **out);

/* Start from SPF_FACTOR_INFO_INIT. */
typedef struct {
    size_t size;
    double shift;       /* the factors are those of A + shift diag(A) */
    int64_t failed_row; /* a row whose pivot made the first attempt fail, or -1 */
    int64_t colors;     /* 0 in natural order */
    int64_t bytes;      /* held in the context's memory, without the matrix */
} spf_factor_info;

/* clang-format off */
#define SPF_FACTOR_INFO_INIT {sizeof(spf_factor_info), 0.0, 0, 0, 0}
/* clang-format on */

/* Describes the current factors of an ILU(0) or IC(0) operator. Never waits. */
SPF_API spf_status spf_operator_factor_info(const spf_operator *op, spf_factor_info *info);

/* Makes the block Jacobi preconditioner, which multiplies by the inverses of A's diagonal blocks.
 * They have `block_size` rows, up to 32, and the last has those that remain. 0 takes the size of
 * the dense blocks in A's pattern, or 1 if it has none. Synchronous. A block that is singular or
 * not finite gives SPF_ERROR_ZERO_DIAGONAL and names its rows. */
SPF_API spf_status spf_operator_block_jacobi(const spf_matrix *a, int block_size,
                                             spf_operator **out);

/* Like spf_operator_jacobi, but y[i] = x[i] where A[i, i] is zero, missing or too small to invert.
 * Synchronous. */
SPF_API spf_status spf_operator_jacobi_skip_zeros(const spf_matrix *a, spf_operator **out);

SPF_END_DECLARATIONS

#endif
