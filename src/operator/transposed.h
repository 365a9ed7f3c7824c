/* Transposed operators, and their conjugates, the adjoints. Matrices get their transposed copies in
 * a step of its own, which comes last so that an earlier failure leaves them as they were. */
#ifndef SPFI_OPERATOR_TRANSPOSED_H
#define SPFI_OPERATOR_TRANSPOSED_H

#include "operator/operator.h"

SPF_BEGIN_DECLARATIONS

spf_status spfi_transpose_operator(spf_operator *a, spf_operator **out);
spf_status spfi_adjoint_operator(spf_operator *a, spf_operator **out);

/* The `transpose` of an operator from spf_operator_from_matrix. */
spf_status spfi_transpose_matrix_operator(spf_operator *a, spf_operator **out);

/* Builds the copies that `op` and its parts multiply by. NULL is ignored. Synchronous. */
spf_status spfi_keep_transposed_copies(const spf_operator *op);

SPF_END_DECLARATIONS

#endif
