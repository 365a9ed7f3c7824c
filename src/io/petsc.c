/* PETSc's binary files are big-endian objects, one after another:
 *
 *     Mat        class, rows, columns, entries; row lengths; column indices; values
 *     dense Mat  class, rows, columns, -1; values by rows
 *     Vec        class, length; values
 *
 * The first class shows the integers' width. Nothing shows the scalars', so each is tried: with the
 * right one, every object ends where another starts, or the file does. */
#include "formats/matrix.h"
#include "io/reader.h"

#include <stdlib.h>

enum { FIRST_CLASS = 1211211, LAST_CLASS = 1211299 };

typedef struct {
    spfi_reader *reader;
    spfi_stream *stream;
    spfi_bytes bytes; /* as far as the file has been needed */
    spfi_dtype index, scalar;
} file;

typedef struct {
    int64_t class_id; /* 0 where there is no whole object */
    int64_t rows, cols, count;
    bool is_sparse;
    int64_t lengths, values, end; /* in the file's bytes */
} object;

static bool is_class(int64_t number)
{
    return number >= FIRST_CLASS && number <= LAST_CLASS;
}

static bool is_known(const object *o)
{
    return o->class_id == SPFI_PETSC_MAT || o->class_id == SPFI_PETSC_VEC;
}

static bool has_class(const spfi_stream *stream, spf_type index)
{
    return is_class(spfi_integer_at((spfi_numbers){stream->head, spfi_dtype_of(index, true)}, 0));
}

bool spfi_is_petsc(const spfi_stream *stream)
{
    return has_class(stream, SPF_I32) || has_class(stream, SPF_I64);
}

static spfi_numbers numbers_at(const file *f, int64_t place, spfi_dtype dtype)
{
    return (spfi_numbers){f->bytes.data + place, dtype};
}

/* Reads the header at `start`, and works out where the object would end. */
static spf_status read_header(file *f, int64_t start, object *o)
{
    int64_t words[4] = {0, -1, -1, -2};
    const int64_t width = f->index.size;
    SPFI_TRY(spfi_bytes_fill(&f->bytes, f->stream, start + 4 * width));
    for (int i = 0; i < spfi_min((f->bytes.size - start) / width, 4); i++)
        words[i] = spfi_integer_at(numbers_at(f, start, f->index), i);
    const bool is_mat = words[0] == SPFI_PETSC_MAT;
    *o = (object){.class_id = is_class(words[0]) ? words[0] : 0,
                  .rows = words[1],
                  .cols = is_mat ? words[2] : 1,
                  .is_sparse = is_mat && words[3] != SPFI_PETSC_DENSE};
    if (!is_known(o))
        return SPF_OK;
    if (o->rows < 0 || o->cols < 0 || (o->is_sparse && words[3] < 0)) {
        o->class_id = 0;
        return SPF_OK;
    }
    o->count = o->is_sparse ? words[3] : spfi_saturating(o->rows, o->cols, 0);
    o->lengths = start + (is_mat ? 4 : 2) * width;
    const int64_t indices = o->is_sparse ? spfi_saturating(o->rows, 1, o->count) : 0;
    o->values = spfi_saturating(indices, width, o->lengths);
    o->end = spfi_saturating(o->count, f->scalar.size, o->values);
    return SPF_OK;
}

/* Counts the objects up to the file's end, or up to one of a class that is not read. Gives 0 unless
 * all are whole. */
static spf_status count_objects(file *f, int64_t *objects, bool *has_values)
{
    object o = {0};
    int64_t count = 0;
    do {
        SPFI_TRY(read_header(f, o.end, &o));
        if (!is_known(&o)) {
            *objects = o.class_id != 0 ? count : 0;
            return SPF_OK;
        }
        count++;
        *has_values |= o.count > 0;
        SPFI_TRY(spfi_bytes_fill(&f->bytes, f->stream, spfi_saturating(o.end, 1, 1)));
    } while (f->bytes.size > o.end);
    *objects = f->bytes.size == o.end ? count : 0;
    return SPF_OK;
}

static spf_status refuse_size(const file *f, const object *first)
{
    const spf_type stated = f->reader->options.petsc_scalar;
    return SPFI_MALFORMED("the PETSc %s declares %" PRId64
                          " values, and the file's size does not fit %s scalars; it "
                          "is cut off, corrupt or from a PETSc of another precision",
                          first->class_id == SPFI_PETSC_MAT ? "Mat" : "Vec", first->count,
                          stated != 0 ? spf_type_name(stated) : "f32, f64 or c128");
}

/* A wrong scalar may take a whole Vec for values, so the one that finds the most objects wins.
 * Single-precision complex is as large as double, and far rarer, so it must be stated. */
