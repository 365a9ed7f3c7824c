/* A profile's histogram of row lengths, as info and bench show it. */
#ifndef SPARSEFMT_TOOLS_ROW_LENGTHS_H
#define SPARSEFMT_TOOLS_ROW_LENGTHS_H

#include "json.h"

#include <sparsefmt.h>

/* A heading, and a bar for each bin that has rows. */
void row_lengths_print(const spf_profile *p);

/* The object `row_lengths`. */
void row_lengths_json(json_writer *json, const spf_profile *p);

#endif
