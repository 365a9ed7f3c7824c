/* Telling what a file holds, and handing it to the parser for that. */
#include "io/numpy.h"

#include <stdlib.h>

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

static const struct {
    const char *bytes, *cause;
} foreign[] = {{"MATLAB ", "this is a MATLAB file; save the matrix as Matrix Market"},
               {"\x89HDF", "this is an HDF5 file; save the matrix as Matrix Market or .npz"},
               {"%%NVAMGBin", "this is AMGX's binary format; have it write Matrix Market"},
               {"\xff\xfe", "this is UTF-16 text; save it as UTF-8 or ASCII"},
               {"\xfe\xff", "this is UTF-16 text; save it as UTF-8 or ASCII"}};

/* A comment may hold anything, and zeros are left to the limit on lines. */
static bool is_binary(const spfi_stream *stream)
{
    const char *p = stream->head;
    p += spfi_stream_starts_with(stream, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    p += strspn(p, " \t\n\v\f\r");
    if (*p == '\0' || spfi_starts_comment(*p))
        return false;
    for (; p < stream->head + stream->head_size; p++)
        if ((unsigned char)*p < '\t')
            return true;
    return false;
}

static spf_status refuse_foreign(const spfi_stream *stream)
{
    for (size_t i = 0; i < SPFI_COUNT(foreign); i++)
        if (spfi_stream_starts_with(stream, foreign[i].bytes))
            return SPFI_MALFORMED("%s", foreign[i].cause);
    if (!is_binary(stream))
        return SPF_OK;
    SPFI_TRY(spfi_stream_status(stream));
    return SPFI_MALFORMED("this is binary data, but neither .npy nor PETSc's; %s",
                          spfi_has_libarchive()
                              ? "if it is packed, but not with gzip, bzip2, xz, zstd, tar or zip, "
                                "or is packed inside an archive, unpack it first"
                              : ".npz, tar, zip, bzip2, xz and zstd need libarchive, and this "
                                "libsparsefmt was built without it");
}

/* Its third line starts with a type such as RSA, followed by four counts or three. */
static bool is_harwell_boeing(spfi_text text)
{
    const char *p = text.begin;
    for (int line = 1; line < 3 && p < text.end; line++)
        p = spfi_next_line(spfi_line_end(p));
    return text.end - p > 4 && spfi_is_one_of(p[0], "RCPIQrcpiq") &&
           spfi_is_one_of(p[1], "SUHZRsuhzr") && spfi_is_one_of(p[2], "AEae") && p[3] == ' ' &&
           spfi_count_words(p) >= 4;
}

static spf_status refuse_start(spfi_reader *reader, int64_t line, spfi_quote word)
{
    const bool may_be_edges = spfi_is_digit(word.text[0]) || word.text[0] == '#';
    reader->line = line;
    return SPFI_MALFORMED("the file starts with '%s', not with a banner such as "
                          "'%%%%MatrixMarket matrix coordinate real general'%s",
                          word.text,
                          may_be_edges ? "; if it is an edge list, ask for one, and say whether "
                                         "its nodes count from 0 or from 1"
                                       : "");
}

/* Comments may come before the banner. Without one, the first was perhaps meant as it. */
static spf_status read_text(spfi_reader *reader)
{
    const char *word = NULL;
    spfi_quote first_word = {""};
    int64_t first_line = 0;
    const bool wants_columns = reader->wanted != SPFI_WANT_MATRIX && !spfi_wants_edges(reader);
    for (;; spfi_pass_line(reader)) {
        SPFI_TRY(spfi_peek_line(reader, &word));
        if (word != NULL && spfi_is_banner(word))
            return spfi_read_matrix_market(reader);
        if (word != NULL && first_line == 0 && !spfi_ends_line(*word)) {
            first_word = spfi_quote_word(word);
            first_line = reader->line;
        }
        if (word == NULL || (wants_columns ? spfi_holds_field(word) : spfi_holds_data(word)))
            break;
    }
    const bool misspelt =
        spfi_match(first_word.text, "%%m") + spfi_match(first_word.text, "%matrix");
    if (!misspelt && spfi_wants_edges(reader))
        return spfi_read_edges(reader);
    if (!misspelt && wants_columns)
        return spfi_read_columns(reader);
    if (word == NULL)
        return SPFI_MALFORMED("the file ends before its %%%%MatrixMarket banner");
    return refuse_start(reader, first_line, first_word);
}

static spf_status start_text(spfi_reader *reader, spfi_stream *stream)
{
    spfi_source_open(&reader->source, stream, reader->sieve != NULL);
    reader->line = 1;
    SPFI_TRY(spfi_source_next(&reader->source, &reader->unread));
    if (reader->unread.begin == reader->unread.end)
        return SPFI_MALFORMED("the file is empty");
    if (spfi_stream_starts_with(stream, BYTE_ORDER_MARK))
        reader->unread.begin += strlen(BYTE_ORDER_MARK);
    if (*spfi_skip_blanks(reader->unread.begin) != '%' && is_harwell_boeing(reader->unread))
        return SPFI_MALFORMED("this is a Harwell-Boeing or Rutherford-Boeing file; fetch the "
                              "matrix as Matrix Market");
    SPFI_TRY(read_text(reader));
    reader->line = 0;
    return SPF_OK;
}

static spf_status read_npy(spfi_reader *reader, spfi_stream *stream)
{
    spfi_npy array = {0};
    spf_status status = spfi_load_npy(stream, &array);
    if (status == SPF_OK)
        status = spfi_take_npy(reader, &array);
    free(array.bytes.data);
    return status;
}

spf_status spfi_read_contents(spfi_reader *reader, spfi_stream *stream)
{
    if (spfi_is_npy(stream))
        return read_npy(reader, stream);
    if (spfi_is_petsc(stream))
        return spfi_read_petsc(reader, stream);
    SPFI_TRY(refuse_foreign(stream));
    const spf_status status = start_text(reader, stream);
    spfi_source_close(&reader->source);
    return status;
}

static spf_status read_unpacked(spfi_reader *reader, const char *path, spfi_unpacker *unpacker,
                                spfi_stream *contents)
{
    if (contents == NULL)
        return spfi_read_archive(reader, unpacker, path);
    if (reader->options.member == NULL)
        return spfi_read_contents(reader, contents);
    SPFI_TRY(spfi_stream_status(contents));
    return SPFI_MALFORMED("the member '%s' is asked for, but %s",
                          spfi_quote_name(reader->options.member).text,
                          spfi_has_libarchive() ? "this is no archive"
                                                : "this libsparsefmt was built without libarchive");
}

spf_status spfi_read_file(spfi_reader *reader, const char *path)
{
    gzFile file = NULL;
    spfi_stream stream;
    spfi_stream *contents = NULL;
    spfi_unpacker *unpacker = NULL;
    spfi_powers_init(&reader->powers);
    SPFI_TRY(spfi_stream_open(&stream, path, &file));
    spf_status status = spfi_unpack_open(&stream, &unpacker, &contents);
    if (status == SPF_OK)
        status = read_unpacked(reader, path, unpacker, contents);
    spfi_unpack_close(unpacker);
    gzclose(file);
    return status;
}
