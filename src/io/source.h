/* A stream as blocks of whole lines. */
#ifndef SPFI_IO_SOURCE_H
#define SPFI_IO_SOURCE_H

#include "io/stream.h"
#include "io/text.h"

typedef struct {
    spfi_stream *stream;
    /* Used in turn, so that one block can be parsed while the next is read. */
    char *buffers[2];
    int turn;
    spfi_text unfinished; /* the start of a line, after the last block */
    int64_t block_bytes, most_block_bytes;
    bool ended;
    bool blanks_commas;
} spfi_source;

void spfi_source_open(spfi_source *source, spfi_stream *stream, bool saves_memory);
void spfi_source_close(spfi_source *source);

/* Gives the next block, which is empty at the end. It lasts until the call after the next, and
 * SPFI_SCAN_PADDING bytes past it may be read. A failure comes after the last good line. */
spf_status spfi_source_next(spfi_source *source, spfi_text *block);

/* Turns each comma that ends a field into a blank, starting at `from` in the last block. The comma
 * of an empty field stays, to be refused. */
void spfi_source_blank_commas(spfi_source *source, const char *from);

#endif
