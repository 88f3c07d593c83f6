#include "base/bounds.h"
#include "codec/common.h"
#include "codec/edits.h"
#include "codec/pose.h"

typedef struct {
    clip_edit *edit;
    rig_finder rigs;
} clip_session;

static clip_edit *edit_of(void *session)
{
    return ((clip_session *)session)->edit;
}

static bool set_key(void *session, const json_t *json, error *err)
{
    clip_edit *edit = edit_of(session);
    struct key key = {0};
    const char *path = NULL;
    const json_t *given = NULL;
    property which = 0;
    bool has_ease = false, has[4] = {0}; /* in the order of the HAS_ bits */
    const field fields[] = {
        {"inSlope", FIELD_NUMBER, &key.in_slope, &has[0], .min = -MOST_SLOPE, .max = MOST_SLOPE},
        {"outSlope", FIELD_NUMBER, &key.out_slope, &has[1], .min = -MOST_SLOPE, .max = MOST_SLOPE},
        {"inWeight", FIELD_NUMBER, &key.in_weight, &has[2], .max = 1},
        {"outWeight", FIELD_NUMBER, &key.out_weight, &has[3], .max = 1},
        {"path", FIELD_TEXT, &path, .required = true},
        {"property", FIELD_WORD, &which, .required = true, .words = property_names},
        {"time", FIELD_NUMBER, &key.time, .required = true, .not_negative = true},
        {"value", FIELD_ANY, &given, .required = true},
        {"ease", FIELD_WORD, &key.ease, &has_ease, .words = ease_names},
        OP_FIELD,
    };
    if (!read_fields(edit->arena, json, fields, COUNT(fields), err))
        return false;
    for (size_t i = 0; i < COUNT(has); i++) {
        if (has[i] && property_type(which) != VALUE_NUMBER)
            return fail_at(err, fields[i].name, ERROR_INVALID, "%s keys have no slopes or weights",
                           property_names[which]);
        key.given |= (uint8_t)(has[i] << i);
    }
    return (check_path(path, err) || fail_within(err, "path")) &&
           (read_value(edit->arena, given, which, &key.value, err) || fail_within(err, "value")) &&
           edit_set_key(edit, path, which, &key, has_ease, err);
}

/* `extra` is the op's own field, or NULL. */
static bool read_choice(clip_edit *edit, const json_t *json, const field *extra, key_choice *chosen, error *err)
{
    property which = 0;
    bool narrowed = false;
    *chosen = (key_choice){0};
    const field fields[] = {
        OP_FIELD,
        {"time", FIELD_NUMBER, &chosen->time, .required = true},
        {"path", FIELD_TEXT, &chosen->path},
        {"property", FIELD_WORD, &which, &narrowed, .words = property_names},
        extra ? *extra : (field){0},
    };
    if (!read_fields(edit->arena, json, fields, COUNT(fields) - !extra, err))
        return false;
    chosen->properties = narrowed ? PROPERTY_BIT(which) : ALL_PROPERTIES;
    return true;
}

static bool move_keys(void *session, const json_t *json, error *err)
{
    key_choice chosen;
    double to = 0;
    const field target = {"to", FIELD_NUMBER, &to, .required = true, .not_negative = true};
    return read_choice(edit_of(session), json, &target, &chosen, err) &&
           edit_move_keys(edit_of(session), chosen, to, err);
}

static bool delete_keys(void *session, const json_t *json, error *err)
{
    key_choice chosen;
    return read_choice(edit_of(session), json, NULL, &chosen, err) && edit_delete_keys(edit_of(session), chosen, err);
}

static bool ease_keys(void *session, const json_t *json, error *err)
{
    key_choice chosen;
    ease to = EASE_LINEAR;
    const field wanted = {"ease", FIELD_WORD, &to, .required = true, .words = ease_names};
    return read_choice(edit_of(session), json, &wanted, &chosen, err) &&
           edit_ease_keys(edit_of(session), chosen, to, err);
}

