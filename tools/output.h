/* The command's output files. They follow the rules of the library's writer: a file is replaced
 * only once it is complete, and "-" and /dev/stdout are standard output. */
#ifndef SPARSEFMT_TOOLS_OUTPUT_H
#define SPARSEFMT_TOOLS_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

/* Whether the path, which may be NULL, is a name of standard output. */
bool output_is_stdout(const char *path);

/* Whether two paths, which may be NULL, are one name, one file, or both standard output. */
bool output_is_same(const char *path, const char *other);

/* The path as a message gives it. */
const char *output_name(const char *path);

/* Call this just before the library writes to `path`. A signal that ends the command then removes
 * the partial file first. */
void output_guard(const char *path);

/* Finds out before a long run whether `path` can be written, and leaves it as it is. Returns an
 * exit code. */
int output_check(const char *path);

/* The same for a picture, whose name must have that extension or none. This also saves a matrix
 * that was named as the output by mistake. */
int output_check_picture(const char *path, const char *extension);

/* Writes what `print` puts on the stream. Returns an exit code. */
int output_write(const char *path, void (*print)(FILE *stream, const void *data), const void *data);

#endif
