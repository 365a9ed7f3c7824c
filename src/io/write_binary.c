/* .npy, .npz and PETSc's format. npy.c, npz.c and petsc.c describe them. */
#include "io/binary.h"
#include "io/writer.h"

#include <math.h>
#include <stdio.h>

enum { BUFFER_BYTES = 16 << 10, ENTRIES_PER_REPORT = 1 << 18, NPY_HEADER_BYTES = 128 };

/* Stores element i of something. */
typedef void element(const spfi_writer *w, int64_t i, spfi_dtype dtype, char *to);

static void offset(const spfi_writer *w, int64_t i, spfi_dtype dtype, char *to)
{
    spfi_put_integer(to, dtype, spfi_index(w->data.offsets, i));
}

static void row_length(const spfi_writer *w, int64_t i, spfi_dtype dtype, char *to)
{
    spfi_put_integer(to, dtype, spfi_row_length(w->data.offsets, i));
}

static void column(const spfi_writer *w, int64_t i, spfi_dtype dtype, char *to)
{
    spfi_put_integer(to, dtype, w->data.columns[i]);
}

static void value(const spfi_writer *w, int64_t i, spfi_dtype dtype, char *to)
{
    spfi_put_value(to, dtype, spfi_written_value(w, spfi_place_of(w, SPF_ROW_MAJOR, i)));
    if ((i + 1) % ENTRIES_PER_REPORT == 0 || i + 1 == w->data.nnz)
        spfi_report_written(w, i + 1);
}

static void dimension(const spfi_writer *w, int64_t i, spfi_dtype dtype, char *to)
{
    spfi_put_integer(to, dtype, i == 0 ? w->data.rows : w->data.cols);
}

static spf_status write_elements(spfi_writer *w, element *put, int64_t count, spfi_dtype dtype)
{
    char buffer[BUFFER_BYTES];
    for (int64_t i = 0; i < count;) {
        size_t used = 0;
        for (; i < count && used < sizeof buffer; used += (size_t)dtype.size)
            put(w, i++, dtype, buffer + used);
        SPFI_TRY(spfi_sink_write(&w->sink, buffer, used));
    }
    return SPF_OK;
}

/* `shape` is what stands between the tuple's parentheses. */
static spf_status write_npy_header(spfi_writer *w, spfi_dtype dtype, const char *shape)
{
    enum { START = 10, LENGTH = NPY_HEADER_BYTES - START };
    char header[NPY_HEADER_BYTES + 1] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, LENGTH, 0};
    char dict[LENGTH];
    snprintf(dict, sizeof dict, "{'descr': '%c%c%d', 'fortran_order': False, 'shape': (%s), }",
             dtype.kind == 'S' || dtype.kind == 'b' ? '|' : '<', dtype.kind, dtype.size, shape);
    snprintf(header + START, sizeof header - START, "%-*s\n", LENGTH - 1, dict);
    return spfi_sink_write(&w->sink, header, NPY_HEADER_BYTES);
}

spf_status spfi_write_npy(spfi_writer *w)
{
    const spfi_dtype dtype = spfi_dtype_of(w->data.type, false);
    char shape[32];
    if (w->data.cols == 1)
        snprintf(shape, sizeof shape, "%d,", (int)w->data.rows);
    else
        snprintf(shape, sizeof shape, "%d, %d", (int)w->data.rows, (int)w->data.cols);
    SPFI_TRY(write_npy_header(w, dtype, shape));
    return write_elements(w, value, w->data.nnz, dtype);
}

static spf_status write_member(spfi_writer *w, const char *name, element *put, int64_t count,
                               spf_type type)
{
    const spfi_dtype dtype = spfi_dtype_of(type, false);
    char shape[32];
    snprintf(shape, sizeof shape, "%" PRId64 ",", count);
    SPFI_TRY(spfi_pack_member(w->sink.packer, name, NPY_HEADER_BYTES + count * dtype.size));
    SPFI_TRY(write_npy_header(w, dtype, shape));
    return write_elements(w, put, count, dtype);
}

