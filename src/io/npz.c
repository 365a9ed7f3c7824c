/* From the arrays of a SciPy sparse matrix to its triplets. A sparse vector becomes one column. */
#include "io/numpy.h"

#include <stdlib.h>

enum { FORMAT, SHAPE, DATA, INDICES, INDPTR, OFFSETS, ROW, COL, COORDS };

static const char *const names[SPFI_NPZ_PARTS] = {"format.npy",  "shape.npy",  "data.npy",
                                                  "indices.npy", "indptr.npy", "offsets.npy",
                                                  "row.npy",     "col.npy",    "coords.npy"};

static const char INTEGERS[] = "iu";
static const char NUMBERS[] = "biufc";

typedef struct {
    spfi_reader *reader;
    const spfi_npy *parts;
    int axes;
    int64_t rows, cols;
} matrix;

spfi_npy *spfi_npz_part(spfi_npz *npz, const char *member)
{
    for (int part = 0; part < SPFI_NPZ_PARTS; part++)
        if (strcmp(member, names[part]) == 0)
            return &npz->parts[part];
    return NULL;
}

static bool is_loaded(const spfi_npy *array)
{
    return array->numbers.dtype.kind != '\0';
}

bool spfi_npz_is_sparse(const spfi_npz *npz)
{
    const spfi_npy *parts = npz->parts;
    return is_loaded(&parts[FORMAT]) ||
           (is_loaded(&parts[DATA]) && (is_loaded(&parts[INDPTR]) || is_loaded(&parts[ROW])));
}

void spfi_npz_free(spfi_npz *npz)
{
    for (int part = 0; part < SPFI_NPZ_PARTS; part++)
        free(npz->parts[part].bytes.data);
}

static spf_status require(const matrix *m, int part, const char *kinds, int axes)
{
    const spfi_npy *array = &m->parts[part];
    if (!is_loaded(array))
        return SPFI_MALFORMED(
            "the sparse matrix lacks the member %s; save it with scipy.sparse.save_npz",
            names[part]);
    if (!spfi_is_one_of(array->numbers.dtype.kind, kinds))
        return SPFI_MALFORMED("%s cannot have the dtype %c%d", names[part],
                              array->numbers.dtype.kind, array->numbers.dtype.size);
    if (array->axes != axes)
        return SPFI_MALFORMED("%s has %d dimensions, not %d", names[part], array->axes, axes);
    return SPF_OK;
}

static spf_status require_length(const matrix *m, int part, int axis, int64_t length)
{
    if (m->parts[part].shape[axis] != length)
        return SPFI_MALFORMED("%s has the length %" PRId64 " where %" PRId64 " is needed",
                              names[part], m->parts[part].shape[axis], length);
    return SPF_OK;
}

static spf_status require_indices(const matrix *m, int part, int64_t length)
{
    SPFI_TRY(require(m, part, INTEGERS, 1));
    return require_length(m, part, 0, length);
}

static int64_t place_of(const spfi_npy *array, int64_t i, int64_t j, int64_t k)
{
    const int64_t *shape = array->shape;
    if (array->order == SPF_ROW_MAJOR)
        return (i * shape[1] + j) * shape[2] + k;
    return (k * shape[1] + j) * shape[0] + i;
}

static int64_t index_at(const matrix *m, int part, int64_t i, int64_t j)
{
    return spfi_integer_at(m->parts[part].numbers, place_of(&m->parts[part], i, j, 0));
}

static spf_complex data_at(const matrix *m, int64_t i, int64_t j, int64_t k)
{
    return spfi_value_at(m->parts[DATA].numbers, place_of(&m->parts[DATA], i, j, k));
}

static spf_status begin(const matrix *m, int data_axes)
{
    const spfi_npy *data = &m->parts[DATA];
    SPFI_TRY(require(m, DATA, NUMBERS, data_axes));
    return spfi_begin_triplets(m->reader, m->rows, m->cols, data->count, data->numbers.dtype);
}

/* Outside BSR a block is one entry. */
static spf_status add_block(const matrix *m, int64_t k, int64_t block_row, int64_t block_column)
{
    const int64_t height = m->parts[DATA].shape[1];
    const int64_t width = m->parts[DATA].shape[2];
    for (int64_t i = 0; i < height; i++)
        for (int64_t j = 0; j < width; j++)
            SPFI_TRY(spfi_add_triplet(m->reader, block_row * height + i, block_column * width + j,
                                      data_at(m, k, i, j)));
    return SPF_OK;
}

/* `lines` rows or columns, whose indices are below `limit`. */
static spf_status add_compressed(const matrix *m, int64_t lines, int64_t limit, bool by_columns)
{
    const int64_t stored = m->parts[DATA].shape[0];
    SPFI_TRY(require_indices(m, INDICES, stored));
    SPFI_TRY(require_indices(m, INDPTR, lines + 1));
    if (index_at(m, INDPTR, 0, 0) != 0)
        return SPFI_MALFORMED("indptr.npy does not start with 0");
    for (int64_t line = 0, k = 0; line < lines; line++) {
        const int64_t end = index_at(m, INDPTR, line + 1, 0);
        if (end < k || end > stored)
            return SPFI_MALFORMED("element %" PRId64 " of indptr.npy is %" PRId64
                                  ", not from %" PRId64 " to %" PRId64,
                                  line + 1, end, k, stored);
        for (; k < end; k++) {
            const int64_t index = index_at(m, INDICES, k, 0);
            if (index < 0 || index >= limit)
                return SPFI_MALFORMED("element %" PRId64 " of indices.npy is %" PRId64
                                      ", not from 0 to %" PRId64,
                                      k, index, limit - 1);
            SPFI_TRY(by_columns ? add_block(m, k, index, line) : add_block(m, k, line, index));
        }
    }
    return SPF_OK;
}

