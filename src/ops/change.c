#include "ops/change.h"

#include "formats/images/images.h"
#include "ops/storage/internals.h"
#include "os/clock.h"
#include "store/blobs.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>

#define UPLOAD_HOLD_MS ((int64_t)7 * 24 * 60 * 60 * 1000)

bool library_change(struct library *library, struct arena *arena, change_label label, change_fn *apply, void *context,
                    int64_t *revision, error *err)
{
    struct change change = {library, library->writer, arena, label};
    *revision = 0;
    if (label.author && !*label.author)
        change.label.author = NULL;
    pthread_mutex_lock(&library->changing);
    bool done = database_begin_write(change.database, err) && apply(&change, context, err) &&
                change_commit(&change, revision, err);
    if (!done) {
        database_rollback(change.database);
        if (err->kind == ERROR_DISK_FULL)
            database_trim(change.database);
    }
    pthread_mutex_unlock(&library->changing);
    return done;
}

staged_document *change_stage(struct change *change, document_kind kind, const char *id, error *err)
{
    size_t index = text_map_get(&change->by_id[kind], id);
    if (index != NOT_FOUND)
        return &change->staged.items[index];
    error missing = {0};
    const struct document *stored = library_get(change->library, change->arena, kind, id, true, &missing);
    if (!stored && missing.kind != ERROR_NOT_FOUND) {
        *err = missing;
        return NULL;
    }
    const char *copy = arena_text(change->arena, id);
    staged_document *staged = copy ? list_add(change->arena, &change->staged) : NULL;
    if (!((staged && text_map_put(change->arena, &change->by_id[kind], copy, change->staged.count - 1)) ||
          fail_memory(err)))
        return NULL;
    *staged = (staged_document){kind, copy, snapshot_of(stored), snapshot_of(stored)};
    return staged;
}

const struct document *change_get(struct change *change, document_kind kind, const char *id, error *err)
{
    const staged_document *staged = change_stage(change, kind, id, err);
    return staged && (staged->after || fail_no_document(kind, id, err)) ? &staged->after->document : NULL;
}

bool change_put(struct change *change, const struct document *model, error *err)
{
    staged_document *staged = check_id(model->id, err) ? change_stage(change, model->kind, model->id, err) : NULL;
    struct snapshot *snapshot = staged ? snapshot_make(change->arena, model, staged->before, err) : NULL;
    if (!snapshot)
        return false;
    staged->after = snapshot;
    return true;
}

bool change_put_rig(struct change *change, const char *id, const struct rig *rig, error *err)
{
    return change_put(change, &(struct document){DOCUMENT_RIG, id, .rig = rig}, err);
}

bool change_put_clip(struct change *change, const char *id, const struct clip *clip, error *err)
{
    return change_put(change, &(struct document){DOCUMENT_CLIP, id, .clip = clip}, err);
}

bool change_delete(struct change *change, document_kind kind, const char *id, error *err)
{
    staged_document *staged = change_stage(change, kind, id, err);
    if (!staged || !(staged->after || fail_no_document(kind, id, err)))
        return false;
    staged->after = NULL;
    return true;
}

void sha256_text(bytes content, char sha256[SHA256_TEXT])
{
    struct sha256_ctx hash;
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_init(&hash);
    if (content.size > 0)
        sha256_update(&hash, content.size, (const uint8_t *)content.data);
    sha256_digest(&hash, sizeof digest, digest);
    base16_encode_update(sha256, sizeof digest, digest);
    sha256[SHA256_TEXT - 1] = '\0';
}

bool change_put_blob(struct change *change, bytes content, char sha256[SHA256_TEXT], error *err)
{
    int64_t now = clock_unix_ms();
    sha256_text(content, sha256);
    return blobs_put(change->database, sha256, image_media_type(content), content, now + UPLOAD_HOLD_MS, err) &&
           blobs_expire(change->database, now, err);
}
