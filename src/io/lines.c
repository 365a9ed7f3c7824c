/* The lines that hold entries. Parsing only notices that something is wrong; the cause is worked
 * out afterwards, off the fast path. */
#include "io/reader.h"

#include <string.h>

static bool word_has(const char *word, char c)
{
    return memchr(word, c, (size_t)(spfi_word_end(word) - word)) != NULL;
}

static const char *hint_at_field(const spfi_header *header, int listed_parts)
{
    if (header->is_edge_list)
        return " (every edge has as many as the first)";
    if (header->field == SPFI_PATTERN)
        return listed_parts > 0 ? " (the banner says pattern)" : "";
    if (header->field == SPFI_COMPLEX_FIELD)
        return listed_parts == 1 ? " (the banner says complex)" : "";
    return listed_parts == 2 ? " (if the values are complex, the banner must say so)" : "";
}

static spf_status refuse_fields(const spfi_header *header, const char *line)
{
    static const char *const forms[3][3] = {
        {"", "value", "real imaginary"},
        {"row", "row value", "row real imaginary"},
        {"row column", "row column value", "row column real imaginary"}};
    const int parts = spfi_listed_parts(header);
    const int found = spfi_count_words(line);
    return SPFI_MALFORMED("%s: expected '%s', but the line has %d field%s%s",
                          found > header->indices + parts ? "extra fields" : "missing fields",
                          forms[spfi_min(header->indices, 2)][parts], found, found == 1 ? "" : "s",
                          hint_at_field(header, found - header->indices));
}

static spf_status refuse_index(const spfi_header *header, const char *line, const char *word,
                               int axis)
{
    const char *name = axis == 0 ? "row" : "column";
    const spfi_quote quote = spfi_quote_word(word);
    int64_t index = 0;
    if (spfi_ends_line(*word))
        return refuse_fields(header, line);
    if (header->is_edge_list && *word == ',')
        return SPFI_MALFORMED("a field is empty");
    if (spfi_scan_count(word + (*word == '-'), &index) == NULL)
        return SPFI_MALFORMED("the %s index '%s' is not a plain whole number%s", name, quote.text,
                              word_has(word, ',') || word_has(word, ';')
                                  ? "; fields are separated by spaces or tabs"
                                  : "");
    if (header->is_edge_list && index == 0 && !header->zero_based)
        return SPFI_MALFORMED("there is a node 0, but the nodes were said to count from 1");
    if (header->is_edge_list && *word == '-')
        return SPFI_MALFORMED("the node %s is negative", quote.text);
    if (header->is_edge_list)
        return SPFI_FAIL(SPF_ERROR_SIZE_LIMIT,
                         "the node %s is past the limit of %d nodes; number them without gaps",
                         quote.text, INT32_MAX);
    if (index == 0 && !header->zero_based)
        return SPFI_MALFORMED("the %s index is 0, but Matrix Market counts from 1 (zero-based?)",
                              name);
    return SPFI_MALFORMED("the %s index %s is outside the matrix's %" PRId64 " %ss", name,
                          quote.text, axis == 0 ? header->rows : header->cols, name);
}

/* As NumPy, MATLAB, C++ and Fortran print one: 3+4j, 3+4i or (3,4). */
static bool looks_complex(const char *word, bool starts_with_number)
{
    const char last = spfi_word_end(word)[-1];
    return *word == '(' || (starts_with_number && (last == 'i' || last == 'j'));
}

