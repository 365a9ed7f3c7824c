/* Operations on a matrix of any format, back end and value type.
 *
 * Unless a comment says otherwise, arrays are in the context's memory and have exactly the size
 * needed; vectors have the matrix's type, and indices are zero-based and of either index type. An
 * array must not overlap the matrix's own. Scalars are rounded to the matrix's type, and refused if
 * they are then not finite. Two matrices in one call have the same context, type and shape. A' is
 * the transpose, which does not conjugate. */
#ifndef SPARSEFMT_OPERATIONS_H
#define SPARSEFMT_OPERATIONS_H

#include <sparsefmt/matrix.h>

SPF_BEGIN_DECLARATIONS

/* ---- Reading ---- */

/* *result = the largest column sum (SPF_NORM_ONE), the largest row sum (SPF_NORM_INF) or the root
 * of the sum of squares (SPF_NORM_FROBENIUS) of the magnitudes. It is computed in double, squares
 * neither overflow nor vanish, and NaN propagates. The 1-norm prepares the transposed copy.
 *
 * Asynchronous if `result` is in the memory of the context's GPU, with the exceptions of the row
 * and column norms below; otherwise synchronous. */
SPF_API spf_status spf_matrix_norm(const spf_matrix *a, spf_norm norm, double *result);

/* v[i] = the absolute sum (SPF_NORM_ONE), the largest magnitude (SPF_NORM_INF) or the 2-norm
 * (SPF_NORM_FROBENIUS) of row or column i. For a complex matrix v may also have the real type of
 * its precision. Column norms prepare the transposed copy. Each is asynchronous, unless it has to
 * build that copy, or is the first on a PACKED matrix or copy with several column blocks, which
 * gains a work array. */
SPF_API spf_status spf_matrix_row_norms(const spf_matrix *a, spf_norm norm, spf_array v);
SPF_API spf_status spf_matrix_column_norms(const spf_matrix *a, spf_norm norm, spf_array v);

/* d[i] = A[i, i] for i below min(rows, cols), and 0 where no entry is stored. Asynchronous. */
SPF_API spf_status spf_matrix_diagonal(const spf_matrix *a, spf_array d);

/* d[i] = 1 / A[i, i] for i below min(rows, cols). Synchronous. An entry that is zero, missing or so
 * small that this overflows gives SPF_ERROR_ZERO_DIAGONAL, names its row and leaves d as it was. */
SPF_API spf_status spf_matrix_inverse_diagonal(const spf_matrix *a, spf_array d);

/* v = row i, or column j, with zeros filled in. Each is asynchronous. */
SPF_API spf_status spf_matrix_row(const spf_matrix *a, int64_t i, spf_array v);
SPF_API spf_status spf_matrix_column(const spf_matrix *a, int64_t j, spf_array v);

/* lengths[i] = the number of entries stored in row i. Asynchronous. */
SPF_API spf_status spf_matrix_row_lengths(const spf_matrix *a, spf_array lengths);

/* ---- Changing values in place. The pattern stays, and no storage moves. ---- */

/* Multiplies the stored entries of that part by `factor`. Asynchronous. */
SPF_API spf_status spf_matrix_scale(spf_matrix *a, spf_part part, double factor);
SPF_API spf_status spf_matrix_scale_z(spf_matrix *a, spf_part part, spf_complex factor);

/* Divides every entry, by true division. A divisor of zero is refused. Asynchronous. */
SPF_API spf_status spf_matrix_divide(spf_matrix *a, double divisor);
SPF_API spf_status spf_matrix_divide_z(spf_matrix *a, spf_complex divisor);

/* Adds `value` to the stored entries of that part. Asynchronous, except that SPF_PART_DIAGONAL is
 * synchronous the first time on a matrix, to check the pattern: a missing diagonal entry gives
 * SPF_ERROR_ZERO_DIAGONAL and names its row. */
SPF_API spf_status spf_matrix_add_scalar(spf_matrix *a, spf_part part, double value);
SPF_API spf_status spf_matrix_add_scalar_z(spf_matrix *a, spf_part part, spf_complex value);

/* Conjugates every entry. A real matrix stays as it is. Asynchronous. */
SPF_API spf_status spf_matrix_conjugate(spf_matrix *a);

/* A = diag(d) A, and A = A diag(d). Each is asynchronous. */
SPF_API spf_status spf_matrix_scale_rows(spf_matrix *a, spf_array d);
SPF_API spf_status spf_matrix_scale_columns(spf_matrix *a, spf_array d);

/* Takes nnz new values, in the order of spf_matrix_to_csr, from host or device memory. Asynchronous
 * if they are in the context's memory; otherwise synchronous. */
SPF_API spf_status spf_matrix_set_values(spf_matrix *a, spf_array values);

/* As spf_matrix_set_values, but in the number and order first given to the constructor, and with
 * duplicates summed as they were there. The matrix must have been made with SPF_KEEP_ASSEMBLY, or
 * converted from one that was. */
SPF_API spf_status spf_matrix_assemble(spf_matrix *a, spf_array values);

/* Refreshes what derives from the values, after the caller wrote to borrowed or viewed ones.
 * Asynchronous. */
SPF_API spf_status spf_matrix_values_changed(spf_matrix *a);

/* A = alpha A + beta B, where a factor of 0 does not read its matrix's values. B may be A, or have
 * another format. Synchronous. An entry of B outside A's pattern is refused, with its row and
 * column. */
SPF_API spf_status spf_matrix_axpby(spf_matrix *a, double alpha, double beta, const spf_matrix *b);
SPF_API spf_status spf_matrix_axpby_z(spf_matrix *a, spf_complex alpha, spf_complex beta,
                                      const spf_matrix *b);

