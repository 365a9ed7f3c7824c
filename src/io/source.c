#include "io/source.h"

#include "backend/memory.h"

#include <stdlib.h>
#include <string.h>

/* Blocks start small, so that a small file costs little. They grow large because the threads meet
 * after each, which is slow on a busy machine. */
enum { FIRST_BLOCK_BYTES = 16 << 10, SMALL_BLOCK_BYTES = 1 << 20, LARGE_BLOCK_BYTES = 16 << 20 };

void spfi_source_open(spfi_source *source, spfi_stream *stream, bool saves_memory)
{
    *source =
        (spfi_source){.stream = stream,
                      .block_bytes = FIRST_BLOCK_BYTES,
                      .most_block_bytes = saves_memory ? SMALL_BLOCK_BYTES : LARGE_BLOCK_BYTES};
}

void spfi_source_close(spfi_source *source)
{
    free(source->buffers[0]);
    free(source->buffers[1]);
    *source = (spfi_source){0};
}

void spfi_source_blank_commas(spfi_source *source, const char *from)
{
    char *buffer = source->buffers[source->turn];
    bool after_field = false;
    source->blanks_commas = true;
    for (char *p = buffer + (from - buffer); p < source->unfinished.begin; p++) {
        const char c = *p;
        if (c == ',' && after_field)
            *p = ' ';
        if (!spfi_is_blank(c))
            after_field = c != ',' && !spfi_ends_line(c);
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

    const int64_t count = spfi_stream_read(source->stream, *buffer + kept, source->block_bytes);
    char *end = *buffer + kept + count;
    source->ended = count < source->block_bytes;
    source->block_bytes = spfi_min(4 * source->block_bytes, source->most_block_bytes);
    if (source->ended && source->stream->failure == SPF_OK && end > *buffer && end[-1] != '\n')
        *end++ = '\n';
    memset(end, 0, SPFI_SCAN_PADDING);
    *block = (spfi_text){*buffer, after_last_line(*buffer, end)};
    source->unfinished = (spfi_text){block->end, end};
    if (source->blanks_commas)
        spfi_source_blank_commas(source, *buffer);
    return SPF_OK;
}

spf_status spfi_source_next(spfi_source *source, spfi_text *block)
{
    source->turn = 1 - source->turn;
    *block = (spfi_text){NULL, NULL};
    while (block->begin == block->end) {
        if (source->ended)
            return spfi_stream_status(source->stream);
        SPFI_TRY(read_more(source, block));
    }
    return SPF_OK;
}
