/* Filling a caller's arrays, wherever they lie. */
#ifndef SPFI_CONVERT_EXPORT_H
#define SPFI_CONVERT_EXPORT_H

#include "convert/to_csr.h"

SPF_BEGIN_DECLARATIONS

/* Where the caller's array is not one that a kernel can fill, a temporary of `type` stands in. */
spf_status spfi_stand_in(spf_context *ctx, spf_array given, spf_type type, spf_array *out);

/* Copies what stood in, if anything did, to the caller's array. */
spf_status spfi_deliver(spf_context *ctx, spf_array stand_in, spf_array given);

/* The arrays of CSR and its relatives. */
typedef struct {
    spf_array offsets, indices, values;
} spfi_export;

/* Their sizes. The words are for error messages. */
typedef struct {
    int64_t lines, indices, values;
    const char *indices_name, *items;
} spfi_export_sizes;

/* They have those sizes and `type`, do not overlap, and the offsets can count the indices. */
spf_status spfi_check_export(spfi_export to, spf_type type, spfi_export_sizes sizes);

spf_status spfi_export_csr(const spf_matrix *a, spfi_export to);

SPF_END_DECLARATIONS

#endif
