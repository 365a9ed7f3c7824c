/* What the row lengths of a matrix are like. */
#ifndef SPFI_CONVERT_ROW_LENGTHS_H
#define SPFI_CONVERT_ROW_LENGTHS_H

#include "formats/matrix.h"

SPF_BEGIN_DECLARATIONS

/* Each length below SPFI_EXACT_LENGTHS has its own bin. Longer rows share bins by bit length. */
enum { SPFI_EXACT_LENGTHS = 256, SPFI_LENGTH_BINS = SPFI_EXACT_LENGTHS + 32 };

typedef struct {
    int64_t shortest, longest;
    double deviation;
    int64_t bins[SPFI_LENGTH_BINS];
} spfi_row_lengths;

spf_status spfi_measure_rows(const spf_matrix *a, spfi_row_lengths *out);

/* The entries that rows have beyond their first `width`. Waits if `lengths` cannot tell. */
spf_status spfi_count_beyond(const spf_matrix *a, const spfi_row_lengths *lengths, int64_t width,
                             int64_t *entries);

SPF_END_DECLARATIONS

#endif
