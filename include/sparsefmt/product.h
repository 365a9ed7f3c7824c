/* Products of a matrix and vectors.
 *
 * Vectors are in the context's memory, and have exactly the size needed. Those of one call have one
 * type, in which the terms are formed and summed: the matrix's, or any that holds its values
 * exactly, such as SPF_F64 for an SPF_F32 matrix or SPF_C128 for a real one. A result may point to
 * host memory, and then the call is synchronous, or to the memory of the context's GPU, and then it
 * is asynchronous. */
#ifndef SPARSEFMT_PRODUCT_H
#define SPARSEFMT_PRODUCT_H

#include <sparsefmt/convert.h>
#include <sparsefmt/dense.h>

SPF_BEGIN_DECLARATIONS

/* y = alpha op(A) x + beta y, with the same bits on every run.
 *
 * x and y do not overlap. alpha and beta are rounded to the vectors' type. beta = 0 never reads y,
 * and alpha = 0 never reads A or x. Asynchronous, except that a transposed product first calls
 * spf_matrix_prepare_transpose if the matrix has no transposed copy, and that a real PACKED matrix
 * may gain work arrays in its first product with SPF_C128 vectors. */
SPF_API spf_status spf_spmv(spf_transpose op, double alpha, const spf_matrix *a, spf_array x,
                            double beta, spf_array y);
SPF_API spf_status spf_spmv_z(spf_transpose op, spf_complex alpha, const spf_matrix *a, spf_array x,
                              spf_complex beta, spf_array y);

/* Y = alpha op(A) X + beta Y for blocks of any width, with the same bits on every run.
 *
 * X and Y may differ in order. Neither may lie within the other's span, unless both are parts of
 * one block, with its leading dimension, that share no element. Types and scalars are as in
 * spf_spmv. The first product with op(A) that has columns and an alpha other than 0 adds work
 * arrays to the matrix, and is synchronous. Later ones are asynchronous, whatever their widths,
 * orders and types. A transposed product keeps those arrays with the transposed copy. */
SPF_API spf_status spf_spmm(spf_transpose op, double alpha, const spf_matrix *a, spf_dense x,
                            double beta, spf_dense y);
SPF_API spf_status spf_spmm_z(spf_transpose op, spf_complex alpha, const spf_matrix *a, spf_dense x,
                              spf_complex beta, spf_dense y);

/* Builds the copy of A' that both kinds of transposed product and column norms use. It is kept with
 * the matrix and counted in spf_matrix_bytes, and every in-place operation refreshes it without
 * allocating. Prepare before capturing: a graph with an in-place operation, a transposed product or
 * a column norm knows only the copy that existed then, and must be captured again if there is a new
 * one.
 *
 * Its format is the one that SPF_FORMAT_AUTO picks under `options`, which must not ask for another
 * value type. With NULL options an existing copy stays; otherwise it is replaced. Synchronous, and
 * fails as spf_convert does. */
SPF_API spf_status spf_matrix_prepare_transpose(const spf_matrix *a,
                                                const spf_convert_options *options);

/* Frees the transposed copy, if there is one. A graph that was captured with an in-place operation,
 * a transposed product or a column norm while it existed must not be launched again. Synchronous.
 */
SPF_API spf_status spf_matrix_drop_transpose(const spf_matrix *a);

/* *result = u'Av, where u has an element for each row and v for each column. With u = v it is the
 * squared energy norm. Complex vectors need the second, which conjugates u. The first call on a
 * matrix adds a work vector to it, and is synchronous; so is the first with SPF_C128 vectors on a
 * real one. */
SPF_API spf_status spf_bilinear(spf_array u, const spf_matrix *a, spf_array v, double *result);
SPF_API spf_status spf_bilinear_z(spf_array u, const spf_matrix *a, spf_array v,
                                  spf_complex *result);

/* r = b - Ax, and *norm = its 2-norm, safe from overflow and underflow. r may be b, but otherwise
 * overlaps neither b nor x. `norm` may be NULL, and then the call is asynchronous. */
SPF_API spf_status spf_residual(const spf_matrix *a, spf_array x, spf_array b, spf_array r,
                                double *norm);

SPF_END_DECLARATIONS

#endif
