/* The exclusive prefix sum: each part adds up its range, then rewrites it from its own start. */
#include "backend/cpu/cpu.h"

typedef struct {
    spfi_indices data;
    int64_t n;
    int64_t *starts;
} scan;

static void add_up(void *args, int part, int parts)
{
    const scan s = *(const scan *)args;
    const int64_t end = spfi_cpu_split(s.n, part + 1, parts);
    int64_t sum = 0;
    for (int64_t i = spfi_cpu_split(s.n, part, parts); i < end; i++)
        sum += spfi_index(s.data, i);
    s.starts[part + 1] = sum;
}

static void rewrite(void *args, int part, int parts)
{
    const scan s = *(const scan *)args;
    const int64_t end = spfi_cpu_split(s.n, part + 1, parts);
    int64_t sum = s.starts[part];
    for (int64_t i = spfi_cpu_split(s.n, part, parts); i < end; i++) {
        const int64_t count = spfi_index(s.data, i);
        spfi_set_index(s.data, i, sum);
        sum += count;
    }
}

spf_status spfi_cpu_scan(spf_context *ctx, spfi_indices data, int64_t n)
{
    const int parts = spfi_cpu_parts(ctx, n);
    scan s = {data, n, ctx->reduce_parts};
    s.starts[0] = 0;
    spfi_cpu_parallel(parts, add_up, &s);
    for (int part = 0; part < parts; part++)
        s.starts[part + 1] += s.starts[part];
    spfi_cpu_parallel(parts, rewrite, &s);
    return SPF_OK;
}
