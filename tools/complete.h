/* Shell completion. The scripts in completion/ run `sparsefmt --complete WORD...`, where the last
 * word is the one being typed. It prints a line for each way to finish that word, with any
 * description after a tab, and its exit code says whether a file's name would do too. */
#ifndef SPARSEFMT_TOOLS_COMPLETE_H
#define SPARSEFMT_TOOLS_COMPLETE_H

#include "cli.h"

enum { COMPLETE_WITH_FILES = 0, COMPLETE_WITHOUT_FILES = 1 };

/* Prints `name`, behind the first `kept` bytes of `word`, if the rest of the word begins it. The
 * description may be NULL. */
void complete_offer(const char *word, size_t kept, const char *name, const char *description);

/* Completes the last of the session's words, and returns the exit code. */
int complete_command(const cli_session *session, const cli_option_list *list);

#endif
