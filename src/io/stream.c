#include "io/stream.h"

#include "backend/memory.h"
#include "io/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { ZLIB_BUFFER_BYTES = 32 << 10, MOST_PULLED = 1 << 30, FIRST_CAPACITY = 4096 };

static int64_t pull_all(spfi_stream *stream, char *to, int64_t size)
{
    int64_t done = 0;
    while (done < size && !stream->ended) {
        int64_t count = 0;
        stream->failure =
            stream->pull(stream->from, to + done, spfi_min(size - done, MOST_PULLED), &count);
        if (stream->failure != SPF_OK)
            snprintf(stream->cause, sizeof stream->cause, "%s", spf_last_error());
        stream->ended = count == 0 || stream->failure != SPF_OK;
        done += count;
    }
    return done;
}

void spfi_stream_start(spfi_stream *stream, spfi_pull *pull, void *from)
{
    *stream = (spfi_stream){.pull = pull, .from = from};
    stream->head_size = pull_all(stream, stream->head, sizeof stream->head - 1);
}

int64_t spfi_stream_read(spfi_stream *stream, char *to, int64_t size)
{
    int64_t count = spfi_max(spfi_min(size, stream->head_size - stream->position), 0);
    if (count > 0)
        memcpy(to, stream->head + stream->position, (size_t)count);
    count += pull_all(stream, to + count, size - count);
    stream->position += count;
    return count;
}

spf_status spfi_stream_status(const spfi_stream *stream)
{
    return stream->failure == SPF_OK ? SPF_OK : SPFI_FAIL(stream->failure, "%s", stream->cause);
}

spf_status spfi_stream_drain(spfi_stream *stream)
{
    char ignored[4096];
    while (!stream->ended)
        spfi_stream_read(stream, ignored, sizeof ignored);
    return spfi_stream_status(stream);
}

bool spfi_stream_starts_with(const spfi_stream *stream, const char *bytes)
{
    return strncmp(stream->head, bytes, strlen(bytes)) == 0;
}

static spf_status zlib_out_of_memory(void)
{
    return SPFI_FAIL(SPF_ERROR_OUT_OF_MEMORY, "out of host memory: zlib needed about %d bytes",
                     4 * ZLIB_BUFFER_BYTES);
}

static spf_status pull_from_file(void *file, char *to, int64_t size, int64_t *count)
{
    int state = Z_OK;
    *count = spfi_max(gzread(file, to, (unsigned)size), 0);
    if (*count < size)
        gzerror(file, &state);
    switch (state) {
    case Z_OK:
        return SPF_OK;
    case Z_ERRNO:
        return SPFI_FAIL(SPF_ERROR_FILE, "cannot read: %s", strerror(errno));
    case Z_MEM_ERROR:
        return zlib_out_of_memory();
    case Z_BUF_ERROR:
        return SPFI_MALFORMED("the gzip stream is cut off (an incomplete download?)");
    default:
        return SPFI_MALFORMED("the gzip stream is corrupt, here or further on");
    }
}

spf_status spfi_stream_open(spfi_stream *stream, const char *path, gzFile *file)
{
    const int descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                  : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return SPFI_FAIL(SPF_ERROR_FILE, "cannot open: %s", strerror(errno));
    *file = gzdopen(descriptor, "rb");
    if (*file == NULL) {
        close(descriptor);
        return zlib_out_of_memory();
    }
    gzbuffer(*file, ZLIB_BUFFER_BYTES);
    spfi_stream_start(stream, pull_from_file, *file);
    return SPF_OK;
}

static spf_status grow(spfi_bytes *bytes, int64_t capacity)
{
    SPFI_TRY(spfi_host_resize(capacity, 1, &bytes->data));
    bytes->capacity = capacity;
    return SPF_OK;
}

spf_status spfi_bytes_append(spfi_bytes *bytes, const void *data, int64_t size)
{
    if (bytes->size + size > bytes->capacity)
        SPFI_TRY(grow(bytes, 2 * (bytes->size + size)));
    memcpy(bytes->data + bytes->size, data, (size_t)size);
    bytes->size += size;
    return SPF_OK;
}

spf_status spfi_bytes_fill(spfi_bytes *bytes, spfi_stream *stream, int64_t size)
{
    while (bytes->size < size) {
        if (bytes->size == bytes->capacity)
            SPFI_TRY(grow(bytes, spfi_max(spfi_min(2 * bytes->size, size), FIRST_CAPACITY)));
        const int64_t wanted = spfi_min(bytes->capacity, size) - bytes->size;
        const int64_t count = spfi_stream_read(stream, bytes->data + bytes->size, wanted);
        bytes->size += count;
        if (count < wanted)
            return spfi_stream_status(stream);
    }
    return SPF_OK;
}