spf_status spfi_refuse_number(const spfi_reader *reader, const char *word)
{
    const spfi_quote quote = spfi_quote_word(word);
    const char *end = word;
    double value = 0;
    const spfi_scan_result as_double = spfi_scan_real(&reader->powers, &end, SPF_F64, &value);
    if (looks_complex(word, as_double != SPFI_NOT_A_NUMBER))
        return SPFI_MALFORMED("the value '%s' is not a number; a complex Matrix Market file lists "
                              "the real and imaginary parts as two plain numbers",
                              quote.text);
    if (reader->header.is_edge_list && *word == ',')
        return SPFI_MALFORMED("a field is empty");
    if (word_has(word, ','))
        return SPFI_MALFORMED("the value '%s' has a comma (a decimal comma?); write a point, and "
                              "no separators between thousands",
                              quote.text);
    if (as_double == SPFI_NOT_A_NUMBER || !spfi_ends_word(*end))
        return SPFI_MALFORMED("the value '%s' is not a number", quote.text);
    if (as_double == SPFI_OVERFLOWS)
        return SPFI_MALFORMED("the value %s overflows double", quote.text);
    return SPFI_MALFORMED("the value %s overflows float; read the file as %s", quote.text,
                          spf_type_name(spfi_value_type_of(reader->type)->wide));
}

/* Reads the number at *cursor as a `real` type, and moves that to the next word. */
SPFI_INLINE spf_status parse_part(const spfi_reader *reader, spf_type real, const char *line,
                                  const char **cursor, double *value)
{
    const char *end = *cursor;
    if (spfi_scan_real(&reader->powers, &end, real, value) != SPFI_SCANNED || !spfi_ends_word(*end))
        return spfi_ends_line(**cursor) ? refuse_fields(&reader->header, line)
                                        : spfi_refuse_number(reader, *cursor);
    *cursor = spfi_skip_blanks(end);
    return SPF_OK;
}

/* Adds the entry whose first word is at *cursor, and moves that to the end of the line. */
SPFI_INLINE spf_status parse_entry(const spfi_reader *reader, const spfi_value_type *type,
                                   const char **cursor, spfi_entries *entries)
{
    const spfi_header *header = &reader->header;
    const char *line = *cursor;
    const char *p = line;
    const int64_t base = !header->zero_based;
    int64_t index[2] = {base, base};
    spf_complex value = {1, 0};
    for (int axis = 0; axis < header->indices; axis++) {
        const char *end = spfi_scan_count(p, &index[axis]);
        if (end == NULL ||
            (uint64_t)(index[axis] - base) >= (uint64_t)(axis ? header->cols : header->rows))
            return refuse_index(header, line, p, axis);
        p = spfi_skip_blanks(end);
    }
    if (header->field != SPFI_PATTERN)
        SPFI_TRY(parse_part(reader, type->real, line, &p, &value.re));
    if (header->field == SPFI_COMPLEX_FIELD)
        SPFI_TRY(parse_part(reader, type->real, line, &p, &value.im));
    if (!spfi_ends_line(*p))
        return refuse_fields(header, line);
    if (header->symmetry == SPF_FILE_SKEW_SYMMETRIC && header->indices > 0 &&
        index[0] == index[1] && !spfi_scalar_is(value, 0))
        return SPFI_MALFORMED("a skew-symmetric matrix cannot have a nonzero on its diagonal");
    entries->rows[entries->count] = (int32_t)(index[0] - base);
    entries->columns[entries->count] = (int32_t)(index[1] - base);
    type->set(entries->values, entries->count * type->parts, value.re);
    if (type->parts > 1)
        type->set(entries->values, 2 * entries->count + 1, value.im);
    entries->count++;
    *cursor = p;
    return SPF_OK;
}

spf_status spfi_parse_lines(const spfi_reader *reader, spfi_text text, spfi_entries *entries,
                            int64_t *lines)
{
    const spfi_value_type *type = spfi_value_type_of(reader->type);
    /* Local copies, so that threads share no cache line that they write. */
    spfi_entries found = *entries;
    spf_status status = SPF_OK;
    int64_t passed = 0;
    for (const char *line = text.begin; line < text.end; passed++) {
        const char *p = spfi_skip_blanks(line);
        if (spfi_starts_comment(*p)) {
            p = spfi_line_end(p);
        } else if (!spfi_ends_line(*p)) {
            found.lines[found.count] = passed;
            status = parse_entry(reader, type, &p, &found);
        }
        if (spfi_line_end(p) - line > SPFI_MAX_LINE)
            status = spfi_refuse_long_line();
        if (status != SPF_OK)
            break;
        line = spfi_next_line(p);
    }
    *entries = found;
    *lines = passed;
    return status;
}
