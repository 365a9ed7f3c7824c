/* The stages of reading. A file is unpacked and recognized, the parser for its kind lists the
 * entries as the file has them, and those are expanded to the matrix's triplets. A stage that fails
 * gives only the cause, and leaves `member` and `line` at the place. */
#ifndef SPFI_IO_READER_H
#define SPFI_IO_READER_H

#include "backend/memory.h"
#include "io/archive.h"
#include "io/binary.h"
#include "io/decimal.h"
#include "io/source.h"

#include <sparsefmt/io.h>

typedef enum { SPFI_REAL, SPFI_PATTERN, SPFI_COMPLEX_FIELD } spfi_field;

/* What AMGX's own comment line says will follow the entries. */
typedef struct {
    bool diagonal, rhs, solution;
    int64_t block_size;
} spfi_appendix;

typedef struct {
    int indices; /* on each line: 2 in a matrix, 1 in a vector, and 0 in an array of either */
    spfi_field field;
    spf_file_symmetry symmetry; /* only a complex file counts as Hermitian */
    int64_t rows, cols;
    int64_t entries; /* as declared: never trusted */
    bool zero_based;
    bool is_edge_list; /* which declares nothing, so the sizes above are the limits */
    bool reports_progress;
    spfi_appendix appendix;
} spfi_header;

/* Zero-based triplets on the host. An array has only values, in column-major order, until it is
 * expanded. */
typedef struct {
    int64_t count;
    int32_t *rows, *columns;
    void *values;
    int64_t *lines; /* where each was found, if that is wanted */
} spfi_entries;

typedef enum { SPFI_WANT_MATRIX, SPFI_WANT_VECTOR, SPFI_WANT_BLOCK } spfi_wanted;

typedef struct spfi_sieve spfi_sieve;

typedef struct {
    const spf_context *ctx;
    spfi_wanted wanted;
    spf_type type; /* as asked for, until the file settles it */
    spf_file_options options;
    spfi_name member; /* empty outside an archive */
    spfi_source source;
    spfi_text unread; /* of the current block */
    int64_t line;     /* the number of the first unread line, or 0 where there are none */
    spfi_header header;
    spfi_entries entries;
    spfi_powers powers;
    spfi_sieve *sieve; /* NULL if every entry is kept */
} spfi_reader;

/* The numbers that make one value on a line. */
static inline int spfi_listed_parts(const spfi_header *header)
{
    return header->field == SPFI_COMPLEX_FIELD ? 2 : header->field != SPFI_PATTERN;
}

/* An array lists its columns in turn: whole, from the diagonal down, or from below it. */
static inline int64_t spfi_first_listed_row(const spfi_header *header, int64_t column)
{
    if (header->symmetry == SPF_FILE_GENERAL)
        return 0;
    return column + (header->symmetry == SPF_FILE_SKEW_SYMMETRIC);
}

static inline bool spfi_is_nonzero(const spfi_value_type *type, const void *values, int64_t i)
{
    return type->get(values, i * type->parts) != 0 ||
           (type->parts > 1 && type->get(values, 2 * i + 1) != 0);
}

/* A sieve gives an array's values their indices as they come. */
static inline bool spfi_holds_indices(const spfi_reader *reader)
{
    return reader->header.indices > 0 || reader->sieve != NULL;
}

static inline bool spfi_has_appendix(const spfi_header *header)
{
    return header->appendix.diagonal || header->appendix.rhs || header->appendix.solution;
}

static inline bool spfi_wants_edges(const spfi_reader *reader)
{
    return reader->options.kind == SPF_FILE_EDGES_FROM_0 ||
           reader->options.kind == SPF_FILE_EDGES_FROM_1;
}

/* Each of these fills in the header and the entries, and settles the type. */
spf_status spfi_read_file(spfi_reader *reader, const char *path);
spf_status spfi_read_archive(spfi_reader *reader, spfi_unpacker *archive, const char *path);
spf_status spfi_read_contents(spfi_reader *reader, spfi_stream *stream);
spf_status spfi_read_petsc(spfi_reader *reader, spfi_stream *stream);
/* These go on from the unread line, which for the first is the banner. */
spf_status spfi_read_matrix_market(spfi_reader *reader);
spf_status spfi_read_edges(spfi_reader *reader);
spf_status spfi_read_columns(spfi_reader *reader);

bool spfi_is_petsc(const spfi_stream *stream);
bool spfi_is_banner(const char *word);

/* Whether a line holds the names of columns, and no number. */
bool spfi_is_heading(const spfi_reader *reader, const char *word);

/* As spfi_holds_data, but a spreadsheet's error such as #N/A starts no comment. */
bool spfi_holds_field(const char *p);

/* Finds the first word of the unread line, or NULL at the end of the file. */
spf_status spfi_peek_line(spfi_reader *reader, const char **word);
void spfi_pass_line(spfi_reader *reader);

/* The same for the first line that is neither blank nor a comment. */
spf_status spfi_peek_data(spfi_reader *reader, const char **word);

/* Takes note of a comment line if it is AMGX's, and reads what that announced. */
void spfi_note_amgx(spfi_header *header, const char *comment);
spf_status spfi_read_appendix(spfi_reader *reader);

/* Reads to the end of the file or to its appendix, and checks the count. */
spf_status spfi_read_entries(spfi_reader *reader);

/* Adds the entries of `text` to `entries`, which has room, and counts the lines passed in *lines.
 * The entries' own lines count from 0. Any thread may call it. */
spf_status spfi_parse_lines(const spfi_reader *reader, spfi_text text, spfi_entries *entries,
                            int64_t *lines);

/* Says why a word is no number of the reader's type. */
spf_status spfi_refuse_number(const spfi_reader *reader, const char *word);

spf_status spfi_settle_type(spfi_reader *reader, bool is_complex);

/* Refuses a shape that is not what is wanted. */
spf_status spfi_check_wanted(const spfi_reader *reader);

/* Makes room for `count` triplets, whose values the file has been seen to hold. Adding one checks
 * its zero-based indices. */
spf_status spfi_begin_triplets(spfi_reader *reader, int64_t rows, int64_t cols, int64_t count,
                               spfi_dtype values);
spf_status spfi_add_triplet(spfi_reader *reader, int64_t row, int64_t column, spf_complex value);

/* Replaces the entries by a dense array. */
spf_status spfi_take_dense(spfi_reader *reader, spfi_numbers values, int64_t rows, int64_t cols,
                           spf_order order);

/* Gives an array's nonzeros their indices, and mirrors a file that lists one triangle. */
spf_status spfi_expand_entries(spfi_reader *reader);

/* Resizes the values, and the indices and lines if asked to. */
spf_status spfi_entries_resize(spfi_entries *entries, int64_t capacity, spf_type type,
                               bool with_indices, bool with_lines);
void spfi_entries_free(spfi_entries *entries);

#endif
