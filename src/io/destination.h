/* Where output to a path goes. A file takes its name only once it is complete. A device, a pipe or
 * a descriptor that is already open cannot be replaced, so it is written directly.
 *
 * The command links this too, so failures are told by errno alone. */
#ifndef SPFI_IO_DESTINATION_H
#define SPFI_IO_DESTINATION_H

#include <limits.h>
#include <stdbool.h>

typedef struct {
    int descriptor;              /* to write to, or -1 */
    int inherited;               /* the process's descriptor that the path stands for, or -1 */
    char target[PATH_MAX];       /* the path, with its last component's links followed */
    char partial[PATH_MAX + 64]; /* the file to write first; empty when writing directly */
} spfi_destination;

/* Fills in all but `descriptor`, and creates nothing. */
bool spfi_destination_find(spfi_destination *to, const char *path);

/* Finds and opens. The destination must be closed even after a failure. */
bool spfi_destination_open(spfi_destination *to, const char *path);

/* Whether it could be opened. Leaves nothing behind. */
bool spfi_destination_can_open(const char *path);

/* Puts the file in place. */
bool spfi_destination_commit(spfi_destination *to);

/* Removes a file that was not put in place. */
void spfi_destination_close(spfi_destination *to);

#endif
