/* The public writers. Whatever can be refused is, before the file is touched. */
#include "convert/to_csr.h"
#include "io/arguments.h"
#include "io/names.h"
#include "io/text.h"
#include "io/writer.h"

#include <stdlib.h>

static const struct {
    const char *name;
    bool sparse, dense, complex_values;
    spf_status (*write)(spfi_writer *);
} kinds[] = {
    [SPF_FILE_MATRIX_MARKET] = {"Matrix Market", true, true, true, spfi_write_matrix_market},
    [SPF_FILE_NPZ] = {".npz", true, false, true, spfi_write_npz},
    [SPF_FILE_NPY] = {".npy", false, true, true, spfi_write_npy},
    [SPF_FILE_PETSC] = {"PETSc's format", true, true, true, spfi_write_petsc},
    [SPF_FILE_CSV] = {".csv", false, true, false, spfi_write_columns},
    [SPF_FILE_TSV] = {".tsv", false, true, false, spfi_write_columns},
    [SPF_FILE_EDGES_FROM_0] = {"an edge list", false, false, false, NULL},
    [SPF_FILE_EDGES_FROM_1] = {"an edge list", false, false, false, NULL}};

static spf_status settle_kind(spfi_writer *w, const char *path)
{
    spf_file_options *options = &w->options;
    if (options->kind == SPF_FILE_AUTO)
        SPFI_TRY(spfi_kind_of_name(path, &options->kind));
    const char *name = kinds[options->kind].name;
    if (w->is_sparse && !kinds[options->kind].sparse)
        return SPFI_FAIL(SPF_ERROR_UNSUPPORTED,
                         "a sparse matrix is not written as %s; use .mtx, .npz or .petsc", name);
    if (!w->is_sparse && !kinds[options->kind].dense)
        return SPFI_FAIL(SPF_ERROR_UNSUPPORTED,
                         "an array is not written as %s; use .mtx, .npy, .petsc, .csv or .tsv",
                         name);
    if (spfi_is_complex(w->data.type) && !kinds[options->kind].complex_values)
        return SPFI_FAIL(SPF_ERROR_UNSUPPORTED,
                         "complex values are not written as %s; use .mtx, .npy or .petsc", name);
    if ((options->symmetry != SPF_FILE_GENERAL || options->pattern) &&
        !(w->is_sparse && options->kind == SPF_FILE_MATRIX_MARKET))
        return SPFI_INVALID("only a sparse matrix in Matrix Market can be written as a triangle "
                            "or a pattern");
    return SPF_OK;
}

spf_status spfi_writer_alloc(spfi_writer *w, int64_t count, size_t size, void *out)
{
    void **owned = &w->owned[w->owned_count++];
    SPFI_TRY(spfi_host_alloc(count, size, owned));
    memcpy(out, owned, sizeof *owned);
    return SPF_OK;
}

/* Points `pointer`, given by its address, at a copy on the host unless it is there already. */
static spf_status bring_to_host(spfi_writer *w, void *pointer, int64_t count, size_t size)
{
    void *data = NULL;
    void *copy = NULL;
    memcpy(&data, pointer, sizeof data);
    if (!spfi_is_gpu(w->ctx) && spfi_is_resident(w->ctx, data))
        return SPF_OK;
    SPFI_TRY(spfi_writer_alloc(w, count, size, &copy));
    memcpy(pointer, &copy, sizeof copy);
    SPFI_TRY(spfi_copy_bytes(w->ctx, copy, data, count * (int64_t)size));
    return spf_context_synchronize(w->ctx);
}

static spf_status write_file(spfi_writer *w, const char *path)
{
    const spf_file_kind kind = w->options.kind;
    SPFI_TRY(kind == SPF_FILE_PETSC ? spfi_settle_petsc_types(w) : spfi_apply_structure(w));
    const spf_status status = spfi_sink_open(&w->sink, path, kind == SPF_FILE_NPZ);
    return spfi_sink_close(&w->sink, status == SPF_OK ? kinds[kind].write(w) : status);
}

