#include "io/sink.h"

#include "io/names.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static spf_status cannot_write(void)
{
    return SPFI_FAIL(SPF_ERROR_FILE, "cannot write: %s", strerror(errno));
}

static spf_status zlib_failure(int code)
{
    if (code == Z_MEM_ERROR)
        return SPFI_FAIL(SPF_ERROR_OUT_OF_MEMORY, "out of host memory for zlib's buffers");
    return cannot_write();
}

static spf_status write_to_file(void *to, const char *bytes, size_t count)
{
    const spfi_sink *sink = to;
    int code = Z_OK;
    if (gzwrite(sink->file, bytes, (unsigned)count) == (int)count)
        return SPF_OK;
    gzerror(sink->file, &code);
    return zlib_failure(code);
}

static spf_status open_file(spfi_sink *sink, const char *path, bool compressed)
{
    if (!spfi_destination_open(&sink->to, path))
        return cannot_write();
    /* zlib closes its descriptor, and ours must outlast it to be synchronized. */
    const int copy = fcntl(sink->to.descriptor, F_DUPFD_CLOEXEC, 0);
    if (copy < 0)
        return cannot_write();
    /* On digits, higher levels take several times as long to save a tenth. */
    sink->file = gzdopen(copy, compressed ? "wb2" : "wbT");
    if (sink->file != NULL)
        return SPF_OK;
    close(copy);
    return zlib_failure(Z_MEM_ERROR);
}

static spf_status open_packer(spfi_sink *sink, const char *path, bool zip)
{
    const spfi_compression compression = spfi_compression_of_name(path);
    *sink = (spfi_sink){.to.descriptor = -1};
    if (!zip && compression <= SPFI_GZIP)
        return SPF_OK;
    return spfi_pack_open(compression, zip, write_to_file, sink, &sink->packer);
}

spf_status spfi_sink_open(spfi_sink *sink, const char *path, bool zip)
{
    SPFI_TRY(open_packer(sink, path, zip));
    SPFI_TRY(open_file(sink, path, spfi_compression_of_name(path) == SPFI_GZIP));
    return sink->packer != NULL && !zip ? spfi_pack_member(sink->packer, "data", 0) : SPF_OK;
}

spf_status spfi_sink_check(const char *path, bool zip)
{
    spfi_sink sink;
    spf_status status = open_packer(&sink, path, zip);
    if (status == SPF_OK && !spfi_destination_can_open(path))
        status = cannot_write();
    return spfi_pack_close(sink.packer, status);
}

spf_status spfi_sink_write(spfi_sink *sink, const char *bytes, size_t count)
{
    if (count == 0)
        return SPF_OK;
    return sink->packer != NULL ? spfi_pack_write(sink->packer, bytes, count)
                                : write_to_file(sink, bytes, count);
}

spf_status spfi_sink_close(spfi_sink *sink, spf_status status)
{
    status = spfi_pack_close(sink->packer, status);
    const int code = sink->file != NULL ? gzclose(sink->file) : Z_OK;
    if (status == SPF_OK && code != Z_OK)
        status = zlib_failure(code);
    if (status == SPF_OK && !spfi_destination_commit(&sink->to))
        status = cannot_write();
    spfi_destination_close(&sink->to);
    return status;
}
