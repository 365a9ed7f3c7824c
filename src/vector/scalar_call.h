/* The scope of a call with a scalar result, on the host or in the context's memory. */
#ifndef SPFI_VECTOR_SCALAR_CALL_H
#define SPFI_VECTOR_SCALAR_CALL_H

#include "backend/array.h"

SPF_BEGIN_DECLARATIONS

/* Kernels write to `place`. The result may be NULL. */
typedef struct {
    spfi_call call;
    double *place;
    spf_array result; /* one double, or a complex scalar's two */
} spfi_scalar_call;

/* The call waits if it must, or if the result goes to the host. */
spf_status spfi_enter_for_scalar(spf_context *ctx, bool must_wait, spf_array result,
                                 spfi_scalar_call *call);
spf_status spfi_leave_with_scalar(const spfi_scalar_call *call, spf_status status);

/* Refuses complex vectors in a function whose result is a double. */
spf_status spfi_check_real_result(const char *function, spf_type type);

SPF_END_DECLARATIONS

#endif
