/* Bringing x closer. With scattered columns a product is bound by its gathers, not by the matrix's
 * bytes, so the stream takes the first of these that applies:
 *
 *   shared-memory panels  x fits in shared memory, or the rows are long enough to be cut into
 *                         panels of columns that do. Each panel's sums are added up afterwards.
 *   hot columns           a few columns hold many of the entries, as in a social graph. Columns are
 *                         renumbered by count, each product first copies x into that order, and the
 *                         hottest part of the copy is kept in shared memory.
 *   cache panels          x is too large for the cache. Panels of columns that fit it are
 * multiplied one after another.
 *
 * Apart from these, a few very long rows in an otherwise banded matrix would each sweep through all
 * of x. Their tasks are started beside the rows that use the same part of it. */
#ifndef SPFI_FORMATS_PACKED_LOCALITY_H
#define SPFI_FORMATS_PACKED_LOCALITY_H

#include "formats/matrix.h"
#include "formats/schedule/schedule.h"

SPF_BEGIN_DECLARATIONS

enum {
    SPFI_MOST_PANELS = 512,
    /* The shared memory that each warp of a product needs beside the window on x. */
    SPFI_STAGED_SUMS = 128
};

typedef struct {
    int32_t panels;
    int64_t panel_width;
    /* How many elements of x, from a panel's first column on, are kept in shared memory. */
    int32_t window;
    /* With hot columns: the column that has each new number, and x in that order. */
    int64_t used_columns, hot_entries;
    int32_t *order;
    void *ordered_x;
} spfi_locality;

/* With hot columns, *new_numbers is a temporary that gives each column's. Otherwise it is NULL. */
spf_status spfi_locality_plan(spf_matrix *a, const spfi_csr *source, spfi_locality *out,
                              int32_t **new_numbers);

/* The order in which to start the tasks of a stream with one panel, or NULL for their own. */
spf_status spfi_locality_order_tasks(spf_matrix *a, const spfi_schedule *schedule,
                                     const int32_t *columns, int32_t **order);

/* Fills ordered_x. Launches. */
spf_status spfi_locality_order_x(const spf_matrix *a, const spfi_locality *locality, const void *x);

SPF_END_DECLARATIONS

#endif
