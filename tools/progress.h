/* One line of progress on standard error, if that is a terminal. Quick work shows nothing. */
#ifndef SPARSEFMT_TOOLS_PROGRESS_H
#define SPARSEFMT_TOOLS_PROGRESS_H

#include <sparsefmt.h>

/* Replaces the line, at most ten times a second, so it is cheap to call often. */
void progress_update(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Replaces the line at once: for the start of a long step that cannot report. */
void progress_announce(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Erases the line. Call it before printing results. */
void progress_end(void);

/* Shows `verb`, and sets the options to add the share done, where the file's kind tells it. */
void progress_follow_file(spf_file_options *options, const char *verb);

#endif
