#include "cli.h"

#include "complete.h"
#include "core/spelling.h"
#include "describe.h"
#include "printable.h"
#include "progress.h"

#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FIRST_LONG_CODE = 256, OPERAND_CODE = 1, HELP_COLUMN = 26 };

static const cli_choice backends[] = {
    {"auto", SPF_BACKEND_AUTO}, {"cpu", SPF_BACKEND_CPU}, {"cuda", SPF_BACKEND_CUDA}, {0}};

static const cli_choice bases[] = {{"0", SPF_FILE_EDGES_FROM_0}, {"1", SPF_FILE_EDGES_FROM_1}, {0}};

const cli_choice cli_types[] = {{"f32", SPF_F32},
                                {"f64", SPF_F64},
                                {"c64", SPF_C64},
                                {"c128", SPF_C128},
                                {"float", SPF_F32},
                                {"double", SPF_F64},
                                {0}};

typedef struct {
    char text[160];
} short_text;

int cli_format_count(void)
{
    int count = 0;
    while (count < SPF_PROFILE_FORMATS &&
           strcmp(spf_format_name((spf_format)count), "unknown") != 0)
        count++;
    return count;
}

const cli_choice *cli_formats(void)
{
    static cli_choice formats[SPF_PROFILE_FORMATS + 1];
    for (int format = 0; format < cli_format_count(); format++)
        formats[format] = (cli_choice){spf_format_name((spf_format)format), format};
    return formats;
}

