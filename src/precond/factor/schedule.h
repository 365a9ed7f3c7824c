/* Level scheduling (Anderson and Saad, 1989): a numbering of the rows in which each depends only on
 * rows of earlier levels. Colours serve as levels too. */
#ifndef SPFI_PRECOND_FACTOR_SCHEDULE_H
#define SPFI_PRECOND_FACTOR_SCHEDULE_H

#include "formats/matrix.h"

SPF_BEGIN_DECLARATIONS

enum { SPFI_MOST_LAUNCHED_COLORS = 128 };

typedef struct {
    int32_t *order;   /* the matrix's row for each new one */
    int32_t *numbers; /* the inverse: a temporary of the call that made the schedule */
    bool renumbers;   /* if not, both are the identity, and each row is a level */
    int64_t levels;
    /* Whether each level is worth a launch of its own, and if so where they start. */
    bool launches_levels;
    int32_t starts[SPFI_MOST_LAUNCHED_COLORS + 1];
} spfi_schedule;

/* The levels of a's SPF_PART_LOWER or SPF_PART_UPPER. A machine with few cores is better off in the
 * matrix's own order, and keeps that. Synchronous; a has rows. */
spf_status spfi_schedule_by_level(spfi_pool *pool, const spfi_csr *a, spf_part part,
                                  spfi_schedule *out);

/* The colours of a's graph. Synchronous; a has rows. */
spf_status spfi_schedule_by_color(spfi_pool *pool, const spfi_csr *a, spfi_schedule *out);

/* How many of a synchronization-free kernel's calls to run at once. Those of the next levels load
 * their entries while they wait; more would only crowd the cache with their polling. Elimination
 * has the more to do meanwhile, as it searches for its terms. */
enum { SPFI_LEVELS_TO_SUBSTITUTE = 16, SPFI_LEVELS_TO_ELIMINATE = 32 };

static inline int64_t spfi_schedule_window(const spfi_schedule *schedule, int64_t calls, int levels)
{
    return spfi_ceil_div(levels * calls, schedule->levels);
}

SPF_END_DECLARATIONS

#endif
