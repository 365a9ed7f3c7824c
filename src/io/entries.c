/* The body of a file, block by block. The threads parse pieces of one block while the caller's
 * thread reads or inflates the next, and the pieces are then joined in the file's order. Memory
 * grows with the entries found, never with the header's claim. */
#include "backend/cpu/cpu.h"
#include "io/sieve.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PIECES = 128, LEAST_PIECE_BYTES = 64 << 10 };

typedef struct {
    spfi_text text;
    spfi_entries entries; /* a part of the scratch */
    spf_status status;
    int64_t lines;
    int64_t first_line;  /* in the file */
    int64_t first_entry; /* among those that the reader holds */
} piece;

typedef struct {
    spfi_reader *reader;
    int64_t capacity; /* of the reader's entries */
    int64_t found;    /* goes on past the declared count, for the error message */
    int64_t dropped;  /* by the sieve */
    int64_t first_surplus_line;
    spfi_entries scratch;
    int64_t scratch_capacity;
    bool reached_appendix; /* which is then what is unread */
    int piece_count;
    piece pieces[MOST_PIECES];
} body;

spf_status spfi_entries_resize(spfi_entries *entries, int64_t capacity, spf_type type,
                               bool with_indices, bool with_lines)
{
    SPFI_TRY(spfi_host_resize(capacity, spf_type_size(type), &entries->values));
    if (with_lines)
        SPFI_TRY(spfi_host_resize(capacity, sizeof *entries->lines, &entries->lines));
    if (!with_indices)
        return SPF_OK;
    SPFI_TRY(spfi_host_resize(capacity, sizeof *entries->rows, &entries->rows));
    return spfi_host_resize(capacity, sizeof *entries->columns, &entries->columns);
}

void spfi_entries_free(spfi_entries *entries)
{
    free(entries->rows);
    free(entries->columns);
    free(entries->values);
    free(entries->lines);
    *entries = (spfi_entries){0};
}

/* The part of the unread block that holds entries. */
static spfi_text take_block(body *b)
{
    spfi_reader *reader = b->reader;
    spfi_text block = reader->unread;
    if (!spfi_has_appendix(&reader->header))
        return block;
    int64_t left = reader->header.entries - b->found;
    const char *p = block.begin;
    for (; left > 0 && p < block.end; p = spfi_next_line(spfi_line_end(p)))
        left -= spfi_holds_data(spfi_skip_blanks(p));
    b->reached_appendix = left == 0;
    block.end = reader->unread.begin = p;
    return block;
}

static spf_status cut_into_pieces(body *b, spfi_text block)
{
    const spfi_reader *reader = b->reader;
    const int64_t bytes = block.end - block.begin;
    const int64_t piece_bytes = spfi_max(spfi_ceil_div(bytes, MOST_PIECES), LEAST_PIECE_BYTES);
    const int least_line = 2 * (reader->header.indices + spfi_listed_parts(&reader->header));
    /* Each piece has one more place, for a line that turns out to be too short. */
    const int64_t most_entries = bytes / least_line + spfi_ceil_div(bytes, piece_bytes);
    if (most_entries > b->scratch_capacity) {
        spfi_entries_free(&b->scratch);
        b->scratch_capacity = most_entries + most_entries / 8;
        SPFI_TRY(spfi_entries_resize(&b->scratch, b->scratch_capacity, reader->type, true, true));
    }
    int64_t place = 0;
    b->piece_count = 0;
    for (const char *begin = block.begin; begin < block.end;) {
        const char *last = begin + spfi_min(piece_bytes, block.end - begin) - 1;
        const char *end = spfi_next_line(spfi_line_end(last));
        const spfi_entries room = {0, b->scratch.rows + place, b->scratch.columns + place,
                                   (char *)b->scratch.values + place * spf_type_size(reader->type),
                                   b->scratch.lines + place};
        b->pieces[b->piece_count++] = (piece){.text = {begin, end}, .entries = room};
        place += (end - begin) / least_line + 1;
        begin = end;
    }
    return SPF_OK;
}

static void parse_piece(const spfi_reader *reader, piece *p)
{
    p->entries.count = 0;
    p->status = spfi_parse_lines(reader, p->text, &p->entries, &p->lines);
}

static int part_count(const body *b)
{
    return b->piece_count > 1 ? b->reader->ctx->threads : 1;
}

typedef struct {
    body *b;
    atomic_int next_piece;
    spf_status reading;
} parsing;

static void parse_part(void *args, int part, int parts)
{
    parsing *p = args;
    spfi_reader *reader = p->b->reader;
    (void)parts;
    if (part == 0 && !p->b->reached_appendix)
        p->reading = spfi_source_next(&reader->source, &reader->unread);
    for (int i = p->next_piece++; i < p->b->piece_count; i = p->next_piece++)
        parse_piece(reader, &p->b->pieces[i]);
}

