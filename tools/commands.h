/* The subcommands, each defined in the file of its name. */
#ifndef SPARSEFMT_TOOLS_COMMANDS_H
#define SPARSEFMT_TOOLS_COMMANDS_H

#include "cli.h"

extern const cli_command bench_command;
extern const cli_command solve_command;
extern const cli_command convert_command;
extern const cli_command generate_command;
extern const cli_command info_command;
extern const cli_command spy_command;

#endif
