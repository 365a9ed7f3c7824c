/* How a format shows its rows to the SpMM kernel. A file includes this one, defines the following,
 * includes kernel.h, and ends with SPFI_SPMM_KERNEL(name). The build compiles it for both back
 * ends.
 *
 * - spmm_layout, a struct that has an spmm_shape `shape`, and layout_of(a, plan), which fills it
 * in;
 * - spmm_row, a struct that has a `length`, and open_row(const spmm_layout *, number);
 * - entry_of(const spmm_row *, k), which loads nothing unless k is below the length.
 *
 * With SPMM_HAS_DIAGONALS (GPU only), rows are never split, and the file also defines
 * entry_exists(row, k), is_constant(row, k) and constant_of(row, k), which then stands for the
 * entry's value.
 *
 * With blocks, a row here stands for `height` of the matrix's, and an entry has a value for each,
 * which may be padding. Such a file defines block_column_of(row, height, k) in place of entry_of,
 * SPMM_LEAST_HEIGHT and SPMM_MOST_HEIGHT, and unpadded_sum(layout, the matrix's row, x, stride,
 * conjugates). */
#ifndef SPFI_FORMATS_SPMM_LAYOUT_H
#define SPFI_FORMATS_SPMM_LAYOUT_H

#include "backend/pin.h"
#include "formats/spmm/spmm.h"

#ifdef __CUDACC__
#define SPMM_ON_GPU true
#else
#define SPMM_ON_GPU false
#endif

typedef struct {
    int64_t rows, entries;
    int height;
    /* Of the matrix's rows, which are `height` times as many, for sharing them among threads. */
    spfi_indices offsets;
    const spfi_pieces *pieces; /* on the host; NULL if all rows are taken whole */
    bool is_column_major;      /* neighbouring rows lie side by side, not a row's entries */
    bool skips_empty_rows;     /* which another layout holds */
} spmm_shape;

/* Its column is *column + shift. */
typedef struct {
    const int32_t *column;
    int32_t shift;
    const spfi_value *values;
} spmm_entry;

#endif
