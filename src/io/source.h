/* A file, plain or gzip, as blocks of whole lines. */
#ifndef SPFI_IO_SOURCE_H
#define SPFI_IO_SOURCE_H

#include "io/text.h"

#include <zlib.h>

typedef struct {
    gzFile file;
    /* Used in turn, so that one block can be parsed while the next is read. */
    char *buffers[2];
    int turn;
    spfi_text unfinished; /* the start of a line, after the last block */
    int64_t block_bytes;
    bool ended;
    int error_number;
} spfi_source;

/* Opens a zeroed source, which must be closed even after a failure. */
spf_status spfi_source_open(spfi_source *source, const char *path);
void spfi_source_close(spfi_source *source);

/* Gives the next block, which is empty at the end. It lasts until the call after the next, and
 * SPFI_SCAN_PADDING bytes past it may be read. A failure comes after the last good line. */
spf_status spfi_source_next(spfi_source *source, spfi_text *block);

#endif
