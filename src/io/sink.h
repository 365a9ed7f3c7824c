/* Bytes on their way to a destination, compressed if its name says so. */
#ifndef SPFI_IO_SINK_H
#define SPFI_IO_SINK_H

#include "io/archive.h"
#include "io/destination.h"

typedef struct {
    spfi_destination to;
    gzFile file;         /* compresses, or passes bytes through */
    spfi_packer *packer; /* comes before `file`, if it is needed */
} spfi_sink;

/* The sink must be closed even after a failure. For a zip archive, the caller starts each member
 * with spfi_pack_member. */
spf_status spfi_sink_open(spfi_sink *sink, const char *path, bool zip);

/* Fails as opening would, but writes nothing. */
spf_status spfi_sink_check(const char *path, bool zip);

/* Writes fewer than 2^31 bytes. */
spf_status spfi_sink_write(spfi_sink *sink, const char *bytes, size_t count);

/* Puts the file in place if `status` is SPF_OK, and otherwise removes it. Returns the first
 * failure. */
spf_status spfi_sink_close(spfi_sink *sink, spf_status status);

#endif