int cli_error(int exit_code, const char *format, ...)
{
    char message[sizeof(printable_text)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    progress_end();
    fflush(stdout);
    fprintf(stderr, "sparsefmt: %s\n", printable(message).text);
    return exit_code;
}

int cli_exit_code(spf_status status)
{
    switch (status) {
    case SPF_ERROR_INVALID_ARGUMENT:
    case SPF_ERROR_UNSUPPORTED:
        return CLI_EXIT_USAGE;
    case SPF_ERROR_FILE:
        return CLI_EXIT_FILE;
    case SPF_ERROR_PARSE:
        return CLI_EXIT_PARSE;
    case SPF_ERROR_OUT_OF_MEMORY:
    case SPF_ERROR_SIZE_LIMIT:
        return CLI_EXIT_MEMORY;
    case SPF_ERROR_NO_DEVICE:
    case SPF_ERROR_DEVICE:
        return CLI_EXIT_DEVICE;
    default:
        return CLI_EXIT_FAILED;
    }
}

int cli_report(spf_status status)
{
    return status == SPF_OK ? CLI_EXIT_OK
                            : cli_error(cli_exit_code(status), "%s", spf_last_error());
}

_Noreturn void cli_exit_with_hint(const cli_session *session)
{
    fprintf(stderr, "Try 'sparsefmt %s --help'.\n", session->command->name);
    exit(CLI_EXIT_USAGE);
}

/* "auto|cpu|cuda". */
static short_text choices_of(const cli_option *option)
{
    short_text result = {""};
    for (const cli_choice *choice = option->choices; choice->name != NULL; choice++) {
        const size_t used = strlen(result.text);
        snprintf(result.text + used, sizeof result.text - used, "%s%s", used > 0 ? "|" : "",
                 choice->name);
    }
    return result;
}

static short_text argument_of(const cli_option *option)
{
    short_text result = {""};
    if (option->argument == NULL)
        return option->flag != NULL ? result : choices_of(option);
    snprintf(result.text, sizeof result.text, "%s", option->argument);
    return result;
}

static void print_help(const cli_command *command, const cli_option_list *list)
{
    printf("Usage: sparsefmt %s [OPTION]... %s\n\n%s\nOptions:\n", command->name, command->operands,
           command->description);
    for (int i = 0; i < list->count; i++) {
        const cli_option *option = list->items[i];
        char lead[sizeof(short_text) + 64];
        char letter[4] = "";
        if (option->letter != 0)
            snprintf(letter, sizeof letter, "-%c,", option->letter);
        snprintf(lead, sizeof lead, "  %3s --%s %s", letter, option->name,
                 argument_of(option).text);
        if (strlen(lead) + 2 > HELP_COLUMN) {
            puts(lead);
            lead[0] = '\0';
        }
        const size_t used = strlen(lead);
        snprintf(lead + used, sizeof lead - used, "%*s", HELP_COLUMN - (int)used, "");
        describe_wrapped(stdout, lead, option->help);
    }
    printf("\nExamples:\n%s", command->examples);
}

static bool set_choice(const cli_option *option, const char *word)
{
    for (const cli_choice *choice = option->choices; choice->name != NULL; choice++) {
        if (strcasecmp(word, choice->name) == 0) {
            *option->choice = choice->value;
            return true;
        }
    }
    cli_error(0, "--%s takes %s, not '%s'", option->name, choices_of(option).text, word);
    return false;
}

/* Integers go through strtod too, so that 1e6 is a million. */
static bool set_number(const cli_option *option, const char *word)
{
    const double exact_integers = 0x1p53;
    char *end = NULL;
    const double value = strtod(word, &end);
    const bool whole = value == floor(value) && fabs(value) <= exact_integers;
    const char *kind = option->integer != NULL ? "a whole number" : "a number";
    if (end == word || *end != '\0' || !isfinite(value) || (option->integer != NULL && !whole))
        cli_error(0, "--%s takes %s, not '%s'", option->name, kind, word);
    else if (value < option->least)
        cli_error(0, "--%s must be at least %.15g, not %s", option->name, option->least, word);
    else if (option->most != 0 && value > option->most)
        cli_error(0, "--%s must be at most %.15g, not %s", option->name, option->most, word);
    else {
        if (option->integer != NULL)
            *option->integer = (int64_t)value;
        else
            *option->number = value;
        return true;
    }
    return false;
}

static bool set_option(const cli_option *option, const char *word)
{
    if (option->flag != NULL)
        *option->flag = true;
    else if (option->text != NULL)
        *option->text = word;
    else
        return option->choice != NULL ? set_choice(option, word) : set_number(option, word);
    return true;
}

/* A command's own option hides a shared one of the same name. */
static void add_options(cli_option_list *list, const cli_option *options)
{
    for (; options != NULL && options->name != NULL && list->count < CLI_MOST_OPTIONS; options++) {
        bool hidden = false;
        for (int i = 0; i < list->count; i++)
            hidden |= strcmp(list->items[i]->name, options->name) == 0;
        if (!hidden)
            list->items[list->count++] = options;
    }
}

static int code_of(const cli_option_list *list, int i)
{
    return list->items[i]->letter != 0 ? list->items[i]->letter : FIRST_LONG_CODE + i;
}

static const cli_option *option_of(const cli_option_list *list, int code)
{
    for (int i = 0; i < list->count; i++)
        if (code_of(list, i) == code)
            return list->items[i];
    return NULL;
}

/* `word` starts with two dashes, and is the beginning of no option's name or of several. */
static void refuse_long_option(const cli_option_list *list, const char *word)
{
    const size_t length = strcspn(word + 2, "=");
    spfi_guess guess = {.word = word + 2, .length = length};
    bool ambiguous = false;
    for (int i = 0; i < list->count; i++) {
        ambiguous |= strncmp(list->items[i]->name, word + 2, length) == 0;
        spfi_consider(&guess, list->items[i]->name);
    }
    if (!ambiguous && guess.nearest != NULL)
        cli_error(0, "unrecognized option '%s'; did you mean --%s?", word, guess.nearest);
    else
        cli_error(0, ambiguous ? "option '%s' is ambiguous" : "unrecognized option '%s'", word);
}

/* In place of getopt_long's own messages, which would show control characters as they are. */
static void refuse_option(const cli_option_list *list, const char *last_word)
{
    const cli_option *option = option_of(list, optopt);
    if (option != NULL)
        cli_error(0, "--%s %s", option->name,
                  option->flag != NULL ? "takes no argument" : "requires an argument");
    else if (optopt != 0)
        cli_error(0, "unrecognized option '-%c'", optopt);
    else
        refuse_long_option(list, last_word);
}

/* An abbreviation that once meant one of these still does, though a later option starts alike. */
static bool keeps_its_abbreviations(const cli_option *option)
{
    static const char *const names[] = {
        "backend", "batches",  "block",     "calls",  "cols",    "compress",
        "degree",  "format",   "help",      "json",   "list",    "max-iterations",
        "method",  "no-peers", "ordering",  "output", "precond", "products",
        "restart", "rhs",      "rtol",      "scale",  "seed",    "size",
        "suite",   "threads",  "transpose", "type",   "values"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(option->name, names[i]) == 0)
            return true;
    return false;
}

/* For a word that getopt_long has refused: the one such option, with its argument in optarg. */
static const cli_option *take_abbreviation(const cli_session *session, const cli_option_list *list)
{
    char *word = session->argv[optind - 1] + 2;
    const size_t length = strcspn(word, "=");
    const cli_option *found = NULL;
    int count = 0;
    for (int i = 0; i < list->count; i++) {
        if (strncmp(list->items[i]->name, word, length) == 0 &&
            keeps_its_abbreviations(list->items[i])) {
            found = list->items[i];
            count++;
        }
    }
    optarg = word[length] == '=' ? word + length + 1 : NULL;
    if (count == 1 && found->flag == NULL && optarg == NULL && optind < session->argc)
        optarg = session->argv[optind++];
    return count == 1 && (found->flag == NULL) == (optarg != NULL) ? found : NULL;
}

static bool apply_code(const cli_session *session, const cli_option_list *list, int code)
{
    const cli_option *option = option_of(list, code);
    if (option == NULL && optopt == 0)
        option = take_abbreviation(session, list);
    if (option == NULL)
        refuse_option(list, session->argv[optind - 1]);
    return option != NULL && set_option(option, optarg);
}

/* Sets the options, and gathers the operands in the part of argv that has been read. */
static void parse(cli_session *session, const cli_option_list *list)
{
    struct option table[CLI_MOST_OPTIONS + 1] = {{0}};
    char letters[2 * CLI_MOST_OPTIONS + 2] = "-";
    char *next_letter = letters + 1;
    for (int i = 0; i < list->count; i++) {
        const cli_option *option = list->items[i];
        table[i] = (struct option){option->name, option->flag == NULL, NULL, code_of(list, i)};
        if (option->letter != 0)
            *next_letter++ = option->letter;
        if (option->letter != 0 && option->flag == NULL)
            *next_letter++ = ':';
    }
    opterr = 0;
    session->operands = session->argv + 1;
    for (int code; (code = getopt_long(session->argc, session->argv, letters, table, NULL)) >= 0;) {
        if (code == OPERAND_CODE)
            session->operands[session->operand_count++] = optarg;
        else if (!apply_code(session, list, code))
            cli_exit_with_hint(session);
    }
    while (optind < session->argc)
        session->operands[session->operand_count++] = session->argv[optind++];
}

static void check_operands(const cli_session *session)
{
    const cli_command *command = session->command;
    if (session->operand_count < command->least_operands)
        cli_error(0, "%s needs %s", command->name, command->operands);
    else if (session->operand_count > command->most_operands)
        cli_error(0, "%s takes %s, but was also given '%s'", command->name, command->operands,
                  session->operands[command->most_operands]);
    else
        return;
    cli_exit_with_hint(session);
}

int cli_flush(int exit_code)
{
    if ((fflush(stdout) == 0 && !ferror(stdout)) || exit_code != CLI_EXIT_OK)
        return exit_code;
    return cli_error(CLI_EXIT_FILE, "cannot write to standard output: %s", strerror(errno));
}

/* How to read a MATRIX, as the options leave it. */
typedef struct {
    int edges, petsc_scalar;
    bool undirected;
} input_request;

static void settle_input(cli_session *session, const input_request *request)
{
    if (request->undirected && request->edges == SPF_FILE_AUTO) {
        cli_error(0, "--undirected is for an edge list, so it needs --edges 0 or --edges 1");
        cli_exit_with_hint(session);
    }
    session->input.size = sizeof session->input;
    session->input.kind = (spf_file_kind)request->edges;
    session->input.symmetry = request->undirected ? SPF_FILE_SYMMETRIC : SPF_FILE_GENERAL;
    session->input.petsc_scalar = (spf_type)request->petsc_scalar;
}

static void create_context(cli_session *session, int backend, int threads)
{
    if (backend == SPF_BACKEND_AUTO && session->command->prefers_cpu)
        backend = SPF_BACKEND_CPU;
    spf_status status = spf_context_create((spf_backend)backend, &session->ctx);
    if (status == SPF_OK)
        status = spf_context_set_threads(session->ctx, threads);
    if (status != SPF_OK)
        exit(cli_report(status));
}

void cli_start(cli_session *session, const cli_option *options)
{
    input_request input = {0};
    int backend = SPF_BACKEND_AUTO;
    int type = SPF_TYPE_OF_FILE;
    int64_t threads = 0;
    bool help = false;
    const cli_option reading[] = {
        {"member", .argument = "NAME", .text = &session->input.member,
         .help = "of an archive (default: the one named like it)"},
        {"edges", .choice = &input.edges, .choices = bases,
         .help = "read an edge list, whose nodes count from 0 or 1"},
        {"undirected", .flag = &input.undirected, .help = "mirror each of its edges"},
        {"petsc-input", .argument = "TYPE", .choice = &input.petsc_scalar, .choices = cli_types,
         .help = "the scalars of a PETSc input (default: by its size)"},
        {0}};
    const cli_option shared[] = {
        {"backend", .choice = &backend, .choices = backends,
         .help = session->command->prefers_cpu ? "where to work (default: the CPU)"
                                               : "where to work (default: a GPU if there is one)"},
        {"type", .argument = "TYPE", .choice = &type, .choices = cli_types,
         .help = "f32, f64, c64 or c128 (default: f64; complex: c128)"},
        {"threads", .argument = "N", .integer = &threads, .least = 1, .most = 1024,
         .help = "CPU threads (default: OpenMP's count)"},
        {"json", .flag = &session->json, .help = "print the result as JSON"},
        {"help", 'h', .flag = &help, .help = "print this help"},
        {0}};
    cli_option_list list = {.count = 0};
    add_options(&list, options);
    add_options(&list, session->command->reads ? reading : NULL);
    add_options(&list, shared);
    if (session->completes)
        exit(cli_flush(complete_command(session, &list)));
    parse(session, &list);
    if (help) {
        print_help(session->command, &list);
        exit(cli_flush(CLI_EXIT_OK));
    }
    check_operands(session);
    settle_input(session, &input);
    session->type = (spf_type)type;
    create_context(session, backend, (int)threads);
}
