#include "describe.h"

#include "printable.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LINE_WIDTH = 80 };

number_text describe_count(int64_t count)
{
    char digits[24];
    number_text result = {""};
    char *to = result.text;
    const int length = snprintf(digits, sizeof digits, "%" PRId64, count);
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *to++ = ',';
        *to++ = digits[i];
    }
    return result;
}

number_text describe_bytes(int64_t bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};
    number_text result;
    double amount = (double)bytes;
    int unit = 0;
    for (; amount >= 999.5; unit++)
        amount /= 1000;
    snprintf(result.text, sizeof result.text, "%.3g %s", amount, units[unit]);
    return result;
}

number_text describe_seconds(double seconds)
{
    static const char *const units[] = {"s", "ms", "us"};
    number_text result;
    int unit = 0;
    for (; seconds < 0.9995 && unit < 2; unit++)
        seconds *= 1000;
    snprintf(result.text, sizeof result.text, "%.*f %s", (seconds < 99.95) + (seconds < 9.995),
             seconds, units[unit]);
    return result;
}

number_text describe_share(double share)
{
    number_text result;
    if (share > 0 && share < 0.001)
        return (number_text){"<0.1%"};
    if (share > 0.999 && share < 1)
        return (number_text){">99.9%"};
    snprintf(result.text, sizeof result.text, "%.1f%%", 100 * share);
    return result;
}

int describe_bar(double share, int width)
{
    const int marks = (int)ceil(share * width);
    for (int i = 0; i < marks; i++)
        putchar('#');
    return marks;
}

void describe_wrapped(FILE *stream, const char *lead, const char *text)
{
    const size_t indent = strlen(lead);
    for (; *text != '\0'; lead = "") {
        size_t length = strcspn(text, " ");
        for (size_t next = length; indent + next <= LINE_WIDTH && text[length] != '\0';) {
            next += 1 + strcspn(text + next + 1, " ");
            length = indent + next <= LINE_WIDTH ? next : length;
        }
        fprintf(stream, "%-*s%.*s\n", (int)indent, lead, (int)length, text);
        text += length + (text[length] == ' ');
    }
}

matrix_shape shape_of(const spf_matrix *a)
{
    return (matrix_shape){spf_matrix_rows(a), spf_matrix_cols(a), spf_matrix_nnz(a),
                          spf_matrix_type(a)};
}

void describe_shape(const char *name, matrix_shape a)
{
    describe_shape_to(stdout, name, a);
}

void describe_shape_to(FILE *stream, const char *name, matrix_shape a)
{
    fprintf(stream, "%s: %s x %s, %s %s\n",
            strcmp(name, "-") == 0 ? "standard input" : printable(name).text,
            describe_count(a.rows).text, describe_count(a.cols).text,
            describe_count(a.entries).text, a.entries == 1 ? "entry" : "entries");
}

void describe_begin_json(json_writer *json, const char *name, matrix_shape a)
{
    json_begin_object(json, NULL);
    json_string(json, "matrix", name);
    json_integer(json, "rows", a.rows);
    json_integer(json, "cols", a.cols);
    json_integer(json, "entries", a.entries);
    json_string(json, "type", spf_type_name(a.type));
}
