#include "formats/cpu/products.h"

#include <string.h>

const spfi_cpu_kernels *spfi_cpu_kernels_of(const spf_matrix *a)
{
    static const spfi_cpu_kernels *const tables[SPFI_ISA_COUNT][2] = {
        [SPFI_ISA_PORTABLE] = {&spfi_portable_f32, &spfi_portable_f64},
#if SPFI_HAVE_X86
        [SPFI_ISA_AVX2] = {&spfi_avx2_f32, &spfi_avx2_f64},
        [SPFI_ISA_AVX512] = {&spfi_avx512_f32, &spfi_avx512_f64},
#endif
    };
    return tables[a->ctx->isa][a->type == SPF_F64];
}

enum {
    /* An x of this size is near enough to the core wherever it is read. */
    NEAR_BYTES = 1 << 20,
    WINDOWS = 16,
    WINDOW_ENTRIES = 4096,
    MODEL_LINES = 2048,
    /* Prefetching costs about as much as one miss in this many entries. */
    ENTRIES_PER_MISS = 32
};

/* Runs a window of columns through a model cache, and counts the misses of its second half. A line
 * that follows a cached one is no miss, since the processor prefetches it unasked. */
static int64_t count_misses(const int32_t *columns, int32_t line_columns)
{
    int32_t cache[MODEL_LINES];
    int64_t misses = 0;
    memset(cache, -1, sizeof cache);
    for (int i = 0; i < WINDOW_ENTRIES; i++) {
        const int32_t line = columns[i] / line_columns + 1;
        misses += i >= WINDOW_ENTRIES / 2 && cache[line % MODEL_LINES] != line &&
                  cache[(line - 1) % MODEL_LINES] != line - 1;
        cache[line % MODEL_LINES] = line;
    }
    return misses;
}

bool spfi_cpu_is_scattered(const spf_matrix *a, const int32_t *columns, int64_t count)
{
    const int32_t size = (int32_t)spf_type_size(a->type);
    int64_t misses = 0;
    if (spfi_is_gpu(a->ctx) || a->cols * size <= NEAR_BYTES || count < WINDOWS * WINDOW_ENTRIES)
        return false;
    for (int window = 0; window < WINDOWS; window++)
        misses += count_misses(columns + spfi_cpu_split(count, window, WINDOWS), 64 / size);
    return misses * ENTRIES_PER_MISS > WINDOWS * WINDOW_ENTRIES / 2;
}
