/* Adjacent columns of a dense row, in the CPU's vectors. Their count is known when compiling. */
#ifndef SPFI_FORMATS_SPMM_COLUMNS_CPU_H
#define SPFI_FORMATS_SPMM_COLUMNS_CPU_H

#include "backend/cpu/lanes.h"
#include "formats/spmm/spmm.h"

/* Up to a vector of elements. The other lanes are never stored. */
SPFI_KERNEL_INLINE lanes load_columns(const element *from, int count)
{
#if SPFI_COMPLEX
    (void)count;
    return *from;
#else
    const int words = count * (int)sizeof(element) / (int)sizeof(int64_t);
    int64_t __attribute__((vector_size(SPFI_VECTOR_BYTES))) bits = {0};
    if (count >= LANES)
        return lanes_load(from);
    if (words == 0)
        return (lanes){*from};
    SPFI_UNROLL
    for (int i = 0; i < words; i++) {
        int64_t word = 0;
        memcpy(&word, (const char *)from + i * sizeof word, sizeof word);
        bits[i] = word;
    }
    return (lanes)bits;
#endif
}

SPFI_KERNEL_INLINE void store_columns(element *to, int count, lanes v)
{
    memcpy(to, &v, (size_t)spfi_min(count, LANES) * sizeof(element));
}

#endif
