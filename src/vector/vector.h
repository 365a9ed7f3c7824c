/* Vectors in the context's memory, for the layers above. */
#ifndef SPFI_VECTOR_VECTOR_H
#define SPFI_VECTOR_VECTOR_H

#include "vector/scalar_call.h"

SPF_BEGIN_DECLARATIONS

spf_status spfi_check_norm(spf_norm norm);

/* y = beta y, where beta = 0 does not read y. Asynchronous. */
spf_status spfi_scale_vector(spf_context *ctx, spf_complex beta, spf_array y);

/* Conjugates x in place. Asynchronous. */
spf_status spfi_conjugate_vector(spf_context *ctx, spf_array x);

/* The sum of conj(x[i]) y[i] in double, for a y of x's type and size. Asynchronous. */
spf_status spfi_dot(spf_array x, const void *y, const spfi_scalar_call *call);

/* A temporary with a byte for each element, set where it is not zero. */
spf_status spfi_flag_nonzeros(spf_context *ctx, spf_array x, const uint8_t **flags);

/* Replaces the array by a temporary of another value type, unless an element overflows that. It
 * must not be real if the array is complex. Synchronous. */
spf_status spfi_change_type(spf_context *ctx, spf_array *array, spf_type type);

SPF_END_DECLARATIONS

#endif
