#include "core/sized.h"

#include <string.h>

/* A size past this is garbage from a struct that was never initialized. */
enum { LARGEST_PLAUSIBLE_SIZE = 1 << 16 };

static size_t size_of(const void *given)
{
    return *(const size_t *)given;
}

/* Copies the fields that both structs have, apart from the size. */
static void copy_shared_fields(void *to, const void *from, size_t size, size_t other_size)
{
    const size_t shared = size < other_size ? size : other_size;
    memcpy((char *)to + sizeof(size_t), (const char *)from + sizeof(size_t),
           shared - sizeof(size_t));
}

spf_status spfi_sized_check(const char *name, const void *given, size_t oldest_size)
{
    if (given == NULL)
        return SPFI_INVALID("the %s is NULL", name);
    if (size_of(given) < oldest_size || size_of(given) > LARGEST_PLAUSIBLE_SIZE)
        return SPFI_INVALID("the %s gives its size as %zu; start it from its _INIT macro", name,
                            size_of(given));
    return SPF_OK;
}

spf_status spfi_sized_read(const char *name, const void *given, size_t oldest_size, void *known,
                           size_t known_size)
{
    if (given == NULL)
        return SPF_OK;
    SPFI_TRY(spfi_sized_check(name, given, oldest_size));
    for (size_t i = known_size; i < size_of(given); i++)
        if (((const char *)given)[i] != 0)
            return SPFI_FAIL(SPF_ERROR_UNSUPPORTED,
                             "the %s sets a field that version %s does not have", name,
                             spf_version());
    copy_shared_fields(known, given, size_of(given), known_size);
    return SPF_OK;
}

void spfi_sized_write(void *given, const void *known, size_t known_size)
{
    copy_shared_fields(given, known, size_of(given), known_size);
}
