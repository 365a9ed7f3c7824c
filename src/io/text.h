/* Moving through text that ends with a line end. A line ends with LF, CRLF or a bare CR. */
#ifndef SPFI_IO_TEXT_H
#define SPFI_IO_TEXT_H

#include "core/status.h"

#include <endian.h>
#include <string.h>

enum {
    SPFI_MAX_LINE = 1 << 20,
    SPFI_SCAN_PADDING = 8 /* readable bytes that must follow any text */
};

/* Whole lines. */
typedef struct {
    const char *begin, *end;
} spfi_text;

static inline bool spfi_is_digit(char c)
{
    return (unsigned)(c - '0') < 10;
}

static inline bool spfi_is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

static inline bool spfi_ends_line(char c)
{
    return c == '\n' || c == '\r';
}

static inline bool spfi_ends_word(char c)
{
    return c == ' ' || (unsigned)(c - '\t') <= '\r' - '\t';
}

static inline bool spfi_is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c) != NULL;
}

static inline bool spfi_starts_comment(char c)
{
    return c == '%' || c == '#';
}

/* Whether a line goes on at `p` with more than a comment. */
static inline bool spfi_holds_data(const char *p)
{
    return !spfi_ends_line(*p) && !spfi_starts_comment(*p);
}

static inline const char *spfi_skip_blanks(const char *p)
{
    while (spfi_is_blank(*p))
        p++;
    return p;
}

static inline const char *spfi_word_end(const char *p)
{
    while (!spfi_ends_word(*p))
        p++;
    return p;
}

static inline const char *spfi_line_end(const char *p)
{
    while (!spfi_ends_line(*p))
        p++;
    return p;
}

/* The line after the one that ends at `end`. */
static inline const char *spfi_next_line(const char *end)
{
    return end + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
}

/* Appends the digits at `p`, up to eight, to *value modulo 2^64, and returns how many there were.
 * It reads eight bytes whatever they hold, and joins neighbours into pairs, fours and then all. */
static inline int spfi_take_digits(const char *p, uint64_t *value)
{
    static const uint32_t scales[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    const uint64_t each_byte = UINT64_C(0x0101010101010101);
    uint64_t group = 0;
    memcpy(&group, p, sizeof group);
    group = le64toh(group) ^ '0' * each_byte;
    const uint64_t above_nine = (group | (group + 0x76 * each_byte)) & 0x80 * each_byte;
    const int count = above_nine != 0 ? __builtin_ctzll(above_nine) / 8 : 8;
    if (count == 0)
        return 0;
    group <<= 64 - 8 * count;
    group = (10 * group + (group >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    group = (100 * group + (group >> 16)) & UINT64_C(0x0000ffff0000ffff);
    *value = scales[count] * *value + (uint32_t)(10000 * group + (group >> 32));
    return count;
}

/* Reads a whole word of digits, with an optional +, saturating at INT64_MAX. Returns its end, or
 * NULL if the word is anything else. */
static inline const char *spfi_scan_count(const char *p, int64_t *count)
{
    uint64_t value = 0;
    if (!spfi_is_digit(*p) && (*p != '+' || !spfi_is_digit(*++p)))
        return NULL;
    for (p += spfi_take_digits(p, &value); spfi_is_digit(*p); p++)
        value = value < INT64_MAX / 10 ? 10 * value + (uint64_t)(*p - '0') : INT64_MAX;
    *count = (int64_t)value;
    return spfi_ends_word(*p) ? p : NULL;
}

/* The length of `lower_case` if the text starts with it in any letter case, and otherwise 0. */
int spfi_match(const char *text, const char *lower_case);

/* The words from `p` to the end of its line. */
int spfi_count_words(const char *p);

typedef struct {
    char text[64];
} spfi_quote;

/* The start of a word, made safe to print. */
spfi_quote spfi_quote_word(const char *word);

typedef struct {
    char text[160];
} spfi_name;

/* A string from a file, cut short and without control characters. */
spfi_name spfi_quote_name(const char *name);

#define SPFI_MALFORMED(...) SPFI_FAIL(SPF_ERROR_PARSE, __VA_ARGS__)

/* Refuses a line that is longer than SPFI_MAX_LINE. */
spf_status spfi_refuse_long_line(void);

/* Puts the file's name, and the line unless that is 0, before the message of a failure. */
spf_status spfi_locate(spf_status status, const char *name, int64_t line);

#endif
