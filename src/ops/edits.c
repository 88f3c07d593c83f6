/* Changing a stored clip or rig without sending all of it. */
#include "codec/edits.h"

#include "base/number.h"
#include "codec/pose.h"
#include "ops/documents.h"
#include "ops/operations.h"
#include "ops/storage/internals.h"

typedef struct {
    const json_t *edits;
    clip_edit edit;

    /* Of the keys route. */
    double time;
    sparse_pose pose;
    const char *rig;
} clip_request;

static const struct rig *find_rig(void *change, const char *id, error *err)
{
    const struct document *rig = change_get(change, DOCUMENT_RIG, id, err);
    if (!rig && err->kind == ERROR_NOT_FOUND) {
        err->kind = ERROR_INVALID;
        error_nest(err, "rig");
    }
    return rig ? rig->rig : NULL;
}

static bool start_edit(struct change *change, const struct clip *clip, clip_request *request, error *err)
{
    const char *id = request->rig ? request->rig : clip->rig;
    const struct rig *rig = id ? find_rig(change, id, err) : NULL;
    return (!id || rig) && clip_edit_start(&request->edit, change->arena, clip, rig, err);
}

/* A pose may call a part by its last name, as it may when it is posed. */
static const char *whole_path(const clip_edit *edit, const char *name)
{
    const char *own = path_below(edit->clip->root, name);
    if (!edit->rig || strchr(name, '/') || (own && text_map_get(&edit->by_path, own) != NOT_FOUND))
        return name;
    size_t part = rig_find_named(edit->rig, name);
    return part != NO_PART ? edit->rig->parts.items[part].path : name;
}

static bool same_once_rounded(property which, value a, value b)
{
    if (property_type(which) == VALUE_NUMBER)
        return tidy(a.number) == tidy(b.number);
    for (size_t i = 0; property_type(which) == VALUE_TINT && i < COUNT(a.tint); i++) {
        a.tint[i] = tidy(a.tint[i]);
        b.tint[i] = tidy(b.tint[i]);
    }
    return value_equal(which, a, b);
}

/* A whole pose holds the parts outside a clip's root too. They need no key as long as they are at rest. */
static bool is_at_rest(const struct rig *rig, const char *path, const pose_entry *entry)
{
    size_t part = rig ? rig_find(rig, path) : NO_PART;
    for (property which = 0; part != NO_PART && which < PROPERTY_COUNT; which++) {
        value rest = state_get(&rig->parts.items[part].rest, which), posed = state_get(&entry->state, which);
        if ((entry->given & PROPERTY_BIT(which)) && !same_once_rounded(which, rest, posed))
            return false;
    }
    return part != NO_PART;
}

static bool key_entry(clip_edit *edit, const pose_entry *entry, double time, error *err)
{
    const char *in_rig = whole_path(edit, entry->path), *path = path_below(edit->clip->root, in_rig);
    if (!path)
        return is_at_rest(edit->rig, in_rig, entry) ||
               fail(err, ERROR_INVALID, "the clip's root is '%s', so it cannot move '%s': pose a part within the root",
                    edit->clip->root, in_rig);
    for (property which = 0; which < PROPERTY_COUNT; which++)
        if ((entry->given & PROPERTY_BIT(which)) &&
            !edit_set_key(edit, path, which, &(struct key){time, state_get(&entry->state, which)}, false, err))
            return false;
    return true;
}

static bool key_pose(struct change *change, const struct document *current, void *context, error *err)
{
    clip_request *request = context;
    if (!start_edit(change, current->clip, request, err))
        return false;
    for (size_t i = 0; i < request->pose.count; i++)
        if (!key_entry(&request->edit, &request->pose.items[i], request->time, err))
            return fail_within(err, request->pose.items[i].path) || fail_within(err, "pose");
    return clip_edit_finish(&request->edit, err) && change_put_clip(change, current->id, request->edit.clip, err);
}