static spf_status finish(spfi_writer *w, const char *path, spf_status status)
{
    for (int i = 0; i < w->owned_count; i++)
        free(w->owned[i]);
    return spfi_locate(status, strcmp(path, "-") == 0 ? "standard output" : path, 0);
}

static spf_status write_matrix(spfi_writer *w, const spf_matrix *a, const char *path)
{
    spfi_csr *csr = &w->data;
    SPFI_TRY(settle_kind(w, path));
    SPFI_TRY(spfi_csr_of(a, csr));
    SPFI_TRY(
        bring_to_host(w, &csr->offsets.data, a->rows + 1, (size_t)spfi_index_size(csr->offsets)));
    SPFI_TRY(bring_to_host(w, &csr->columns, a->nnz, sizeof *csr->columns));
    SPFI_TRY(bring_to_host(w, &csr->values, a->nnz, spf_type_size(a->type)));
    return write_file(w, path);
}

spf_status spf_matrix_write_with(const spf_matrix *a, const char *path,
                                 const spf_file_options *options)
{
    SPFI_REQUIRE(a);
    spfi_writer w = {.ctx = a->ctx, .is_sparse = true, .data.type = a->type};
    spfi_call call;
    SPFI_TRY(spfi_file_arguments(path, a->type, options, &w.options));
    SPFI_TRY(spfi_enter(a->ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave(&call, finish(&w, path, write_matrix(&w, a, path)));
}

spf_status spf_matrix_write(const spf_matrix *a, const char *path)
{
    return spf_matrix_write_with(a, path, NULL);
}

static spf_status write_block(spfi_writer *w, spf_dense block, const char *path)
{
    const spfi_dense strided = spfi_dense_of(block);
    w->data = (spfi_csr){.rows = block.rows,
                         .cols = block.cols,
                         .nnz = block.rows * block.cols,
                         .type = block.values.type,
                         .values = block.values.data};
    w->row_stride = strided.row_stride;
    w->column_stride = strided.column_stride;
    SPFI_TRY(settle_kind(w, path));
    SPFI_TRY(bring_to_host(w, &w->data.values, spfi_dense_span(block).size,
                           spf_type_size(w->data.type)));
    return write_file(w, path);
}

spf_status spf_dense_write(spf_context *ctx, spf_dense block, const char *path,
                           const spf_file_options *options)
{
    spfi_writer w = {.ctx = ctx};
    spfi_call call;
    SPFI_REQUIRE(ctx);
    SPFI_TRY(spfi_check_array("block", block.values));
    SPFI_TRY(spfi_check_dimensions(block.rows, block.cols));
    SPFI_TRY(spfi_file_arguments(path, block.values.type, options, &w.options));
    SPFI_TRY(spfi_check_dense_shape("block", block, block.values.type, block.rows, block.cols));
    SPFI_TRY(spfi_enter(ctx, SPFI_SYNCHRONOUS, &call));
    return spfi_leave(&call, finish(&w, path, write_block(&w, block, path)));
}

spf_status spf_array_write(spf_context *ctx, spf_array values, const char *path)
{
    SPFI_TRY(spfi_check_array("values", values));
    return spf_dense_write(ctx, (spf_dense){values, values.size, 1, 1, SPF_ROW_MAJOR}, path, NULL);
}

static spf_status check_writable(spfi_writer *w, const char *path)
{
    SPFI_TRY(settle_kind(w, path));
    if (w->options.kind == SPF_FILE_PETSC)
        SPFI_TRY(spfi_settle_petsc_types(w));
    return spfi_sink_check(path, w->options.kind == SPF_FILE_NPZ);
}

spf_status spf_file_check_writable(const char *path, int sparse, spf_type type,
                                   const spf_file_options *options)
{
    spfi_writer w = {.is_sparse = sparse != 0, .data.type = type};
    SPFI_TRY(spfi_file_arguments(path, type, options, &w.options));
    return finish(&w, path, check_writable(&w, path));
}
