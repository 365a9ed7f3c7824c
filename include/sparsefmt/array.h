/* Typed views of contiguous memory. */
#ifndef SPARSEFMT_ARRAY_H
#define SPARSEFMT_ARRAY_H

#include <sparsefmt/context.h>

SPF_BEGIN_DECLARATIONS

/* `size` elements at `data`. A view owns nothing, so a caller's own pointer is used without a copy.
 * `data` needs its element's alignment, and may be NULL when `size` is 0. A complex element needs
 * only its real part's, unless a GPU computes in the array. */
typedef struct {
    void *data;
    int64_t size;
    spf_type type;
} spf_array;

/* Views of the caller's memory, on the host or a device. The library writes through a view only
 * where it is passed as an output or borrowed. None of these waits or fails. */
SPF_API spf_array spf_array_f32(const float *data, int64_t size);
SPF_API spf_array spf_array_f64(const double *data, int64_t size);
SPF_API spf_array spf_array_i32(const int32_t *data, int64_t size);
SPF_API spf_array spf_array_i64(const int64_t *data, int64_t size);

/* The same for `size` pairs, as in C's complex types, std::complex and cuComplex.h. */
SPF_API spf_array spf_array_c64(const void *data, int64_t size);
SPF_API spf_array spf_array_c128(const void *data, int64_t size);

/* The `size` elements from `first` on. A range outside the array gives a view of size -1, which
 * every function refuses. Never waits. */
SPF_API spf_array spf_array_slice(spf_array array, int64_t first, int64_t size);

/* Allocates `size` zeroed elements in the context's memory. Synchronous. */
SPF_API spf_status spf_array_alloc(spf_context *ctx, spf_type type, int64_t size, spf_array *out);

/* Copies between two arrays of one size, each in host or device memory, that do not overlap. The
 * types are equal, or are the two index types, in which case every value must fit. Asynchronous if
 * the types are equal and both arrays are in the context's memory; otherwise synchronous. */
SPF_API spf_status spf_array_copy(spf_context *ctx, spf_array from, spf_array to);

/* Frees an array that spf_array_alloc gave for this context, and empties the view. The context
 * must still exist, and with an allocator or a pool the view must have its first size and type.
 * Synchronous. A NULL or empty array is ignored. */
SPF_API void spf_array_free(spf_context *ctx, spf_array *array);

SPF_END_DECLARATIONS

#endif