/* A = (A + A') / 2, with the values of spf_matrix_symmetric_part. Synchronous. An entry whose
 * mirror is not stored is refused, with its row and column. */
SPF_API spf_status spf_matrix_symmetrize(spf_matrix *a);

/* Zeroes the listed rows, which may repeat, and sets their diagonal entries to `diagonal`.
 * Synchronous. Unless that is 0, a listed row whose diagonal entry is missing gives
 * SPF_ERROR_ZERO_DIAGONAL. A row from min(rows, cols) on has no diagonal, and is only zeroed. */
SPF_API spf_status spf_matrix_zero_rows(spf_matrix *a, spf_array rows, double diagonal);

/* Imposes x[i] for each listed i on the square system Ax = b and keeps it symmetric: as
 * spf_matrix_zero_rows, but it zeroes those columns too, subtracts their share of Ax from b, and
 * sets b[i] = diagonal x[i]. Other elements of x are not read, and x and b do not overlap. If both
 * are empty, only the matrix changes. An entry of A that is not finite can put NaN in its row of b.
 * Synchronous.
 *
 * Warning: the columns are gone afterwards, so calling this again for another b leaves that b
 * wrong, with no error. Assemble the matrix again first, or use spf_dirichlet_create. */
SPF_API spf_status spf_matrix_zero_rows_columns(spf_matrix *a, spf_array rows, double diagonal,
                                                spf_array x, spf_array b);

/* ---- A Dirichlet condition for many right-hand sides ---- */

typedef struct spf_dirichlet spf_dirichlet;

/* Changes A as spf_matrix_zero_rows_columns does, and keeps a copy of the columns that it zeroes.
 * The object keeps the context alive, and does not need `a` or `rows` again. It does not follow
 * later changes to A: after assembling new values, make a new one. Synchronous. */
SPF_API spf_status spf_dirichlet_create(spf_matrix *a, spf_array rows, double diagonal,
                                        spf_dirichlet **out);

/* Turns a right-hand side b of the original system into the one that imposes x[i] for each listed
 * i: subtracts those columns' share of Ax, and sets b[i] = diagonal x[i]. Apply it once to each b.
 * Other elements of x are not read, and x and b do not overlap. Asynchronous. */
SPF_API spf_status spf_dirichlet_apply(const spf_dirichlet *dirichlet, spf_array x, spf_array b);

/* Frees the object; the matrix stays as it is. Synchronous. NULL is ignored. */
SPF_API void spf_dirichlet_destroy(spf_dirichlet *dirichlet);

/* ---- Making a new matrix ----
 *
 * Each of these is synchronous. The result owns its storage, and has a's context, type and format,
 * with a fresh HYB width and no assembly map. An ELL result past a's padding limit gives
 * SPF_ERROR_SIZE_LIMIT. */

/* That part of A, with A's shape. */
SPF_API spf_status spf_matrix_extract(const spf_matrix *a, spf_part part, spf_matrix **out);

/* The block of rows x cols that starts at (row, col). It must lie within A. */
SPF_API spf_status spf_matrix_submatrix(const spf_matrix *a, int64_t row, int64_t col, int64_t rows,
                                        int64_t cols, spf_matrix **out);

/* B[i, j] = A[rows[i], cols[j]]. The lists are in the context's memory and have either index type.
 * They may be in any order, repeat an index, or be empty. */
SPF_API spf_status spf_matrix_indexed_submatrix(const spf_matrix *a, spf_array rows, spf_array cols,
                                                spf_matrix **out);

/* B[p[i], q[j]] = A[i, j]. An empty array is the identity; one that is no permutation is refused.
 */
SPF_API spf_status spf_matrix_permute(const spf_matrix *a, spf_array p, spf_array q,
                                      spf_matrix **out);

/* A', and its conjugate. */
SPF_API spf_status spf_matrix_transpose(const spf_matrix *a, spf_matrix **out);
SPF_API spf_status spf_matrix_conjugate_transpose(const spf_matrix *a, spf_matrix **out);

/* The real and the imaginary parts of the entries, on A's pattern, in the real type of A's
 * precision. Those of a real matrix are its own values, and zeros. */
SPF_API spf_status spf_matrix_real_part(const spf_matrix *a, spf_matrix **out);
SPF_API spf_status spf_matrix_imaginary_part(const spf_matrix *a, spf_matrix **out);

/* alpha A + beta B on the union of the patterns; entries that cancel stay stored. A factor of 0
 * does not read its matrix's values. B may have another format. */
SPF_API spf_status spf_matrix_add(double alpha, const spf_matrix *a, double beta,
                                  const spf_matrix *b, spf_matrix **out);
SPF_API spf_status spf_matrix_add_z(spf_complex alpha, const spf_matrix *a, spf_complex beta,
                                    const spf_matrix *b, spf_matrix **out);

/* (A + A') / 2 for a square A, on the union of the two patterns. It is symmetric to the bit and
 * does not overflow, and an entry that equals its mirror keeps its bits. */
SPF_API spf_status spf_matrix_symmetric_part(const spf_matrix *a, spf_matrix **out);

/* The same with the conjugate transpose, so that the result is Hermitian, with a real diagonal. */
SPF_API spf_status spf_matrix_hermitian_part(const spf_matrix *a, spf_matrix **out);

/* A without the off-diagonal entries whose magnitude is at most `tolerance`, which is not negative
 * but may be infinite. Stored diagonal entries and NaN stay. */
SPF_API spf_status spf_matrix_compress(const spf_matrix *a, double tolerance, spf_matrix **out);

/* A with column j replaced by the nonzeros of v, which has an element for each row. */
SPF_API spf_status spf_matrix_replace_column(const spf_matrix *a, int64_t j, spf_array v,
                                             spf_matrix **out);

SPF_END_DECLARATIONS

#endif
