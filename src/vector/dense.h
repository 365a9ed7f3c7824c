/* Dense blocks in the context's memory, for the layers above. */
#ifndef SPFI_VECTOR_DENSE_H
#define SPFI_VECTOR_DENSE_H

#include "backend/array.h"

#include <sparsefmt/dense.h>

SPF_BEGIN_DECLARATIONS

/* What kernels load or store at once, where the addresses allow it. */
enum { SPFI_PACK_BYTES = 16 };

/* Element (i, j) is values[i * row_stride + j * column_stride]. */
typedef struct {
    void *values;
    spf_type type;
    int64_t rows, cols, row_stride, column_stride;
} spfi_dense;

/* The block has this type and shape, and its array reaches its last element. `name` is the
 * argument's name, for the error message. */
spf_status spfi_check_dense_shape(const char *name, spf_dense block, spf_type type, int64_t rows,
                                  int64_t cols);

/* And, on a GPU context, it lies in its memory. */
spf_status spfi_check_dense(const spf_context *ctx, const char *name, spf_dense block,
                            spf_type type, int64_t rows, int64_t cols);

/* Two checked blocks of one type share no element. */
spf_status spfi_check_dense_disjoint(const char *name, spf_dense block, const char *other_name,
                                     spf_dense other);

/* A checked block's array, from its first element to its last. */
spf_array spfi_dense_span(spf_dense block);

/* A checked block. A single column counts as row-major. */
spfi_dense spfi_dense_of(spf_dense block);

/* Up to `most` of its columns, from `first` on. */
spfi_dense spfi_dense_columns(spfi_dense block, int64_t first, int64_t most);

/* Y = beta Y, where beta = 0 does not read Y. Asynchronous. */
spf_status spfi_scale_dense(spf_context *ctx, spf_complex beta, spfi_dense y);

/* Copies a column-major block to `panel` in row-major order, and points it there. Zeros fill each
 * row up to a power of two, and the last pack. Asynchronous. */
spf_status spfi_copy_to_panel(spf_context *ctx, spfi_dense *block, void *panel);

SPF_END_DECLARATIONS

#endif
