/* A .npy file is a signature, a version, the length of a header, that header as a Python dict, and
 * the elements. */
#include "io/numpy.h"

enum { MOST_HEADER_BYTES = 1 << 16, MOST_STRING = 1 << 16 };

bool spfi_is_npy(const spfi_stream *stream)
{
    return spfi_stream_starts_with(stream, "\x93NUMPY");
}

static bool is_quote(char c)
{
    return c == '\'' || c == '"';
}

/* Where the value of a key starts, or "". */
static const char *value_of(const char *header, const char *key)
{
    const char *p = strstr(header, key);
    if (p == NULL || !is_quote(p[strlen(key)]))
        return "";
    p = spfi_skip_blanks(p + strlen(key) + 1);
    return *p == ':' ? spfi_skip_blanks(p + 1) : "";
}

static const char *scan_digits(const char *p, int64_t *value)
{
    for (*value = 0; spfi_is_digit(*p); p++)
        *value = spfi_saturating(*value, 10, *p - '0');
    return p;
}

static bool is_known(char kind, int64_t size)
{
    switch (kind) {
    case 'b':
        return size == 1;
    case 'i':
    case 'u':
        return size == 1 || size == 2 || size == 4 || size == 8;
    case 'f':
        return size == 2 || size == 4 || size == 8;
    case 'c':
        return size == 8 || size == 16;
    default:
        return (kind == 'S' || kind == 'U') && size > 0 && size < MOST_STRING;
    }
}

static spf_status parse_dtype(const char *p, spfi_dtype *dtype)
{
    int64_t size = 0;
    if (*p == '[')
        return SPFI_MALFORMED("the array has named fields; save one field, or plain columns");
    if (!is_quote(*p) || !spfi_is_one_of(p[1], "<>|=") || p[2] == '\0')
        return SPFI_MALFORMED("the .npy header gives no dtype");
    if (p[2] == 'O')
        return SPFI_MALFORMED("the array holds pickled Python objects, which are not read; save a "
                              "sparse matrix with scipy.sparse.save_npz");
    const char *end = scan_digits(p + 3, &size);
    const char name[] = {p[2], '\n'};
    if (*end != *p || !is_known(p[2], size))
        return SPFI_MALFORMED("the dtype %s%" PRId64 " is not read; convert the array to float64 "
                              "or complex128",
                              spfi_quote_word(name).text, size);
    *dtype = (spfi_dtype){p[2], (int)(p[2] == 'U' ? 4 * size : size),
                          p[1] == '=' ? SPFI_HOST_IS_BIG_ENDIAN : p[1] == '>'};
    return SPF_OK;
}

static spf_status parse_shape(const char *p, spfi_npy *array)
{
    if (*p != '(')
        return SPFI_MALFORMED("the .npy header gives no shape");
    array->count = array->shape[0] = array->shape[1] = array->shape[2] = 1;
    for (p = spfi_skip_blanks(p + 1); *p != ')'; array->axes++) {
        if (!spfi_is_digit(*p))
            return SPFI_MALFORMED("the shape in the .npy header is not a tuple of sizes");
        if (array->axes == SPFI_MOST_AXES)
            return SPFI_MALFORMED("the array has more than %d dimensions", SPFI_MOST_AXES);
        p = scan_digits(p, &array->shape[array->axes]);
        array->count = spfi_saturating(array->count, array->shape[array->axes], 0);
        p = spfi_skip_blanks(p + (*p == 'L')); /* Python 2's long integers */
        p = spfi_skip_blanks(p + (*p == ','));
    }
    return SPF_OK;
}

static spf_status parse_header(const char *header, spfi_npy *array)
{
    const char *order = value_of(header, "fortran_order");
    SPFI_TRY(parse_dtype(value_of(header, "descr"), &array->numbers.dtype));
    if (spfi_match(order, "true") + spfi_match(order, "false") == 0)
        return SPFI_MALFORMED("the .npy header gives no fortran_order");
    array->order = spfi_match(order, "true") > 0 ? SPF_COLUMN_MAJOR : SPF_ROW_MAJOR;
    return parse_shape(value_of(header, "shape"), array);
}

static spf_status fill_header(spfi_bytes *bytes, spfi_stream *stream, int64_t size)
{
    SPFI_TRY(spfi_bytes_fill(bytes, stream, size));
    return bytes->size < size ? SPFI_MALFORMED("the .npy file is cut off in its header") : SPF_OK;
}

static spf_status load_header(spfi_stream *stream, spfi_npy *array)
{
    spfi_bytes *bytes = &array->bytes;
    SPFI_TRY(fill_header(bytes, stream, 8));
    if (!spfi_is_npy(stream))
        return SPFI_MALFORMED("this is not a .npy array");
    const int version = (unsigned char)bytes->data[6];
    if (version < 1 || version > 3)
        return SPFI_MALFORMED("the .npy file has the unknown version %d", version);
    const spfi_dtype length_type = {'u', version == 1 ? 2 : 4, false};
    const int64_t start = 8 + length_type.size;
    SPFI_TRY(fill_header(bytes, stream, start));
    const int64_t length = spfi_integer_at((spfi_numbers){bytes->data + 8, length_type}, 0);
    if (length > MOST_HEADER_BYTES)
        return SPFI_MALFORMED("the .npy header is longer than the limit of %d bytes",
                              MOST_HEADER_BYTES);
    SPFI_TRY(fill_header(bytes, stream, start + length));
    SPFI_TRY(spfi_bytes_append(bytes, "", 1));
    return parse_header(bytes->data + start, array);
}

spf_status spfi_load_npy(spfi_stream *stream, spfi_npy *array)
{
    char surplus = 0;
    SPFI_TRY(load_header(stream, array));
    const int64_t size = spfi_saturating(array->count, array->numbers.dtype.size, 0);
    array->bytes.size = 0;
    SPFI_TRY(spfi_bytes_fill(&array->bytes, stream, size));
    array->numbers.bytes = array->bytes.data;
    if (array->bytes.size < size)
        return SPFI_MALFORMED("the header declares %" PRId64
                              " elements, but the file holds %" PRId64,
                              array->count, array->bytes.size / array->numbers.dtype.size);
    if (spfi_stream_read(stream, &surplus, 1) > 0)
        return SPFI_MALFORMED("more follows the array's %" PRId64 " elements (a second array?)",
                              array->count);
    return spfi_stream_status(stream);
}

spf_status spfi_take_npy(spfi_reader *reader, const spfi_npy *array)
{
    if (spfi_is_one_of(array->numbers.dtype.kind, "SU"))
        return SPFI_MALFORMED("the array holds strings, not numbers");
    if (array->axes > 2)
        return SPFI_MALFORMED("the array has %d dimensions, where a matrix has 2", array->axes);
    return spfi_take_dense(reader, array->numbers, array->shape[0], array->shape[1], array->order);
}
