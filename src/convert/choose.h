/* Deciding a format and its width from the options, the row lengths and a sample of the entries. */
#ifndef SPFI_CONVERT_CHOOSE_H
#define SPFI_CONVERT_CHOOSE_H

#include "convert/row_lengths.h"

SPF_BEGIN_DECLARATIONS

/* Checks a caller's options for `a`, which may be NULL. Zeros are left for the defaults. */
spf_status spfi_read_options(const spf_matrix *a, const spf_convert_options *given,
                             spf_convert_options *out);

/* Measures the rows of `a`, of which only the offsets are read. */
spf_status spfi_gather_statistics(const spf_matrix *a, const spf_convert_options *options,
                                  spfi_statistics *out);

typedef struct {
    spf_format format;
    spfi_split split;
    spfi_cost cost;
} spfi_plan;

/* How `a` would be stored in a format. May wait. */
spf_status spfi_plan_format(const spf_matrix *a, const spfi_statistics *statistics,
                            const spf_convert_options *options, spf_format format, spfi_plan *out);

/* Sharpens its cost by a sample of the entries, where that depends on them. Synchronous. */
spf_status spfi_sample_plan(const spf_matrix *a, const spfi_statistics *statistics,
                            spfi_plan *plan);

/* Refuses a plan that would pad beyond the limit, naming the bytes and a better format. */
spf_status spfi_check_padding(const spfi_statistics *statistics, const spf_convert_options *options,
                              const spfi_plan *plan);

/* The allowed format with the least predicted time, conversion included, and why. */
spf_status spfi_recommend(const spf_matrix *a, const spfi_statistics *statistics,
                          const spf_convert_options *options, spfi_plan *best, char *reason,
                          size_t capacity);

SPF_END_DECLARATIONS

#endif
