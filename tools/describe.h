/* Numbers, prose and a matrix's shape, as the subcommands report them. */
#ifndef SPARSEFMT_TOOLS_DESCRIBE_H
#define SPARSEFMT_TOOLS_DESCRIBE_H

#include "json.h"

#include <sparsefmt.h>

typedef struct {
    char text[32];
} number_text;

/* "1,234,567". */
number_text describe_count(int64_t count);

/* "512 B" or "1.23 GB". */
number_text describe_bytes(int64_t bytes);

/* "512 us", "1.23 ms" or "45.6 s". */
number_text describe_seconds(double seconds);

/* "12.5%". Only none or all is "0.0%" or "100.0%": next to them are "<0.1%" and ">99.9%". */
number_text describe_share(double share);

/* Prints that share of `width` marks, rounded up, and returns their number. */
int describe_bar(double share, int width);

/* Prints `lead` and the text, in lines of up to 80 columns that are indented as far as the first.
 */
void describe_wrapped(FILE *stream, const char *lead, const char *text);

typedef struct {
    int64_t rows, cols, entries;
    spf_type type;
} matrix_shape;

matrix_shape shape_of(const spf_matrix *a);

/* Prints "name: 3 x 3, 7 entries" as a line. */
void describe_shape(const char *name, matrix_shape a);
void describe_shape_to(FILE *stream, const char *name, matrix_shape a);

/* Opens the outermost object with `matrix`, `rows`, `cols`, `entries` and `type`. */
void describe_begin_json(json_writer *json, const char *name, matrix_shape a);

#endif
