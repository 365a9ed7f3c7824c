/* Host memory. Large fills and copies are shared among the threads, which so touch it first. */
#include "backend/cpu/cpu.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, BYTES_PER_ELEMENT_OF_WORK = 16 };

spf_status spfi_cpu_alloc(int64_t bytes, void **out)
{
    if (posix_memalign(out, CACHE_LINE, (size_t)bytes) == 0)
        return SPF_OK;
    *out = NULL;
    return SPF_ERROR_OUT_OF_MEMORY;
}

typedef struct {
    char *to;
    const char *from; /* NULL to fill with `byte` */
    int byte;
    int64_t bytes;
} transfer;

static void transfer_part(void *args, int part, int parts)
{
    const transfer *t = args;
    const int64_t begin = spfi_cpu_split(t->bytes, part, parts);
    const size_t size = (size_t)(spfi_cpu_split(t->bytes, part + 1, parts) - begin);
    if (t->from != NULL)
        memcpy(t->to + begin, t->from + begin, size);
    else
        memset(t->to + begin, t->byte, size);
}

static spf_status run_transfer(const spf_context *ctx, transfer t)
{
    if (t.bytes > 0)
        spfi_cpu_parallel(spfi_cpu_parts(ctx, t.bytes / BYTES_PER_ELEMENT_OF_WORK), transfer_part,
                          &t);
    return SPF_OK;
}

spf_status spfi_cpu_fill(const spf_context *ctx, void *to, int byte, int64_t bytes)
{
    return run_transfer(ctx, (transfer){to, NULL, byte, bytes});
}

spf_status spfi_cpu_copy(const spf_context *ctx, void *to, const void *from, int64_t bytes)
{
    return run_transfer(ctx, (transfer){to, from, 0, bytes});
}
