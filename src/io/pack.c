/* Compressing, and making zip archives, with libarchive. */
#include "backend/memory.h"
#include "io/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdlib.h>

struct spfi_packer {
    struct archive *archive;
    struct archive_entry *entry;
    spfi_push *push;
    void *to;
    spf_status status; /* once it is a failure, nothing more is pushed */
    bool started;
};

static spf_status out_of_memory(void)
{
    return SPFI_FAIL(SPF_ERROR_OUT_OF_MEMORY,
                     "out of host memory: libarchive did not get the bytes to compress the file");
}

static spf_status outcome(const spfi_packer *p, bool succeeded)
{
    if (succeeded || p->status != SPF_OK)
        return p->status;
    if (archive_errno(p->archive) == ENOMEM)
        return out_of_memory();
    const char *cause = archive_error_string(p->archive);
    return SPFI_FAIL(SPF_ERROR_FILE, "cannot write: %s",
                     cause != NULL ? cause : "libarchive failed");
}

/* libarchive is never told of a failure, after which it would not free all of its memory. */
static la_ssize_t pass_on(struct archive *archive, void *data, const void *bytes, size_t count)
{
    spfi_packer *p = data;
    (void)archive;
    if (p->status == SPF_OK)
        p->status = p->push(p->to, bytes, count);
    return (la_ssize_t)count;
}

static int add_filter(struct archive *archive, spfi_compression compression)
{
    switch (compression) {
    case SPFI_BZIP2:
        return archive_write_add_filter_bzip2(archive);
    case SPFI_XZ:
        return archive_write_add_filter_xz(archive);
    case SPFI_ZSTD:
        return archive_write_add_filter_zstd(archive);
    default:
        return ARCHIVE_OK;
    }
}

spf_status spfi_pack_open(spfi_compression compression, bool zip, spfi_push *push, void *to,
                          spfi_packer **packer)
{
    SPFI_TRY(spfi_host_alloc(1, sizeof **packer, packer));
    spfi_packer *p = *packer;
    *p = (spfi_packer){archive_write_new(), archive_entry_new(), push, to, SPF_OK, false};
    if (p->archive == NULL || p->entry == NULL)
        return out_of_memory();
    /* A warning means that libarchive would run a program. */
    if (add_filter(p->archive, compression) != ARCHIVE_OK)
        return SPFI_FAIL(SPF_ERROR_UNSUPPORTED, "libarchive was built without this compression");
    const int code =
        zip ? archive_write_set_format_zip(p->archive) : archive_write_set_format_raw(p->archive);
    SPFI_TRY(outcome(p, code == ARCHIVE_OK));
    /* Higher levels take several times as long to save a tenth. */
    archive_write_set_option(p->archive, NULL, "compression-level", "2");
    return outcome(p, archive_write_set_bytes_in_last_block(p->archive, 1) == ARCHIVE_OK);
}

spf_status spfi_pack_member(spfi_packer *packer, const char *name, int64_t size)
{
    struct archive *archive = packer->archive;
    if (!packer->started)
        SPFI_TRY(outcome(packer,
                         archive_write_open(archive, packer, NULL, pass_on, NULL) == ARCHIVE_OK));
    packer->started = true;
    archive_entry_set_pathname(packer->entry, name);
    archive_entry_set_mode(packer->entry, AE_IFREG | 0644);
    archive_entry_set_size(packer->entry, size);
    return outcome(packer, archive_write_header(archive, packer->entry) == ARCHIVE_OK);
}

spf_status spfi_pack_write(spfi_packer *packer, const char *bytes, size_t count)
{
    return outcome(packer, archive_write_data(packer->archive, bytes, count) == (la_ssize_t)count);
}

spf_status spfi_pack_close(spfi_packer *packer, spf_status status)
{
    if (packer == NULL)
        return status;
    packer->status = status;
    if (status == SPF_OK && packer->started)
        status = outcome(packer, archive_write_close(packer->archive) == ARCHIVE_OK);
    archive_write_free(packer->archive);
    archive_entry_free(packer->entry);
    free(packer);
    return status;
}
