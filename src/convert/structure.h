/* What a profile learns from the columns and values. The functions are synchronous. */
#ifndef SPFI_CONVERT_STRUCTURE_H
#define SPFI_CONVERT_STRUCTURE_H

#include "formats/matrix.h"

SPF_BEGIN_DECLARATIONS

typedef struct {
    int64_t bandwidth;
    /* The entries whose mirror is stored, and those whose mirror has the same bits. */
    int64_t mirrored, equal;
} spfi_symmetry;

spf_status spfi_measure_symmetry(spf_context *ctx, const spfi_csr *a, spfi_symmetry *out);

typedef struct {
    int64_t zero, missing;
} spfi_diagonal_count;

spf_status spfi_count_diagonal(spf_context *ctx, const spfi_csr *a, spfi_diagonal_count *out);

/* Whether SpMV reads x in a more scattered way than the pattern requires. Reads only a sample. */
spf_status spfi_reordering_pays(spf_context *ctx, const spfi_csr *a, bool *pays);

SPF_END_DECLARATIONS

#endif
