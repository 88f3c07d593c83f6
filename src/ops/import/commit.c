#include "ops/import/import.h"

#include "base/bounds.h"
#include "ops/arena_pool.h"

#include <stdatomic.h>

/* Pictures and source files go in ahead of the documents, so much at a time, and other writes get in between. */
#define BLOB_BATCH_BYTES (4 * MIB)

struct judging {
    struct import *import;
    document_kind kind;
    atomic_bool stopped;
    error cause; /* written by whoever sets `stopped` */
};

static bool is_written(const struct arrival *arrival)
{
    return arrival->verdict.fate == FATE_CREATED || arrival->verdict.fate == FATE_UPDATED;
}

static bool judge_stored(const struct import *import, struct arrival *arrival, struct arena *arena, error *err)
{
    const struct document *stored = library_get(import->library, arena, arrival->kind, arrival->id, true, err);
    return (stored || err->kind == ERROR_NOT_FOUND) && import_judge(import, arrival, stored, arena, err);
}

/* Rigs are judged first, so that a clip never names one that could not be stored. */
static bool name_rig(const struct import *import, struct arrival *arrival, struct arena *arena, error *err)
{
    struct clip *clip = arrival->asset.clip;
    if (arrival->joined != NOT_FOUND) {
        const struct arrival *rig = &import->arrivals.items[arrival->joined];
        clip->rig = rig->verdict.fate != FATE_FAILED || rig->verdict.seen_revision ? rig->id : NULL;
        return true;
    }
    const char *named = clip->rig;
    if (!named || library_get(import->library, arena, DOCUMENT_RIG, named, true, err))
        return true;
    clip->rig = NULL;
    return err->kind == ERROR_NOT_FOUND &&
           (notice_add(arena, &arrival->asset.warnings, "missing-rig",
                       "its rig '%s' is neither in the upload nor stored, so it has none; import them together",
                       named) ||
            fail_memory(err));
}

static void judge_one(void *context, size_t index)
{
    struct judging *judging = context;
    struct import *import = judging->import;
    struct arrival *arrival = &import->arrivals.items[index];
    if (arrival->kind != judging->kind || !arrival->id || judging->stopped)
        return;
    struct arena *arena = arena_pool_take(import->arenas);
    error err;
    bool judged = (arena || fail_memory(&err)) &&
                  (arrival->kind == DOCUMENT_RIG || name_rig(import, arrival, arena, &err)) &&
                  judge_stored(import, arrival, arena, &err);
    if (!judged && !atomic_exchange(&judging->stopped, true))
        judging->cause = err;
    arena_pool_return(import->arenas, arena);
}

static bool judge_all(struct import *import, document_kind kind, error *err)
{
    struct judging judging = {import, kind};
    run_beside_drags(import->arrivals.count, judge_one, &judging);
    if (judging.stopped)
        *err = judging.cause;
    return !judging.stopped;
}

struct storing {
    struct import *import;
    LIST(const blob *) blobs;
    text_map queued;
    size_t stored; /* how many of the blobs */
};

static bool queue_blob(struct storing *storing, const blob *needed)
{
    struct arena *arena = storing->import->arena;
    if (!needed->content.size || text_map_get(&storing->queued, needed->sha256) != NOT_FOUND)
        return true;
    const char *key = arena_text(arena, needed->sha256);
    const blob **slot = key ? list_add(arena, &storing->blobs) : NULL;
    if (slot)
        *slot = needed;
    return slot && text_map_put(arena, &storing->queued, key, 0);
}

static bool queue_blobs(struct storing *storing, const struct arrival *arrival, error *err)
{
    const struct import *import = storing->import;
    const struct verdict *verdict = &arrival->verdict;
    if (!is_written(arrival))
        return true;
    const sprite_table *sprites = verdict->clip ? &verdict->clip->sprites : &verdict->rig->sprites;
    for (size_t i = 0; i < sprites->list.count; i++) {
        const char *sha256 = sprites->list.items[i].image;
        size_t picture = sha256 ? text_map_get(&import->picture_by_sha256, sha256) : NOT_FOUND;
        if (picture != NOT_FOUND && !queue_blob(storing, &import->pictures.items[picture]))
            return fail_memory(err);
    }
    return (queue_blob(storing, &arrival->original) && queue_blob(storing, &verdict->imported)) || fail_memory(err);
}

static bool store_batch(struct change *change, void *context, error *err)
{
    struct storing *storing = context;
    for (size_t size = 0; size < BLOB_BATCH_BYTES && storing->stored < storing->blobs.count; storing->stored++) {
        const blob *next = storing->blobs.items[storing->stored];
        if (!change_put_hashed(change, next, err))
            return false;
        size += next->content.size;
    }
    return true;
}

/* A document that was written since its verdict is judged again, now that nothing else can be. */
static bool confirm(struct change *change, struct storing *storing, struct arrival *arrival, error *err)
{
    const struct document *stored = change_get(change, arrival->kind, arrival->id, err);
    if (!stored && err->kind != ERROR_NOT_FOUND)
        return false;
    if ((stored ? stored->revision : 0) == arrival->verdict.seen_revision)
        return true;
    if (!import_judge(storing->import, arrival, stored, storing->import->arena, err) ||
        !queue_blobs(storing, arrival, err))
        return false;
    while (storing->stored < storing->blobs.count)
        if (!store_batch(change, storing, err))
            return false;
    return true;
}

static bool store_documents(struct change *change, void *context, error *err)
{
    struct storing *storing = context;
    for (size_t i = 0; i < storing->import->arrivals.count; i++) {
        struct arrival *arrival = &storing->import->arrivals.items[i];
        const struct verdict *verdict = &arrival->verdict;
        if (is_written(arrival) && !confirm(change, storing, arrival, err))
            return false;
        if (is_written(arrival) && !(verdict->clip ? change_put_clip(change, arrival->id, verdict->clip, err)
                                                   : change_put_rig(change, arrival->id, verdict->rig, err)))
            return fail(err, err->kind, "%s: %s", arrival->source, err->message);
    }
    return true;
}

bool import_commit(struct import *import, const char *author, int64_t *revision, error *err)
{
    if (!judge_all(import, DOCUMENT_RIG, err) || !judge_all(import, DOCUMENT_CLIP, err))
        return false;
    struct storing storing = {.import = import};
    for (size_t i = 0; i < import->arrivals.count; i++)
        if (!queue_blobs(&storing, &import->arrivals.items[i], err))
            return false;
    *revision = 0;
    const change_label label = {"import", author};
    while (storing.stored < storing.blobs.count)
        if (!library_change(import->library, import->arena, label, store_batch, &storing, revision, err))
            return false;
    return storing.blobs.count == 0 ||
           library_change(import->library, import->arena, label, store_documents, &storing, revision, err);
}
