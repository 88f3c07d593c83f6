#include "store/blobs.h"

#include "store/sql.h"

bool blobs_find(struct database *database, const char *sha256, blob_record *found, error *err)
{
    int64_t row[2] = {0};
    bool done = sql_numbers(
        database, QUERY("SELECT number, media_type IS NOT NULL FROM blobs WHERE sha256 = ?", sql_text(sha256)), row,
        err);
    *found = (blob_record){row[0], row[1]};
    return done;
}

/* Straight into the arena: a query would make a second copy of what may be a very large file. */
static bool read_open_blob(struct database *database, struct arena *arena, sqlite3_blob *blob, bytes *content,
                           error *err)
{
    int size = sqlite3_blob_bytes(blob);
    char *data = arena_raw(arena, (size_t)size + 1, 1);
    if (!data)
        return fail_memory(err);
    data[size] = '\0';
    int code = sqlite3_blob_read(blob, data, size, 0);
    *content = (bytes){data, (size_t)size};
    return code == SQLITE_OK || sql_fail(database, code, err);
}

bool blobs_read(struct database *database, struct arena *arena, const char *sha256, bytes *content, error *err)
{
    *content = (bytes){0};
    blob_record found;
    if (!blobs_find(database, sha256, &found, err))
        return false;
    if (!found.number)
        return true;
    sqlite3_blob *blob = NULL;
    int code = sqlite3_blob_open(database->handle, "main", "blob_contents", "content", found.number, 0, &blob);
    bool done = code == SQLITE_OK ? read_open_blob(database, arena, blob, content, err) : sql_fail(database, code, err);
    sqlite3_blob_close(blob);
    return done;
}

static bool write_content(struct database *database, int64_t number, bytes content, error *err)
{
    if (!sql_run(database,
                 QUERY("INSERT INTO blob_contents (blob, content) VALUES (?, zeroblob(?))", sql_integer(number),
                       sql_integer((int64_t)content.size)),
                 err))
        return false;
    sqlite3_blob *blob = NULL;
    int code = sqlite3_blob_open(database->handle, "main", "blob_contents", "content", number, 1, &blob);
    if (code == SQLITE_OK && content.size)
        code = sqlite3_blob_write(blob, content.data, (int)content.size, 0);
    bool done = code == SQLITE_OK || sql_fail(database, code, err);
    sqlite3_blob_close(blob);
    return done;
}

bool blobs_put(struct database *database, const char *sha256, const char *media_type, bytes content, int64_t held_until,
               error *err)
{
    blob_record found;
    return blobs_find(database, sha256, &found, err) &&
           sql_run(database,
                   QUERY("INSERT INTO blobs (sha256, media_type, held_until) VALUES (?1, ?2, ?3)"
                         " ON CONFLICT (sha256) DO UPDATE SET held_until = ?3",
                         sql_text(sha256), sql_text(media_type), sql_integer(held_until)),
                   err) &&
           (found.number || write_content(database, sqlite3_last_insert_rowid(database->handle), content, err));
}

bool blobs_drop_uses(struct database *database, int64_t document, int64_t revision, error *err)
{
    return sql_run(database,
                   QUERY("UPDATE blob_uses SET dropped = ? WHERE document = ? AND dropped IS NULL",
                         sql_integer(revision), sql_integer(document)),
                   err);
}

bool blobs_use(struct database *database, int64_t document, int64_t blob, error *err)
{
    return sql_run(database,
                   QUERY("INSERT INTO blob_uses (document, blob) VALUES (?, ?)"
                         " ON CONFLICT (document, blob) DO UPDATE SET dropped = NULL",
                         sql_integer(document), sql_integer(blob)),
                   err) &&
           sql_run(database,
                   QUERY("UPDATE blobs SET held_until = NULL WHERE number = ? AND held_until IS NOT NULL",
                         sql_integer(blob)),
                   err);
}

static bool delete_if_unused(sqlite3_stmt *row, void *database, error *err)
{
    return sql_run(database,
                   QUERY("DELETE FROM blobs WHERE number = ?1 AND held_until IS NULL"
                         " AND NOT EXISTS (SELECT 1 FROM blob_uses WHERE blob = ?1)",
                         sql_integer(sqlite3_column_int64(row, 0))),
                   err);
}

bool blobs_release(struct database *database, int64_t document, int64_t oldest, error *err)
{
    return sql_each(database,
                    QUERY("DELETE FROM blob_uses WHERE document = ? AND dropped < ? RETURNING blob",
                          sql_integer(document), sql_integer(oldest)),
                    delete_if_unused, database, err);
}

bool blobs_expire(struct database *database, int64_t now, error *err)
{
    return sql_each(database,
                    QUERY("UPDATE blobs SET held_until = NULL WHERE held_until < ? RETURNING number", sql_integer(now)),
                    delete_if_unused, database, err);
}
