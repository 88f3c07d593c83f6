/* Connections to the database. One belongs to one thread at a time. Errors say what to do. */
#pragma once

#include "base/error.h"

struct database;

/* The one connection that writes. It locks the file against a second owner, checks it and migrates it; a file that it
 * refuses is left as it was. Close it after its readers. */
struct database *database_open(const char *path, bool *created, error *err);
struct database *database_open_reader(const char *path, error *err);
void database_close(struct database *database);

bool database_begin_write(struct database *database, error *err);
/* Everything read until database_rollback is as it was when this returned. */
bool database_begin_read(struct database *database, error *err);
/* True means that it is on disk. */
bool database_commit(struct database *database, error *err);
/* Ends whatever transaction is open. */
void database_rollback(struct database *database);
/* Moves the write-ahead log into the file and gives its space back, if no reader is in the way. */
void database_trim(struct database *database);

/* Writes a consistent copy of a database that may be in use. `target` appears whole or not at all. */
bool database_backup(const char *path, const char *target, bool overwrite, error *err);
