/* Prepared statements with bound values. Private to store/. */
#pragma once

#include "base/arena.h"
#include "store/database.h"

#include <sqlite3.h>
#include <stdint.h>

#define STATEMENT_ROOM 64

struct database {
    sqlite3 *handle;
    char *path;
    int lock; /* the owner's descriptor of the file, or -1 */
    struct {
        const char *sql;
        sqlite3_stmt *statement;
    } prepared[STATEMENT_ROOM];
    size_t prepared_count;
};

typedef struct {
    int type; /* SQLITE_INTEGER and so on; 0 ends a list */
    int64_t number;
    bytes data;
} sql_value;

static inline sql_value sql_integer(int64_t number)
{
    return (sql_value){SQLITE_INTEGER, number};
}
/* 0 is NULL. */
static inline sql_value sql_optional(int64_t number)
{
    return (sql_value){number ? SQLITE_INTEGER : SQLITE_NULL, number};
}
static inline sql_value sql_text(const char *text)
{
    return text ? (sql_value){SQLITE_TEXT, 0, bytes_of(text)} : (sql_value){SQLITE_NULL};
}
static inline sql_value sql_blob(bytes data)
{
    return (sql_value){data.data ? SQLITE_BLOB : SQLITE_NULL, 0, data};
}

/* `sql` must be a literal: its address finds the prepared statement. `values` may be NULL. */
typedef struct {
    const char *sql;
    const sql_value *values;
} query;

#define QUERY(sql, ...) ((query){sql, (const sql_value[]){__VA_ARGS__, {0}}})
#define PLAIN_QUERY(sql) ((query){sql, NULL})

typedef bool row_fn(sqlite3_stmt *row, void *context, error *err);

bool sql_each(struct database *database, query asked, row_fn *visit, void *context, error *err);
bool sql_run(struct database *database, query asked, error *err);
/* Sets one of `numbers` for each column of the last row. With no row they stay as they were. */
bool sql_numbers(struct database *database, query asked, int64_t *numbers, error *err);
/* Any number of statements, prepared for this once. */
bool sql_script(struct database *database, const char *script, error *err);

/* Good until the next row; `data` is NULL for NULL. */
bytes column_bytes(sqlite3_stmt *row, int column);
/* Copies; NULL stays NULL. */
bool column_text(struct arena *arena, sqlite3_stmt *row, int column, const char **text, error *err);

/* `flags` are SQLITE_OPEN_*. */
struct database *sql_connect(const char *path, int flags, error *err);
/* Explains the result `code` of the latest call. Always false. */
bool sql_fail(const struct database *database, int code, error *err);
bool fail_damaged(const char *path, const char *symptom, error *err);

/* Refuses another program's database and a newer Splitpin's. `*version` is 0 for an empty one. */
bool check_identity(struct database *database, int64_t *version, error *err);
/* The same from the file's first bytes, so that SQLite need not touch what will be refused. */
bool check_header(int file, const char *path, error *err);
bool check_soundness(struct database *database, error *err);
bool migrate(struct database *database, int64_t version, error *err);
