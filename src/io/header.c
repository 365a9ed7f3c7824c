/* The banner and the size line, and saying what a file is when it has neither. */
#include "formats/matrix.h"
#include "io/reader.h"

#include <string.h>

typedef struct {
    const char *word;
    int value;
} keyword;

/* One word of the banner. */
typedef struct {
    const char *name, *expected;
    keyword keywords[7];
} qualifier;

enum { OBJECT, FORMAT, FIELD, SYMMETRY, QUALIFIERS };

static const qualifier qualifiers[QUALIFIERS] = {
    [OBJECT] = {"object", "matrix or vector", {{"matrix", 2}, {"vector", 1}}},
    [FORMAT] = {"format", "coordinate or array", {{"coordinate", true}, {"array", false}}},
    [FIELD] = {"field",
               "real, double, complex, integer or pattern",
               {{"real", SPFI_REAL},
                {"double", SPFI_REAL},
                {"integer", SPFI_INTEGER},
                {"unsigned-integer", SPFI_INTEGER},
                {"pattern", SPFI_PATTERN},
                {"complex", SPFI_COMPLEX_FIELD}}},
    [SYMMETRY] = {"symmetry",
                  "general, symmetric, skew-symmetric or hermitian",
                  {{"general", SPFI_GENERAL},
                   {"symmetric", SPFI_SYMMETRIC},
                   {"hermitian", SPFI_HERMITIAN},
                   {"skew-symmetric", SPFI_SKEW_SYMMETRIC}}}};

static const struct {
    int offset;
    const char *bytes, *cause;
} signatures[] = {
    {257, "ustar", "this is a tar archive; unpack it and give the .mtx file inside"},
    {0, "PK\3\4", "this is a zip archive; unpack it and give the .mtx file inside"},
    {0, "BZh", "this is compressed with bzip2, and only gzip is supported"},
    {0, "\3757zXZ", "this is compressed with xz, and only gzip is supported"},
    {0, "\x28\xb5\x2f\xfd", "this is compressed with zstd, and only gzip is supported"},
    {0, "\x1f\x8b", "this is compressed twice; run gunzip on it once"},
    {0, "MATLAB ", "this is a MATLAB file, not Matrix Market"},
    {0, "\xff\xfe", "this is UTF-16 text; save it as UTF-8 or ASCII"},
    {0, "\xfe\xff", "this is UTF-16 text; save it as UTF-8 or ASCII"}};

static bool holds_at(spfi_text text, int offset, const char *bytes)
{
    const size_t length = strlen(bytes);
    return text.end - text.begin >= offset + (int64_t)length &&
           memcmp(text.begin + offset, bytes, length) == 0;
}

static bool is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c) != NULL;
}

/* Its third line starts with a type such as RSA, followed by four counts or three. */
static bool is_harwell_boeing(spfi_text text)
{
    const char *p = text.begin;
    for (int line = 1; line < 3 && p < text.end; line++)
        p = spfi_next_line(spfi_line_end(p));
    return text.end - p > 4 && is_one_of(p[0], "RCPIQrcpiq") && is_one_of(p[1], "SUHZRsuhzr") &&
           is_one_of(p[2], "AEae") && p[3] == ' ' && spfi_count_words(p) >= 4;
}

static spf_status refuse_other_formats(spfi_text start)
{
    for (size_t i = 0; i < SPFI_COUNT(signatures); i++)
        if (holds_at(start, signatures[i].offset, signatures[i].bytes))
            return SPFI_MALFORMED("%s", signatures[i].cause);
    if (is_harwell_boeing(start))
        return SPFI_MALFORMED("this is a Harwell-Boeing or Rutherford-Boeing file; only Matrix "
                              "Market is supported");
    return SPF_OK;
}

static void pass_line(spfi_reader *reader)
{
    reader->unread.begin = spfi_next_line(spfi_line_end(reader->unread.begin));
    reader->line++;
}

