#include "io/source.h"

#include "backend/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Blocks start small, so that a small file costs little. They grow large because the threads meet
 * after each, which is slow on a busy machine. */
enum { FIRST_BLOCK_BYTES = 16 << 10, MOST_BLOCK_BYTES = 16 << 20, ZLIB_BUFFER_BYTES = 32 << 10 };

static spf_status zlib_out_of_memory(void)
{
    return SPFI_FAIL(SPF_ERROR_OUT_OF_MEMORY, "out of host memory: zlib needed about %d bytes",
                     4 * ZLIB_BUFFER_BYTES);
}

spf_status spfi_source_open(spfi_source *source, const char *path)
{
    const int descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                  : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return SPFI_FAIL(SPF_ERROR_FILE, "cannot open: %s", strerror(errno));
    source->file = gzdopen(descriptor, "rb");
    if (source->file == NULL) {
        close(descriptor);
        return zlib_out_of_memory();
    }
    gzbuffer(source->file, ZLIB_BUFFER_BYTES);
    source->block_bytes = FIRST_BLOCK_BYTES;
    return SPF_OK;
}

void spfi_source_close(spfi_source *source)
{
    if (source->file != NULL)
        gzclose(source->file);
    free(source->buffers[0]);
    free(source->buffers[1]);
    *source = (spfi_source){0};
}

static int zlib_state(const spfi_source *source)
{
    int state = Z_OK;
    gzerror(source->file, &state);
    return state;
}

static spf_status status_at_end(const spfi_source *source)
{
    switch (zlib_state(source)) {
    case Z_OK:
        return SPF_OK;
    case Z_ERRNO:
        return SPFI_FAIL(SPF_ERROR_FILE, "cannot read: %s", strerror(source->error_number));
    case Z_MEM_ERROR:
        return zlib_out_of_memory();
    case Z_BUF_ERROR:
        return SPFI_MALFORMED("the gzip stream is cut off (an incomplete download?)");
    default:
        return SPFI_MALFORMED("the gzip stream is corrupt, here or further on");
    }
}

/* Where the last whole line ends. A final CR may be half of a CRLF, so it ends nothing yet. */
static const char *after_last_line(const char *begin, const char *end)
{
    if (end > begin && end[-1] == '\r')
        end--;
    while (end > begin && !spfi_ends_line(end[-1]))
        end--;
    return end;
}

/* Reads on from the unfinished line into the current buffer, which may hold that line already. */
static spf_status read_more(spfi_source *source, spfi_text *block)
{
    char **buffer = &source->buffers[source->turn];
    const int64_t kept = source->unfinished.end - source->unfinished.begin;
    const bool in_place = source->unfinished.begin == *buffer;
    if (kept > SPFI_MAX_LINE + 1)
        return spfi_refuse_long_line();
    SPFI_TRY(spfi_host_resize(kept + source->block_bytes + 1 + SPFI_SCAN_PADDING, 1, buffer));
    if (kept > 0 && !in_place)
        memcpy(*buffer, source->unfinished.begin, (size_t)kept);

    const int count = gzread(source->file, *buffer + kept, (unsigned)source->block_bytes);
    char *end = *buffer + kept + spfi_max(count, 0);
    source->error_number = errno;
    source->ended = count < source->block_bytes;
    source->block_bytes = spfi_min(4 * source->block_bytes, MOST_BLOCK_BYTES);
    if (source->ended && zlib_state(source) == Z_OK && end > *buffer && end[-1] != '\n')
        *end++ = '\n';
    memset(end, 0, SPFI_SCAN_PADDING);
    *block = (spfi_text){*buffer, after_last_line(*buffer, end)};
    source->unfinished = (spfi_text){block->end, end};
    return SPF_OK;
}

spf_status spfi_source_next(spfi_source *source, spfi_text *block)
{
    source->turn = 1 - source->turn;
    *block = (spfi_text){NULL, NULL};
    while (block->begin == block->end) {
        if (source->ended)
            return status_at_end(source);
        SPFI_TRY(read_more(source, block));
    }
    return SPF_OK;
}
