#include "ops/storage/versions.h"

#include "base/bounds.h"
#include "ops/storage/assembly.h"

/* A whole version is stored once the deltas since the last would outweigh it, or number this many. So a load reads at
 * most twice the document's size, and small edits to a large one write it once in a thousand times. */
#define MOST_DELTAS 1000
#define LEAST_ROOM (8 * KIB)
#define PRUNING_INTERVAL 50

document_kind kind_named(const char *name)
{
    return strcmp(name, kind_name(DOCUMENT_RIG)) == 0 ? DOCUMENT_RIG : DOCUMENT_CLIP;
}

static bool replay(const version_record *version, void *context, error *err)
{
    assembly *into = context;
    delta difference;
    return delta_unpack(into->arena, version->whole.data ? version->whole : version->delta, &difference, err) &&
           assembly_apply(into, &difference, AFTER, err);
}

static struct snapshot *assemble(struct database *database, struct arena *scratch, const document_record *document,
                                 const version_record *version, error *err)
{
    assembly pieces = {scratch, kind_named(document->kind)};
    struct document model = {.id = document->id, .revision = version->revision};
    if (!records_each_version(database, document->number, version->base, version->revision, replay, &pieces, err) ||
        !assembly_finish(&pieces, &model, err))
        return NULL;
    return snapshot_make(scratch, &model, NULL, err);
}

bool version_load(struct database *database, struct arena *arena, const document_record *document, int64_t revision,
                  struct snapshot **snapshot, error *err)
{
    version_record version;
    *snapshot = NULL;
    if (!records_find_version(database, document->number, revision, &version, err))
        return false;
    if (!version.revision || version.deleted)
        return true;
    struct arena *scratch = arena_create(2 * MOST_REQUEST_MEMORY);
    if (!scratch)
        return fail_memory(err);
    struct snapshot *loaded = assemble(database, scratch, document, &version, err);
    *snapshot = loaded ? snapshot_entrust(arena, snapshot_retain(loaded), err) : NULL;
    arena_destroy(scratch);
    return *snapshot != NULL;
}

typedef struct {
    struct arena *arena;
    delta *difference;
    bool found;
} stored_delta;

static bool take_delta(const version_record *version, void *context, error *err)
{
    stored_delta *into = context;
    into->found = version->delta.data != NULL;
    return !into->found || delta_unpack(into->arena, version->delta, into->difference, err);
}

bool version_delta(struct database *database, struct arena *arena, const document_record *document,
                   const version_record *version, delta *difference, error *err)
{
    stored_delta stored = {arena, difference};
    struct snapshot *before, *after;
    if (!records_each_version(database, document->number, version->revision, version->revision, take_delta, &stored,
                              err))
        return false;
    return stored.found || (version_load(database, arena, document, version->previous, &before, err) &&
                            version_load(database, arena, document, version->revision, &after, err) &&
                            delta_between(arena, before, after, difference, err));
}

static bool pack_difference(struct arena *arena, const struct snapshot *before, const struct snapshot *after,
                            bytes *packed, error *err)
{
    delta difference;
    return delta_between(arena, before, after, &difference, err) && delta_pack(arena, &difference, packed, err);
}

static bool fill_version(struct arena *arena, const version_record *last, const struct snapshot *before,
                         const struct snapshot *after, version_record *version, error *err)
{
    if (before && !pack_difference(arena, before, after, &version->delta, err))
        return false;
    if (before && last->depth < MOST_DELTAS && (int64_t)version->delta.size <= last->room) {
        version->base = last->base;
        version->depth = last->depth + 1;
        version->room = last->room - (int64_t)version->delta.size;
        return true;
    }
    if (!pack_difference(arena, NULL, after, &version->whole, err))
        return false;
    version->room = (int64_t)(version->whole.size > LEAST_ROOM ? version->whole.size : LEAST_ROOM);
    /* A small delta is kept as well, so that undoing this change need not load two versions. */
    if (version->delta.size > version->whole.size / 4)
        version->delta = (bytes){0};
    return true;
}

bool version_store(struct database *database, struct arena *arena, const document_record *document,
                   const struct snapshot *before, const struct snapshot *after, error *err)
{
    version_record last;
    if (!records_find_version(database, document->number, INT64_MAX, &last, err))
        return false;
    version_record version = {document->number, document->revision, last.revision, !after, document->revision};
    return (!after || fill_version(arena, &last, before, after, &version, err)) &&
           records_add_version(database, &version, err) &&
           (!last.revision || version.depth % PRUNING_INTERVAL != 0 ||
            records_prune(database, document->number, MOST_KEPT_REVISIONS, err));
}
