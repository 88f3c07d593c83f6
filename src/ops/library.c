#include "ops/library.h"

#include "ops/feed.h"
#include "ops/storage/internals.h"
#include "ops/storage/versions.h"
#include "os/clock.h"
#include "store/blobs.h"

#include <stdlib.h>

struct pooled_reader {
    struct database *database;
    struct pooled_reader *next;
};

/* A full disk is no reason to refuse to start: reads still work, and the next upload tries again. */
static void expire_uploads(struct database *database)
{
    error ignored;
    if (database_begin_write(database, &ignored) && blobs_expire(database, clock_unix_ms(), &ignored))
        database_commit(database, &ignored);
    database_rollback(database);
}

static bool start(struct library *library, const library_options *options, bool *created, error *err)
{
    int64_t revision = 0;
    library->cache = cache_create(options->cache_bytes);
    library->path = strdup(options->path);
    if (!library->cache || !library->path)
        return fail_memory(err);
    library->writer = database_open(options->path, created, err);
    if (!library->writer || !records_latest_revision(library->writer, &revision, err))
        return false;
    expire_uploads(library->writer);
    library->revision = revision;
    if (library->feed)
        feed_start(library->feed, revision);
    return true;
}

struct library *library_open(const library_options *options, bool *created, error *err)
{
    struct library *library = malloc(sizeof *library);
    if (!(library || fail_memory(err)))
        return NULL;
    *library = (struct library){.feed = options->feed,
                                .changing = PTHREAD_MUTEX_INITIALIZER,
                                .committing = PTHREAD_MUTEX_INITIALIZER,
                                .pooling = PTHREAD_MUTEX_INITIALIZER};
    if (start(library, options, created, err))
        return library;
    library_close(library);
    return NULL;
}

void library_close(struct library *library)
{
    if (!library)
        return;
    for (struct pooled_reader *reader = library->idle_readers, *next; reader; reader = next) {
        next = reader->next;
        database_close(reader->database);
        free(reader);
    }
    database_close(library->writer);
    cache_destroy(library->cache);
    free(library->path);
    free(library);
}

/* There are never more readers than threads that have read at once. */
static struct pooled_reader *take_reader(struct library *library, error *err)
{
    pthread_mutex_lock(&library->pooling);
    struct pooled_reader *reader = library->idle_readers;
    if (reader)
        library->idle_readers = reader->next;
    pthread_mutex_unlock(&library->pooling);
    if (reader)
        return reader;
    reader = malloc(sizeof *reader);
    if (!(reader || fail_memory(err)))
        return NULL;
    reader->database = database_open_reader(library->path, err);
    if (reader->database)
        return reader;
    free(reader);
    return NULL;
}

bool library_read(struct library *library, read_fn *read, void *context, error *err)
{
    struct pooled_reader *reader = take_reader(library, err);
    if (!reader)
        return false;
    pthread_mutex_lock(&library->committing);
    bool done = database_begin_read(reader->database, err);
    pthread_mutex_unlock(&library->committing);
    done = done && read(reader->database, context, err);
    database_rollback(reader->database);
    pthread_mutex_lock(&library->pooling);
    reader->next = library->idle_readers;
    library->idle_readers = reader;
    pthread_mutex_unlock(&library->pooling);
    return done;
}

bool fail_no_document(document_kind kind, const char *id, error *err)
{
    return fail(err, ERROR_NOT_FOUND, "there is no %s '%s'; GET /v1/%ss lists them", kind_name(kind), id,
                kind_name(kind));
}

typedef struct {
    struct arena *arena;
    cache_claim claim;
    struct snapshot *snapshot;
} loading;

static bool load_latest(struct database *database, void *context, error *err)
{
    loading *load = context;
    document_record record = {.kind = kind_name(load->claim.kind), .id = load->claim.id};
    if (!records_find_document(database, &record, err))
        return false;
    if (record.deleted)
        return fail(err, ERROR_NOT_FOUND, "the %s '%s' was deleted; its undo route brings it back", record.kind,
                    record.id);
    if (!record.number)
        return fail_no_document(load->claim.kind, record.id, err);
    return version_load(database, load->arena, &record, record.revision, &load->snapshot, err) &&
           (load->snapshot ||
            fail(err, ERROR_SYSTEM, "the database has lost the %s '%s': restore a backup", record.kind, record.id));
}

static struct snapshot *fill_miss(struct library *library, struct arena *arena, document_kind kind, const char *id,
                                  error *err)
{
    loading load = {arena, {kind, id}};
    struct snapshot *filled_by_another = cache_find_or_claim(library->cache, &load.claim);
    if (filled_by_another)
        return snapshot_entrust(arena, filled_by_another, err);
    library_read(library, load_latest, &load, err);
    cache_fill(library->cache, &load.claim, load.snapshot);
    return load.snapshot;
}

const struct document *library_get(struct library *library, struct arena *arena, document_kind kind, const char *id,
                                   bool may_block, error *err)
{
    struct snapshot *snapshot = cache_find(library->cache, kind, id);
    if (snapshot)
        snapshot = snapshot_entrust(arena, snapshot, err);
    else if (may_block || fail(err, ERROR_WOULD_BLOCK, "the document is not in memory"))
        snapshot = fill_miss(library, arena, kind, id, err);
    return snapshot ? &snapshot->document : NULL;
}

typedef struct {
    struct arena *arena;
    document_record record;
    int64_t revision;
    struct snapshot *snapshot;
} looking_back;

static bool load_earlier(struct database *database, void *context, error *err)
{
    looking_back *look = context;
    return records_find_document(database, &look->record, err) &&
           version_load(database, look->arena, &look->record, look->revision, &look->snapshot, err);
}

const struct document *library_view(struct library *library, struct arena *arena, document_kind kind, const char *id,
                                    bool may_block, int64_t *view, error *err)
{
    int64_t latest = library->revision;
    const struct document *present = library_get(library, arena, kind, id, may_block, err);
    if (present && *view == 0)
        *view = present->revision > latest ? present->revision : latest;
    if (!present || present->revision <= *view)
        return present;
    looking_back look = {arena, {.kind = kind_name(kind), .id = id}, *view};
    if (!(may_block || fail(err, ERROR_WOULD_BLOCK, "that version is not in memory")) ||
        !library_read(library, load_earlier, &look, err))
        return NULL;
    return look.snapshot ? &look.snapshot->document : present;
}

typedef struct {
    struct arena *arena;
    const char *sha256;
    bytes *content;
} blob_request;

static bool read_blob(struct database *database, void *context, error *err)
{
    const blob_request *request = context;
    return blobs_read(database, request->arena, request->sha256, request->content, err);
}

bool library_blob(struct library *library, struct arena *arena, const char *sha256, bytes *out, error *err)
{
    return library_read(library, read_blob, &(blob_request){arena, sha256, out}, err) &&
           (out->data || fail(err, ERROR_NOT_FOUND, "there is no image or kept file with the SHA-256 '%s'", sha256));
}

library_figures library_measure(struct library *library)
{
    library_figures figures = {.revision = library->revision};
    cache_measure(library->cache, &figures.cached_documents, &figures.cached_bytes);
    return figures;
}
