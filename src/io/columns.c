/* Plain columns of numbers, as spreadsheets, numpy.savetxt and Fortran programs write them. The
 * first line of numbers shows what separates them. */
#include "io/reader.h"

#include <stdlib.h>

typedef struct {
    spfi_reader *reader;
    char separator; /* ',' or ';', or ' ' for blanks */
    bool quoted;    /* the first number, and so every one */
    int64_t rows, cols;
    int64_t first_empty_row; /* its line, or 0 */
    spfi_bytes values;       /* doubles, by rows, rounded to the reader's type */
    /* Whether every line so far could also be one number with a decimal comma. */
    bool ambiguous;
} table;

static bool ends_field(char c)
{
    return spfi_ends_word(c) || c == ',' || c == ';';
}

/* What spreadsheets and statistics programs write for a value that they lack. */
static bool is_missing_value(const char *p)
{
    static const char *const words[] = {"#n/a",   "#div/0!", "#value!", "#ref!", "#num!", "#name?",
                                        "#null!", "n/a",     "na",      "null",  "none"};
    for (size_t i = 0; i < SPFI_COUNT(words); i++) {
        const int length = spfi_match(p, words[i]);
        if (length > 0 && ends_field(p[length]))
            return true;
    }
    return false;
}

bool spfi_holds_field(const char *p)
{
    return spfi_holds_data(p) || (*p == '#' && is_missing_value(p));
}

/* Outside quotes. */
static bool line_has(const char *p, char c)
{
    for (bool quoted = false; quoted ? !spfi_ends_line(*p) : spfi_holds_data(p); p++) {
        quoted ^= *p == '"';
        if (*p == c && !quoted)
            return true;
    }
    return false;
}

static bool starts_name(const char *p)
{
    static const char MINUS_SIGN[] = "\xe2\x88\x92";
    const bool is_letter = (unsigned)((*p | ('a' - 'A')) - 'a') < 26 ||
                           ((unsigned char)*p > 127 && spfi_match(p, MINUS_SIGN) == 0);
    return (is_letter || spfi_is_one_of(*p, "\"'_")) && !is_missing_value(p);
}

static bool is_number(const spfi_reader *reader, const char *p)
{
    double value = 0;
    p += *p == '"';
    return spfi_scan_real(&reader->powers, &p, SPF_F64, &value) != SPFI_NOT_A_NUMBER &&
           (ends_field(*p) || *p == '"');
}

/* A name such as "load 1" may hold blanks, if it is quoted or something else separates names. */
bool spfi_is_heading(const spfi_reader *reader, const char *word)
{
    const bool has_separators =
        *word == '"' || line_has(word, ',') || line_has(word, ';') || line_has(word, '\t');
    for (const char *p = word; !spfi_ends_line(*p); p++)
        if ((p == word || spfi_is_one_of(p[-1], has_separators ? ",;\t" : " ")) &&
            is_number(reader, spfi_skip_blanks(p)))
            return false;
    return starts_name(word);
}

static bool could_be_decimal_comma(const char *p)
{
    p += *p == '-' || *p == '+';
    while (spfi_is_digit(*p))
        p++;
    return *p == ',' && spfi_is_digit(p[1]) && !line_has(p, '.');
}

static spf_status refuse_field(const table *t, const char *field)
{
    char word[256 + SPFI_SCAN_PADDING] = "";
    size_t length = 0;
    for (; length < 255 && !spfi_ends_word(field[length]) && field[length] != t->separator;
         length++)
        word[length] = field[length];
    word[length] = '\n';
    return length == 0 ? SPFI_MALFORMED("a field is empty") : spfi_refuse_number(t->reader, word);
}