static spf_status take_csc(const matrix *m)
{
    SPFI_TRY(begin(m, 1));
    return add_compressed(m, m->cols, m->rows, true);
}

static spf_status take_csr(const matrix *m)
{
    if (m->axes == 1)
        return take_csc(m);
    SPFI_TRY(begin(m, 1));
    return add_compressed(m, m->rows, m->cols, false);
}

static spf_status take_bsr(const matrix *m)
{
    const int64_t height = m->parts[DATA].shape[1];
    const int64_t width = m->parts[DATA].shape[2];
    SPFI_TRY(begin(m, 3));
    if (height == 0 || width == 0 || m->rows % height != 0 || m->cols % width != 0)
        return SPFI_MALFORMED("blocks of %" PRId64 " x %" PRId64 " do not tile the %" PRId64
                              " x %" PRId64 " matrix",
                              height, width, m->rows, m->cols);
    return add_compressed(m, m->rows / height, m->cols / width, false);
}

static spf_status take_coords(const matrix *m, int64_t count)
{
    SPFI_TRY(require(m, COORDS, INTEGERS, 2));
    SPFI_TRY(require_length(m, COORDS, 0, m->axes));
    SPFI_TRY(require_length(m, COORDS, 1, count));
    for (int64_t k = 0; k < count; k++)
        SPFI_TRY(add_block(m, k, index_at(m, COORDS, 0, k),
                           m->axes > 1 ? index_at(m, COORDS, 1, k) : 0));
    return SPF_OK;
}

static spf_status take_coo(const matrix *m)
{
    const int64_t count = m->parts[DATA].count;
    SPFI_TRY(begin(m, 1));
    if (is_loaded(&m->parts[COORDS]))
        return take_coords(m, count);
    SPFI_TRY(require_indices(m, ROW, count));
    SPFI_TRY(require_indices(m, COL, count));
    for (int64_t k = 0; k < count; k++)
        SPFI_TRY(add_block(m, k, index_at(m, ROW, k, 0), index_at(m, COL, k, 0)));
    return SPF_OK;
}

/* Element j of a diagonal lies in column j. Its zeros cannot be told from padding. */
static spf_status take_dia(const matrix *m)
{
    const int64_t *shape = m->parts[DATA].shape;
    SPFI_TRY(begin(m, 2));
    SPFI_TRY(require_indices(m, OFFSETS, shape[0]));
    for (int64_t k = 0; k < shape[0]; k++) {
        const int64_t offset = spfi_min(index_at(m, OFFSETS, k, 0), m->cols);
        const int64_t end = spfi_min(spfi_min(shape[1], m->cols), m->rows + offset);
        for (int64_t j = spfi_max(offset, 0); j < end; j++)
            if (!spfi_scalar_is(data_at(m, k, j, 0), 0))
                SPFI_TRY(spfi_add_triplet(m->reader, j - offset, j, data_at(m, k, j, 0)));
    }
    return SPF_OK;
}

static spf_status take_shape(matrix *m)
{
    SPFI_TRY(require(m, SHAPE, INTEGERS, 1));
    const int64_t axes = m->parts[SHAPE].count;
    if (axes != 1 && axes != 2)
        return SPFI_MALFORMED("the sparse array has %" PRId64 " dimensions, where a matrix has 2",
                              axes);
    m->axes = (int)axes;
    m->rows = index_at(m, SHAPE, 0, 0);
    m->cols = axes == 2 ? index_at(m, SHAPE, 1, 0) : 1;
    if (m->rows < 0 || m->cols < 0)
        return SPFI_MALFORMED("the shape %" PRId64 " x %" PRId64 " is negative", m->rows, m->cols);
    return SPF_OK;
}

/* The name is bytes or, from old versions, UTF-32. */
static spfi_name format_name(const spfi_npy *format)
{
    const spfi_dtype dtype = format->numbers.dtype;
    const spfi_numbers letters = {format->numbers.bytes,
                                  {'u', dtype.kind == 'U' ? 4 : 1, dtype.big_endian}};
    char name[16] = "";
    for (int i = 0; i < spfi_min(dtype.size / letters.dtype.size, sizeof name - 1); i++)
        name[i] = (char)spfi_min(spfi_integer_at(letters, i), '~');
    return spfi_quote_name(name);
}

spf_status spfi_take_npz(spfi_reader *reader, const spfi_npz *npz)
{
    static const struct {
        const char *name;
        spf_status (*take)(const matrix *);
    } formats[] = {{"csr", take_csr},
                   {"csc", take_csc},
                   {"coo", take_coo},
                   {"bsr", take_bsr},
                   {"dia", take_dia}};
    matrix m = {.reader = reader, .parts = npz->parts};
    SPFI_TRY(require(&m, FORMAT, "SU", 0));
    SPFI_TRY(take_shape(&m));
    const spfi_name name = format_name(&m.parts[FORMAT]);
    for (size_t i = 0; i < SPFI_COUNT(formats); i++)
        if (strcmp(name.text, formats[i].name) == 0)
            return formats[i].take(&m);
    return SPFI_MALFORMED("the sparse format is '%s', where csr, csc, coo, bsr or dia is expected",
                          name.text);
}
