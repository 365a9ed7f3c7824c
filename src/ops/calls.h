/* What the public operations share: checks of their arguments, and the way out for their results.
 * `name` is an argument's name, for the error's sentence. */
#ifndef SPFI_OPS_CALLS_H
#define SPFI_OPS_CALLS_H

#include "formats/matrix.h"

SPF_BEGIN_DECLARATIONS

spf_status spfi_check_part(spf_part part);
spf_status spfi_check_norm(spf_norm norm);

/* Rounds *scalar to a's type, where it must be finite. */
spf_status spfi_check_scalar(const spf_matrix *a, const char *name, double *scalar);

/* `index` is one of `count` rows or columns; `what` is "row" or "column". */
spf_status spfi_check_index(const char *what, int64_t index, int64_t count);

/* Likewise for each element of an array in the context's memory. Waits. */
spf_status spfi_check_index_range(spf_context *ctx, const char *name, spf_array indices,
                                  const char *what, int64_t count);

/* `size` integers in the context's memory. */
spf_status spfi_check_index_vector(const spf_context *ctx, const char *name, spf_array indices,
                                   int64_t size);

/* Refuses `work`, which a call does only once and which waits, during a graph capture. */
spf_status spfi_check_first_use(const spf_context *ctx, const char *work, const char *function);

/* The first checks of a call that makes a matrix from `a`. Sets *out to NULL. */
spf_status spfi_check_source(const spf_matrix *a, spf_matrix **out);

/* Finishes the CSR matrix *out, from spfi_csr_start, in the format of `model`. */
spf_status spfi_finish_like(const spf_matrix *model, spf_matrix **out);

/* A const matrix keeps its entries, but what it holds only for speed may change. */
static inline spf_matrix *spfi_cache_of(const spf_matrix *a)
{
    return (spf_matrix *)(uintptr_t)a; /* NOLINT(*-int-to-ptr) */
}

/* The bracket around a call with a `double *` result, which may be NULL. Kernels write to `place`.
 */
typedef struct {
    spfi_call call;
    double *place;
    double *result;
} spfi_scalar_call;

/* The call waits if it must, or if the result goes to the host. */
spf_status spfi_enter_for_scalar(spf_context *ctx, bool must_wait, double *result,
                                 spfi_scalar_call *call);
spf_status spfi_leave_with_scalar(const spfi_scalar_call *call, spf_status status);

SPF_END_DECLARATIONS

#endif
