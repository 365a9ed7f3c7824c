/* What can be done to each stored entry. A format supplies the traversal, balanced by entries, and
 * calls spfi_visit_entry; so each action is written once for every format, type and back end. */
#ifndef SPFI_FORMATS_VISIT_H
#define SPFI_FORMATS_VISIT_H

#include "core/numeric.h"

/* The order in which a matrix's values were first given. Entry p, in CSR order, is the sum of the
 * inputs order[starts[p]] to order[starts[p + 1] - 1]. Without duplicates there are no `starts`,
 * and for input that was in order there is no `order`. */
typedef struct {
    bool kept;
    int64_t inputs;
    spfi_indices order;
    spfi_indices starts;
} spfi_assembly;

/* to[slot] = entry `position` of the matrix that `inputs` assemble to. */
SPFI_INLINE void spfi_assemble_entry(const spfi_assembly *assembly, spf_type type,
                                     const void *inputs, int64_t position, void *to, int64_t slot)
{
    const bool sums = assembly->starts.data != NULL;
    const bool reorders = assembly->order.data != NULL;
    const int64_t begin = sums ? spfi_index(assembly->starts, position) : position;
    const int64_t end = sums ? spfi_index(assembly->starts, position + 1) : position + 1;
    const int64_t first = reorders ? spfi_index(assembly->order, begin) : begin;
    if (end == begin + 1) {
        spfi_move(type, to, slot, inputs, first);
        return;
    }
    double sum = spfi_load(type, inputs, first);
    for (int64_t i = begin + 1; i < end; i++)
        sum = spfi_round(
            type, sum + spfi_load(type, inputs, reorders ? spfi_index(assembly->order, i) : i));
    spfi_store(type, to, slot, sum);
}

typedef enum {
    /* vector[position] = value and columns[position] = column; either array may be NULL. */
    SPFI_VISIT_GET,
    /* value = what `assembly` makes of `vector`: vector[position], if that is all zeros. */
    SPFI_VISIT_PUT
} spfi_action;

typedef struct {
    spfi_action action;
    spf_type type; /* spfi_matrix_visit sets this */
    void *vector;
    int32_t *columns;
    spfi_assembly assembly;
} spfi_visit;

/* Whether the action may change values. */
SPFI_INLINE bool spfi_visit_writes(const spfi_visit *visit)
{
    return visit->action != SPFI_VISIT_GET;
}

/* Whether the action looks at an entry's row. If not, a traversal may pass any. */
SPFI_INLINE bool spfi_visit_needs_row(const spfi_visit *visit)
{
    return visit->action != SPFI_VISIT_GET && visit->action != SPFI_VISIT_PUT;
}

/* Whether the action looks at an entry's column. If not, a traversal may pass any. */
SPFI_INLINE bool spfi_visit_needs_column(const spfi_visit *visit)
{
    return visit->action != SPFI_VISIT_PUT;
}

/* The entry (row, column) comes at `position` in CSR order, and is stored in values[slot]. */
SPFI_INLINE void spfi_visit_entry(const spfi_visit *visit, int32_t row, int32_t column,
                                  int64_t position, void *values, int64_t slot)
{
    (void)row;
    switch (visit->action) {
    case SPFI_VISIT_GET:
        if (visit->vector != NULL)
            spfi_move(visit->type, visit->vector, position, values, slot);
        if (visit->columns != NULL)
            visit->columns[position] = column;
        break;
    case SPFI_VISIT_PUT:
        spfi_assemble_entry(&visit->assembly, visit->type, visit->vector, position, values, slot);
        break;
    }
}

#endif
