/* The end that generate and convert share: writing a matrix, and saying so. */
#ifndef SPARSEFMT_TOOLS_SAVE_H
#define SPARSEFMT_TOOLS_SAVE_H

#include "cli.h"

/* The option -o, which sets *path. */
cli_option save_option(const char **path);

/* Settles the output between -o, a second operand and standard output, before any long work.
 * Returns an exit code. */
int save_choose_path(const cli_session *session, const char **path);

/* `comment` may be NULL. */
spf_status save_matrix(const cli_session *session, const spf_matrix *a, const char *path,
                       const char *comment);

#endif
