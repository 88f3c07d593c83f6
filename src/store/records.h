/* The rows of documents, changes and versions. schema/sql explains the columns. A number that is absent is 0. */
#pragma once

#include "base/arena.h"
#include "store/database.h"

#include <stdint.h>

typedef struct {
    int64_t number;
    const char *kind, *id;
    int64_t revision;
    bool deleted;
    const char *rig;
} document_record;

typedef LIST(document_record) document_records;

typedef struct {
    const char *project, *key, *tag;
} origin_record;

typedef struct {
    const char *kind;
    const char *prefix, *after; /* "" for no bound */
    const char *rig;            /* or NULL */
    int64_t limit;              /* -1 for none */
} document_filter;

/* Fills `number`, `revision` and `deleted` from `kind` and `id`. */
bool records_find_document(struct database *database, document_record *document, error *err);
/* Live ones, by id. */
bool records_list_documents(struct database *database, struct arena *arena, const document_filter *filter,
                            document_records *found, error *err);
/* Of several, a live one before a deleted one, then the oldest. */
bool records_find_origin(struct database *database, struct arena *arena, const char *kind, origin_record wanted,
                         document_records *found, error *err);
/* Those that still have a version of this change. */
bool records_documents_of(struct database *database, struct arena *arena, int64_t revision, document_records *found,
                          error *err);
/* Adds or replaces, and sets `number`. A tombstone keeps the origin that it had. */
bool records_put_document(struct database *database, document_record *document, origin_record from, error *err);
/* For a change that leaves the other columns as they are. */
bool records_advance_document(struct database *database, int64_t number, int64_t revision, error *err);

typedef struct {
    int64_t revision, time;
    const char *action, *author;
    int64_t document_count, reverts, reverted_by;
    bool deleted; /* the document asked about, after this change */
} change_record;

typedef LIST(change_record) change_records;

typedef enum {
    EVERY_CHANGE,
    UNDOABLE_CHANGES, /* in force, and not an undo */
    REDO_DECIDERS,    /* an undo in force, or new work, which ends the run of undos that can be redone */
} change_choice;

typedef struct {
    int64_t document;
    int64_t latest; /* no revision above this */
    change_choice choice;
    const char *author; /* or NULL for anybody */
    int64_t limit;
} change_filter;

/* Newest first. */
bool records_list_changes(struct database *database, struct arena *arena, const change_filter *filter,
                          change_records *found, error *err);
bool records_latest_revision(struct database *database, int64_t *revision, error *err);
/* Also marks the change that it reverts. */
bool records_add_change(struct database *database, const change_record *change, error *err);

typedef struct {
    int64_t document, revision, previous;
    bool deleted;
    int64_t base, depth, room;
    bytes delta, whole; /* `data` is NULL for none */
} version_record;

typedef bool version_fn(const version_record *version, void *context, error *err);

/* The newest version at or before `latest`, without its bytes. */
bool records_find_version(struct database *database, int64_t document, int64_t latest, version_record *found,
                          error *err);
/* Oldest first, each checked against its checksum. The bytes last until `visit` returns. */
bool records_each_version(struct database *database, int64_t document, int64_t first, int64_t last, version_fn *visit,
                          void *context, error *err);
bool records_add_version(struct database *database, const version_record *version, error *err);
/* Drops the versions that the latest `kept` do not need, with the changes and blobs that only they held. */
bool records_prune(struct database *database, int64_t document, int64_t kept, error *err);
