/* Matrices in other libraries' layouts, in and out. Every function here is synchronous, and takes
 * arrays in host or device memory, with either index type.
 *
 * A constructor makes a CSR matrix of the values' type. It checks, sorts and sums as
 * spf_matrix_from_csr does, and takes the same flags but SPF_BORROW. With SPF_KEEP_ASSEMBLY,
 * spf_matrix_assemble takes the whole array of values again, padding and all.
 *
 * The others copy a matrix of any format out, zero-based and sorted, into arrays of exactly the
 * stated size that do not overlap. The values have the matrix's type, and keep their bits. 32-bit
 * indices that could not hold the result give SPF_ERROR_SIZE_LIMIT. */
#ifndef SPARSEFMT_INTERCHANGE_H
#define SPARSEFMT_INTERCHANGE_H

#include <sparsefmt/dense.h>
#include <sparsefmt/matrix.h>

SPF_BEGIN_DECLARATIONS

/* CSC: cols + 1 offsets, and a row index and a value for each entry. */
SPF_API spf_status spf_matrix_from_csc(spf_context *ctx, int64_t rows, int64_t cols,
                                       spf_array offsets, spf_array row_indices, spf_array values,
                                       unsigned flags, spf_matrix **out);
SPF_API spf_status spf_matrix_to_csc(const spf_matrix *a, spf_array offsets, spf_array row_indices,
                                     spf_array values);

/* BSR: CSR whose entries are dense blocks of block_height x block_width values, each block in
 * `order`. SciPy's are row-major. `rows` and `cols` are the matrix's own, and multiples of the
 * block's. There are rows / block_height + 1 offsets, and a block column for each block.
 *
 * Every value of a block becomes an entry, its zeros too, unless SPF_SKIP_ZEROS is given. Going
 * out, a block is written if it holds an entry, and zeros fill it. spf_matrix_bsr_blocks counts
 * those. */
SPF_API spf_status spf_matrix_from_bsr(spf_context *ctx, int64_t rows, int64_t cols,
                                       int64_t block_height, int64_t block_width, spf_order order,
                                       spf_array offsets, spf_array columns, spf_array values,
                                       unsigned flags, spf_matrix **out);
SPF_API spf_status spf_matrix_bsr_blocks(const spf_matrix *a, int64_t block_height,
                                         int64_t block_width, int64_t *count);
SPF_API spf_status spf_matrix_to_bsr(const spf_matrix *a, int64_t block_height, int64_t block_width,
                                     spf_order order, spf_array offsets, spf_array columns,
                                     spf_array values);

/* DIA, as in SciPy: row k of `values` is a diagonal, and its element j is the entry in column j and
 * row j - diagonals[k]. So a positive diagonal lies above the main one, whatever the index base.
 * Elements outside the matrix are ignored, and the rows may be shorter than `cols`.
 *
 * Zeros are left out, except with SPF_KEEP_ASSEMBLY. Going out, `values` has the matrix's columns,
 * and a row for each diagonal that holds an entry, in ascending order; zeros fill it.
 * spf_matrix_dia_diagonals counts those diagonals. */
SPF_API spf_status spf_matrix_from_dia(spf_context *ctx, int64_t rows, int64_t cols,
                                       spf_array diagonals, spf_dense values, unsigned flags,
                                       spf_matrix **out);
SPF_API spf_status spf_matrix_dia_diagonals(const spf_matrix *a, int64_t *count);
SPF_API spf_status spf_matrix_to_dia(const spf_matrix *a, spf_array diagonals, spf_dense values);

/* ELL: `values` has the matrix's rows, and is usually column-major. `columns` has as many elements
 * as its array, and is laid out alike. A slot with a negative column is padding, whatever its
 * value. With SPF_ONE_BASED, so is a zero in column 0.
 *
 * Going out, `values` must be at least as wide as the longest row, which is the profile's
 * max_row_length. Padding follows each row's entries, with column -1 and value 0. */
SPF_API spf_status spf_matrix_from_ell(spf_context *ctx, int64_t cols, spf_array columns,
                                       spf_dense values, unsigned flags, spf_matrix **out);
SPF_API spf_status spf_matrix_to_ell(const spf_matrix *a, spf_array columns, spf_dense values);

/* Blocked ELL, as in cuSPARSE: `values` has the matrix's rows, and is cut into square blocks of
 * order `block_size`. `columns` has the block column of each, one row of blocks after another. A
 * block with a negative column is padding, and every value of another becomes an entry. */
SPF_API spf_status spf_matrix_from_blocked_ell(spf_context *ctx, int64_t cols, int64_t block_size,
                                               spf_array columns, spf_dense values, unsigned flags,
                                               spf_matrix **out);

/* Sliced ELL, as in cuSPARSE: each slice of `slice_size` rows is a column-major ELL of its own
 * width, and the last is as high as the others. There is an offset for each slice and one more, and
 * a column and a value for each slot. Padding is as in ELL.
 *
 * Going out, a slice is as wide as its longest row. spf_matrix_sliced_ell_slots counts the slots.
 */
SPF_API spf_status spf_matrix_from_sliced_ell(spf_context *ctx, int64_t rows, int64_t cols,
                                              int64_t slice_size, spf_array offsets,
                                              spf_array columns, spf_array values, unsigned flags,
                                              spf_matrix **out);
SPF_API spf_status spf_matrix_sliced_ell_slots(const spf_matrix *a, int64_t slice_size,
                                               int64_t *count);
SPF_API spf_status spf_matrix_to_sliced_ell(const spf_matrix *a, int64_t slice_size,
                                            spf_array offsets, spf_array columns, spf_array values);

/* A dense matrix. Zeros of either sign are left out, except with SPF_KEEP_ASSEMBLY. */
SPF_API spf_status spf_matrix_from_dense(spf_context *ctx, spf_dense values, unsigned flags,
                                         spf_matrix **out);
SPF_API spf_status spf_matrix_to_dense(const spf_matrix *a, spf_dense values);

SPF_END_DECLARATIONS

#endif