/* Finds the first word of the unread line. `wanted` is what the file must not end before. */
static spf_status peek_line(spfi_reader *reader, const char *wanted, const char **word)
{
    if (reader->unread.begin == reader->unread.end)
        SPFI_TRY(spfi_source_next(&reader->source, &reader->unread));
    if (reader->unread.begin == reader->unread.end)
        return SPFI_MALFORMED("the file ends before its %s", wanted);
    if (spfi_line_end(reader->unread.begin) - reader->unread.begin > SPFI_MAX_LINE)
        return spfi_refuse_long_line();
    *word = spfi_skip_blanks(reader->unread.begin);
    return SPF_OK;
}

/* What follows "%%MatrixMarket" in a comment line, or NULL if it is no banner. */
static const char *after_banner_mark(const char *p)
{
    while (*p == '%')
        p++;
    p = spfi_skip_blanks(p);
    const int length = spfi_match(p, "matrixmarket");
    return length > 0 && spfi_ends_word(p[length]) ? p + length : NULL;
}

/* Comments may come first. Without a banner, the first of them was probably meant as one. */
static spf_status find_banner(spfi_reader *reader, const char **rest)
{
    spfi_quote first_word = {""};
    int64_t first_line = 0;
    for (bool skippable = true; skippable; pass_line(reader)) {
        const char *word = "";
        SPFI_TRY(peek_line(reader, "%%MatrixMarket banner", &word));
        if (*word == '%' && (*rest = after_banner_mark(word)) != NULL)
            return SPF_OK;
        if (first_line == 0 && !spfi_ends_line(*word)) {
            first_word = spfi_quote_word(word);
            first_line = reader->line;
        }
        skippable = *word == '%' || spfi_ends_line(*word);
    }
    reader->line = first_line;
    return SPFI_MALFORMED("the file starts with '%s', not with a banner such as "
                          "'%%%%MatrixMarket matrix coordinate real general'",
                          first_word.text);
}

static spf_status parse_qualifier(const qualifier *q, const char *word, int *value)
{
    if (spfi_ends_line(*word))
        return SPFI_MALFORMED("the banner ends before its %s (%s)", q->name, q->expected);
    for (const keyword *k = q->keywords; k->word != NULL; k++) {
        *value = k->value;
        if (word + spfi_match(word, k->word) == spfi_word_end(word))
            return SPF_OK;
    }
    return SPFI_MALFORMED("the banner's %s is '%s', where %s is expected", q->name,
                          spfi_quote_word(word).text, q->expected);
}

/* `dimensions` is 2 for a matrix and 1 for a vector. */
static spf_status parse_banner(const char *p, spfi_header *header, int *dimensions)
{
    int values[QUALIFIERS];
    p = spfi_skip_blanks(p);
    for (int i = 0; i < QUALIFIERS; i++, p = spfi_skip_blanks(spfi_word_end(p)))
        SPFI_TRY(parse_qualifier(&qualifiers[i], p, &values[i]));
    if (!spfi_ends_line(*p))
        return SPFI_MALFORMED("the banner has the extra word '%s'", spfi_quote_word(p).text);
    if (values[SYMMETRY] == SPFI_HERMITIAN && values[FIELD] != SPFI_COMPLEX_FIELD)
        values[SYMMETRY] = SPFI_SYMMETRIC;
    *dimensions = values[OBJECT];
    header->indices = values[FORMAT] ? *dimensions : 0;
    header->field = (spfi_field)values[FIELD];
    header->symmetry = (spfi_symmetry)values[SYMMETRY];
    if (header->field == SPFI_PATTERN && header->indices == 0)
        return SPFI_MALFORMED("an array cannot be a pattern");
    if (header->field == SPFI_PATTERN && header->symmetry == SPFI_SKEW_SYMMETRIC)
        return SPFI_MALFORMED("a pattern has no signs, so it cannot be skew-symmetric");
    if (*dimensions == 1 && header->symmetry != SPFI_GENERAL)
        return SPFI_MALFORMED("a vector's symmetry must be general");
    return SPF_OK;
}

