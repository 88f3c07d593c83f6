#include "formats/aseprite/aseprite_json.h"

#include "base/bounds.h"
#include "formats/aseprite/line_up.h"

typedef bool item_reader(struct arena *arena, const json_t *json, void *into, error *err);

static bool read_each(struct arena *arena, const json_t *owner, const char *name, item_reader *read, void *into,
                      error *err)
{
    const json_t *items = NULL;
    if (!pick_fields(arena, owner, &(field){name, FIELD_ARRAY, &items}, 1, err))
        return false;
    for (size_t i = 0; i < json_array_size(items); i++) {
        if (!read(arena, json_array_get(items, i), into, err)) {
            error_nest_index(err, i);
            return fail_within(err, name);
        }
    }
    return true;
}

/* Aseprite writes this number as a string. */
static bool read_repeat(struct arena *arena, const json_t *json, size_t *repeat, error *err)
{
    int64_t count = 0;
    const field wanted = {"repeat", FIELD_INTEGER, &count, .min = 0, .max = MOST_KEYS};
    bool read = !json || json_is_null(json) ||
                (json_is_string(json) ? read_field_text(arena, json_string_value(json), &wanted, "repeat", err)
                                      : read_field(arena, json, &wanted, err));
    *repeat = (size_t)count;
    return read || fail_within(err, "repeat");
}

static bool read_tag(struct arena *arena, const json_t *json, void *into, error *err)
{
    static const char *const directions[] = {"forward", "reverse", "pingpong", "pingpong_reverse", NULL};
    ase_timeline *timeline = into;
    ase_tag *tag = list_add(arena, &timeline->tags);
    if (!tag)
        return fail_memory(err);
    int64_t from = 0, to = 0;
    const field fields[] = {
        {"name", FIELD_TEXT, &tag->name, .required = true},
        {"from", FIELD_INTEGER, &from, .required = true, .min = 0, .max = MOST_KEYS},
        {"to", FIELD_INTEGER, &to, .required = true, .min = 0, .max = MOST_KEYS},
        {"direction", FIELD_WORD, &tag->direction, .words = directions},
    };
    if (!pick_fields(arena, json, fields, COUNT(fields), err))
        return false;
    tag->from = (size_t)from;
    tag->to = (size_t)to;
    return read_repeat(arena, json_object_get(json, "repeat"), &tag->repeat, err);
}

static bool read_slice_key(struct arena *arena, const json_t *json, void *into, error *err)
{
    if (!json_object_get(json, "pivot"))
        return true;
    int64_t frame = 0;
    const json_t *bounds = NULL, *pivot = NULL;
    const field fields[] = {
        {"frame", FIELD_INTEGER, &frame, .not_negative = true},
        {"bounds", FIELD_OBJECT, &bounds, .required = true},
        {"pivot", FIELD_OBJECT, &pivot, .required = true},
    };
    vec2 corner = {0}, size = {0}, offset = {0};
    if (!pick_fields(arena, json, fields, COUNT(fields), err))
        return false;
    if (!read_json_box(arena, bounds, &corner, &size, err))
        return fail_within(err, "bounds");
    if (!read_json_point(arena, pivot, &offset, err))
        return fail_within(err, "pivot");
    return add_pivot_key(arena, into, (size_t)frame, corner, size, offset) || fail_memory(err);
}

static bool read_slice(struct arena *arena, const json_t *json, void *into, error *err)
{
    ase_timeline *timeline = into;
    ase_slice *slice = list_add(arena, &timeline->slices);
    if (!slice)
        return fail_memory(err);
    slice->name = "";
    return pick_fields(arena, json, &(field){"name", FIELD_TEXT, &slice->name}, 1, err) &&
           read_each(arena, json, "keys", read_slice_key, slice, err);
}

bool read_aseprite_json(struct flipbook *book, const struct source *source, const json_t *root, error *err)
{
    const json_t *meta = json_object_get(root, "meta");
    const char *image = json_string_value(json_object_get(meta, "image"));
    if (!read_json_frames(book, source, json_object_get(root, "frames"), image, err))
        return fail_within(err, "frames");
    ase_timeline timeline = {0};
    const field scale = {"pixelsPerUnit", FIELD_NUMBER, &book->pixels_per_unit,
                         .positive = true}; /* our own addition */
    if (meta && !(pick_fields(book->arena, meta, &scale, 1, err) &&
                  read_each(book->arena, meta, "frameTags", read_tag, &timeline, err) &&
                  read_each(book->arena, meta, "slices", read_slice, &timeline, err)))
        return fail_within(err, "meta");
    return line_up_frames(book, &timeline, err) && add_timeline_clips(book, &timeline, err);
}
