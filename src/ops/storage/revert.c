#include "ops/storage/revert.h"

#include "ops/storage/merge.h"
#include "ops/storage/versions.h"
#include "solve/sample.h"

#include <inttypes.h>

static bool fail_too_old(int64_t revision, error *err)
{
    return fail(err, ERROR_CONFLICT,
                "revision %" PRId64 " is too old to revert: history keeps the latest %d revisions of each document",
                revision, MOST_KEPT_REVISIONS);
}

static bool fail_in_the_way(const struct change *change, const document_record *document, const char *what, error *err)
{
    return fail(err, ERROR_CONFLICT,
                "revision %" PRId64 " cannot be reverted: later work on the %s '%s' changed %s; undo that work first",
                change->reverts, document->kind, document->id, what);
}

static bool is_as_at(struct change *change, const document_record *document, const struct snapshot *current,
                     int64_t revision, bool *same, error *err)
{
    struct snapshot *then;
    delta difference;
    *same = document->revision == revision;
    if (*same)
        return true;
    if (!version_load(change->database, change->arena, document, revision, &then, err) ||
        !delta_between(change->arena, then, current, &difference, err))
        return false;
    *same = delta_is_empty(&difference);
    return true;
}

static bool revert_creation(struct change *change, const document_record *document, staged_document *staged, error *err)
{
    bool untouched = true;
    if (staged->after && !is_as_at(change, document, staged->after, change->reverts, &untouched, err))
        return false;
    staged->after = NULL;
    return untouched || fail_in_the_way(change, document, "what that revision created", err);
}

static bool revert_deletion(struct change *change, const document_record *document, const staged_document *staged,
                            int64_t previous, error *err)
{
    struct snapshot *deleted;
    bool restored;
    if (staged->after)
        return is_as_at(change, document, staged->after, previous, &restored, err) &&
               (restored || fail_in_the_way(change, document, "it, by making another with that id", err));
    return version_load(change->database, change->arena, document, previous, &deleted, err) &&
           change_put(change, &deleted->document, err);
}

static bool revert_edit(struct change *change, const document_record *document, const staged_document *staged,
                        const version_record *version, error *err)
{
    delta undone;
    struct document merged = {.id = document->id};
    if (!staged->after)
        return fail_in_the_way(change, document, "it, by deleting it", err);
    if (!version_delta(change->database, change->arena, document, version, &undone, err))
        return false;
    if (merge_reverse(change->arena, staged->after, &undone, &merged, err))
        return change_put(change, &merged, err);
    return err->kind == ERROR_CONFLICT && fail_in_the_way(change, document, err->message, err);
}

static bool revert_document(struct change *change, const document_record *document, error *err)
{
    version_record version, previous = {.deleted = true};
    staged_document *staged = change_stage(change, kind_named(document->kind), document->id, err);
    if (!staged || !records_find_version(change->database, document->number, change->reverts, &version, err) ||
        (version.previous &&
         !records_find_version(change->database, document->number, version.previous, &previous, err)))
        return false;
    if (previous.revision != version.previous)
        return fail_too_old(change->reverts, err);
    /* Every document's history must show the revert, or its next undo would not find it. */
    staged->forced = true;
    if (previous.deleted)
        return version.deleted || revert_creation(change, document, staged, err);
    return version.deleted ? revert_deletion(change, document, staged, previous.revision, err)
                           : revert_edit(change, document, staged, &version, err);
}

static bool is_stranded(const struct track *track, const struct rig *before, const struct rig *after)
{
    return track_part(before, track) != NO_PART && track_part(after, track) == NO_PART;
}

static bool check_clip_keeps_its_parts(struct change *change, const document_record *record, const struct rig *before,
                                       const struct rig *after, error *err)
{
    static const struct clip empty;
    const staged_document *staged = change_stage(change, DOCUMENT_CLIP, record->id, err);
    if (!staged)
        return false;
    const struct clip *clip = staged->after ? &staged->after->clip : &empty;
    const struct track **earlier = NULL;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        struct snapshot *then;
        if (!is_stranded(&clip->tracks.items[i], before, after))
            continue;
        if (!earlier &&
            !(version_load(change->database, change->arena, record, change->reverts - 1, &then, err) &&
              ((earlier = match_tracks(change->arena, then ? &then->clip : &empty, clip)) || fail_memory(err))))
            return false;
        if (!earlier[i])
            return fail(err, ERROR_CONFLICT,
                        "revision %" PRId64 " cannot be reverted: the clip '%s' has since keyed '%s', which the rig "
                        "would lose; undo that work first",
                        change->reverts, record->id, clip->tracks.items[i].rig_path.data);
    }
    return true;
}

static bool loses_parts(const struct rig *before, const struct rig *after)
{
    for (size_t i = 0; i < before->parts.count; i++)
        if (rig_find(after, before->parts.items[i].path) == NO_PART)
            return true;
    return false;
}

/* Taking back a rename or a new part must not leave keys that were set on it since with nothing to move. */
static bool check_later_keys(struct change *change, staged_document rig, error *err)
{
    if (rig.kind != DOCUMENT_RIG || !rig.before || !rig.after ||
        !loses_parts(rig.before->document.rig, rig.after->document.rig))
        return true;
    document_records clips = {0};
    document_filter users = {.prefix = "", .after = "", .rig = rig.id, .limit = -1};
    if (!records_list_documents(change->database, change->arena, &users, &clips, err))
        return false;
    for (size_t i = 0; i < clips.count; i++)
        if (clips.items[i].revision > change->reverts &&
            !check_clip_keeps_its_parts(change, &clips.items[i], rig.before->document.rig, rig.after->document.rig,
                                        err))
            return false;
    return true;
}

bool stage_reverse(struct change *change, const change_record *undone, error *err)
{
    document_records documents = {0};
    if (!records_documents_of(change->database, change->arena, undone->revision, &documents, err))
        return false;
    if ((int64_t)documents.count != undone->document_count)
        return fail_too_old(undone->revision, err);
    for (size_t i = 0; i < documents.count; i++)
        if (!revert_document(change, &documents.items[i], err))
            return false;
    for (size_t i = 0; i < change->staged.count; i++)
        if (!check_later_keys(change, change->staged.items[i], err))
            return false;
    return true;
}
