#include "os/files.h"

#include "base/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_system(error *err, const char *verb, const char *path)
{
    error_kind kind = errno == ENOENT ? ERROR_NOT_FOUND : errno == ENOSPC ? ERROR_DISK_FULL : ERROR_SYSTEM;
    return fail(err, kind, "cannot %s '%s': %m", verb, path);
}

/* Reads until the end, since a pipe has no size. */
static bool read_all(int file, const char *path, size_t most, buffer *content, error *err)
{
    while (content->size < most) {
        size_t wanted = most - content->size < 65536 ? most - content->size : 65536;
        char *end = buffer_reserve(content, wanted);
        if (!end)
            return fail(err, ERROR_TOO_LARGE, "'%s' is too large to read", path);
        ssize_t got = read(file, end, wanted);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return fail_system(err, "read", path);
        content->size += got > 0 ? (size_t)got : 0;
    }
    return true;
}

bool file_read(struct arena *arena, const char *path, size_t most, bytes *out, error *err)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return fail_system(err, "read", path);
    buffer content = {0};
    bool whole = read_all(file, path, most, &content, err) && buffer_keep(&content, arena, out, err);
    buffer_free(&content);
    close(file);
    return whole;
}

static bool write_all(int file, bytes content)
{
    for (size_t done = 0; done < content.size;) {
        ssize_t wrote = write(file, content.data + done, content.size - done);
        if (wrote < 0 && errno != EINTR)
            return false;
        done += wrote > 0 ? (size_t)wrote : 0;
    }
    return true;
}

static bool write_and_close(int file, bytes content)
{
    if (file < 0)
        return false;
    bool whole = write_all(file, content);
    return close(file) == 0 && whole;
}

bool file_write(const char *path, bytes content, error *err)
{
    if (strcmp(path, "-") == 0)
        return (fflush(stdout) == 0 && write_all(STDOUT_FILENO, content)) || fail_system(err, "write", "stdout");
    /* Renaming over a link or a device would replace it, so those are written in place. */
    struct stat old;
    bool exists = lstat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return write_and_close(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), content) ||
               fail_system(err, "write", path);
    char partial[PATH_MAX + 32];
    snprintf(partial, sizeof partial, "%s.%d.part", path, (int)getpid());
    int file = open(partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? old.st_mode & 0777 : 0666);
    if (write_and_close(file, content) && rename(partial, path) == 0)
        return true;
    fail_system(err, "write", path);
    if (file >= 0)
        unlink(partial);
    return false;
}

bool make_parent_folders(const char *path, error *err)
{
    char folder[PATH_MAX];
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        if (*folder && access(folder, F_OK) != 0 && mkdir(folder, 0777) != 0 && errno != EEXIST)
            return fail_system(err, "make the folder", folder);
    }
    return true;
}
