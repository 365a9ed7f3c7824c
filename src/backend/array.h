/* Checking a caller's arrays, and bringing them to and from the context's memory. `name` is the
 * argument's name, for the error message. */
#ifndef SPFI_BACKEND_ARRAY_H
#define SPFI_BACKEND_ARRAY_H

#include "backend/memory.h"

SPF_BEGIN_DECLARATIONS

/* The array has a known type, a size that is not negative, and an aligned address. */
spf_status spfi_check_array(const char *name, spf_array array);

/* And holds exactly `size` elements of `type`. */
spf_status spfi_check_shape(const char *name, spf_array array, spf_type type, int64_t size);

/* And, on a GPU context, lies in its memory: what a product asks of x and y. */
spf_status spfi_check_vector(const spf_context *ctx, const char *name, spf_array array,
                             spf_type type, int64_t size);

/* The array holds exactly `size` integers of either width, anywhere. */
spf_status spfi_check_indices(const char *name, spf_array array, int64_t size);

spf_status spfi_check_resident(const spf_context *ctx, const char *name, spf_array array);
spf_status spfi_check_disjoint(const char *name, spf_array array, const char *other_name,
                               spf_array other);

static inline int64_t spfi_array_bytes(spf_array array)
{
    return array.size * (int64_t)spf_type_size(array.type);
}

static inline spfi_indices spfi_indices_of(spf_array array)
{
    const spfi_indices indices = {array.data, array.type == SPF_I64};
    return indices;
}

static inline spf_array spfi_array_of(spfi_indices indices, int64_t size)
{
    const spf_array array = {indices.data, size, indices.wide ? SPF_I64 : SPF_I32};
    return array;
}

/* Points an input at a temporary copy, unless it is in the context's memory already. */
spf_status spfi_stage(spf_context *ctx, spf_array *array);

/* Copies between arrays of one size in any memory, converting between the index types. The indices
 * must fit. Allocates temporaries if it both converts and crosses. */
spf_status spfi_transfer(spf_context *ctx, spf_array from, spf_array to);

/* Whether the context's kernels can use a checked array where it lies. */
bool spfi_is_in_reach(const spf_context *ctx, spf_array array);

SPF_END_DECLARATIONS

#endif
