/* The writers for each kind of file. They find the matrix or the block on the host. */
#ifndef SPFI_IO_WRITER_H
#define SPFI_IO_WRITER_H

#include "formats/matrix.h"
#include "io/sink.h"
#include "vector/dense.h"

#include <sparsefmt/io.h>

typedef struct {
    spf_context *ctx;
    spf_file_options options; /* with the kind settled */
    bool is_sparse;
    /* A dense block has only values, of which nnz counts those to write. */
    spfi_csr data;
    int64_t row_stride, column_stride;
    void *owned[8]; /* host copies, for free() */
    int owned_count;
    spfi_sink sink;
} spfi_writer;

/* Where the k-th value to write lies. `order` matters only for a block. */
static inline int64_t spfi_place_of(const spfi_writer *w, spf_order order, int64_t k)
{
    if (w->is_sparse)
        return k;
    if (order == SPF_ROW_MAJOR)
        return k / w->data.cols * w->row_stride + k % w->data.cols * w->column_stride;
    return k % w->data.rows * w->row_stride + k / w->data.rows * w->column_stride;
}

static inline spf_complex spfi_written_value(const spfi_writer *w, int64_t place)
{
    const spfi_value_type *type = spfi_value_type_of(w->data.type);
    return (spf_complex){type->get(w->data.values, place * type->parts),
                         type->parts > 1 ? type->get(w->data.values, 2 * place + 1) : 0};
}

static inline void spfi_report_written(const spfi_writer *w, int64_t done)
{
    if (w->options.progress != NULL)
        w->options.progress(w->options.progress_data, done, w->data.nnz);
}

/* As a banner has it. */
const char *spfi_symmetry_name(spf_file_symmetry symmetry);

/* Host memory that lasts as long as the writer. */
spf_status spfi_writer_alloc(spfi_writer *w, int64_t count, size_t size, void *out);

/* These two refuse what the options do not allow, before the file is touched. The first also drops
 * the upper triangle, if it is not to be listed. */
spf_status spfi_apply_structure(spfi_writer *w);
spf_status spfi_settle_petsc_types(spfi_writer *w);

spf_status spfi_write_matrix_market(spfi_writer *w);
spf_status spfi_write_columns(spfi_writer *w);
spf_status spfi_write_npy(spfi_writer *w);
spf_status spfi_write_npz(spfi_writer *w);
spf_status spfi_write_petsc(spfi_writer *w);

#endif
