/* Becoming the owner of a database file. */
#include "os/files.h"
#include "store/sql.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool check_ownership(int file, const char *path, error *err)
{
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode))
        return fail(err, ERROR_INVALID, "'%s' is not an ordinary file: give --db the name of one", path);
    /* flock is apart from SQLite's own locks, follows the file under any name, and ends with the process. */
    if (flock(file, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno == EWOULDBLOCK)
        return fail(err, ERROR_BUSY,
                    "the database '%s' is in use by another Splitpin daemon: stop that one, or choose another --db",
                    path);
    return fail(err, ERROR_SYSTEM, "cannot lock the database '%s' (%s): put it on a local disk", path, strerror(errno));
}

static int claim(const char *path, error *err)
{
    if (!make_parent_folders(path, err)) {
        error_set(err, ERROR_SYSTEM, "%s; choose a --db in a writable folder", err->message);
        return -1;
    }
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0) {
        error_set(err, ERROR_SYSTEM, "cannot open the database '%s' (%s): %s", path, strerror(errno),
                  errno == EISDIR ? "give --db the name of a file in that folder"
                                  : "make it and its folder writable, or choose another --db");
        return -1;
    }
    if (check_ownership(file, path, err) && check_header(file, path, err))
        return file;
    close(file);
    return -1;
}

static bool take_journal_mode(sqlite3_stmt *row, void *context, error *err)
{
    const struct database *database = context;
    return sqlite3_stricmp((const char *)sqlite3_column_text(row, 0), "wal") == 0 ||
           fail(err, ERROR_SYSTEM, "cannot keep a write-ahead log beside '%s': put it on a local disk", database->path);
}

static bool set_up(struct database *database, bool *created, error *err)
{
    static const char settings[] = "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = OFF;"
                                   "PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 16777216";
    int64_t version = 0;
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    if (!check_identity(database, &version, err) || !check_soundness(database, err))
        return false;
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    *created = version == 0;
    /* The log comes after the first migration, so that the file's own header always says whose it is. */
    return sql_script(database, settings, err) && migrate(database, version, err) &&
           sql_each(database, PLAIN_QUERY("PRAGMA journal_mode = WAL"), take_journal_mode, database, err);
}

struct database *database_open(const char *path, bool *created, error *err)
{
    int file = claim(path, err);
    if (file < 0)
        return NULL;
    struct database *database = sql_connect(path, SQLITE_OPEN_READWRITE, err);
    if (!database) {
        close(file);
        return NULL;
    }
    database->lock = file;
    if (set_up(database, created, err))
        return database;
    database_close(database);
    return NULL;
}

struct database *database_open_reader(const char *path, error *err)
{
    return sql_connect(path, SQLITE_OPEN_READONLY, err);
}
