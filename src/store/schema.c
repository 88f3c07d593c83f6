/* Whose database a file is, whether it is sound, and its migrations. */
#include "base/embedded.h"
#include "store/sql.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#define APPLICATION_ID 0x5350494e /* "SPIN" */

enum { HEADER_SIZE = 100, PAGE_COUNT_AT = 28, USER_VERSION_AT = 60, APPLICATION_ID_AT = 68 };

extern const embedded_file migration_files[];

static int64_t newest_version(void)
{
    int64_t count = 0;
    while (migration_files[count].name)
        count++;
    return count;
}

static bool judge(const char *path, int64_t application, int64_t version, bool empty, error *err)
{
    if (application == 0 && version == 0 && empty)
        return true;
    if (application != APPLICATION_ID)
        return fail(err, ERROR_INVALID, "'%s' is another program's database, not Splitpin's: choose another --db",
                    path);
    if (version > newest_version())
        return fail(err, ERROR_INVALID,
                    "'%s' was written by a newer version of Splitpin (schema %" PRId64 "; this one knows %" PRId64
                    ") and is untouched: upgrade Splitpin, or choose another --db",
                    path, version, newest_version());
    return version > 0 || fail_damaged(path, "it has no schema version", err);
}

static int64_t big_endian(const unsigned char *at)
{
    return (int64_t)at[0] << 24 | at[1] << 16 | at[2] << 8 | at[3];
}

bool check_header(int file, const char *path, error *err)
{
    static const char magic[] = "SQLite format 3";
    unsigned char header[HEADER_SIZE];
    ssize_t size = pread(file, header, sizeof header, 0);
    if (size == 0)
        return true;
    if (size != HEADER_SIZE || memcmp(header, magic, sizeof magic) != 0)
        return fail(err, ERROR_INVALID,
                    "'%s' is not a Splitpin database, or is damaged: choose another --db, or restore a backup", path);
    return judge(path, big_endian(header + APPLICATION_ID_AT), big_endian(header + USER_VERSION_AT),
                 big_endian(header + PAGE_COUNT_AT) <= 1, err);
}

bool check_identity(struct database *database, int64_t *version, error *err)
{
    int64_t application = 0, objects = 0;
    return sql_numbers(database, PLAIN_QUERY("PRAGMA application_id"), &application, err) &&
           sql_numbers(database, PLAIN_QUERY("PRAGMA user_version"), version, err) &&
           sql_numbers(database, PLAIN_QUERY("SELECT count(*) FROM sqlite_schema"), &objects, err) &&
           judge(database->path, application, *version, objects == 0, err);
}

static bool take_verdict(sqlite3_stmt *row, void *context, error *err)
{
    const struct database *database = context;
    const char *verdict = (const char *)sqlite3_column_text(row, 0);
    if (!verdict)
        return fail_memory(err);
    const char *last_line = strrchr(verdict, '\n');
    return strcmp(verdict, "ok") == 0 || fail_damaged(database->path, last_line ? last_line + 1 : verdict, err);
}

bool check_soundness(struct database *database, error *err)
{
    return sql_each(database, PLAIN_QUERY("PRAGMA quick_check(1)"), take_verdict, database, err);
}

bool migrate(struct database *database, int64_t version, error *err)
{
    if (version == newest_version())
        return true;
    char stamp[96];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %" PRId64, APPLICATION_ID,
             newest_version());
    bool done = database_begin_write(database, err);
    for (const embedded_file *step = &migration_files[version]; done && step->name; step++)
        done = sql_script(database, step->data, err);
    done = done && sql_script(database, stamp, err) && database_commit(database, err);
    database_rollback(database);
    return done;
}
