/* A Matrix Market file, with its banner and its size line. */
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
    keyword keywords[9];
} qualifier;

enum { OBJECT, FORMAT, FIELD, SYMMETRY, QUALIFIERS };

static const qualifier qualifiers[QUALIFIERS] = {
    [OBJECT] = {"object", "matrix or vector", {{"matrix", 2}, {"vector", 1}}},
    [FORMAT] = {"format", "coordinate or array", {{"coordinate", true}, {"array", false}}},
    [FIELD] = {"field",
               "real, double, complex, integer or pattern",
               {{"real", SPFI_REAL},
                {"double", SPFI_REAL},
                {"float", SPFI_REAL},
                {"integer", SPFI_REAL},
                {"unsigned-integer", SPFI_REAL},
                {"pattern", SPFI_PATTERN},
                {"complex", SPFI_COMPLEX_FIELD}}},
    [SYMMETRY] = {"symmetry",
                  "general, symmetric, skew-symmetric or hermitian",
                  {{"general", SPF_FILE_GENERAL},
                   {"unsymmetric", SPF_FILE_GENERAL},
                   {"asymmetric", SPF_FILE_GENERAL},
                   {"nonsymmetric", SPF_FILE_GENERAL},
                   {"non-symmetric", SPF_FILE_GENERAL},
                   {"symmetric", SPF_FILE_SYMMETRIC},
                   {"hermitian", SPF_FILE_HERMITIAN},
                   {"skew-symmetric", SPF_FILE_SKEW_SYMMETRIC}}}};

/* What follows "%%MatrixMarket" in a comment line, or NULL if it is no banner. */
static const char *after_banner_mark(const char *p)
{
    while (*p == '%')
        p++;
    p = spfi_skip_blanks(p);
    const int length = spfi_match(p, "matrixmarket");
    return length > 0 && spfi_ends_word(p[length]) ? p + length : NULL;
}

bool spfi_is_banner(const char *word)
{
    return *word == '%' && after_banner_mark(word) != NULL;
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
    if (values[SYMMETRY] == SPF_FILE_HERMITIAN && values[FIELD] != SPFI_COMPLEX_FIELD)
        values[SYMMETRY] = SPF_FILE_SYMMETRIC;
    *dimensions = values[OBJECT];
    header->indices = values[FORMAT] ? *dimensions : 0;
    header->field = (spfi_field)values[FIELD];
    header->symmetry = (spf_file_symmetry)values[SYMMETRY];
    if (header->field == SPFI_PATTERN && header->indices == 0)
        return SPFI_MALFORMED("an array cannot be a pattern");
    if (*dimensions == 1 && header->symmetry != SPF_FILE_GENERAL)
        return SPFI_MALFORMED("a vector's symmetry must be general");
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
    if (header->symmetry == SPF_FILE_GENERAL)
        return n * header->cols;
    return n * (header->symmetry == SPF_FILE_SKEW_SYMMETRIC ? n - 1 : n + 1) / 2;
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
    if (header->symmetry != SPF_FILE_GENERAL && header->rows != header->cols)
        return SPFI_MALFORMED(
            "a symmetric, skew-symmetric or Hermitian matrix must be square, not %" PRId64
            " x %" PRId64,
            header->rows, header->cols);
    if (listed)
        return parse_size(&p, "entries", &header->entries);
    header->entries = values_in_array(header);
    return SPF_OK;
}

static spf_status read_header(spfi_reader *reader)
{
    spfi_header *header = &reader->header;
    const char *p = after_banner_mark(spfi_skip_blanks(reader->unread.begin));
    int dimensions = 0;
    SPFI_TRY(parse_banner(p, header, &dimensions));
    SPFI_TRY(spfi_settle_type(reader, header->field == SPFI_COMPLEX_FIELD));
    do {
        spfi_pass_line(reader);
        SPFI_TRY(spfi_peek_line(reader, &p));
        if (p == NULL)
            return SPFI_MALFORMED("the file ends before its size line");
        spfi_note_amgx(header, p);
    } while (!spfi_holds_data(p));
    SPFI_TRY(parse_sizes(p, dimensions, header));
    if (!header->appendix.rhs)
        SPFI_TRY(spfi_check_wanted(reader));
    spfi_pass_line(reader);
    return SPF_OK;
}

spf_status spfi_read_matrix_market(spfi_reader *reader)
{
    reader->header.reports_progress = true;
    SPFI_TRY(read_header(reader));
    SPFI_TRY(spfi_read_entries(reader));
    return spfi_has_appendix(&reader->header) ? spfi_read_appendix(reader) : SPF_OK;
}
