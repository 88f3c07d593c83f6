#include "base/text.h"
#include "codec/common.h"
#include "codec/edits.h"

/* RFC 7386. `target` may be NULL. */
static bool write_merged(struct arena *arena, writer *out, const char *name, const json_t *target, const json_t *patch)
{
    const char *key;
    const json_t *member;
    if (!json_is_object(patch)) {
        const char *text = json_to_text(arena, patch ? patch : target);
        if (text)
            write_raw(out, name, bytes_of(text));
        return text != NULL;
    }
    open_object(out, name);
    each_member (target, key, member)
        if (!json_is_null(json_object_get(patch, key)) &&
            !write_merged(arena, out, key, member, json_object_get(patch, key)))
            return false;
    each_member (patch, key, member)
        if (!json_object_get(target, key) && !json_is_null(member) && !write_merged(arena, out, key, NULL, member))
            return false;
    close_object(out);
    return true;
}

static const json_t *parse_written(struct arena *arena, buffer *written, error *err)
{
    bytes text;
    return buffer_keep(written, arena, &text, err) ? parse_json(arena, text, err) : NULL;
}

/* Takes the bytes of `written`, which is empty for a thing that is new. */
static const json_t *patched(struct arena *arena, buffer *written, const json_t *patch, error *err)
{
    if (written->size == 0)
        buffer_text(written, "{}");
    const json_t *target = parse_written(arena, written, err);
    buffer merged = {0};
    if (!target)
        return NULL;
    if (!write_merged(arena, &(writer){.out = &merged}, NULL, target, patch))
        merged.failed = true;
    return parse_written(arena, &merged, err);
}

static bool set_part(void *context, const json_t *json, error *err)
{
    rig_edit *edit = context;
    const char *path = NULL;
    const json_t *patch = NULL;
    const field fields[] = {
        OP_FIELD,
        {"path", FIELD_TEXT, &path, .required = true},
        {"set", FIELD_OBJECT, &patch, .required = true},
    };
    if (!read_fields(edit->arena, json, fields, COUNT(fields), err))
        return false;
    const json_t *new_path = json_object_get(patch, "path");
    if (new_path && !text_equal(json_string_value(new_path), path))
        return fail_at(err, "path", ERROR_INVALID, "move-part changes a path, and carries the clips' tracks along") ||
               fail_within(err, "set");
    struct part *part = edit_find_part(edit, path, err);
    if (!part)
        return false;
    buffer written = {0};
    write_part(&(writer){.out = &written}, NULL, part);
    const json_t *merged = patched(edit->arena, &written, patch, err);
    return (merged && read_part(edit->arena, merged, part, err)) || fail_within(err, "set");
}

static bool add_part(void *context, const json_t *json, error *err)
{
    rig_edit *edit = context;
    const json_t *given = NULL;
    struct part part;
    const field fields[] = {OP_FIELD, {"part", FIELD_OBJECT, &given, .required = true}};
    return read_fields(edit->arena, json, fields, COUNT(fields), err) &&
           ((read_part(edit->arena, given, &part, err) && edit_add_part(edit, &part, err)) || fail_within(err, "part"));
}

static bool remove_part(void *context, const json_t *json, error *err)
{
    rig_edit *edit = context;
    const char *path = NULL;
    const field fields[] = {OP_FIELD, {"path", FIELD_TEXT, &path, .required = true}};
    return read_fields(edit->arena, json, fields, COUNT(fields), err) && edit_remove_part(edit, path, err);
}

static bool move_part(void *context, const json_t *json, error *err)
{
    rig_edit *edit = context;
    const char *path = NULL, *to = NULL;
    const field fields[] = {
        OP_FIELD,
        {"path", FIELD_TEXT, &path, .required = true},
        {"to", FIELD_TEXT, &to, .required = true},
    };
    return read_fields(edit->arena, json, fields, COUNT(fields), err) && edit_move_part(edit, path, to, err);
}

static bool set_sprite(void *context, const json_t *json, error *err)
{
    rig_edit *edit = context;
    const char *id = NULL;
    const json_t *patch = NULL;
    const field fields[] = {
        OP_FIELD,
        {"id", FIELD_TEXT, &id, .required = true},
        {"set", FIELD_OBJECT, &patch, .required = true},
    };
    if (!read_fields(edit->arena, json, fields, COUNT(fields), err))
        return false;
    const struct sprite *present = edit_find_sprite(edit, id);
    buffer written = {0};
    if (present)
        write_sprite(&(writer){.out = &written}, NULL, present);
    const json_t *merged = patched(edit->arena, &written, patch, err);
    struct sprite sprite;
    return ((merged && read_sprite(edit->arena, merged, id, &sprite, err)) || fail_within(err, "set")) &&
           edit_set_sprite(edit, &sprite, err);
}

static bool remove_sprite(void *context, const json_t *json, error *err)
{
    rig_edit *edit = context;
    const char *id = NULL;
    const field fields[] = {OP_FIELD, {"id", FIELD_TEXT, &id, .required = true}};
    return read_fields(edit->arena, json, fields, COUNT(fields), err) && edit_remove_sprite(edit, id, err);
}

bool apply_rig_edits(rig_edit *edit, const json_t *edits, error *err)
{
    static const edit_op ops[] = {
        {"set-part", set_part},   {"add-part", add_part},     {"remove-part", remove_part},
        {"move-part", move_part}, {"set-sprite", set_sprite}, {"remove-sprite", remove_sprite},
    };
    return apply_edits(edit->arena, edits, ops, COUNT(ops), edit, err) &&
           (rig_edit_finish(edit, err) || fail_in_result(err));
}
