#include "store/sql.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define BUSY_MILLISECONDS 5000

bool fail_damaged(const char *path, const char *symptom, error *err)
{
    return fail(err, ERROR_SYSTEM,
                "the database '%s' is damaged (%s): restore a backup, or move it aside to start an empty one", path,
                symptom);
}

static bool means_no_space(int number)
{
    return number == ENOSPC || number == EDQUOT || number == EFBIG;
}

bool sql_fail(const struct database *database, int code, error *err)
{
    /* SQLite does not record the system's reason for every failed commit, so errno is asked too. */
    bool no_space = means_no_space(errno) || means_no_space(sqlite3_system_errno(database->handle));
    const char *reason = sqlite3_errmsg(database->handle), *path = database->path;
    int family = code & 0xff;
    if (family == SQLITE_FULL || (no_space && (family == SQLITE_IOERR || family == SQLITE_CANTOPEN)))
        return fail(err, ERROR_DISK_FULL,
                    "the disk that holds '%s' is full, so nothing was changed: free some space and try again", path);
    switch (family) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
        return fail_damaged(path, reason, err);
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
        return fail(err, ERROR_BUSY, "another program has locked the database '%s': close it and try again", path);
    case SQLITE_READONLY:
    case SQLITE_CANTOPEN:
    case SQLITE_PERM:
        return fail(err, ERROR_SYSTEM, "cannot use the database '%s' (%s): make it and its folder writable", path,
                    reason);
    case SQLITE_NOMEM:
        return fail_memory(err);
    case SQLITE_TOOBIG:
        return fail(err, ERROR_TOO_LARGE, "this is too large for the database to hold in one piece: split it");
    default:
        return fail(err, ERROR_SYSTEM, "the database '%s' failed (%s): check the disk, or restore a backup", path,
                    reason);
    }
}

static sqlite3_stmt *prepare(struct database *database, const char *sql, error *err)
{
    for (size_t i = 0; i < database->prepared_count; i++)
        if (database->prepared[i].sql == sql)
            return database->prepared[i].statement;
    assert(database->prepared_count < STATEMENT_ROOM);
    sqlite3_stmt *statement = NULL;
    int code = sqlite3_prepare_v3(database->handle, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL);
    if (code != SQLITE_OK) {
        sql_fail(database, code, err);
        return NULL;
    }
    database->prepared[database->prepared_count].sql = sql;
    database->prepared[database->prepared_count++].statement = statement;
    return statement;
}

static int bind(sqlite3_stmt *statement, int place, const sql_value *given)
{
    switch (given->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, place, given->number);
    case SQLITE_TEXT:
        return sqlite3_bind_text64(statement, place, given->data.data, given->data.size, SQLITE_STATIC, SQLITE_UTF8);
    case SQLITE_BLOB:
        return sqlite3_bind_blob64(statement, place, given->data.data, given->data.size, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, place);
    }
}

static bool step_all(struct database *database, sqlite3_stmt *statement, row_fn *visit, void *context, error *err)
{
    for (;;) {
        errno = 0;
        int code = sqlite3_step(statement);
        if (code != SQLITE_ROW)
            return code == SQLITE_DONE || sql_fail(database, code, err);
        if (visit && !visit(statement, context, err))
            return false;
    }
}

bool sql_each(struct database *database, query asked, row_fn *visit, void *context, error *err)
{
    sqlite3_stmt *statement = prepare(database, asked.sql, err);
    if (!statement)
        return false;
    int code = SQLITE_OK;
    for (int i = 0; asked.values && asked.values[i].type && code == SQLITE_OK; i++)
        code = bind(statement, i + 1, &asked.values[i]);
    bool done = code == SQLITE_OK ? step_all(database, statement, visit, context, err) : sql_fail(database, code, err);
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    return done;
}

bool sql_run(struct database *database, query asked, error *err)
{
    return sql_each(database, asked, NULL, NULL, err);
}

static bool take_numbers(sqlite3_stmt *row, void *context, error *err)
{
    (void)err;
    int64_t *numbers = context;
    for (int i = 0; i < sqlite3_column_count(row); i++)
        numbers[i] = sqlite3_column_int64(row, i);
    return true;
}

bool sql_numbers(struct database *database, query asked, int64_t *numbers, error *err)
{
    return sql_each(database, asked, take_numbers, numbers, err);
}

bool sql_script(struct database *database, const char *script, error *err)
{
    errno = 0;
    int code = sqlite3_exec(database->handle, script, NULL, NULL, NULL);
    return code == SQLITE_OK || sql_fail(database, code, err);
}

bytes column_bytes(sqlite3_stmt *row, int column)
{
    const char *data = sqlite3_column_blob(row, column);
    return (bytes){data, data ? (size_t)sqlite3_column_bytes(row, column) : 0};
}

bool column_text(struct arena *arena, sqlite3_stmt *row, int column, const char **text, error *err)
{
    *text = NULL;
    if (sqlite3_column_type(row, column) == SQLITE_NULL)
        return true;
    const char *stored = (const char *)sqlite3_column_text(row, column);
    *text = stored ? arena_text(arena, stored) : NULL;
    return *text || fail_memory(err);
}

struct database *sql_connect(const char *path, int flags, error *err)
{
    /* An absolute path is never taken for ":memory:" or a "file:" address. */
    char *absolute = realpath(path, NULL);
    struct database *database = absolute ? calloc(1, sizeof *database) : NULL;
    if (!database) {
        error_set(err, ERROR_SYSTEM, "cannot open the database '%s': %s", path, strerror(errno));
        free(absolute);
        return NULL;
    }
    database->path = absolute;
    database->lock = -1;
    errno = 0;
    int code = sqlite3_open_v2(absolute, &database->handle, flags | SQLITE_OPEN_NOMUTEX, NULL);
    if (code != SQLITE_OK) {
        sql_fail(database, code, err);
        database_close(database);
        return NULL;
    }
    sqlite3_busy_timeout(database->handle, BUSY_MILLISECONDS);
    return database;
}

void database_close(struct database *database)
{
    if (!database)
        return;
    for (size_t i = 0; i < database->prepared_count; i++)
        sqlite3_finalize(database->prepared[i].statement);
    sqlite3_close(database->handle);
    /* Last: closing any descriptor of a file drops every POSIX lock that the process has on it. */
    if (database->lock >= 0)
        close(database->lock);
    free(database->path);
    free(database);
}

bool database_begin_write(struct database *database, error *err)
{
    return sql_run(database, PLAIN_QUERY("BEGIN IMMEDIATE"), err);
}

bool database_begin_read(struct database *database, error *err)
{
    /* A transaction takes its snapshot at its first read. */
    return sql_run(database, PLAIN_QUERY("BEGIN"), err) &&
           sql_run(database, PLAIN_QUERY("SELECT 1 FROM sqlite_schema LIMIT 1"), err);
}

bool database_commit(struct database *database, error *err)
{
    return sql_run(database, PLAIN_QUERY("COMMIT"), err);
}

void database_rollback(struct database *database)
{
    error ignored;
    if (!sqlite3_get_autocommit(database->handle))
        sql_run(database, PLAIN_QUERY("ROLLBACK"), &ignored);
}

void database_trim(struct database *database)
{
    sqlite3_busy_timeout(database->handle, 0);
    sqlite3_wal_checkpoint_v2(database->handle, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_timeout(database->handle, BUSY_MILLISECONDS);
}
