/* Making a matrix, asking about it and getting its entries back. A matrix holds its entries sorted
 * by row, then column, without duplicates; stored zeros stay stored. */
#ifndef SPARSEFMT_MATRIX_H
#define SPARSEFMT_MATRIX_H

#include <sparsefmt/array.h>

SPF_BEGIN_DECLARATIONS

typedef struct spf_matrix spf_matrix;

/* Flags of the constructors, here and in interchange.h. */
enum {
    /* Indices and offsets count from 1. */
    SPF_ONE_BASED = 1,
    /* CSR only: use the caller's arrays in place. They must be zero-based, in order, free of
     * duplicates and in the context's memory, with 32-bit columns. They must outlive the matrix
     * with their pattern unchanged, and in-place operations write to them. */
    SPF_BORROW = 2,
    /* Remember the order of the input, for spf_matrix_assemble. */
    SPF_KEEP_ASSEMBLY = 4,
    /* The input is one triangle, either one, of a square matrix. Each entry off the diagonal is
     * also stored at its mirror, with the same bits. Not with SPF_BORROW. */
    SPF_SYMMETRIC = 8,
    /* The same, but the mirror is conjugated. A diagonal entry that is not real, beyond rounding,
     * is refused. */
    SPF_HERMITIAN = 16,
    /* Leave out each entry whose row or column index is negative, as PETSc does, whatever the index
     * base. Its other index and its value may be anything. Not with SPF_BORROW. */
    SPF_SKIP_NEGATIVE = 32,
    /* Leave out each value that is given as zero, of either sign, such as those that fill BSR's
     * blocks. Not with SPF_BORROW or SPF_KEEP_ASSEMBLY. */
    SPF_SKIP_ZEROS = 64
};

/* Makes a CSR matrix from rows + 1 offsets, and columns and values of one length. The arrays may be
 * in host or device memory, with either index type; the matrix takes the values' type. Every index
 * is checked, rows are sorted, and duplicates are summed in input order. With no entries the
 * offsets may be empty. Synchronous. A dimension past 2^31 - 1 gives SPF_ERROR_SIZE_LIMIT. */
SPF_API spf_status spf_matrix_from_csr(spf_context *ctx, int64_t rows, int64_t cols,
                                       spf_array offsets, spf_array columns, spf_array values,
                                       unsigned flags, spf_matrix **out);

/* Makes a CSR matrix from triplets in any order; otherwise as spf_matrix_from_csr. Synchronous. */
SPF_API spf_status spf_matrix_from_coo(spf_context *ctx, int64_t rows, int64_t cols,
                                       spf_array row_indices, spf_array columns, spf_array values,
                                       unsigned flags, spf_matrix **out);

/* Copies a matrix of any format out as zero-based CSR: rows + 1 offsets and nnz columns of either
 * index type, and nnz values of the matrix's type, each in host or device memory. Synchronous.
 * 32-bit offsets for more than 2^31 - 1 entries give SPF_ERROR_SIZE_LIMIT. */
SPF_API spf_status spf_matrix_to_csr(const spf_matrix *a, spf_array offsets, spf_array columns,
                                     spf_array values);

/* Frees a matrix, after waiting for the work that uses it. An operator or a solver that was made
 * from it keeps it until that is destroyed too, and then must not be applied once borrowed arrays
 * are gone. NULL is ignored. */
SPF_API void spf_matrix_destroy(spf_matrix *a);

/* Getters; none waits, and a NULL matrix gives 0 or NULL. nnz counts stored entries without
 * padding. The bytes are those of every array that the matrix uses, borrowed ones, its partition,
 * its assembly map and its transposed copy included. */
SPF_API int64_t spf_matrix_rows(const spf_matrix *a);
SPF_API int64_t spf_matrix_cols(const spf_matrix *a);
SPF_API int64_t spf_matrix_nnz(const spf_matrix *a);
SPF_API int64_t spf_matrix_bytes(const spf_matrix *a);
SPF_API spf_format spf_matrix_format(const spf_matrix *a);
SPF_API spf_type spf_matrix_type(const spf_matrix *a);
SPF_API spf_context *spf_matrix_context(const spf_matrix *a);

SPF_END_DECLARATIONS

#endif
