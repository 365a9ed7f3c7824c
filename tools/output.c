#include "output.h"

#include "cli.h"
#include "io/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* How a user, a shell or a batch system ends a process. */
static const int ending_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                                     SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU};

static spfi_destination guarded;
static pthread_t writing_thread;

/* The writing thread does it, so that it cannot create the file just after its removal. */
static void remove_partial_and_end(int number)
{
    if (!pthread_equal(pthread_self(), writing_thread)) {
        pthread_kill(writing_thread, number);
        return;
    }
    unlink(guarded.partial);
    signal(number, SIG_DFL);
    raise(number);
}

/* Others stay as they are: under nohup, SIGHUP is ignored. */
static void replace_handlers(void (*old)(int), void (*handler)(int))
{
    const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < sizeof ending_signals / sizeof *ending_signals; i++) {
        struct sigaction present;
        if (sigaction(ending_signals[i], NULL, &present) == 0 && present.sa_handler == old)
            sigaction(ending_signals[i], &action, NULL);
    }
}

void output_guard(const char *path)
{
    replace_handlers(remove_partial_and_end, SIG_DFL);
    writing_thread = pthread_self();
    if (spfi_destination_find(&guarded, path) && guarded.partial[0] != '\0')
        replace_handlers(SIG_DFL, remove_partial_and_end);
}

bool output_is_stdout(const char *path)
{
    spfi_destination to;
    return path != NULL && spfi_destination_find(&to, path) && to.inherited == STDOUT_FILENO;
}

bool output_is_same(const char *path, const char *other)
{
    struct stat one;
    struct stat two;
    if (path == NULL || other == NULL)
        return false;
    return strcmp(path, other) == 0 || (output_is_stdout(path) && output_is_stdout(other)) ||
           (stat(path, &one) == 0 && stat(other, &two) == 0 && S_ISREG(one.st_mode) &&
            one.st_dev == two.st_dev && one.st_ino == two.st_ino);
}

const char *output_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard output" : path;
}

static int report(bool written, const char *path)
{
    return written ? CLI_EXIT_OK
                   : cli_error(CLI_EXIT_FILE, "%s: cannot write: %s", output_name(path),
                               strerror(errno));
}

int output_check(const char *path)
{
    output_guard(path);
    return report(spfi_destination_can_open(path), path);
}

int output_check_picture(const char *path, const char *extension)
{
    const char *suffix = strrchr(path, '.');
    if (suffix != NULL && strchr(suffix, '/') == NULL && strcasecmp(suffix, extension) != 0)
        return cli_error(CLI_EXIT_USAGE, "the name of this picture must end in %s, unlike '%s'",
                         extension, path);
    return output_check(path);
}

/* The stream closes its descriptor, and the destination's must outlast it. */
static bool print_to(int descriptor, void (*print)(FILE *, const void *), const void *data)
{
    const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    FILE *stream = copy >= 0 ? fdopen(copy, "w") : NULL;
    if (stream == NULL) {
        if (copy >= 0)
            close(copy);
        return false;
    }
    print(stream, data);
    const bool written = !ferror(stream);
    return fclose(stream) == 0 && written;
}

int output_write(const char *path, void (*print)(FILE *stream, const void *data), const void *data)
{
    spfi_destination to;
    output_guard(path);
    const bool written = spfi_destination_open(&to, path) && print_to(to.descriptor, print, data) &&
                         spfi_destination_commit(&to);
    const int exit_code = report(written, path);
    spfi_destination_close(&to);
    return exit_code;
}
