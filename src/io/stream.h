/* Bytes in order: of a file, of what it decompresses to, or of an archive's member. A stream never
 * seeks, so a pipe serves as well as a file. */
#ifndef SPFI_IO_STREAM_H
#define SPFI_IO_STREAM_H

#include "core/status.h"

#include <zlib.h>

/* Gives up to `size` bytes, and none at the end. Those that come with a failure are good. */
typedef spf_status spfi_pull(void *from, char *to, int64_t size, int64_t *count);

typedef struct {
    spfi_pull *pull;
    void *from;
    /* The first bytes, and a terminator. They may be looked at without being read. */
    char head[1024 + 1];
    int64_t head_size;
    int64_t position;
    bool ended;
    spf_status failure;
    char cause[256];
} spfi_stream;

void spfi_stream_start(spfi_stream *stream, spfi_pull *pull, void *from);

/* Returns fewer than `size` bytes only at the end or at a failure, which spfi_stream_status then
 * reports. */
int64_t spfi_stream_read(spfi_stream *stream, char *to, int64_t size);
spf_status spfi_stream_status(const spfi_stream *stream);

/* Reads to the end, where checksums are verified. */
spf_status spfi_stream_drain(spfi_stream *stream);

bool spfi_stream_starts_with(const spfi_stream *stream, const char *bytes);

/* Opens a file through zlib, which inflates gzip and passes anything else on. libarchive could
 * inflate it too, but does not verify its checksum. *file is for gzclose. */
spf_status spfi_stream_open(spfi_stream *stream, const char *path, gzFile *file);

/* A buffer that grows with what is put in it. Its data is for free(). */
typedef struct {
    char *data;
    int64_t size, capacity;
} spfi_bytes;

spf_status spfi_bytes_append(spfi_bytes *bytes, const void *data, int64_t size);

/* Reads until the buffer holds `size` bytes, or the stream ends. The size may be a header's claim.
 */
spf_status spfi_bytes_fill(spfi_bytes *bytes, spfi_stream *stream, int64_t size);

#endif
