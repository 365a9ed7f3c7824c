/* Public structs that start with their own size, so that they can grow. */
#ifndef SPFI_CORE_SIZED_H
#define SPFI_CORE_SIZED_H

#include "core/status.h"

SPF_BEGIN_DECLARATIONS

/* Copies the caller's `given` over `known`, which holds the defaults. NULL leaves it as it is.
 * `oldest_size` is the struct's size in the first release that had it. A larger struct than ours is
 * accepted while its extra fields are zero. */
spf_status spfi_sized_read(const char *name, const void *given, size_t oldest_size, void *known,
                           size_t known_size);

/* Checks that the caller's result struct is there and was initialized. */
spf_status spfi_sized_check(const char *name, const void *given, size_t oldest_size);

/* Fills as much of a checked result struct as both sides know. */
void spfi_sized_write(void *given, const void *known, size_t known_size);

/* A struct's size up to and including `field`: its `oldest_size`, given its first last field. */
#define SPFI_SIZE_THROUGH(type, field) (offsetof(type, field) + sizeof(((type *)0)->field))

SPF_END_DECLARATIONS

#endif