/* Adds the number at *cursor, and moves that to the next field or the end of the line. */
static spf_status parse_field(table *t, const char **cursor)
{
    const spfi_reader *reader = t->reader;
    const char *p = *cursor + t->quoted;
    double value = 0;
    if ((**cursor == '"') != t->quoted)
        return SPFI_MALFORMED("only some fields are quoted; if they are row names, leave them out");
    if (spfi_scan_real(&reader->powers, &p, spfi_value_type_of(reader->type)->real, &value) !=
            SPFI_SCANNED ||
        (t->quoted && *p++ != '"') || !(spfi_ends_word(*p) || *p == t->separator))
        return refuse_field(t, *cursor);
    p = spfi_skip_blanks(p);
    if (t->separator != ' ' && spfi_holds_data(p) && *p != t->separator)
        return SPFI_MALFORMED("both '%c' and blanks separate the numbers%s", t->separator,
                              t->separator == ',' ? " (a decimal comma?); write a point" : "");
    *cursor = spfi_skip_blanks(p + (*p == t->separator));
    return spfi_bytes_append(&t->values, &value, sizeof value);
}

static spf_status parse_row(table *t, const char *p)
{
    int64_t fields = 0;
    /* A spreadsheet ends with rows of bare separators where cells were once used. */
    if (t->rows > 0 && spfi_ends_line(p[strspn(p, ",; \t")])) {
        t->first_empty_row = t->first_empty_row != 0 ? t->first_empty_row : t->reader->line;
        return SPF_OK;
    }
    if (t->first_empty_row != 0) {
        t->reader->line = t->first_empty_row;
        return SPFI_MALFORMED("a row is empty");
    }
    t->ambiguous &= could_be_decimal_comma(p);
    for (; spfi_holds_field(p); fields++)
        SPFI_TRY(parse_field(t, &p));
    if (t->rows++ == 0)
        t->cols = fields;
    if (fields != t->cols)
        return SPFI_MALFORMED(
            "the line has %" PRId64 " number%s, but those before it have %" PRId64 "%s", fields,
            fields == 1 ? "" : "s", t->cols, t->separator == ',' ? " (a decimal comma?)" : "");
    return SPF_OK;
}

static spf_status peek_row(spfi_reader *reader, const char **word)
{
    for (;; spfi_pass_line(reader)) {
        SPFI_TRY(spfi_peek_line(reader, word));
        if (*word == NULL || spfi_holds_field(*word))
            return SPF_OK;
    }
}

static spf_status find_first_row(table *t, const char **word)
{
    spfi_reader *reader = t->reader;
    SPFI_TRY(peek_row(reader, word));
    if (*word != NULL && spfi_match(*word, ",") + spfi_match(*word, "\"\",") > 0)
        return SPFI_MALFORMED("the first field is empty; if that column holds row names, as pandas "
                              "and R write them, leave it out");
    if (*word != NULL && spfi_is_heading(reader, *word)) {
        t->ambiguous = !line_has(*word, ',');
        spfi_pass_line(reader);
        SPFI_TRY(peek_row(reader, word));
    }
    if (*word == NULL)
        return SPFI_MALFORMED("the file ends before its first number");
    t->separator = *(line_has(*word, ';') ? ";" : line_has(*word, ',') ? "," : " ");
    t->quoted = **word == '"';
    return SPF_OK;
}

static spf_status read_rows(table *t)
{
    spfi_reader *reader = t->reader;
    const char *word = NULL;
    SPFI_TRY(find_first_row(t, &word));
    const int64_t first_line = reader->line;
    while (word != NULL) {
        SPFI_TRY(parse_row(t, word));
        spfi_pass_line(reader);
        SPFI_TRY(peek_row(reader, &word));
    }
    reader->line = first_line;
    if (t->ambiguous && t->cols == 2)
        return SPFI_MALFORMED("each line could be two numbers, or one with a decimal comma; write "
                              "points, or put a space after the commas");
    const spfi_numbers values = {t->values.data, spfi_dtype_of(SPF_F64, SPFI_HOST_IS_BIG_ENDIAN)};
    return spfi_take_dense(reader, values, t->rows, t->cols, SPF_ROW_MAJOR);
}

spf_status spfi_read_columns(spfi_reader *reader)
{
    table t = {.reader = reader, .ambiguous = true};
    SPFI_TRY(spfi_settle_type(reader, false));
    const spf_status status = read_rows(&t);
    free(t.values.data);
    return status;
}
