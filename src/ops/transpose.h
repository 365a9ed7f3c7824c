/* Transposition, and the transposed copy that a matrix may keep. */
#ifndef SPFI_OPS_TRANSPOSE_H
#define SPFI_OPS_TRANSPOSE_H

#include "formats/matrix.h"

SPF_BEGIN_DECLARATIONS

/* Builds a->transposed under the default options, unless it exists. Building waits. */
spf_status spfi_keep_transpose(const spf_matrix *a);

/* Applies an action that writes to `a` and to its transposed copy. Launches. */
spf_status spfi_update(spf_matrix *a, spfi_visit visit);

/* Applies it to the copy alone, if there is one. Launches. */
spf_status spfi_update_transposed(spf_matrix *a, spfi_visit visit);

SPF_END_DECLARATIONS

#endif
