/* What several layouts share. */
#ifndef SPFI_CONSTRUCT_LAYOUTS_COMMON_H
#define SPFI_CONSTRUCT_LAYOUTS_COMMON_H

#include "construct/input.h"
#include "convert/export.h"
#include "vector/dense.h"

#include <sparsefmt/interchange.h>

SPF_BEGIN_DECLARATIONS

/* Where element (i, j) is in a block's array. */
SPFI_INLINE int64_t spfi_place_in(spfi_dense block, int64_t i, int64_t j)
{
    return i * block.row_stride + j * block.column_stride;
}

/* The size of a block or a slice is from 1 to 2^31 - 1. */
spf_status spfi_check_extent(const char *name, int64_t extent);

/* And divides `count`, the number of `what`. */
spf_status spfi_check_divisor(const char *name, int64_t divisor, int64_t count, const char *what);

/* For DIA and dense: they have no index base, and only a zero can mark their padding. */
unsigned spfi_flags_without_indices(unsigned flags);

/* As spfi_check_input, for values that are this block. */
spf_status spfi_check_dense_input(const spfi_input *in, const char *layout, spf_dense values,
                                  spf_matrix **out);

/* An output does not overlap the arrays of `a`, which is read while it is written. */
spf_status spfi_check_apart(const spf_matrix *a, const char *name, spf_array output);

/* That for all three, after spfi_check_export. */
spf_status spfi_check_outputs(const spf_matrix *a, spfi_export to, spfi_export_sizes sizes);

/* Brings a block into the context's memory, as far as its last element. */
spf_status spfi_stage_dense(spf_context *ctx, spf_dense *block);

/* As spfi_stand_in, for a block, whose gaps spfi_deliver_dense leaves as they were. */
spf_status spfi_stand_in_dense(spf_context *ctx, spf_dense given, spf_dense *out);
spf_status spfi_deliver_dense(spf_context *ctx, spf_dense stand_in, spf_dense given);

/* The same, full of zeros. */
spf_status spfi_stand_in_zeros(spf_context *ctx, spf_dense given, spf_dense *out);

SPF_END_DECLARATIONS

#endif
