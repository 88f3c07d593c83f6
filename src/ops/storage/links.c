/* What documents refer to: a clip's rig, images, and the files kept from an import. */
#include "ops/storage/internals.h"
#include "store/blobs.h"

origin_record origin_record_of(const origin *from)
{
    return (origin_record){from->project, from->guid ? from->guid : from->source, from->tag};
}

const origin *origin_of(const struct document *document)
{
    return document->kind == DOCUMENT_RIG ? &document->rig->origin : &document->clip->origin;
}

static bool check_rig_is_unused(struct change *change, const char *id, error *err)
{
    document_records clips = {0};
    document_filter users = {.prefix = "", .after = "", .rig = id, .limit = 2};
    if (!records_list_documents(change->database, change->arena, &users, &clips, err))
        return false;
    return clips.count == 0 ||
           fail(err, ERROR_CONFLICT,
                "the rig '%s' is used by the clip '%s'%s: delete %s or name another rig there first", id,
                clips.items[0].id, clips.count > 1 ? " and others" : "", clips.count > 1 ? "them" : "it");
}

static bool check_rig_exists(struct change *change, const document_record *clip, error *err)
{
    document_record rig = {.kind = kind_name(DOCUMENT_RIG), .id = clip->rig};
    if (!records_find_document(change->database, &rig, err))
        return false;
    if (rig.deleted)
        return fail_at(err, "rig", ERROR_INVALID,
                       "the clip '%s' names the rig '%s', which was deleted: undo that first, or name another",
                       clip->id, rig.id);
    return rig.number || fail_at(err, "rig", ERROR_INVALID,
                                 "the clip '%s' names the rig '%s', and there is none: put the rig first, or leave "
                                 "'rig' out",
                                 clip->id, rig.id);
}

static bool use_images(struct change *change, const document_record *record, const sprite_table *sprites, error *err)
{
    text_map seen = {0};
    for (size_t i = 0; i < sprites->list.count; i++) {
        const struct sprite *sprite = &sprites->list.items[i];
        blob_record image;
        if (!sprite->image || text_map_get(&seen, sprite->image) != NOT_FOUND)
            continue;
        if (!text_map_put(change->arena, &seen, sprite->image, i))
            return fail_memory(err);
        if (!blobs_find(change->database, sprite->image, &image, err))
            return false;
        if (!image.is_image)
            return fail_at(err, "image", ERROR_INVALID,
                           "the sprite '%s' of '%s' uses the image '%s', and there is none: POST it to /v1/images "
                           "first, and give the sha256 of the reply",
                           sprite->id, record->id, sprite->image) ||
                   fail_within(err, sprite->id) || fail_within(err, "sprites");
        if (!blobs_use(change->database, record->number, image.number, err))
            return false;
    }
    return true;
}

/* A document copied from another daemon names files that this one never had, and is none the worse for it. */
static bool use_if_kept(struct change *change, const document_record *record, const char *sha256, error *err)
{
    blob_record file = {0};
    return (!sha256 || blobs_find(change->database, sha256, &file, err)) &&
           (!file.number || blobs_use(change->database, record->number, file.number, err));
}

bool link_document(struct change *change, const staged_document *staged, const document_record *record, error *err)
{
    if (staged->before && !blobs_drop_uses(change->database, record->number, record->revision, err))
        return false;
    if (!staged->after)
        return staged->kind != DOCUMENT_RIG || check_rig_is_unused(change, staged->id, err);
    const struct document *document = &staged->after->document;
    return (!record->rig || check_rig_exists(change, record, err)) &&
           use_images(change, record, document->rig ? &document->rig->sprites : &document->clip->sprites, err) &&
           use_if_kept(change, record, origin_of(document)->bytes, err) &&
           use_if_kept(change, record, origin_of(document)->imported, err);
}
