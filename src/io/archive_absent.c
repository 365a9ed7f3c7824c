/* Without libarchive, no file is an archive and no packer can be made. */
#include "io/archive.h"

static spf_status refuse(void)
{
    return SPFI_FAIL(SPF_ERROR_UNSUPPORTED, ".npz, bzip2, xz and zstd need libarchive, and this "
                                            "libsparsefmt was built without it");
}

bool spfi_has_libarchive(void)
{
    return false;
}

spf_status spfi_unpack_open(spfi_stream *file, spfi_unpacker **unpacker, spfi_stream **contents)
{
    *unpacker = NULL;
    *contents = file;
    return SPF_OK;
}

spf_status spfi_unpack_next(spfi_unpacker *unpacker, const char **name)
{
    (void)unpacker;
    *name = NULL;
    return refuse();
}

spfi_stream *spfi_unpack_member(spfi_unpacker *unpacker)
{
    (void)unpacker;
    return NULL;
}

void spfi_unpack_close(spfi_unpacker *unpacker)
{
    (void)unpacker;
}

spf_status spfi_pack_open(spfi_compression compression, bool zip, spfi_push *push, void *to,
                          spfi_packer **packer)
{
    (void)compression, (void)zip, (void)push, (void)to;
    *packer = NULL;
    return refuse();
}

spf_status spfi_pack_member(spfi_packer *packer, const char *name, int64_t size)
{
    (void)packer, (void)name, (void)size;
    return refuse();
}

spf_status spfi_pack_write(spfi_packer *packer, const char *bytes, size_t count)
{
    (void)packer, (void)bytes, (void)count;
    return refuse();
}

spf_status spfi_pack_close(spfi_packer *packer, spf_status status)
{
    (void)packer;
    return status;
}
