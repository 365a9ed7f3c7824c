/* Conversion, for the layers above. */
#ifndef SPFI_CONVERT_CONVERT_H
#define SPFI_CONVERT_CONVERT_H

#include "formats/matrix.h"

SPF_BEGIN_DECLARATIONS

/* spf_convert on checked options, inside a call that waits. */
spf_status spfi_convert(const spf_matrix *a, spf_format format, const spf_convert_options *options,
                        spf_matrix **out);

/* spfi_matrix_allocate for a matrix derived from `model`: under the model's padding limit, and with
 * a fresh HYB width. It may have been started with more entries than its offsets then came to. */
spf_status spfi_allocate_like(const spf_matrix *model, spf_matrix *a, spfi_rows *slots);

/* Replaces the CSR matrix *result, which was derived from `model`, by one in the model's format,
 * under its padding limit and with a fresh HYB width. */
spf_status spfi_convert_like(const spf_matrix *model, spf_matrix **result);

SPF_END_DECLARATIONS

#endif
