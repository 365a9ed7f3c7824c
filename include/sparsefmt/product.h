/* The product of a matrix and a vector. */
#ifndef SPARSEFMT_PRODUCT_H
#define SPARSEFMT_PRODUCT_H

#include <sparsefmt/matrix.h>

SPF_BEGIN_DECLARATIONS

/* y = alpha op(A) x + beta y, with the same bits on every run.
 *
 * x and y are in the context's memory, have the matrix's type and exactly the sizes that op(A)
 * needs, and do not overlap. alpha and beta are rounded to that type. beta = 0 never reads y, and
 * alpha = 0 never reads A or x. Launches. */
SPF_API spf_status spf_spmv(spf_transpose op, double alpha, const spf_matrix *a, spf_array x,
                            double beta, spf_array y);

SPF_END_DECLARATIONS

#endif