static bool edit_clip(struct change *change, const struct document *current, void *context, error *err)
{
    clip_request *request = context;
    return start_edit(change, current->clip, request, err) &&
           apply_clip_edits(&request->edit, request->edits, (rig_finder){find_rig, change}, err) &&
           (change_put_clip(change, current->id, request->edit.clip, err) || fail_in_result(err));
}

static bool read_edits(struct call *call, const json_t **edits, error *err)
{
    return call_write_fields(call, &(field){"edits", FIELD_ARRAY, edits, .required = true}, 1, err);
}

static bool rewrite_clip(struct call *call, const char *action, rewrite_fn *apply, clip_request *request, error *err)
{
    writer reply;
    if (!call_rewrite(call, &(rewrite){DOCUMENT_CLIP, action, true, apply, request}, &reply, err))
        return false;
    write_notices(&reply, "warnings", &request->edit.warnings);
    close_object(&reply);
    return true;
}

bool op_set_keys(struct call *call, error *err)
{
    clip_request request = {0};
    const json_t *pose = NULL;
    const field fields[] = {
        {"time", FIELD_NUMBER, &request.time, .required = true, .not_negative = true},
        {"pose", FIELD_OBJECT, &pose, .required = true},
        {"rig", FIELD_TEXT, &request.rig},
    };
    return call_write_fields(call, fields, COUNT(fields), err) &&
           (read_pose(call->arena, pose, &request.pose, err) || fail_within(err, "pose")) &&
           rewrite_clip(call, "keys", key_pose, &request, err);
}

bool op_edit_clip(struct call *call, error *err)
{
    clip_request request = {0};
    return read_edits(call, &request.edits, err) && rewrite_clip(call, "edit", edit_clip, &request, err);
}

typedef struct {
    const json_t *edits;
    rig_edit edit;
    text_list carried;
} rig_request;

static bool carry_clip(struct change *change, const char *id, rig_request *request, error *err)
{
    const struct document *stored = change_get(change, DOCUMENT_CLIP, id, err);
    if (!stored)
        return false;
    const struct clip *clip = edit_carry_tracks(&request->edit, stored->clip, err);
    if (!clip && err->kind == ERROR_INVALID)
        return fail(err, ERROR_CONFLICT, "the clip '%s' cannot follow the move: %s; mend the clip first", id,
                    err->message);
    if (!clip)
        return false;
    bool moved = strcmp(clip->root, stored->clip->root) != 0;
    for (size_t i = 0; !moved && i < clip->tracks.count; i++)
        moved = strcmp(clip->tracks.items[i].path, stored->clip->tracks.items[i].path) != 0;
    return !moved || (change_put_clip(change, id, clip, err) &&
                      (text_list_add(change->arena, &request->carried, id) || fail_memory(err)));
}

static bool edit_rig(struct change *change, const struct document *current, void *context, error *err)
{
    rig_request *request = context;
    if (!rig_edit_start(&request->edit, change->arena, current->rig, err) ||
        !apply_rig_edits(&request->edit, request->edits, err) ||
        !(change_put_rig(change, current->id, request->edit.rig, err) || fail_in_result(err)))
        return false;
    document_records clips = {0};
    document_filter users = {.prefix = "", .after = "", .rig = current->id, .limit = -1};
    if (request->edit.moves.count > 0 && !records_list_documents(change->database, change->arena, &users, &clips, err))
        return false;
    for (size_t i = 0; i < clips.count; i++)
        if (!carry_clip(change, clips.items[i].id, request, err))
            return false;
    return true;
}

bool op_edit_rig(struct call *call, error *err)
{
    rig_request request = {0};
    writer reply;
    if (!read_edits(call, &request.edits, err) ||
        !call_rewrite(call, &(rewrite){DOCUMENT_RIG, "edit", true, edit_rig, &request}, &reply, err))
        return false;
    write_texts(&reply, "clips", &request.carried);
    close_object(&reply);
    return true;
}
