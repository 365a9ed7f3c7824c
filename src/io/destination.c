#include "io/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { NEW_FILE_MODE = 0666, PERMISSION_BITS = 0777, MOST_LINKS = 40, MOST_ATTEMPTS = 10000 };

static bool fail(int error)
{
    errno = error;
    return false;
}

/* With the final slash. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash != NULL ? (int)(slash + 1 - path) : 0;
}

typedef struct {
    char text[PATH_MAX + 1];
} folder_name;

static folder_name folder_of(const char *path)
{
    folder_name folder;
    snprintf(folder.text, sizeof folder.text, "%.*s.", folder_length(path), path);
    return folder;
}

/* A link there stands for an open file, which must not be replaced under those who hold it. */
static bool is_in_proc(const char *path)
{
    struct statfs system;
    return statfs(folder_of(path).text, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

/* N for any spelling of /proc/self/fd/N, and otherwise -1. */
static int own_descriptor(const char *path)
{
    static const char *const own_folders[] = {"/proc/self/fd", "/proc/thread-self/fd"};
    char folder[PATH_MAX];
    char own[PATH_MAX];
    const char *name = path + folder_length(path);
    char *end = NULL;
    const long number = strtol(name, &end, 10);
    if (*name < '0' || *name > '9' || *end != '\0' || number > INT_MAX ||
        realpath(folder_of(path).text, folder) == NULL)
        return -1;
    for (int i = 0; i < 2; i++)
        if (realpath(own_folders[i], own) != NULL && strcmp(own, folder) == 0)
            return (int)number;
    return -1;
}

/* Unlike realpath, this stops at /proc, and follows a link to a file that is not there yet. */
static bool follow_links(const char *path, char target[PATH_MAX])
{
    char link[PATH_MAX];
    if (snprintf(target, PATH_MAX, "%s", path) >= PATH_MAX)
        return fail(ENAMETOOLONG);
    for (int followed = 0; followed <= MOST_LINKS; followed++) {
        const ssize_t length = is_in_proc(target) ? -1 : readlink(target, link, sizeof link);
        if (length < 0)
            return true;
        const int kept = link[0] == '/' ? 0 : folder_length(target);
        if (kept + length >= PATH_MAX)
            return fail(ENAMETOOLONG);
        memcpy(target + kept, link, (size_t)length);
        target[kept + length] = '\0';
    }
    return fail(ELOOP);
}

/* The first free name beside the target, since a rename cannot cross file systems. */
static bool name_partial(spfi_destination *to)
{
    struct stat taken;
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        snprintf(to->partial, sizeof to->partial, "%.*ssparsefmt-%ld-%d.partial",
                 folder_length(to->target), to->target, (long)getpid(), attempt);
        if (lstat(to->partial, &taken) != 0)
            return true;
    }
    to->partial[0] = '\0';
    return fail(EEXIST);
}

bool spfi_destination_find(spfi_destination *to, const char *path)
{
    struct stat old;
    to->descriptor = -1;
    to->inherited = strcmp(path, "-") == 0 ? STDOUT_FILENO : -1;
    to->partial[0] = '\0';
    if (to->inherited >= 0)
        return true;
    if (!follow_links(path, to->target))
        return false;
    if (is_in_proc(to->target)) {
        to->inherited = own_descriptor(to->target);
        return true;
    }
    /* By its own name, so that the kernel's rules on whose links to follow apply. */
    if (stat(path, &old) == 0)
        return !S_ISREG(old.st_mode) || name_partial(to);
    return errno == ENOENT && name_partial(to);
}

/* What the process has printed so far comes first. Standard error has no buffer. */
static int share_descriptor(int descriptor)
{
    if (fflush(stdout) != 0 && descriptor == STDOUT_FILENO)
        return -1;
    return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
}

/* A replacement keeps the old permissions. Unlike mkstemp, a new file leaves them to the umask. */
static int create_partial(spfi_destination *to)
{
    struct stat old;
    const bool replaces = stat(to->target, &old) == 0;
    const mode_t mode = replaces ? old.st_mode & PERMISSION_BITS : NEW_FILE_MODE;
    if (replaces && faccessat(AT_FDCWD, to->target, W_OK, AT_EACCESS) != 0)
        return -1;
    int descriptor = -1;
    do /* another thread may take the name first */
        descriptor = open(to->partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    while (descriptor < 0 && errno == EEXIST && name_partial(to));
    if (descriptor >= 0 && replaces)
        fchmod(descriptor, mode);
    return descriptor;
}

bool spfi_destination_open(spfi_destination *to, const char *path)
{
    if (!spfi_destination_find(to, path))
        return false;
    if (to->inherited >= 0)
        to->descriptor = share_descriptor(to->inherited);
    else if (to->partial[0] != '\0')
        to->descriptor = create_partial(to);
    else
        to->descriptor = open(path, O_WRONLY | O_CLOEXEC | (is_in_proc(to->target) ? O_APPEND : 0));
    return to->descriptor >= 0;
}

bool spfi_destination_commit(spfi_destination *to)
{
    if (to->partial[0] != '\0' &&
        (fsync(to->descriptor) != 0 || rename(to->partial, to->target) != 0))
        return false;
    to->partial[0] = '\0';
    return true;
}

void spfi_destination_close(spfi_destination *to)
{
    if (to->descriptor < 0)
        return;
    if (to->partial[0] != '\0')
        unlink(to->partial);
    close(to->descriptor);
}

bool spfi_destination_can_open(const char *path)
{
    spfi_destination to;
    struct stat file;
    /* Closing a named pipe would tell its reader that the data has ended. */
    if (stat(path, &file) == 0 && S_ISFIFO(file.st_mode))
        return true;
    const bool opened = spfi_destination_open(&to, path);
    const int cause = errno;
    spfi_destination_close(&to);
    errno = cause;
    return opened;
}
