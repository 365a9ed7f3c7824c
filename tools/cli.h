/* What the subcommands share: options, the context, errors and exit codes. */
#ifndef SPARSEFMT_TOOLS_CLI_H
#define SPARSEFMT_TOOLS_CLI_H

#include <sparsefmt.h>

#include <stdbool.h>

/* The manual lists these. */
enum {
    CLI_EXIT_OK = 0,
    CLI_EXIT_FAILED = 1, /* the work was done, but a solve or a check did not succeed */
    CLI_EXIT_USAGE = 2,
    CLI_EXIT_FILE = 3,
    CLI_EXIT_PARSE = 4,
    CLI_EXIT_MEMORY = 5,
    CLI_EXIT_DEVICE = 6
};

/* Lists of choices, and of options, end with a zeroed element. */
typedef struct {
    const char *name;
    int value;
} cli_choice;

/* The library's formats, which are numbered from SPF_FORMAT_AUTO on. */
int cli_format_count(void);
const cli_choice *cli_formats(void);

/* The value types. */
extern const cli_choice cli_types[];

/* Exactly one of the five destinations is set. It holds the default. */
typedef struct {
    const char *name;     /* without the dashes */
    char letter;          /* or 0 */
    const char *argument; /* its name in the help; a choice's is made from the choices */
    const char *help;
    bool *flag;
    const char **text;
    int64_t *integer;
    double *number; /* finite */
    int *choice;
    const cli_choice *choices; /* with `text`, the words to complete */
    double least, most;        /* the range of an integer or a number; `most` 0 is no bound */
} cli_option;

enum { CLI_MOST_OPTIONS = 48 };

typedef struct {
    const cli_option *items[CLI_MOST_OPTIONS];
    int count;
} cli_option_list;

typedef struct cli_session cli_session;

typedef struct {
    const char *name;
    const char *summary;  /* one line of the main help */
    const char *operands; /* for the usage line */
    int least_operands, most_operands;
    const char *description;          /* whole lines */
    const char *examples;             /* whole lines, indented */
    bool reads;                       /* it takes a MATRIX, and the options for reading one */
    bool prefers_cpu;                 /* --backend auto means the CPU, since a GPU would not help */
    int (*run)(cli_session *session); /* calls cli_start first, and returns the exit code */
} cli_command;

struct cli_session {
    const cli_command *command;
    int argc;
    char **argv;    /* from the subcommand's name on */
    bool completes; /* the last word is to be completed, and nothing run */
    /* Set by cli_start. The context is destroyed after the command has run. */
    char **operands;
    int operand_count;
    spf_context *ctx;
    spf_type type;          /* --type, SPF_TYPE_OF_FILE by default */
    spf_file_options input; /* for reading a MATRIX */
    bool json;
};

/* Parses the command's own options (or NULL) and the shared ones, then creates the context. Exits
 * after the help, a completion or an error. */
void cli_start(cli_session *session, const cli_option *options);

/* Prints "sparsefmt: " and the message on standard error, with control characters escaped, and
 * returns `exit_code`. */
int cli_error(int exit_code, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Ends the command after an error of usage, and points to its help. */
_Noreturn void cli_exit_with_hint(const cli_session *session);

/* The exit code for a failure. */
int cli_exit_code(spf_status status);

/* The exit code for any status. Prints spf_last_error() unless it is SPF_OK. */
int cli_report(spf_status status);

/* Flushes standard output. Returns `exit_code`, or a failure in place of success if that fails. */
int cli_flush(int exit_code);

#endif
