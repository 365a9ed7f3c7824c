/* The subcommands, each defined in the file of its name. */
#ifndef SPARSEFMT_TOOLS_COMMANDS_H
#define SPARSEFMT_TOOLS_COMMANDS_H

#include "cli.h"

extern const cli_command bench_command;

#endif
