/* Operations on dense vectors, for callers who write their own loops.
 *
 * Vectors are in the context's memory, and those of one call have one value type and one size. An
 * output may be the very same array as an input, but may not overlap one in part. Scalars are
 * rounded to the vectors' type. Sums are taken in double, in an order that is the same on every
 * run. Anything else gives SPF_ERROR_INVALID_ARGUMENT, and nothing is written. */
#ifndef SPARSEFMT_VECTOR_H
#define SPARSEFMT_VECTOR_H

#include <sparsefmt/array.h>

SPF_BEGIN_DECLARATIONS

/* x[i] = value. Asynchronous. */
SPF_API spf_status spf_vector_fill(spf_context *ctx, double value, spf_array x);
SPF_API spf_status spf_vector_fill_z(spf_context *ctx, spf_complex value, spf_array x);

/* y = x, bit for bit. Asynchronous. spf_array_copy also reaches host memory. */
SPF_API spf_status spf_vector_copy(spf_context *ctx, spf_array x, spf_array y);

/* x = alpha x, where alpha = 0 never reads x. Asynchronous. */
SPF_API spf_status spf_vector_scale(spf_context *ctx, double alpha, spf_array x);
SPF_API spf_status spf_vector_scale_z(spf_context *ctx, spf_complex alpha, spf_array x);

/* y = alpha x + beta y, where alpha = 0 never reads x and beta = 0 never reads y. Asynchronous. */
SPF_API spf_status spf_vector_axpby(spf_context *ctx, double alpha, spf_array x, double beta,
                                    spf_array y);
SPF_API spf_status spf_vector_axpby_z(spf_context *ctx, spf_complex alpha, spf_array x,
                                      spf_complex beta, spf_array y);

/* Conjugates each element. A real vector stays as it is. Asynchronous. */
SPF_API spf_status spf_vector_conjugate(spf_context *ctx, spf_array x);

/* z[i] = x[i] y[i]. Asynchronous. */
SPF_API spf_status spf_vector_multiply(spf_context *ctx, spf_array x, spf_array y, spf_array z);

/* *result = the sum of x[i] y[i]. Complex vectors need the second, which conjugates x. Asynchronous
 * if `result` points to the GPU's memory, else synchronous. */
SPF_API spf_status spf_vector_dot(spf_context *ctx, spf_array x, spf_array y, double *result);
SPF_API spf_status spf_vector_dot_z(spf_context *ctx, spf_array x, spf_array y,
                                    spf_complex *result);

/* *result = the sum of magnitudes (SPF_NORM_ONE), the largest (SPF_NORM_INF) or the 2-norm
 * (SPF_NORM_FROBENIUS), which neither overflows nor vanishes on the way. NaN propagates.
 * Asynchronous if `result` points to the GPU's memory, else synchronous. */
SPF_API spf_status spf_vector_norm(spf_context *ctx, spf_array x, spf_norm norm, double *result);

/* packed[i] = x[indices[i]], or NaN for an index outside x. `indices` has either index type and the
 * size of `packed`; x has any size, and the three do not overlap. Asynchronous. */
SPF_API spf_status spf_vector_gather(spf_context *ctx, spf_array x, spf_array indices,
                                     spf_array packed);

/* x[indices[i]] += packed[i], skipping an index outside x. No index may appear twice, which is not
 * checked; otherwise as spf_vector_gather. Asynchronous. */
SPF_API spf_status spf_vector_scatter_add(spf_context *ctx, spf_array packed, spf_array indices,
                                          spf_array x);

/* y[p[i]] = x[i], which takes a vector to the numbering of spf_matrix_permute(a, p, p, ..), and
 * y[i] = x[p[i]], which brings one back. Both move bits, of any type, indices too. p has either
 * index type and the vectors' size, and y overlaps neither. That p is a permutation is not
 * checked; an index outside the vectors is skipped. Each is asynchronous. */
SPF_API spf_status spf_vector_permute(spf_context *ctx, spf_array x, spf_array p, spf_array y);
SPF_API spf_status spf_vector_unpermute(spf_context *ctx, spf_array x, spf_array p, spf_array y);

SPF_END_DECLARATIONS

#endif
