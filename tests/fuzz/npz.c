/* SciPy's .npz, and the choice of a member. Checksums would stop nearly every mutation, so the
 * input is zipped here: each member is a line with its name, then its bytes up to a BEL. */
#include "harness.h"

#include "io/archive.h"

#include <string.h>

static spf_status push(void *file, const char *bytes, size_t count)
{
    require(fwrite(bytes, 1, count, file) == count);
    return SPF_OK;
}

static void add_member(spfi_packer *packer, const char *from, const char *end)
{
    char name[64] = "";
    size_t length = 0;
    for (; from < end && *from != '\n' && length < sizeof name - 2; from++)
        name[length++] = *(*from == '\0' ? "0" : from);
    if (length == 0 || name[length - 1] == '/')
        name[length] = 'x';
    from += from < end;
    require(spfi_pack_member(packer, name, end - from) == SPF_OK);
    require(from == end || spfi_pack_write(packer, from, (size_t)(end - from)) == SPF_OK);
}

static void store_zip(const char *from, const char *end)
{
    FILE *file = new_input();
    spfi_packer *packer = NULL;
    require(spfi_pack_open(SPFI_PLAIN, true, push, file, &packer) == SPF_OK);
    do {
        const char *bell = memchr(from, '\a', (size_t)(end - from));
        add_member(packer, from, bell != NULL ? bell : end);
        from = bell != NULL ? bell + 1 : end;
    } while (from < end);
    require(spfi_pack_close(packer, SPF_OK) == SPF_OK && fclose(file) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    store_zip((const char *)data, (const char *)data + size);
    return read_input(size, (spf_file_options){0});
}
