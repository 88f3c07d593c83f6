#include "base/bounds.h"
#include "codec/common.h"
#include "codec/pose.h"

static bool read_part_origin(struct arena *arena, const json_t *json, part_origin *out, error *err)
{
    const field fields[] = {
        {"guid", FIELD_TEXT, &out->guid},
        {"fileID", FIELD_TEXT, &out->file_id},
        {"z", FIELD_NUMBER, &out->z},
        {"scaleZ", FIELD_NUMBER, &out->scale_z},
        {"eulerX", FIELD_NUMBER, &out->euler_x},
        {"eulerY", FIELD_NUMBER, &out->euler_y},
    };
    return !json || read_fields(arena, json, fields, COUNT(fields), err) || fail_within(err, "origin");
}

static bool read_rest(struct arena *arena, const json_t *const *members, part_state *rest, error *err)
{
    for (property which = 0; which < PROPERTY_COUNT; which++) {
        value given;
        if (!members[which] || json_is_null(members[which]))
            continue;
        if (!read_value(arena, members[which], which, &given, err))
            return fail_within(err, property_names[which]);
        state_set(rest, which, given);
    }
    return true;
}

bool read_part(struct arena *arena, const json_t *json, struct part *part, error *err)
{
    *part = part_defaults();
    const json_t *rest[PROPERTY_COUNT] = {0}, *imported = NULL, *meta = NULL;
    int64_t chain = 0;
    const field settings[] = {
        {"path", FIELD_TEXT, &part->path, .required = true},
        {"role", FIELD_WORD, &part->role, .words = role_names},
        {"limits", FIELD_NUMBERS, part->limits, &part->has_limits, .count = 2},
        {"fixed", FIELD_FLAG, &part->fixed},
        {"pinned", FIELD_FLAG, &part->pinned},
        {"chain", FIELD_INTEGER, &chain, &part->has_chain, .max = MOST_PATH_DEPTH},
        {"keepRotation", FIELD_FLAG, &part->keep_rotation, &part->has_keep_rotation},
        {"switch", FIELD_TEXTS, &part->switches},
        {"order", FIELD_NUMBER, &part->order},
        {"origin", FIELD_OBJECT, &imported},
        {"meta", FIELD_ANY, &meta},
    };
    field fields[PROPERTY_COUNT + COUNT(settings)];
    memcpy(fields + PROPERTY_COUNT, settings, sizeof settings);
    for (property which = 0; which < PROPERTY_COUNT; which++)
        fields[which] = (field){property_names[which], FIELD_ANY, &rest[which]};
    if (!read_fields(arena, json, fields, COUNT(fields), err) || !read_rest(arena, rest, &part->rest, err) ||
        !read_part_origin(arena, imported, &part->origin, err) || !read_meta(arena, meta, &part->meta, err))
        return false;
    part->chain = (size_t)chain;
    for (size_t i = 0; i < part->switches.count; i++)
        if (!KEEP_TEXTS(arena, err, &part->switches.items[i]))
            return false;
    return KEEP_TEXTS(arena, err, &part->path, &part->origin.guid, &part->origin.file_id);
}

static bool read_parts(struct arena *arena, const json_t *json, struct rig *rig, error *err)
{
    size_t count = json_array_size(json);
    if (count > MOST_PARTS)
        return fail(err, ERROR_TOO_LARGE, "a rig has at most %d parts, and this one has %zu", MOST_PARTS, count);
    rig->parts.capacity = count + 1;
    rig->parts.items = arena_raw(arena, rig->parts.capacity, sizeof *rig->parts.items);
    if (!rig->parts.items)
        return fail_memory(err);
    for (size_t i = 0; i < count; i++)
        if (!read_part(arena, json_array_get(json, i), &rig->parts.items[rig->parts.count++], err))
            return fail_within_index(err, i);
    return true;
}

static void *read_rig_document(struct arena *arena, const json_t *json, error *err)
{
    const json_t *parts = NULL, *sprites = NULL, *imported = NULL, *meta = NULL;
    const field fields[] = {
        {"parts", FIELD_ARRAY, &parts, .required = true},
        {"sprites", FIELD_OBJECT, &sprites},
        {"origin", FIELD_OBJECT, &imported},
        {"meta", FIELD_ANY, &meta},
    };
    struct rig *rig = arena_new(arena, struct rig);
    bool sound = (rig || fail_memory(err)) && read_fields(arena, json, fields, COUNT(fields), err) &&
                 read_sprites(arena, sprites, &rig->sprites, err) &&
                 (read_parts(arena, parts, rig, err) || fail_within(err, "parts")) &&
                 read_origin(arena, imported, &rig->origin, err) && read_meta(arena, meta, &rig->meta, err) &&
                 rig_finish(arena, rig, err);
    return sound ? rig : NULL;
}

struct rig *read_rig(struct arena *arena, const json_t *json, error *err)
{
    return read_rig_document(arena, json, err);
}

struct rig *parse_rig(struct arena *arena, bytes text, error *err)
{
    return parse_document(arena, text, read_rig_document, err);
}

static void write_unless(writer *json, const char *name, double number, double usual)
{
    if (number != usual)
        write_exact(json, name, number);
}

static void write_part_origin(writer *json, const part_origin *of)
{
    if (!of->guid && !of->file_id && of->z == 0 && of->scale_z == 1 && of->euler_x == 0 && of->euler_y == 0)
        return;
    open_object(json, "origin");
    write_optional_text(json, "guid", of->guid);
    write_optional_text(json, "fileID", of->file_id);
    write_unless(json, "z", of->z, 0);
    write_unless(json, "scaleZ", of->scale_z, 1);
    write_unless(json, "eulerX", of->euler_x, 0);
    write_unless(json, "eulerY", of->euler_y, 0);
    close_object(json);
}

void write_part(writer *json, const char *name, const struct part *part)
{
    const part_state usual = part_state_defaults();
    property_set differing = 0;
    for (property which = 0; which < PROPERTY_COUNT; which++)
        if (!value_equal(which, state_get(&part->rest, which), state_get(&usual, which)))
            differing |= PROPERTY_BIT(which);
    open_object(json, name);
    write_text(json, "path", part->path);
    if (part->role != ROLE_PLAIN)
        write_text(json, "role", role_names[part->role]);
    write_properties(json, &part->rest, differing, DIGITS_EXACT);
    if (part->has_limits)
        write_exact_numbers(json, "limits", part->limits, COUNT(part->limits));
    if (part->fixed)
        write_flag(json, "fixed", true);
    if (part->pinned)
        write_flag(json, "pinned", true);
    if (part->has_chain)
        write_integer(json, "chain", (int64_t)part->chain);
    if (part->has_keep_rotation)
        write_flag(json, "keepRotation", part->keep_rotation);
    if (part->switches.count > 0)
        write_texts(json, "switch", &part->switches);
    write_unless(json, "order", part->order, 0);
    write_part_origin(json, &part->origin);
    write_meta(json, part->meta);
    close_object(json);
}

void write_rig(writer *json, const char *name, const struct rig *rig)
{
    open_object(json, name);
    write_sprites(json, &rig->sprites);
    open_array(json, "parts");
    for (size_t i = 0; i < rig->listed_count; i++)
        write_part(json, NULL, &rig->parts.items[rig->listed_order[i]]);
    close_array(json);
    write_origin(json, &rig->origin);
    write_meta(json, rig->meta);
    close_object(json);
}
