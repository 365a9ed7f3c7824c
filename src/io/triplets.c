/* Filling the reader's entries from arrays of numbers. */
#include "formats/matrix.h"
#include "io/sieve.h"

#include <math.h>

spf_status spfi_settle_type(spfi_reader *reader, bool is_complex)
{
    if (reader->type == SPF_TYPE_OF_FILE)
        reader->type = is_complex ? SPF_C128 : SPF_F64;
    if (is_complex && !spfi_is_complex(reader->type))
        return SPFI_MALFORMED("the values are complex, and %s would lose their imaginary parts; "
                              "read the file as c128 or c64",
                              spf_type_name(reader->type));
    return SPF_OK;
}

spf_status spfi_check_wanted(const spfi_reader *reader)
{
    const spfi_header *header = &reader->header;
    if (reader->wanted == SPFI_WANT_VECTOR && header->rows != 1 && header->cols != 1)
        return SPFI_MALFORMED("a vector has one column or one row, but this is %" PRId64
                              " x %" PRId64,
                              header->rows, header->cols);
    return SPF_OK;
}

static spf_status begin(spfi_reader *reader, spfi_header header, spfi_dtype values)
{
    SPFI_TRY(spfi_check_dimensions(header.rows, header.cols));
    SPFI_TRY(spfi_settle_type(reader, values.kind == 'c'));
    reader->header = header;
    SPFI_TRY(spfi_check_wanted(reader));
    spfi_restart_entries(reader);
    return spfi_entries_resize(&reader->entries, header.entries, reader->type,
                               spfi_holds_indices(reader), false);
}

spf_status spfi_begin_triplets(spfi_reader *reader, int64_t rows, int64_t cols, int64_t count,
                               spfi_dtype values)
{
    return begin(reader, (spfi_header){.indices = 2, .rows = rows, .cols = cols, .entries = count},
                 values);
}

static spf_status add_value(spfi_reader *reader, int64_t row, int64_t column, spf_complex value)
{
    const spfi_value_type *type = spfi_value_type_of(reader->type);
    spfi_entries *e = &reader->entries;
    for (int part = 0; part < type->parts; part++) {
        const double number = part == 0 ? value.re : value.im;
        if (isinf(type->round(number)) && !isinf(number))
            return SPFI_MALFORMED("the value %g at (%" PRId64 ", %" PRId64 "), counting from 0, "
                                  "overflows float; read the file as %s",
                                  number, row, column, spf_type_name(type->wide));
        type->set(e->values, e->count * type->parts + part, number);
    }
    e->count++;
    return SPF_OK;
}

spf_status spfi_add_triplet(spfi_reader *reader, int64_t row, int64_t column, spf_complex value)
{
    const spfi_header *header = &reader->header;
    spfi_entries *e = &reader->entries;
    if (row < 0 || row >= header->rows || column < 0 || column >= header->cols)
        return SPFI_MALFORMED("the entry (%" PRId64 ", %" PRId64 "), counting from 0, is outside "
                              "the %" PRId64 " x %" PRId64 " matrix",
                              row, column, header->rows, header->cols);
    e->rows[e->count] = (int32_t)row;
    e->columns[e->count] = (int32_t)column;
    return add_value(reader, row, column, value);
}

spf_status spfi_take_dense(spfi_reader *reader, spfi_numbers values, int64_t rows, int64_t cols,
                           spf_order order)
{
    const int64_t count = spfi_saturating(rows, cols, 0);
    SPFI_TRY(
        begin(reader, (spfi_header){.rows = rows, .cols = cols, .entries = count}, values.dtype));
    for (int64_t j = 0; reader->entries.count < count; j++) {
        for (int64_t i = 0; i < rows; i++) {
            const int64_t place = order == SPF_ROW_MAJOR ? i * cols + j : j * rows + i;
            SPFI_TRY(add_value(reader, i, j, spfi_value_at(values, place)));
        }
    }
    return SPF_OK;
}
