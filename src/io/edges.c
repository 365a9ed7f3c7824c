/* An edge list is the body of a Matrix Market file. Its first edge shows whether there are weights,
 * and its highest node gives the size. */
#include "io/sieve.h"

static int64_t count_nodes(const spfi_reader *reader)
{
    const spfi_entries *e = &reader->entries;
    if (reader->sieve != NULL)
        return reader->sieve->seen.nodes;
    int64_t highest = -1;
    for (int64_t i = 0; i < e->count; i++)
        highest = spfi_max(highest, spfi_max(e->rows[i], e->columns[i]));
    return highest + 1;
}

static spf_status find_first_edge(spfi_reader *reader, const char **word)
{
    SPFI_TRY(spfi_peek_data(reader, word));
    if (*word != NULL && spfi_is_heading(reader, *word)) {
        spfi_pass_line(reader);
        SPFI_TRY(spfi_peek_data(reader, word));
    }
    if (*word == NULL)
        return SPFI_MALFORMED("the file ends before its first edge");
    const char *after = *word + strspn(*word, "+0123456789");
    if (*spfi_skip_blanks(after) == ',')
        spfi_source_blank_commas(&reader->source, *word);
    return SPF_OK;
}

spf_status spfi_read_edges(spfi_reader *reader)
{
    const spf_file_symmetry symmetry = reader->options.symmetry;
    const char *word = NULL;
    SPFI_TRY(find_first_edge(reader, &word));
    const int fields = spfi_count_words(word);
    if (memchr(word, '{', (size_t)(spfi_line_end(word) - word)) != NULL)
        return SPFI_MALFORMED("the edges have attributes in braces; have NetworkX write them with "
                              "data=False, or with write_weighted_edgelist");
    if (fields != 2 && fields != 3)
        return SPFI_MALFORMED("an edge is 'from to' or 'from to weight', but the line has %d "
                              "field%s",
                              fields, fields == 1 ? "" : "s");
    reader->header =
        (spfi_header){.indices = 2,
                      .field = fields == 3 ? SPFI_REAL : SPFI_PATTERN,
                      .symmetry = symmetry == SPF_FILE_HERMITIAN ? SPF_FILE_SYMMETRIC : symmetry,
                      .rows = INT32_MAX,
                      .cols = INT32_MAX,
                      .entries = INT64_MAX,
                      .zero_based = reader->options.kind == SPF_FILE_EDGES_FROM_0,
                      .is_edge_list = true};
    SPFI_TRY(spfi_settle_type(reader, false));
    SPFI_TRY(spfi_read_entries(reader));
    reader->header.rows = reader->header.cols = count_nodes(reader);
    reader->line = 0;
    return spfi_check_wanted(reader);
}
