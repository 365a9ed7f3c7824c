#include "progress.h"

#include "clock.h"
#include "printable.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const double FIRST_DELAY = 0.3;
static const double INTERVAL = 0.1;

static double next_update; /* 0 before the first */
static bool shown;

/* The length of as many whole characters as fit. */
static int fitting_bytes(const char *text, int most)
{
    int length = 0;
    while (text[length] != '\0' && length + utf8_decode(text + length).length <= most)
        length += utf8_decode(text + length).length;
    return length;
}

__attribute__((format(printf, 1, 0))) static void show(const char *format, va_list arguments)
{
    char line[256];
    struct winsize window = {0};
    next_update = wall_seconds() + INTERVAL;
    if (!isatty(STDERR_FILENO))
        return;
    /* A line that wrapped could not be erased. */
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    vsnprintf(line, sizeof line, format, arguments);
    const printable_text safe = printable(line);
    fprintf(stderr, "\r%.*s\033[K",
            fitting_bytes(safe.text, window.ws_col > 1 ? window.ws_col - 1 : 79), safe.text);
    shown = true;
}

void progress_update(const char *format, ...)
{
    va_list arguments;
    if (next_update == 0)
        next_update = wall_seconds() + FIRST_DELAY;
    if (wall_seconds() < next_update)
        return;
    va_start(arguments, format);
    show(format, arguments);
    va_end(arguments);
}

void progress_announce(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    show(format, arguments);
    va_end(arguments);
}

void progress_end(void)
{
    if (shown)
        fputs("\r\033[K", stderr);
    shown = false;
    next_update = 0;
}

static void report_file(void *verb, int64_t done, int64_t total)
{
    progress_update("%s %.0f%%", (const char *)verb,
                    total > 0 ? 100.0 * (double)done / (double)total : 100.0);
}

void progress_follow_file(spf_file_options *options, const char *verb)
{
    progress_announce("%s", verb);
    options->progress = report_file;
    options->progress_data = (void *)verb;
}
