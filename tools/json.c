#include "json.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The length of the UTF-8 character at `s`, or 0 if it is malformed, overlong or a surrogate. */
static int character_length(const unsigned char *s)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (s[0] < 0x80)
        return 1;
    if (s[0] < 0xc0 || s[0] > 0xf4)
        return 0;
    const int length = 2 + (s[0] >= 0xe0) + (s[0] >= 0xf0);
    uint32_t code = s[0] & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if ((s[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (s[i] & 0x3fU);
    }
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < least[length] || code > 0x10ffff || surrogate ? 0 : length;
}

static void put_quoted(const char *text)
{
    putchar('"');
    for (const unsigned char *s = (const unsigned char *)text; *s != 0;) {
        const int length = character_length(s);
        if (length == 0)
            fputs("\\ufffd", stdout);
        else if (*s == '"' || *s == '\\')
            printf("\\%c", *s);
        else if (*s < ' ')
            printf("\\u%04x", *s);
        else
            fwrite(s, 1, (size_t)length, stdout);
        s += length > 0 ? length : 1;
    }
    putchar('"');
}

static void begin_value(json_writer *json, const char *key)
{
    if (json->depth > 0)
        printf("%s\n%*s", json->needs_comma ? "," : "", 2 * json->depth, "");
    if (key != NULL) {
        put_quoted(key);
        fputs(": ", stdout);
    }
    json->needs_comma = true;
}

static void open_bracket(json_writer *json, const char *key, char bracket)
{
    begin_value(json, key);
    putchar(bracket);
    json->depth++;
    json->needs_comma = false;
}

static void close_bracket(json_writer *json, char bracket)
{
    json->depth--;
    if (json->needs_comma)
        printf("\n%*s", 2 * json->depth, "");
    printf("%c%s", bracket, json->depth == 0 ? "\n" : "");
    json->needs_comma = true;
}

void json_begin_object(json_writer *json, const char *key)
{
    open_bracket(json, key, '{');
}

void json_end_object(json_writer *json)
{
    close_bracket(json, '}');
}

void json_begin_array(json_writer *json, const char *key)
{
    open_bracket(json, key, '[');
}

void json_end_array(json_writer *json)
{
    close_bracket(json, ']');
}

void json_string(json_writer *json, const char *key, const char *value)
{
    begin_value(json, key);
    if (value != NULL)
        put_quoted(value);
    else
        fputs("null", stdout);
}

void json_number(json_writer *json, const char *key, double value)
{
    char text[32] = "null";
    for (int digits = 15; digits <= 17 && isfinite(value); digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    begin_value(json, key);
    fputs(text, stdout);
}

void json_integer(json_writer *json, const char *key, int64_t value)
{
    begin_value(json, key);
    printf("%" PRId64, value);
}

void json_bool(json_writer *json, const char *key, bool value)
{
    begin_value(json, key);
    fputs(value ? "true" : "false", stdout);
}
