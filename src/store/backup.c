/* A consistent copy of a database that may be in use. */
#include "base/text.h"
#include "os/files.h"
#include "store/sql.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_to_write(const char *target, error *err)
{
    return fail(err, ERROR_SYSTEM, "cannot write the backup '%s' (%s): choose a writable folder with room for it",
                target, strerror(errno));
}

static struct database *open_source(const char *path, struct stat *status, error *err)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        error_set(err, ERROR_NOT_FOUND, "cannot read the database '%s' (%s): give the daemon's --db", path,
                  strerror(errno));
        return NULL;
    }
    bool plausible = check_header(file, path, err) && (fstat(file, status) == 0 || fail_damaged(path, "no size", err));
    close(file);
    struct database *source = plausible ? database_open_reader(path, err) : NULL;
    int64_t version = 0;
    if (source && check_identity(source, &version, err) &&
        (version > 0 || fail(err, ERROR_INVALID, "'%s' is empty: give the daemon's --db", path)))
        return source;
    database_close(source);
    return NULL;
}

/* The latest writes of a database are in its log, so replacing that would lose them. */
static bool is_side_file(const char *target)
{
    static const char *const endings[] = {"-wal", "-shm", "-journal"};
    for (size_t i = 0; i < COUNT(endings); i++) {
        if (!text_ends_with(target, endings[i]))
            continue;
        char owner[PATH_MAX];
        snprintf(owner, sizeof owner, "%.*s", (int)(strlen(target) - strlen(endings[i])), target);
        return access(owner, F_OK) == 0;
    }
    return false;
}

static bool check_target(const char *target, const struct stat *source, bool overwrite, error *err)
{
    if (is_side_file(target))
        return fail(err, ERROR_INVALID, "'%s' is part of the database beside it: name another file", target);
    char log[PATH_MAX];
    snprintf(log, sizeof log, "%s-wal", target);
    struct stat status;
    if (stat(target, &status) == 0) {
        if (!S_ISREG(status.st_mode))
            return fail(err, ERROR_INVALID, "'%s' is not an ordinary file: name the file to write", target);
        if (status.st_dev == source->st_dev && status.st_ino == source->st_ino)
            return fail(err, ERROR_INVALID, "'%s' is the database itself: name another file", target);
        if (!overwrite)
            return fail(err, ERROR_CONFLICT, "'%s' exists: name another file, or add --overwrite", target);
        int file = open(target, O_RDONLY | O_CLOEXEC);
        bool owned = file >= 0 && flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        if (file >= 0)
            close(file);
        if (owned)
            return fail(err, ERROR_BUSY, "'%s' is in use by a Splitpin daemon: stop it first", target);
    }
    /* SQLite would lay another database's log over the copy. */
    return stat(log, &status) != 0 || status.st_size == 0 ||
           fail(err, ERROR_CONFLICT, "'%s' is the log of another database: move it aside, or name another file", log);
}

static bool copy_into(struct database *source, const char *scratch, const char *target, error *err)
{
    char *absolute = realpath(scratch, NULL);
    if (!absolute)
        return fail_to_write(target, err);
    bool done = sql_run(source, QUERY("VACUUM INTO ?", sql_text(absolute)), err);
    free(absolute);
    if (done || err->kind != ERROR_DISK_FULL)
        return done;
    errno = ENOSPC;
    return fail_to_write(target, err);
}

static bool sync_folder_of(const char *path)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    int folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return false;
    bool done = fsync(folder) == 0 || errno == EINVAL;
    close(folder);
    return done;
}

static bool write_copy(struct database *source, const char *target, mode_t mode, error *err)
{
    char scratch[PATH_MAX];
    snprintf(scratch, sizeof scratch, "%s.partial-XXXXXX", target);
    int file = mkostemp(scratch, O_CLOEXEC);
    if (file < 0)
        return fail_to_write(target, err);
    (void)fchmod(file, mode); /* some file systems have no modes */
    bool done =
        copy_into(source, scratch, target, err) &&
        ((fsync(file) == 0 && rename(scratch, target) == 0 && sync_folder_of(target)) || fail_to_write(target, err));
    close(file);
    if (!done)
        unlink(scratch);
    return done;
}

bool database_backup(const char *path, const char *target, bool overwrite, error *err)
{
    struct stat status = {0};
    struct database *source = open_source(path, &status, err);
    bool done = source && check_target(target, &status, overwrite, err) && make_parent_folders(target, err) &&
                write_copy(source, target, (status.st_mode & 0666) | 0600, err);
    database_close(source);
    return done;
}