static spf_status settle_type(spfi_reader *reader)
{
    const bool is_complex = reader->header.field == SPFI_COMPLEX_FIELD;
    if (reader->type == SPF_TYPE_OF_FILE)
        reader->type = is_complex ? SPF_C128 : SPF_F64;
    if (is_complex && !spfi_is_complex(reader->type))
        return SPFI_MALFORMED("the values are complex, and %s would lose their imaginary parts; "
                              "read the file as c128 or c64",
                              spf_type_name(reader->type));
    return SPF_OK;
}

static spf_status parse_size(const char **p, const char *name, int64_t *size)
{
    const char *word = spfi_skip_blanks(*p);
    *p = spfi_scan_count(word, size);
    if (*p == NULL)
        return SPFI_MALFORMED("the number of %s is '%s', which is %s", name,
                              spfi_quote_word(word).text,
                              *word == '-' ? "negative" : "not a plain whole number");
    if (*size == INT64_MAX)
        return SPFI_FAIL(SPF_ERROR_SIZE_LIMIT, "the number of %s, %s, overflows", name,
                         spfi_quote_word(word).text);
    return SPF_OK;
}

static int64_t values_in_array(const spfi_header *header)
{
    const int64_t n = header->rows;
    if (header->symmetry == SPFI_GENERAL)
        return n * header->cols;
    return n * (header->symmetry == SPFI_SKEW_SYMMETRIC ? n - 1 : n + 1) / 2;
}

static spf_status parse_sizes(const char *p, int dimensions, spfi_header *header)
{
    static const char *const forms[2][2] = {{"rows", "rows entries"},
                                            {"rows columns", "rows columns entries"}};
    const bool listed = header->indices > 0;
    const int found = spfi_count_words(p);
    if (found != dimensions + listed)
        return SPFI_MALFORMED("the size line should be '%s', but it starts with '%s' and has %d "
                              "field%s",
                              forms[dimensions - 1][listed], spfi_quote_word(p).text, found,
                              found == 1 ? "" : "s");
    header->cols = 1;
    SPFI_TRY(parse_size(&p, "rows", &header->rows));
    if (dimensions == 2)
        SPFI_TRY(parse_size(&p, "columns", &header->cols));
    SPFI_TRY(spfi_check_dimensions(header->rows, header->cols));
    if (header->symmetry != SPFI_GENERAL && header->rows != header->cols)
        return SPFI_MALFORMED(
            "a symmetric, skew-symmetric or Hermitian matrix must be square, not %" PRId64
            " x %" PRId64,
            header->rows, header->cols);
    if (listed)
        return parse_size(&p, "entries", &header->entries);
    header->entries = values_in_array(header);
    return SPF_OK;
}

spf_status spfi_read_header(spfi_reader *reader)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const char *p = "";
    int dimensions = 0;
    reader->line = 1;
    SPFI_TRY(spfi_source_next(&reader->source, &reader->unread));
    if (reader->unread.begin == reader->unread.end)
        return SPFI_MALFORMED("the file is empty");
    if (holds_at(reader->unread, 0, byte_order_mark))
        reader->unread.begin += strlen(byte_order_mark);
    if (*spfi_skip_blanks(reader->unread.begin) != '%')
        SPFI_TRY(refuse_other_formats(reader->unread));
    SPFI_TRY(find_banner(reader, &p));
    SPFI_TRY(parse_banner(p, &reader->header, &dimensions));
    SPFI_TRY(settle_type(reader));
    do {
        pass_line(reader);
        SPFI_TRY(peek_line(reader, "size line", &p));
    } while (*p == '%' || spfi_ends_line(*p));
    SPFI_TRY(parse_sizes(p, dimensions, &reader->header));
    pass_line(reader);
    return SPF_OK;
}
