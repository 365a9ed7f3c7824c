/* A stable counting sort of entries by one of their two indices, as assembly and transposition
 * need. Its time and memory are linear in the entries plus the groups at any thread count. */
#ifndef SPFI_BACKEND_CPU_COUNTING_SORT_H
#define SPFI_BACKEND_CPU_COUNTING_SORT_H

#include "backend/memory.h"

SPF_BEGIN_DECLARATIONS

typedef struct {
    int64_t count; /* at most INT32_MAX */
    int64_t groups;
    int base; /* of both kinds of index */
    spfi_indices keys, indices;
    /* Elements of 4, 8 or 16 bytes that move with the entries. NULL gives each entry's position. */
    const void *payload;
    size_t payload_size;
    /* The result: groups + 1 offsets, and the zero-based indices and the payload in that order. */
    spfi_indices offsets;
    int32_t *sorted_indices;
    void *sorted_payload;
} spfi_grouping;

spf_status spfi_cpu_counting_sort(spf_context *ctx, const spfi_grouping *grouping);

SPF_END_DECLARATIONS

#endif
