/* An output file that takes its name only once it is complete. A device, a pipe or standard output
 * cannot be replaced, so it is written directly. */
#ifndef SPFI_IO_SINK_H
#define SPFI_IO_SINK_H

#include "core/status.h"

#include <limits.h>
#include <zlib.h>

typedef struct {
    int descriptor;
    gzFile file; /* compresses, or passes bytes through */
    char target[PATH_MAX];
    char partial[PATH_MAX + 64]; /* empty when writing directly */
} spfi_sink;

/* The sink must be closed even after a failure. */
spf_status spfi_sink_open(spfi_sink *sink, const char *path);

/* Writes fewer than 2^31 bytes. */
spf_status spfi_sink_write(spfi_sink *sink, const char *bytes, size_t count);

/* Puts the file in place if `status` is SPF_OK, and otherwise removes it. Returns the first
 * failure. */
spf_status spfi_sink_close(spfi_sink *sink, spf_status status);

#endif
