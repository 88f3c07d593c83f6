#include "codec/pose.h"

#include "base/text.h"
#include "codec/fields.h"

bool read_property_name(const char *name, property *which, error *err)
{
    for (*which = 0; *which < PROPERTY_COUNT; (*which)++)
        if (strcmp(name, property_names[*which]) == 0)
            return true;
    nearest_word search = {.typed = name};
    for (size_t i = 0; i < PROPERTY_COUNT; i++)
        nearest_offer(&search, property_names[i]);
    return fail(err, ERROR_INVALID, "unknown property '%s'; the nearest known one is '%s'", name, search.best);
}

bool read_value(struct arena *arena, const json_t *json, property which, value *out, error *err)
{
    field wanted = {property_names[which], FIELD_NUMBER, out};
    *out = (value){.tint = {0}};
    switch (property_type(which)) {
    case VALUE_NUMBER:
        break;
    case VALUE_FLAG:
        wanted.type = FIELD_FLAG;
        break;
    case VALUE_TINT:
        wanted = (field){wanted.name, FIELD_NUMBERS, out, .count = COUNT(out->tint), .max = 1};
        break;
    case VALUE_SPRITE:
        if (json_is_null(json))
            return true;
        if (!json_is_string(json))
            return fail(err, ERROR_INVALID, "'sprite' must be a sprite's id or null, not %s", json_type_name(json));
        out->sprite = arena_text(arena, json_string_value(json));
        return out->sprite || fail_memory(err);
    case VALUE_SIDE:
        if (json_is_null(json))
            return true;
        if (fabs(json_number_value(json)) != 1)
            return fail(err, ERROR_INVALID, "'bend' must be 1 or -1");
        out->side = (int)json_number_value(json);
        return true;
    }
    return read_field(arena, json, &wanted, err);
}

static bool read_entry(struct arena *arena, const json_t *json, pose_entry *entry, error *err)
{
    const char *name;
    const json_t *member;
    if (!json_is_object(json))
        return fail(err, ERROR_INVALID, "a part's pose is an object such as {\"rotation\": 10}, not %s",
                    json_type_name(json));
    each_member (json, name, member) {
        property which;
        value given;
        if (!read_property_name(name, &which, err) || !read_value(arena, member, which, &given, err))
            return fail_within(err, name);
        state_set(&entry->state, which, given);
        entry->given |= PROPERTY_BIT(which);
    }
    return true;
}

bool read_pose(struct arena *arena, const json_t *json, sparse_pose *pose, error *err)
{
    if (!json_is_object(json))
        return fail(err, ERROR_INVALID, "a pose is an object of parts' paths, not %s", json_type_name(json));
    *pose = (sparse_pose){.capacity = json_object_size(json)};
    pose->items = arena_array(arena, pose->capacity, sizeof *pose->items);
    if (!pose->items)
        return fail_memory(err);
    const char *path;
    const json_t *member;
    each_member (json, path, member) {
        pose_entry *entry = &pose->items[pose->count++];
        entry->path = path;
        if (!read_entry(arena, member, entry, err))
            return fail_within(err, path);
    }
    return true;
}

void write_value(writer *json, const char *name, property which, value of, digits kept)
{
    switch (property_type(which)) {
    case VALUE_NUMBER:
        (kept == DIGITS_EXACT ? write_exact : write_number)(json, name, of.number);
        break;
    case VALUE_SPRITE:
        write_text(json, name, of.sprite);
        break;
    case VALUE_FLAG:
        write_flag(json, name, of.flag);
        break;
    case VALUE_TINT:
        (kept == DIGITS_EXACT ? write_exact_numbers : write_numbers)(json, name, of.tint, COUNT(of.tint));
        break;
    case VALUE_SIDE:
        if (of.side)
            write_integer(json, name, of.side);
        else
            write_null(json, name);
    }
}

void write_properties(writer *json, const part_state *state, property_set chosen, digits kept)
{
    for (property which = 0; chosen >> which; which++)
        if (chosen & PROPERTY_BIT(which))
            write_value(json, property_names[which], which, state_get(state, which), kept);
}