static bool add_event(void *session, const json_t *json, error *err)
{
    clip_edit *edit = edit_of(session);
    struct event event = {0};
    const json_t *meta = NULL;
    const field fields[] = {
        OP_FIELD,
        {"time", FIELD_NUMBER, &event.time, .required = true, .not_negative = true},
        {"name", FIELD_TEXT, &event.name, .required = true},
        {"meta", FIELD_ANY, &meta},
    };
    return read_fields(edit->arena, json, fields, COUNT(fields), err) &&
           read_meta(edit->arena, meta, &event.meta, err) && edit_add_event(edit, &event, err);
}

static bool remove_event(void *session, const json_t *json, error *err)
{
    clip_edit *edit = edit_of(session);
    double time = 0;
    const char *name = NULL;
    const field fields[] = {
        OP_FIELD,
        {"time", FIELD_NUMBER, &time, .required = true},
        {"name", FIELD_TEXT, &name, .required = true},
    };
    return read_fields(edit->arena, json, fields, COUNT(fields), err) && edit_remove_event(edit, time, name, err);
}

static bool retime(void *session, const json_t *json, error *err)
{
    clip_edit *edit = edit_of(session);
    double scale = 1, length = 0, offset = 0;
    bool has_scale = false, has_length = false, has_offset = false;
    const field fields[] = {
        OP_FIELD,
        {"scale", FIELD_NUMBER, &scale, &has_scale, .positive = true},
        {"length", FIELD_NUMBER, &length, &has_length, .positive = true},
        {"offset", FIELD_NUMBER, &offset, &has_offset},
    };
    if (!read_fields(edit->arena, json, fields, COUNT(fields), err))
        return false;
    if (!has_scale && !has_length && !has_offset)
        return fail(err, ERROR_INVALID, "retime needs 'scale', 'length' or 'offset'");
    if (has_scale && has_length)
        return fail_at(err, "length", ERROR_INVALID, "give 'scale' or 'length', not both");
    if (has_length)
        scale = length / edit_length(edit);
    if (!isfinite(scale) || scale == 0)
        return fail_at(err, "length", ERROR_INVALID, "a clip of length %g cannot be stretched to that: use set-clip",
                       edit_length(edit));
    return edit_retime(edit, scale, offset, err);
}

static bool set_clip(void *context, const json_t *json, error *err)
{
    clip_session *session = context;
    struct clip *clip = session->edit->clip;
    bool has_rig = false;
    const field fields[] = {
        OP_FIELD,
        {"length", FIELD_NUMBER, &clip->length, &clip->has_length, .not_negative = true},
        {"frameRate", FIELD_NUMBER, &clip->frame_rate, .positive = true},
        {"loop", FIELD_FLAG, &clip->loop},
        {"rig", FIELD_TEXT, &clip->rig, &has_rig},
        {"root", FIELD_TEXT, &clip->root},
    };
    if (!read_fields(session->edit->arena, json, fields, COUNT(fields), err))
        return false;
    if (json_is_null(json_object_get(json, "length")))
        clip->has_length = false;
    if (json_is_null(json_object_get(json, "rig"))) {
        clip->rig = NULL;
        session->edit->rig = NULL;
    }
    if (has_rig && !(session->edit->rig = session->rigs.find(session->rigs.context, clip->rig, err)))
        return false;
    return check_path(clip->root, err) || fail_within(err, "root");
}

bool apply_clip_edits(clip_edit *edit, const json_t *edits, rig_finder rigs, error *err)
{
    static const edit_op ops[] = {
        {"set-key", set_key},     {"move-keys", move_keys}, {"delete-keys", delete_keys},
        {"ease-keys", ease_keys}, {"add-event", add_event}, {"remove-event", remove_event},
        {"retime", retime},       {"set-clip", set_clip},
    };
    return apply_edits(edit->arena, edits, ops, COUNT(ops), &(clip_session){edit, rigs}, err) &&
           (clip_edit_finish(edit, err) || fail_in_result(err));
}