/* Returns the status of reading. */
static spf_status parse_and_read_on(body *b)
{
    parsing p = {.b = b};
    spfi_cpu_parallel(part_count(b), parse_part, &p);
    return p.reading;
}

/* Gives each piece its place in the file, up to the first failure. */
static spf_status place_pieces(body *b)
{
    spfi_reader *reader = b->reader;
    for (piece *p = b->pieces; p < b->pieces + b->piece_count; p++) {
        const int64_t expected = reader->header.entries - b->found;
        if (expected >= 0 && p->entries.count > expected)
            b->first_surplus_line = reader->line + p->entries.lines[expected];
        p->first_line = reader->line;
        p->first_entry = b->found - b->dropped;
        reader->line += p->lines;
        b->found += p->entries.count;
        if (p->status != SPF_OK) {
            parse_piece(reader, p); /* again, for the message to be this thread's */
            return p->status;
        }
    }
    return SPF_OK;
}

static void copy_pieces(void *args, int part, int parts)
{
    const body *b = args;
    const spfi_entries *to = &b->reader->entries;
    const size_t value_size = spf_type_size(b->reader->type);
    const piece *end = b->pieces + spfi_cpu_split(b->piece_count, part + 1, parts);
    for (const piece *p = b->pieces + spfi_cpu_split(b->piece_count, part, parts); p < end; p++) {
        const size_t count = (size_t)p->entries.count;
        memcpy((char *)to->values + p->first_entry * value_size, p->entries.values,
               count * value_size);
        if (to->rows != NULL) {
            memcpy(to->rows + p->first_entry, p->entries.rows, count * sizeof *to->rows);
            memcpy(to->columns + p->first_entry, p->entries.columns, count * sizeof *to->columns);
        }
        for (size_t i = 0; to->lines != NULL && i < count; i++)
            to->lines[p->first_entry + i] = p->first_line + p->entries.lines[i];
    }
}

static spf_status make_room(body *b)
{
    spfi_reader *reader = b->reader;
    const spfi_header *header = &reader->header;
    const bool with_indices = spfi_holds_indices(reader);
    /* A file may yet prove to hold both triangles, or a Hermitian one a diagonal that is not real,
     * and the error then needs lines. */
    const bool with_lines = header->symmetry == SPF_FILE_HERMITIAN ||
                            (header->indices > 0 && header->symmetry != SPF_FILE_GENERAL);
    b->capacity = spfi_min(2 * (b->found - b->dropped), header->entries);
    if (spfi_entries_resize(&reader->entries, b->capacity, reader->type, with_indices,
                            with_lines) == SPF_OK)
        return SPF_OK;
    const int64_t needed =
        header->is_edge_list || reader->sieve != NULL ? b->capacity : header->entries;
    const size_t entry_bytes = spf_type_size(reader->type) + 8 * (with_indices + with_lines);
    return SPFI_FAIL(SPF_ERROR_OUT_OF_MEMORY,
                     "out of host memory: %.0f bytes were needed for the file's %" PRId64
                     " entries",
                     (double)needed * (double)entry_bytes, needed);
}

static spf_status read_block(body *b)
{
    spfi_reader *reader = b->reader;
    SPFI_TRY(cut_into_pieces(b, take_block(b)));
    const spf_status reading = parse_and_read_on(b);
    SPFI_TRY(place_pieces(b));
    SPFI_TRY(reading);
    const int64_t held = b->found - b->dropped;
    if (held == reader->entries.count || b->found > reader->header.entries)
        return SPF_OK;
    if (held > b->capacity)
        SPFI_TRY(make_room(b));
    spfi_cpu_parallel(part_count(b), copy_pieces, b);
    reader->entries.count = held;
    if (reader->sieve != NULL)
        spfi_sift(reader);
    b->dropped = b->found - reader->entries.count;
    if (reader->options.progress != NULL && reader->header.reports_progress)
        reader->options.progress(reader->options.progress_data, b->found, reader->header.entries);
    return SPF_OK;
}

static spf_status read_blocks(body *b)
{
    spfi_reader *reader = b->reader;
    const int64_t declared = reader->header.entries;
    do
        SPFI_TRY(read_block(b));
    while (reader->unread.begin != reader->unread.end && !b->reached_appendix);
    if (b->found == declared || reader->header.is_edge_list)
        return SPF_OK;
    reader->line = b->found > declared ? b->first_surplus_line : reader->line - 1;
    return SPFI_MALFORMED("the header declares %" PRId64 " %s, but the file holds %" PRId64,
                          declared, declared == 1 ? "entry" : "entries", b->found);
}

spf_status spfi_read_entries(spfi_reader *reader)
{
    body b = {.reader = reader};
    const spf_status status = read_blocks(&b);
    spfi_entries_free(&b.scratch);
    return status;
}