static spf_status settle_scalar(file *f, const object *first)
{
    const spf_type stated = f->reader->options.petsc_scalar;
    const spf_type candidates[] = {stated != 0 ? stated : SPF_F64, SPF_F32, SPF_C128};
    spf_type best = 0;
    spf_type rival = 0;
    int64_t most = 0;
    for (size_t i = 0; i < (stated != 0 ? 1 : SPFI_COUNT(candidates)); i++) {
        int64_t objects = 0;
        bool has_values = false;
        f->scalar = spfi_dtype_of(candidates[i], true);
        SPFI_TRY(count_objects(f, &objects, &has_values));
        if (objects > 0 && !has_values)
            return SPF_OK;
        if (objects >= most)
            rival = objects == most ? candidates[i] : 0;
        if (objects > most)
            best = candidates[i];
        most = spfi_max(most, objects);
    }
    if (most == 0)
        return refuse_size(f, first);
    if (rival != 0)
        return SPFI_MALFORMED("a PETSc file does not record its scalar type, and this one's size "
                              "fits both %s and %s; state the PETSc scalar type",
                              spf_type_name(best), spf_type_name(rival));
    f->scalar = spfi_dtype_of(best, true);
    return SPF_OK;
}

static spf_status take_sparse(const file *f, const object *o)
{
    const spfi_numbers indices = numbers_at(f, o->lengths, f->index);
    const spfi_numbers values = numbers_at(f, o->values, f->scalar);
    int64_t k = 0;
    SPFI_TRY(spfi_begin_triplets(f->reader, o->rows, o->cols, o->count, f->scalar));
    for (int64_t row = 0; row < o->rows; row++) {
        const int64_t length = spfi_integer_at(indices, row);
        if (length < 0 || length > o->count - k)
            return SPFI_MALFORMED("row %" PRId64 ", counting from 0, has the length %" PRId64
                                  ", where %" PRId64 " entries are left",
                                  row, length, o->count - k);
        for (const int64_t end = k + length; k < end; k++)
            SPFI_TRY(spfi_add_triplet(f->reader, row, spfi_integer_at(indices, o->rows + k),
                                      spfi_value_at(values, k)));
    }
    if (k < o->count)
        return SPFI_MALFORMED("the header declares %" PRId64 " entries, but the rows hold %" PRId64,
                              o->count, k);
    return SPF_OK;
}

static spf_status take_object(const file *f, const object *o)
{
    if (o->is_sparse)
        return take_sparse(f, o);
    return spfi_take_dense(f->reader, numbers_at(f, o->values, f->scalar), o->rows, o->cols,
                           SPF_ROW_MAJOR);
}

/* Each Vec of the first one's length is a column. Their values are moved together. */
static spf_status take_vecs(file *f, const object *first)
{
    const int64_t column_bytes = first->end - first->values;
    int64_t cols = 0;
    for (object o = *first; o.class_id == SPFI_PETSC_VEC && o.rows == first->rows; cols++) {
        memmove(f->bytes.data + cols * column_bytes, f->bytes.data + o.values,
                (size_t)column_bytes);
        SPFI_TRY(read_header(f, o.end, &o));
    }
    return spfi_take_dense(f->reader, numbers_at(f, 0, f->scalar), first->rows, cols,
                           SPF_COLUMN_MAJOR);
}

static spf_status read_objects(file *f)
{
    object first;
    object second;
    SPFI_TRY(read_header(f, 0, &first));
    if (first.class_id == 0)
        return SPFI_MALFORMED("the PETSc header is cut off, or has a negative size");
    if (!is_known(&first))
        return SPFI_MALFORMED("the PETSc object has the class %" PRId64 ", neither Mat nor Vec",
                              first.class_id);
    SPFI_TRY(spfi_check_dimensions(first.rows, first.cols));
    SPFI_TRY(settle_scalar(f, &first));
    SPFI_TRY(spfi_stream_drain(f->stream));
    SPFI_TRY(read_header(f, 0, &first));
    SPFI_TRY(read_header(f, first.end, &second));
    const bool wants_matrix = f->reader->wanted == SPFI_WANT_MATRIX;
    if (first.class_id == SPFI_PETSC_VEC)
        return wants_matrix && second.class_id == SPFI_PETSC_MAT ? take_object(f, &second)
                                                                 : take_vecs(f, &first);
    return take_object(f,
                       !wants_matrix && is_known(&second) && !second.is_sparse ? &second : &first);
}

spf_status spfi_read_petsc(spfi_reader *reader, spfi_stream *stream)
{
    file f = {.reader = reader,
              .stream = stream,
              .index = spfi_dtype_of(has_class(stream, SPF_I32) ? SPF_I32 : SPF_I64, true)};
    const spf_status status = read_objects(&f);
    free(f.bytes.data);
    return status;
}
