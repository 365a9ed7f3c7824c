#include "io/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NEW_FILE_MODE = 0666, PERMISSION_BITS = 0777, MOST_ATTEMPTS = 10000 };

static spf_status cannot_write(void)
{
    return SPFI_FAIL(SPF_ERROR_FILE, "cannot write: %s", strerror(errno));
}

static spf_status zlib_failure(int code)
{
    if (code == Z_MEM_ERROR)
        return SPFI_FAIL(SPF_ERROR_OUT_OF_MEMORY, "out of host memory for zlib's buffers");
    return cannot_write();
}

/* Creates a file beside the target, since a rename cannot cross file systems. Unlike mkstemp, this
 * leaves the permissions to the umask. */
static int create_partial(spfi_sink *sink, mode_t mode)
{
    const char *slash = strrchr(sink->target, '/');
    const int folder_length = slash != NULL ? (int)(slash + 1 - sink->target) : 0;
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        snprintf(sink->partial, sizeof sink->partial, "%.*ssparsefmt-%ld-%d.partial", folder_length,
                 sink->target, (long)getpid(), attempt);
        const int descriptor = open(sink->partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0)
            return descriptor;
        if (errno != EEXIST)
            break;
    }
    sink->partial[0] = '\0';
    return -1;
}

/* The replacement goes where a symbolic link points, and keeps the old permissions. */
static int create_replacement(spfi_sink *sink, const char *path, const struct stat *old)
{
    if (faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0 || realpath(path, sink->target) == NULL)
        return -1;
    const int descriptor = create_partial(sink, old->st_mode & PERMISSION_BITS);
    if (descriptor >= 0)
        fchmod(descriptor, old->st_mode & PERMISSION_BITS);
    return descriptor;
}

/* Gives -1 and sets errno on failure. */
static int open_descriptor(spfi_sink *sink, const char *path)
{
    struct stat old;
    if (strcmp(path, "-") == 0)
        return fflush(stdout) == 0 ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0) : -1;
    if (stat(path, &old) == 0 && S_ISREG(old.st_mode))
        return create_replacement(sink, path, &old);
    if (lstat(path, &old) == 0)
        return open(path, O_WRONLY | O_CREAT | O_CLOEXEC, NEW_FILE_MODE);
    if (errno != ENOENT)
        return -1;
    snprintf(sink->target, sizeof sink->target, "%s", path);
    return create_partial(sink, NEW_FILE_MODE);
}

spf_status spfi_sink_open(spfi_sink *sink, const char *path)
{
    const char *suffix = strrchr(path, '.');
    const bool compressed = suffix != NULL && strcmp(suffix, ".gz") == 0;
    sink->file = NULL;
    sink->partial[0] = '\0';
    sink->descriptor = open_descriptor(sink, path);
    /* zlib closes its descriptor, and ours must outlast it to be synchronized. */
    const int copy = sink->descriptor < 0 ? -1 : fcntl(sink->descriptor, F_DUPFD_CLOEXEC, 0);
    if (copy < 0)
        return cannot_write();
    /* On digits, higher levels take several times as long to save a tenth. */
    sink->file = gzdopen(copy, compressed ? "wb2" : "wbT");
    if (sink->file != NULL)
        return SPF_OK;
    close(copy);
    return zlib_failure(Z_MEM_ERROR);
}

spf_status spfi_sink_write(spfi_sink *sink, const char *bytes, size_t count)
{
    int code = Z_OK;
    if (count == 0 || gzwrite(sink->file, bytes, (unsigned)count) == (int)count)
        return SPF_OK;
    gzerror(sink->file, &code);
    return zlib_failure(code);
}

spf_status spfi_sink_close(spfi_sink *sink, spf_status status)
{
    const bool replaces = sink->partial[0] != '\0';
    const int code = sink->file != NULL ? gzclose(sink->file) : Z_OK;
    if (status == SPF_OK && code != Z_OK)
        status = zlib_failure(code);
    if (status == SPF_OK && replaces &&
        (fsync(sink->descriptor) != 0 || rename(sink->partial, sink->target) != 0))
        status = cannot_write();
    if (status != SPF_OK && replaces)
        unlink(sink->partial);
    if (sink->descriptor >= 0)
        close(sink->descriptor);
    return status;
}
