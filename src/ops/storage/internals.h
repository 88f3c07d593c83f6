/* The insides of a library and of a change, for the code that implements them and their history. */
#pragma once

#include "ops/change.h"
#include "ops/storage/cache.h"
#include "store/records.h"

#include <pthread.h>

struct library {
    struct cache *cache;
    struct feed *feed;
    _Atomic int64_t revision;
    char *path;

    pthread_mutex_t changing; /* held for the whole of a change; guards `writer` */
    struct database *writer;
    /* Held from a commit until its snapshots are swapped, and to start a read. So the database never shows a reader
     * what the cache does not show yet. */
    pthread_mutex_t committing;

    pthread_mutex_t pooling;
    struct pooled_reader *idle_readers;
};

typedef bool read_fn(struct database *database, void *context, error *err);

/* Runs `read` on one consistent view of the database. */
bool library_read(struct library *library, read_fn *read, void *context, error *err);
bool fail_no_document(document_kind kind, const char *id, error *err);

typedef struct {
    document_kind kind;
    const char *id;
    struct snapshot *before, *after; /* NULL where it does not exist */
    bool forced;                     /* gets a version even if it ends as it began */
} staged_document;

struct change {
    struct library *library;
    struct database *database;
    struct arena *arena;
    change_label label;
    int64_t reverts;
    LIST(staged_document) staged;
    text_map by_id[2]; /* one for each kind */
};

/* The pointer is good until the next document is staged. */
staged_document *change_stage(struct change *change, document_kind kind, const char *id, error *err);
bool change_put(struct change *change, const struct document *model, error *err);
/* Writes what is staged, commits, swaps and publishes. */
bool change_commit(struct change *change, int64_t *revision, error *err);

/* Holds a written document to the rules between documents, and records the blobs that it uses. */
bool link_document(struct change *change, const staged_document *staged, const document_record *record, error *err);
origin_record origin_record_of(const origin *from);
const origin *origin_of(const struct document *document);
