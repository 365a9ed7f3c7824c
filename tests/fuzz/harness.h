/* What the readers' fuzz targets share. Each stores its input as a file, and has that read. */
#ifndef TESTS_FUZZ_HARNESS_H
#define TESTS_FUZZ_HARNESS_H

#include <sparsefmt.h>

#include <stdbool.h>
#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void require(bool condition);

/* The file, empty and open for writing; and the file with these contents. */
FILE *new_input(void);
void store_input(const char *prefix, const uint8_t *data, size_t size);

/* Reads the file as a block and as a matrix, in a type that `variant` picks. A refusal must name
 * the file, and a matrix that is accepted must come back the same from being written and read. */
int read_input(size_t variant, spf_file_options options);

#endif
