/* Two readers of libarchive's are stacked: one decompresses, and one finds an archive's members. A
 * single one would stop at a tar's last member, before the compression's checksum. */
#include "backend/memory.h"
#include "io/archive.h"
#include "io/text.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <stdlib.h>

typedef int support(struct archive *);

typedef struct {
    struct archive *archive;
    struct archive_entry *entry; /* the current one, or NULL after the last */
    spfi_stream *input, output;
    char buffer[64 << 10];
} layer;

struct spfi_unpacker {
    layer compression, members;
    bool started;
};

bool spfi_has_libarchive(void)
{
    return true;
}

static spf_status out_of_memory(void)
{
    return SPFI_FAIL(SPF_ERROR_OUT_OF_MEMORY,
                     "out of host memory: libarchive did not get the bytes to unpack the file");
}

static spf_status failure_of(const layer *l)
{
    const char *cause = archive_error_string(l->archive);
    SPFI_TRY(spfi_stream_status(l->input));
    /* zstd's failures all have one number. */
    if (archive_errno(l->archive) == ENOMEM ||
        (cause != NULL && strstr(cause, "not enough memory") != NULL))
        return out_of_memory();
    if (l->entry != NULL && archive_entry_is_encrypted(l->entry))
        return SPFI_MALFORMED("the archive is encrypted; unpack it first");
    return SPFI_MALFORMED("cannot unpack the file, which may be cut off or corrupt: %s",
                          cause != NULL ? spfi_quote_name(cause).text : "it ends too soon");
}

/* The head comes first and alone, so that a stream which needs no unpacking can be taken back. */
static la_ssize_t feed(struct archive *archive, void *data, const void **bytes)
{
    layer *l = data;
    const int64_t size = l->input->position == 0 ? l->input->head_size : (int64_t)sizeof l->buffer;
    const int64_t count = spfi_stream_read(l->input, l->buffer, size);
    (void)archive;
    *bytes = l->buffer;
    return count == 0 && l->input->failure != SPF_OK ? -1 : count;
}

static spf_status pull(void *from, char *to, int64_t size, int64_t *count)
{
    const layer *l = from;
    const la_ssize_t result = archive_read_data(l->archive, to, (size_t)size);
    *count = spfi_max(result, 0);
    return result < 0 ? failure_of(l) : SPF_OK;
}

/* libarchive spells names in the thread's locale, and drops those that it cannot. Where this one is
 * missing it stays null, which uselocale ignores. */
static locale_t utf8;

static void load_utf8(void)
{
    utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

static spf_status next_entry(layer *l)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_utf8);
    locale_t callers = uselocale(utf8);
    const int code = archive_read_next_header(l->archive, &l->entry);
    uselocale(callers);
    if (code == ARCHIVE_OK || code == ARCHIVE_WARN)
        return SPF_OK;
    l->entry = NULL;
    return code == ARCHIVE_EOF ? SPF_OK : failure_of(l);
}

/* For a filter that it lacks, libarchive would run a program, and says so only once that is set. */
static bool is_built_in(support *feature)
{
    struct archive *trial = archive_read_new();
    const bool built_in = trial != NULL && feature(trial) == ARCHIVE_OK;
    archive_read_free(trial);
    return built_in;
}

/* Opens at the first entry. What no feature recognizes is one entry of the format RAW. */
static spf_status open_layer(layer *l, spfi_stream *input, support *const features[])
{
    l->input = input;
    l->archive = archive_read_new();
    if (l->archive == NULL)
        return out_of_memory();
    for (; *features != NULL; features++)
        if (is_built_in(*features))
            (*features)(l->archive);
    archive_read_support_format_raw(l->archive);
    if (archive_read_open(l->archive, l, NULL, feed, NULL) != ARCHIVE_OK)
        return failure_of(l);
    return next_entry(l);
}

static spfi_stream *contents_of(layer *l)
{
    if (archive_filter_count(l->archive) == 1 && l->input->position <= l->input->head_size) {
        l->input->position = 0;
        return l->input;
    }
    spfi_stream_start(&l->output, pull, l);
    return &l->output;
}

/* Zeros would pass for an empty tar archive, and a stream that has failed has its own message. */
static bool may_be_packed(const spfi_stream *stream)
{
    return stream->head[0] != '\0' && stream->failure == SPF_OK;
}

static spf_status decompress(layer *l, spfi_stream **contents)
{
    static support *const filters[] = {
        archive_read_support_filter_bzip2, archive_read_support_filter_xz,
        archive_read_support_filter_zstd, archive_read_support_filter_gzip, NULL};
    SPFI_TRY(open_layer(l, *contents, filters));
    for (int i = 0; i < archive_filter_count(l->archive); i++)
        if (archive_filter_code(l->archive, i) == ARCHIVE_FILTER_GZIP)
            return SPFI_MALFORMED("this is compressed twice; decompress it once");
    *contents = contents_of(l);
    return SPF_OK;
}

spf_status spfi_unpack_open(spfi_stream *file, spfi_unpacker **unpacker, spfi_stream **contents)
{
    static support *const formats[] = {archive_read_support_format_tar,
                                       archive_read_support_format_zip_streamable, NULL};
    SPFI_TRY(spfi_host_alloc(1, sizeof **unpacker, unpacker));
    layer *members = &(*unpacker)->members;
    *contents = file;
    if (may_be_packed(*contents))
        SPFI_TRY(decompress(&(*unpacker)->compression, contents));
    if (!may_be_packed(*contents))
        return SPF_OK;
    SPFI_TRY(open_layer(members, *contents, formats));
    const bool is_archive = archive_format(members->archive) != ARCHIVE_FORMAT_RAW;
    *contents = is_archive ? NULL : contents_of(members);
    return SPF_OK;
}

static bool is_file(struct archive_entry *entry)
{
    return archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == NULL;
}

spf_status spfi_unpack_next(spfi_unpacker *unpacker, const char **name)
{
    layer *l = &unpacker->members;
    *name = NULL;
    do {
        if (unpacker->started)
            SPFI_TRY(next_entry(l));
        unpacker->started = true;
    } while (l->entry != NULL && !is_file(l->entry));
    if (l->entry == NULL)
        return spfi_stream_drain(l->input);
    *name = archive_entry_pathname(l->entry);
    if (*name == NULL)
        *name = "(a name that is not valid UTF-8)";
    return SPF_OK;
}

spfi_stream *spfi_unpack_member(spfi_unpacker *unpacker)
{
    spfi_stream_start(&unpacker->members.output, pull, &unpacker->members);
    return &unpacker->members.output;
}

void spfi_unpack_close(spfi_unpacker *unpacker)
{
    if (unpacker == NULL)
        return;
    archive_read_free(unpacker->members.archive);
    archive_read_free(unpacker->compression.archive);
    free(unpacker);
}