static spf_status write_scalar_member(spfi_writer *w, const char *name, char kind,
                                      const char *bytes)
{
    const spfi_dtype dtype = {kind, (int)strlen(bytes), false};
    SPFI_TRY(spfi_pack_member(w->sink.packer, name, NPY_HEADER_BYTES + dtype.size));
    SPFI_TRY(write_npy_header(w, dtype, ""));
    return spfi_sink_write(&w->sink, bytes, strlen(bytes));
}

static spf_type narrowest_index(const spfi_writer *w)
{
    return w->data.nnz > INT32_MAX ? SPF_I64 : SPF_I32;
}

spf_status spfi_write_npz(spfi_writer *w)
{
    const spfi_csr *a = &w->data;
    SPFI_TRY(write_scalar_member(w, "format.npy", 'S', "csr"));
    SPFI_TRY(write_scalar_member(w, "_is_array.npy", 'b', "\1"));
    SPFI_TRY(write_member(w, "shape.npy", dimension, 2, SPF_I64));
    SPFI_TRY(write_member(w, "indptr.npy", offset, a->rows + 1, narrowest_index(w)));
    SPFI_TRY(write_member(w, "indices.npy", column, a->nnz, narrowest_index(w)));
    return write_member(w, "data.npy", value, a->nnz, a->type);
}

static spf_status check_range(const spfi_writer *w, spf_type scalar)
{
    for (int64_t i = 0; i < w->data.nnz; i++) {
        const spf_complex given = spfi_written_value(w, spfi_place_of(w, SPF_ROW_MAJOR, i));
        const spf_complex rounded = spfi_complex_in(scalar, given);
        if ((isinf(rounded.re) && !isinf(given.re)) || (isinf(rounded.im) && !isinf(given.im)))
            return SPFI_INVALID("a value of magnitude %g overflows PETSc's %s scalars",
                                hypot(given.re, given.im), spf_type_name(scalar));
    }
    return SPF_OK;
}

spf_status spfi_settle_petsc_types(spfi_writer *w)
{
    spf_file_options *options = &w->options;
    if (options->petsc_index == SPF_I32 && narrowest_index(w) == SPF_I64)
        return SPFI_FAIL(SPF_ERROR_SIZE_LIMIT, "%" PRId64 " entries need 64-bit PETSc indices",
                         w->data.nnz);
    if (options->petsc_index == 0)
        options->petsc_index = narrowest_index(w);
    if (options->petsc_scalar == 0)
        options->petsc_scalar = spfi_value_type_of(w->data.type)->wide;
    if (spfi_is_complex(w->data.type) && !spfi_is_complex(options->petsc_scalar))
        return SPFI_INVALID("PETSc's %s scalars would lose the imaginary parts",
                            spf_type_name(options->petsc_scalar));
    const bool is_single = spfi_value_type_of(options->petsc_scalar)->real == SPF_F32;
    return is_single ? check_range(w, options->petsc_scalar) : SPF_OK;
}

static bool is_vec(const spfi_writer *w)
{
    return !w->is_sparse && w->data.cols == 1;
}

static void petsc_header(const spfi_writer *w, int64_t i, spfi_dtype dtype, char *to)
{
    const int64_t words[] = {is_vec(w) ? SPFI_PETSC_VEC : SPFI_PETSC_MAT, w->data.rows,
                             w->data.cols, w->is_sparse ? w->data.nnz : SPFI_PETSC_DENSE};
    spfi_put_integer(to, dtype, words[i]);
}

spf_status spfi_write_petsc(spfi_writer *w)
{
    const spfi_dtype index = spfi_dtype_of(w->options.petsc_index, true);
    SPFI_TRY(write_elements(w, petsc_header, is_vec(w) ? 2 : 4, index));
    if (w->is_sparse) {
        SPFI_TRY(write_elements(w, row_length, w->data.rows, index));
        SPFI_TRY(write_elements(w, column, w->data.nnz, index));
    }
    return write_elements(w, value, w->data.nnz, spfi_dtype_of(w->options.petsc_scalar, true));
}
