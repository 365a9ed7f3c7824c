/* What libarchive does: bzip2, xz and zstd, tar and zip. A build without it has archive_absent.c in
 * place of unpack.c and pack.c. */
#ifndef SPFI_IO_ARCHIVE_H
#define SPFI_IO_ARCHIVE_H

#include "io/stream.h"

bool spfi_has_libarchive(void);

typedef struct spfi_unpacker spfi_unpacker;

/* *contents is the file with any compression taken off, or NULL if that is an archive. The
 * unpacker must be closed even after a failure. */
spf_status spfi_unpack_open(spfi_stream *file, spfi_unpacker **unpacker, spfi_stream **contents);

/* Moves to the archive's next regular file. After the last, *name is NULL, and the checksums of
 * the whole have been verified. */
spf_status spfi_unpack_next(spfi_unpacker *unpacker, const char **name);

/* Starts on the current member, whose stream lasts until the next. */
spfi_stream *spfi_unpack_member(spfi_unpacker *unpacker);

void spfi_unpack_close(spfi_unpacker *unpacker);

typedef enum { SPFI_PLAIN, SPFI_GZIP, SPFI_BZIP2, SPFI_XZ, SPFI_ZSTD } spfi_compression;

typedef struct spfi_packer spfi_packer;
typedef spf_status spfi_push(void *to, const char *bytes, size_t count);

/* Prepares to write a zip archive, or one stream of bytes, or refuses. gzip is left to the caller.
 * Nothing is pushed yet. The packer must be closed even after a failure. */
spf_status spfi_pack_open(spfi_compression compression, bool zip, spfi_push *push, void *to,
                          spfi_packer **packer);

/* Starts a member of `size` bytes. Without zip there is one, whose name and size do not matter. */
spf_status spfi_pack_member(spfi_packer *packer, const char *name, int64_t size);
spf_status spfi_pack_write(spfi_packer *packer, const char *bytes, size_t count);

/* Pushes the rest if `status` is SPF_OK. Returns the first failure. */
spf_status spfi_pack_close(spfi_packer *packer, spf_status status);

#endif
