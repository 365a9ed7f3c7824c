/* Reading part of a file. The sieve sees the entries as each block of text is parsed, keeps those
 * that reach a window of rows, and may count all of them by row. */
#ifndef SPFI_IO_SIEVE_H
#define SPFI_IO_SIEVE_H

#include "io/reader.h"

enum { SPFI_ROW_BINS = 1 << 20 };

struct spfi_sieve {
    int64_t first, count; /* the window */
    int64_t *bins;        /* if not NULL, SPFI_ROW_BINS counts of entries, each for 2^shift rows */
    struct {
        int64_t listed, kept; /* the kept ones lead the reader's entries */
        int64_t nodes;        /* one more than the highest index */
        int64_t row, column;  /* of an array's last value */
        int shift;
        uint64_t checksum;
    } seen;
    spf_file_info file; /* once it is read */
};

/* Takes out the reader's new entries that lie outside the window, as do their mirror images. */
void spfi_sift(spfi_reader *reader);

/* Forgets the entries, for another member or object of the file. */
void spfi_restart_entries(spfi_reader *reader);

/* After the last entry: describes the file, and leaves the window as a general matrix. */
spf_status spfi_cut_window(spfi_reader *reader);

/* Fills in the first rows of `parts` blocks of about equal counts, and then the number of rows. */
void spfi_balance_rows(const spfi_sieve *sieve, int64_t parts, int64_t *starts);

#endif
