/* The transposed copy that a matrix may keep. */
#ifndef SPFI_OPS_TRANSPOSED_COPY_H
#define SPFI_OPS_TRANSPOSED_COPY_H

#include "formats/matrix.h"

SPF_BEGIN_DECLARATIONS

/* Makes a->transposed ready for use. Waits if it has to be built. */
spf_status spfi_keep_transpose(const spf_matrix *a);

/* Applies an action that writes to `a` and to its transposed copy. Launches. */
spf_status spfi_update(spf_matrix *a, spfi_visit visit);

/* Gives the copy, if there is one, a's present values. Launches, unless `a` is PACKED. */
spf_status spfi_refresh_transposed(spf_matrix *a);

SPF_END_DECLARATIONS

#endif
