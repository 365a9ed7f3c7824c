/* What the core asks of the MPI library, for algorithms that span processes. Both include this
 * header, and neither installs it. */
#ifndef SPFI_OPERATOR_NETWORK_H
#define SPFI_OPERATOR_NETWORK_H

#include <sparsefmt/operator.h>

/* The process whose block holds an element, where process p's starts at starts[p]. */
static inline int spfi_owner_of(const int64_t *starts, int processes, int64_t element)
{
    int low = 0;
    for (int high = processes - 1; low < high;) {
        const int middle = high - (high - low) / 2;
        if (starts[middle] <= element)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

#endif
