/* AMGX's systems. A comment such as "%%AMGX 2 2 diagonal rhs solution" gives the block size and
 * says what follows the entries: the diagonal blocks, b, and a first guess. Each vector may have
 * its length before it. */
#include "io/reader.h"

#include <stdlib.h>

static bool is_word(const char *p, const char *lower_case)
{
    const int length = spfi_match(p, lower_case);
    return length > 0 && spfi_ends_word(p[length]);
}

void spfi_note_amgx(spfi_header *header, const char *comment)
{
    spfi_appendix *appendix = &header->appendix;
    if (header->indices != 2 || !(is_word(comment, "%%amgx") || is_word(comment, "%%nvamg")))
        return;
    for (const char *p = comment; !spfi_ends_line(*p); p = spfi_skip_blanks(spfi_word_end(p))) {
        int64_t size = 0;
        appendix->diagonal |= is_word(p, "diagonal");
        appendix->rhs |= is_word(p, "rhs");
        appendix->solution |= is_word(p, "solution");
        header->zero_based |= is_word(p, "base0");
        if (spfi_scan_count(p, &size) != NULL)
            appendix->block_size = size;
    }
}

/* Appends every number that is left, as a double, up to one more than `most`. */
static spf_status read_numbers(spfi_reader *reader, int64_t most, spfi_bytes *numbers)
{
    const spf_type real = spfi_value_type_of(reader->type)->real;
    for (const char *p = NULL;; spfi_pass_line(reader)) {
        SPFI_TRY(spfi_peek_data(reader, &p));
        if (p == NULL || numbers->size / (int64_t)sizeof(double) > most)
            return SPF_OK;
        for (; !spfi_ends_line(*p); p = spfi_skip_blanks(p)) {
            const char *word = p;
            double value = 0;
            if (spfi_scan_real(&reader->powers, &p, real, &value) != SPFI_SCANNED ||
                !spfi_ends_word(*p))
                return spfi_refuse_number(reader, word);
            SPFI_TRY(spfi_bytes_append(numbers, &value, sizeof value));
        }
    }
}

static spf_status add_diagonal(spfi_reader *reader, spfi_numbers values, int64_t block)
{
    const int64_t count = reader->header.rows * block;
    SPFI_TRY(spfi_entries_resize(&reader->entries, reader->entries.count + count, reader->type,
                                 true, false));
    for (int64_t k = 0; k < count; k++) {
        const int64_t row = k / block;
        SPFI_TRY(
            spfi_add_triplet(reader, row, row - row % block + k % block, spfi_value_at(values, k)));
    }
    return SPF_OK;
}

static spf_status take_appendix(spfi_reader *reader, spfi_bytes *numbers)
{
    const spfi_header header = reader->header;
    const spfi_appendix has = header.appendix;
    const int parts = header.field == SPFI_COMPLEX_FIELD ? 2 : 1;
    const int64_t block = spfi_max(has.block_size, 1);
    if (has.diagonal && (header.symmetry != SPF_FILE_GENERAL || header.rows != header.cols ||
                         header.rows % block != 0))
        return SPFI_MALFORMED("AMGX's separate diagonal needs a square, general matrix of whole "
                              "blocks");
    const int64_t diagonal = has.diagonal ? header.rows * block * parts : 0;
    const int64_t vectors = has.rhs + has.solution;
    const int64_t least = spfi_saturating(vectors * parts, header.rows, diagonal);
    SPFI_TRY(read_numbers(reader, spfi_saturating(vectors, 1, least), numbers));
    reader->line--;

    const double *found = (const double *)(void *)numbers->data;
    const int64_t count = numbers->size / (int64_t)sizeof *found;
    const bool wants_rhs = has.rhs && reader->wanted != SPFI_WANT_MATRIX;
    if (count == 0 && diagonal == 0 && !wants_rhs)
        return SPF_OK;
    const bool has_lengths = vectors > 0 && found != NULL && count > diagonal &&
                             found[diagonal] == spfi_scalar_in(reader->type, (double)header.rows);
    if (count - least != (has_lengths ? vectors : 0))
        return SPFI_MALFORMED("AMGX's header announces %" PRId64 " numbers after the entries%s, "
                              "but the file holds %s",
                              least, has_lengths ? ", besides the vectors' lengths" : "",
                              count > least + has_lengths * (vectors - 1) ? "more" : "fewer");
    spfi_numbers values = {numbers->data,
                           spfi_dtype_of(parts > 1 ? SPF_C128 : SPF_F64, SPFI_HOST_IS_BIG_ENDIAN)};
    if (!wants_rhs)
        return diagonal > 0 ? add_diagonal(reader, values, block) : SPF_OK;
    if (count > 0)
        values.bytes += (diagonal + has_lengths) * (int64_t)sizeof *found;
    return spfi_take_dense(reader, values, header.rows, 1, SPF_COLUMN_MAJOR);
}

spf_status spfi_read_appendix(spfi_reader *reader)
{
    spfi_bytes numbers = {0};
    const spf_status status = take_appendix(reader, &numbers);
    free(numbers.data);
    return status;
}
