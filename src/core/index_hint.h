/* The likely cause of a constructor's index that is out of range, for the end of its error message.
 * The MPI library includes this too. */
#ifndef SPFI_CORE_INDEX_HINT_H
#define SPFI_CORE_INDEX_HINT_H

#include <sparsefmt/matrix.h>

static inline const char *spfi_index_hint(int64_t index, int64_t size, unsigned flags)
{
    const int base = (flags & SPF_ONE_BASED) != 0;
    if (index == size && base == 0)
        return " (one-based indices need SPF_ONE_BASED)";
    if (index == 0 && base == 1)
        return " (SPF_ONE_BASED is set; are the indices zero-based?)";
    return index < 0 && (flags & SPF_BORROW) == 0 ? " (SPF_SKIP_NEGATIVE would leave it out)" : "";
}

#endif
