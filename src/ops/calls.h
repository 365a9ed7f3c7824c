/* What the public operations share: checks of their arguments, and the way out for their results.
 * `name` is an argument's name, for the error message. */
#ifndef SPFI_OPS_CALLS_H
#define SPFI_OPS_CALLS_H

#include "convert/to_csr.h"

SPF_BEGIN_DECLARATIONS

spf_status spfi_check_op(spf_transpose op);
spf_status spfi_check_part(spf_part part);

/* Rounds *scalar to a's type, where it must be finite. */
spf_status spfi_check_scalar(const spf_matrix *a, const char *name, spf_complex *scalar);

/* Refuses a matrix that is not square, as `what` needs one. */
spf_status spfi_check_square_matrix(const spf_matrix *a, const char *what);

/* `index` is one of `count` rows or columns; `what` is "row" or "column". */
spf_status spfi_check_index(const char *what, int64_t index, int64_t count);

/* Likewise for each element of an array in the context's memory. Synchronous. */
spf_status spfi_check_index_range(spf_context *ctx, const char *name, spf_array indices,
                                  const char *what, int64_t count);

/* `size` integers in the context's memory. */
spf_status spfi_check_index_vector(const spf_context *ctx, const char *name, spf_array indices,
                                   int64_t size);

/* Two operands share a context and a value type. */
spf_status spfi_check_operands(const spf_matrix *a, const spf_matrix *b);

/* The first checks of a call that makes a matrix from `a`. Sets *out to NULL. */
spf_status spfi_check_source(const spf_matrix *a, spf_matrix **out);

/* Finishes the CSR matrix *out, from spfi_csr_start, in the format of `model`. */
spf_status spfi_finish_like(const spf_matrix *model, spf_matrix **out);

SPF_END_DECLARATIONS

#endif
