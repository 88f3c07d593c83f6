/* Changes and the versions that they made. */
#include "store/blobs.h"
#include "store/records.h"
#include "store/sql.h"

#include <inttypes.h>
#include <stdio.h>
#include <zlib.h>

#define SELECT_CHANGES(condition)                                                                                      \
    "SELECT revision, time, action, author, document_count, reverts, reverted_by, deleted"                             \
    " FROM versions CROSS JOIN changes USING (revision) WHERE document = ?1 AND versions.revision <= ?2"               \
    " AND (?3 IS NULL OR author = ?3) AND (" condition ") ORDER BY versions.revision DESC LIMIT ?4"

typedef struct {
    struct arena *arena;
    change_records *found;
} change_collector;

static bool collect_change(sqlite3_stmt *row, void *context, error *err)
{
    change_collector *into = context;
    change_record *change = list_add(into->arena, into->found);
    if (!change)
        return fail_memory(err);
    *change = (change_record){.revision = sqlite3_column_int64(row, 0),
                              .time = sqlite3_column_int64(row, 1),
                              .document_count = sqlite3_column_int64(row, 4),
                              .reverts = sqlite3_column_int64(row, 5),
                              .reverted_by = sqlite3_column_int64(row, 6),
                              .deleted = sqlite3_column_int(row, 7)};
    return column_text(into->arena, row, 2, &change->action, err) &&
           column_text(into->arena, row, 3, &change->author, err);
}

bool records_list_changes(struct database *database, struct arena *arena, const change_filter *filter,
                          change_records *found, error *err)
{
    static const char *const sql[] = {
        [EVERY_CHANGE] = SELECT_CHANGES("1"),
        [UNDOABLE_CHANGES] = SELECT_CHANGES("reverted_by IS NULL AND action != 'undo'"),
        [REDO_DECIDERS] = SELECT_CHANGES("reverts IS NULL OR (reverted_by IS NULL AND action = 'undo')"),
    };
    return sql_each(database,
                    QUERY(sql[filter->choice], sql_integer(filter->document), sql_integer(filter->latest),
                          sql_text(filter->author), sql_integer(filter->limit)),
                    collect_change, &(change_collector){arena, found}, err);
}

bool records_latest_revision(struct database *database, int64_t *revision, error *err)
{
    return sql_numbers(database, PLAIN_QUERY("SELECT max(revision) FROM changes"), revision, err);
}

bool records_add_change(struct database *database, const change_record *change, error *err)
{
    return sql_run(database,
                   QUERY("INSERT INTO changes (revision, time, action, author, document_count, reverts)"
                         " VALUES (?, ?, ?, ?, ?, ?)",
                         sql_integer(change->revision), sql_integer(change->time), sql_text(change->action),
                         sql_text(change->author), sql_integer(change->document_count), sql_optional(change->reverts)),
                   err) &&
           (!change->reverts || sql_run(database,
                                        QUERY("UPDATE changes SET reverted_by = ? WHERE revision = ?",
                                              sql_integer(change->revision), sql_integer(change->reverts)),
                                        err));
}

bool records_find_version(struct database *database, int64_t document, int64_t latest, version_record *found,
                          error *err)
{
    int64_t row[6] = {0};
    bool done = sql_numbers(database,
                            QUERY("SELECT revision, previous, deleted, base, depth, room FROM versions"
                                  " WHERE document = ? AND revision <= ? ORDER BY revision DESC LIMIT 1",
                                  sql_integer(document), sql_integer(latest)),
                            row, err);
    *found = (version_record){document, row[0], row[1], row[2], row[3], row[4], row[5]};
    return done;
}

static int64_t checksum_of(const version_record *version)
{
    uLong sum = 0;
    if (version->delta.size)
        sum = crc32_z(sum, (const Bytef *)version->delta.data, version->delta.size);
    if (version->whole.size)
        sum = crc32_z(sum, (const Bytef *)version->whole.data, version->whole.size);
    return (int64_t)sum;
}

typedef struct {
    const struct database *database;
    version_fn *visit;
    void *context;
} version_visitor;

static bool visit_version(sqlite3_stmt *row, void *context, error *err)
{
    const version_visitor *visitor = context;
    version_record version = {
        .revision = sqlite3_column_int64(row, 0), .delta = column_bytes(row, 2), .whole = column_bytes(row, 3)};
    if (checksum_of(&version) == sqlite3_column_int64(row, 1))
        return visitor->visit(&version, visitor->context, err);
    char symptom[64];
    snprintf(symptom, sizeof symptom, "revision %" PRId64 " fails its checksum", version.revision);
    return fail_damaged(visitor->database->path, symptom, err);
}

bool records_each_version(struct database *database, int64_t document, int64_t first, int64_t last, version_fn *visit,
                          void *context, error *err)
{
    return sql_each(database,
                    QUERY("SELECT revision, checksum, delta, whole FROM versions"
                          " WHERE document = ? AND revision BETWEEN ? AND ? ORDER BY revision",
                          sql_integer(document), sql_integer(first), sql_integer(last)),
                    visit_version, &(version_visitor){database, visit, context}, err);
}

bool records_add_version(struct database *database, const version_record *version, error *err)
{
    return sql_run(database,
                   QUERY("INSERT INTO versions (document, revision, previous, deleted, base, depth, room, checksum,"
                         " delta, whole) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                         sql_integer(version->document), sql_integer(version->revision),
                         sql_optional(version->previous), sql_integer(version->deleted), sql_integer(version->base),
                         sql_integer(version->depth), sql_integer(version->room), sql_integer(checksum_of(version)),
                         sql_blob(version->delta), sql_blob(version->whole)),
                   err);
}

static bool drop_bare_change(sqlite3_stmt *row, void *database, error *err)
{
    return sql_run(database,
                   QUERY("DELETE FROM changes WHERE revision = ?1"
                         " AND NOT EXISTS (SELECT 1 FROM versions WHERE revision = ?1)",
                         sql_integer(sqlite3_column_int64(row, 0))),
                   err);
}

bool records_prune(struct database *database, int64_t document, int64_t kept, error *err)
{
    /* One more than `kept`, since undoing the oldest of them may need the version before it. */
    int64_t oldest = 0;
    if (!sql_numbers(database,
                     QUERY("SELECT base FROM versions WHERE document = ? ORDER BY revision DESC LIMIT 1 OFFSET ?",
                           sql_integer(document), sql_integer(kept)),
                     &oldest, err))
        return false;
    /* SQLite makes every deletion before it returns the first row. */
    return !oldest || (sql_each(database,
                                QUERY("DELETE FROM versions WHERE document = ? AND revision < ? RETURNING revision",
                                      sql_integer(document), sql_integer(oldest)),
                                drop_bare_change, database, err) &&
                       blobs_release(database, document, oldest, err));
}
