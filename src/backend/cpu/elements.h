/* Moving elements of 4 or 8 bytes, whatever their type. */
#ifndef SPFI_BACKEND_CPU_ELEMENTS_H
#define SPFI_BACKEND_CPU_ELEMENTS_H

#include "core/numeric.h"

#include <string.h>

SPFI_INLINE uint64_t spfi_get_element(const void *array, size_t size, int64_t i)
{
    uint32_t narrow = 0;
    uint64_t wide = 0;
    if (size == sizeof narrow)
        memcpy(&narrow, (const uint32_t *)array + i, sizeof narrow);
    else
        memcpy(&wide, (const uint64_t *)array + i, sizeof wide);
    return narrow | wide;
}

SPFI_INLINE void spfi_put_element(void *array, size_t size, int64_t i, uint64_t element)
{
    const uint32_t narrow = (uint32_t)element;
    if (size == sizeof narrow)
        memcpy((uint32_t *)array + i, &narrow, sizeof narrow);
    else
        memcpy((uint64_t *)array + i, &element, sizeof element);
}

#endif
