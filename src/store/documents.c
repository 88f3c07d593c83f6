#include "store/records.h"
#include "store/sql.h"

#define SELECT_DOCUMENTS "SELECT number, kind, id, documents.revision, documents.deleted, rig FROM documents "
/* No UTF-8 text holds the byte ff, so it bounds everything that starts with the prefix. */
#define ONE_PAGE "AND id >= max(?2, ?3) AND id != ?3 AND id < ?2 || x'ff' ORDER BY id LIMIT ?4"

typedef struct {
    struct arena *arena;
    document_records *found;
} collector;

static bool collect(sqlite3_stmt *row, void *context, error *err)
{
    collector *into = context;
    document_record *document = list_add(into->arena, into->found);
    if (!document)
        return fail_memory(err);
    document->number = sqlite3_column_int64(row, 0);
    document->revision = sqlite3_column_int64(row, 3);
    document->deleted = sqlite3_column_int(row, 4);
    return column_text(into->arena, row, 1, &document->kind, err) &&
           column_text(into->arena, row, 2, &document->id, err) &&
           column_text(into->arena, row, 5, &document->rig, err);
}

bool records_find_document(struct database *database, document_record *document, error *err)
{
    int64_t row[3] = {0};
    if (!sql_numbers(database,
                     QUERY("SELECT number, revision, deleted FROM documents WHERE kind = ? AND id = ?",
                           sql_text(document->kind), sql_text(document->id)),
                     row, err))
        return false;
    document->number = row[0];
    document->revision = row[1];
    document->deleted = row[2];
    return true;
}

bool records_list_documents(struct database *database, struct arena *arena, const document_filter *filter,
                            document_records *found, error *err)
{
    const char *sql = filter->rig ? SELECT_DOCUMENTS "WHERE rig = ?1 " ONE_PAGE
                                  : SELECT_DOCUMENTS
                          "INDEXED BY live_documents WHERE deleted = 0 AND kind = ?1 " ONE_PAGE;
    return sql_each(database,
                    QUERY(sql, sql_text(filter->rig ? filter->rig : filter->kind), sql_text(filter->prefix),
                          sql_text(filter->after), sql_integer(filter->limit)),
                    collect, &(collector){arena, found}, err);
}

bool records_find_origin(struct database *database, struct arena *arena, const char *kind, origin_record wanted,
                         document_records *found, error *err)
{
    return sql_each(database,
                    QUERY(SELECT_DOCUMENTS "INDEXED BY documents_by_origin WHERE origin_key = ? AND origin_project IS ?"
                                           " AND origin_tag IS ? AND kind = ? ORDER BY deleted, number LIMIT 1",
                          sql_text(wanted.key), sql_text(wanted.project), sql_text(wanted.tag), sql_text(kind)),
                    collect, &(collector){arena, found}, err);
}

bool records_documents_of(struct database *database, struct arena *arena, int64_t revision, document_records *found,
                          error *err)
{
    return sql_each(database,
                    QUERY(SELECT_DOCUMENTS "JOIN versions ON document = number WHERE versions.revision = ?"
                                           " ORDER BY versions.rowid",
                          sql_integer(revision)),
                    collect, &(collector){arena, found}, err);
}

bool records_put_document(struct database *database, document_record *document, origin_record from, error *err)
{
    if (document->deleted)
        return sql_run(database,
                       QUERY("UPDATE documents SET revision = ?, deleted = 1, rig = NULL WHERE number = ?",
                             sql_integer(document->revision), sql_integer(document->number)),
                       err);
    bool done =
        sql_run(database,
                QUERY("INSERT INTO documents (kind, id, revision, deleted, rig, origin_project, origin_key, origin_tag)"
                      " VALUES (?1, ?2, ?3, 0, ?4, ?5, ?6, ?7) ON CONFLICT (kind, id) DO UPDATE SET revision = ?3,"
                      " deleted = 0, rig = ?4, origin_project = ?5, origin_key = ?6, origin_tag = ?7",
                      sql_text(document->kind), sql_text(document->id), sql_integer(document->revision),
                      sql_text(document->rig), sql_text(from.project), sql_text(from.key), sql_text(from.tag)),
                err);
    if (!document->number)
        document->number = sqlite3_last_insert_rowid(database->handle);
    return done;
}

bool records_advance_document(struct database *database, int64_t number, int64_t revision, error *err)
{
    return sql_run(
        database,
        QUERY("UPDATE documents SET revision = ? WHERE number = ?", sql_integer(revision), sql_integer(number)), err);
}
