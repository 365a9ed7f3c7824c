/* The sparsefmt command: finds the subcommand and runs it. */
#include "commands.h"
#include "complete.h"
#include "core/spelling.h"
#include "progress.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

/* clang-format off */
static const cli_command *const commands[] = {
    &info_command,
    &spy_command,
    &generate_command,
    &convert_command,
    &bench_command,
    &solve_command,
    NULL
};
/* clang-format on */

static void print_help(FILE *stream)
{
    fputs(
        "Usage: sparsefmt COMMAND [OPTION]... [OPERAND]...\n\n"
        "Inspects, draws, converts, benchmarks and solves sparse matrices. A MATRIX is a\n"
        "file of Matrix Market, SciPy (.npz) or PETSc, perhaps compressed or in an\n"
        "archive; - for standard input; or a name from 'sparsefmt generate --list'.\n\nCommands:\n",
        stream);
    for (const cli_command *const *command = commands; *command != NULL; command++)
        fprintf(stream, "  %-10s%s\n", (*command)->name, (*command)->summary);
    fputs("\nOptions:\n"
          "  -h, --help     print this help; after a command, its options and examples\n"
          "      --version  print the version\n\n"
          "Examples:\n"
          "  sparsefmt info matrix.tar.gz\n"
          "  sparsefmt spy matrix.mtx.gz -o pattern.png\n"
          "  sparsefmt bench matrix.mtx.gz --bars\n"
          "  sparsefmt solve matrix.mtx.gz --rhs b.npy --plot -o x.npy\n\n"
          "Exit codes: 0 success, 1 a solve or check failed, 2 bad usage, 3 a file cannot\n"
          "be read or written, 4 bad file contents, 5 too large, 6 no GPU or a GPU fault.\n",
          stream);
}

static const cli_command *find(const char *name)
{
    const cli_command *const *command = commands;
    while (*command != NULL && strcmp((*command)->name, name) != 0)
        command++;
    return *command;
}

static int refuse(const char *name)
{
    spfi_guess guess = {.word = name, .length = strlen(name)};
    for (const cli_command *const *command = commands; *command != NULL; command++)
        spfi_consider(&guess, (*command)->name);
    if (guess.nearest != NULL)
        cli_error(0, "there is no command '%s'; did you mean %s?", name, guess.nearest);
    else
        cli_error(0, "%s '%s'",
                  name[0] == '-' ? "the command must come before" : "there is no command", name);
    fputs("Try 'sparsefmt --help'.\n", stderr);
    return CLI_EXIT_USAGE;
}

static int run(int argc, char **argv)
{
    cli_session session = {.command = find(argv[0]), .argc = argc, .argv = argv};
    if (session.command == NULL)
        return refuse(argv[0]);
    const int exit_code = session.command->run(&session);
    progress_end();
    spf_context_destroy(session.ctx);
    return exit_code;
}

static int complete(int argc, char **argv)
{
    cli_session session = {.command = find(argv[0]), .argc = argc, .argv = argv, .completes = true};
    if (argc > 1)
        return session.command != NULL ? session.command->run(&session) : COMPLETE_WITHOUT_FILES;
    for (const cli_command *const *command = commands; *command != NULL; command++)
        complete_offer(argv[0], 0, (*command)->name, (*command)->summary);
    if (argv[0][0] == '-') {
        complete_offer(argv[0], 0, "--help", NULL);
        complete_offer(argv[0], 0, "--version", NULL);
    }
    return COMPLETE_WITHOUT_FILES;
}

int main(int argc, char **argv)
{
    static char help_option[] = "--help";
    if (argc < 2) {
        print_help(stderr);
        return CLI_EXIT_USAGE;
    }
    /* A file past `ulimit -f` then fails like one on a full disk, and is cleaned up. */
    signal(SIGXFSZ, SIG_IGN);
    const char *name = argv[1];
    const bool help = !strcmp(name, "help") || !strcmp(name, "--help") || !strcmp(name, "-h");
    if (help && argc > 2)
        return run(2, (char *[]){argv[2], help_option, NULL});
    if (strcmp(name, "--complete") == 0 && argc > 2)
        return complete(argc - 2, argv + 2);
    if (help)
        print_help(stdout);
    else if (strcmp(name, "--version") == 0)
        printf("sparsefmt %s\n", spf_version());
    else
        return cli_flush(run(argc - 1, argv + 1));
    return cli_flush(CLI_EXIT_OK);
}
