/* The stages of reading a Matrix Market file: its header, its entries as they are listed, and the
 * matrix's triplets. A stage that fails gives only the cause, and leaves `line` at the place. */
#ifndef SPFI_IO_READER_H
#define SPFI_IO_READER_H

#include "backend/memory.h"
#include "io/decimal.h"
#include "io/source.h"

#include <sparsefmt/io.h>

typedef enum { SPFI_REAL, SPFI_INTEGER, SPFI_PATTERN, SPFI_COMPLEX_FIELD } spfi_field;
/* Only a complex file counts as Hermitian. */
typedef enum { SPFI_GENERAL, SPFI_SYMMETRIC, SPFI_SKEW_SYMMETRIC, SPFI_HERMITIAN } spfi_symmetry;

typedef struct {
    int indices; /* on each line: 2 in a matrix, 1 in a vector, and 0 in an array of either */
    spfi_field field;
    spfi_symmetry symmetry;
    int64_t rows, cols;
    int64_t entries; /* as declared: never trusted */
} spfi_header;

/* Zero-based triplets on the host. An array has only values until it is expanded. */
typedef struct {
    int64_t count;
    int32_t *rows, *columns;
    void *values;
    int64_t *lines; /* where each was found, if that is wanted */
} spfi_entries;

typedef struct {
    const spf_context *ctx;
    spf_type type; /* as asked for, until the banner settles it */
    spf_file_options options;
    spfi_source source;
    spfi_text unread; /* of the current block */
    int64_t line;     /* the number of the first unread line */
    spfi_header header;
    spfi_entries entries;
    spfi_powers powers;
} spfi_reader;

/* The numbers that make one value on a line. */
static inline int spfi_listed_parts(const spfi_header *header)
{
    return header->field == SPFI_COMPLEX_FIELD ? 2 : header->field != SPFI_PATTERN;
}

/* Also settles the reader's type. */
spf_status spfi_read_header(spfi_reader *reader);

/* Reads to the end of the file, and checks the count. */
spf_status spfi_read_entries(spfi_reader *reader);

/* Adds the entries of `text` to `entries`, which has room, and counts the lines passed in *lines.
 * The entries' own lines count from 0. Any thread may call it. */
spf_status spfi_parse_lines(const spfi_reader *reader, spfi_text text, spfi_entries *entries,
                            int64_t *lines);

/* Gives an array's nonzeros their indices, and mirrors a file that lists one triangle. */
spf_status spfi_expand_entries(spfi_reader *reader);

/* Resizes the values, and the indices and lines if asked to. */
spf_status spfi_entries_resize(spfi_entries *entries, int64_t capacity, spf_type type,
                               bool with_indices, bool with_lines);
void spfi_entries_free(spfi_entries *entries);

#endif
