#include "complete.h"

#include <stdio.h>
#include <string.h>

void complete_offer(const char *word, size_t kept, const char *name, const char *description)
{
    if (strncmp(name, word + kept, strlen(word + kept)) == 0)
        printf("%.*s%s%s%s\n", (int)kept, word, name, description != NULL ? "\t" : "",
               description != NULL ? description : "");
}

/* The option that "-x", "--name" or "--name=value" names in full, if it takes an argument. */
static const cli_option *option_with_argument(const cli_option_list *list, const char *word)
{
    const size_t length = strcspn(word, "=");
    for (int i = 0; i < list->count && word[0] == '-' && length > 1; i++) {
        const cli_option *option = list->items[i];
        const bool is_named = word[1] == '-' ? strlen(option->name) == length - 2 &&
                                                   strncmp(option->name, word + 2, length - 2) == 0
                                             : length == 2 && word[1] == option->letter;
        if (is_named && option->flag == NULL)
            return option;
    }
    return NULL;
}

static bool argument_is(const cli_option *option, const char *name)
{
    return option->argument != NULL && strcmp(option->argument, name) == 0;
}

static int complete_argument(const cli_option *option, const char *word, size_t kept)
{
    const char *comma = strrchr(word, ',');
    if (comma != NULL && argument_is(option, "LIST"))
        kept = (size_t)(comma + 1 - word);
    for (const cli_choice *choice = option->choices; choice != NULL && choice->name != NULL;
         choice++)
        complete_offer(word, kept, choice->name, NULL);
    if (argument_is(option, "LIST") && option->choices != NULL)
        complete_offer(word, kept, "all", NULL);
    return argument_is(option, "FILE") ? COMPLETE_WITH_FILES : COMPLETE_WITHOUT_FILES;
}

static int complete_option(const cli_option_list *list, const char *word)
{
    const cli_option *option = option_with_argument(list, word);
    if (option != NULL && strchr(word, '=') != NULL)
        return complete_argument(option, word, strcspn(word, "=") + 1);
    for (int i = 0; i < list->count; i++) {
        char name[64];
        snprintf(name, sizeof name, "--%s", list->items[i]->name);
        complete_offer(word, 0, name, list->items[i]->help);
    }
    return COMPLETE_WITHOUT_FILES;
}

/* Beside files, generators wait for a first letter, so that they do not crowd a listing. */
static int complete_operand(const cli_command *command, int index, const char *word)
{
    const bool is_output = index == 1 && command->most_operands == 2;
    if (is_output || index >= command->most_operands)
        return is_output ? COMPLETE_WITH_FILES : COMPLETE_WITHOUT_FILES;
    for (int i = 0; spf_gallery_name(i) != NULL && (word[0] != '\0' || !command->reads); i++)
        complete_offer(word, 0, spf_gallery_name(i), spf_gallery_description(i));
    return command->reads ? COMPLETE_WITH_FILES : COMPLETE_WITHOUT_FILES;
}

int complete_command(const cli_session *session, const cli_option_list *list)
{
    const char *last = session->argv[session->argc - 1];
    const cli_option *waiting = NULL;
    int operands = 0;
    for (int i = 1; i < session->argc - 1; i++) {
        const char *word = session->argv[i];
        operands += waiting == NULL && (word[0] != '-' || word[1] == '\0');
        waiting =
            waiting == NULL && strchr(word, '=') == NULL ? option_with_argument(list, word) : NULL;
    }
    if (waiting != NULL)
        return complete_argument(waiting, last, 0);
    return last[0] == '-' ? complete_option(list, last)
                          : complete_operand(session->command, operands, last);
}
