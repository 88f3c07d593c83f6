#include "codec/gesture.h"

#include "base/bounds.h"
#include "codec/fields.h"

#include <strings.h>

static const char *const solver_names[] = {"pose", "fk", "ik", "bend", "switch", "move", "drag", "trunk"};

solver solver_named(bytes name)
{
    solver op = 0;
    while (op < SOLVER_TRUNK &&
           (strlen(solver_names[op]) != name.size || strncasecmp(solver_names[op], name.data, name.size) != 0))
        op++;
    return op;
}

static bool read_switch(struct arena *arena, const json_t *json, struct gesture *gesture, error *err)
{
    const char *word = json_string_value(json);
    gesture->has_switch = true;
    if (json_is_number(json))
        return read_field(arena, json, &(field){"switch", FIELD_INTEGER, &gesture->switch_steps}, err);
    if (word && (strcasecmp(word, "next") == 0 || strcasecmp(word, "previous") == 0)) {
        gesture->switch_steps = strcasecmp(word, "next") == 0 ? 1 : -1;
        return true;
    }
    if (!json_is_object(json))
        return fail(err, ERROR_INVALID,
                    "'switch' must be \"next\", \"previous\", a count of steps or {\"sprite\": id}");
    const json_t *id = NULL;
    value sprite;
    if (!read_fields(arena, json, &(field){"sprite", FIELD_ANY, &id, .required = true}, 1, err))
        return false;
    if (!read_value(arena, id, PROPERTY_SPRITE, &sprite, err))
        return fail_within(err, "sprite");
    gesture->switch_by_id = true;
    gesture->switch_sprite = sprite.sprite;
    return true;
}

/* From `json`, or where that is NULL by skimming `text`, which sets no error when it fails. */
static bool fill_request(struct arena *arena, bytes text, const json_t *json, bool is_inline,
                         struct posing_request *request, error *err)
{
    static const char *const world_names[] = {"all", "changed", "none", NULL};
    *request = (struct posing_request){.gesture.part = NO_PART};
    struct gesture *gesture = &request->gesture;
    const json_t *pose = NULL, *step = NULL, *bend = NULL;
    int64_t chain = 0;
    value side = {.side = 0};
    const field fields[] = {
        {"part", FIELD_TEXT, &request->part},
        {"to", FIELD_POINT, &gesture->to, &gesture->has_to},
        {"grab", FIELD_POINT, &gesture->grab, &gesture->has_grab},
        {"clip", is_inline ? FIELD_OBJECT : FIELD_TEXT, is_inline ? (void *)&request->clip : &request->clip_id},
        {"time", FIELD_NUMBER, &request->time},
        {"pose", FIELD_OBJECT, &pose},
        {"rotate", FIELD_NUMBER, &gesture->rotate, &gesture->has_rotate},
        {"switch", FIELD_ANY, &step},
        {"chain", FIELD_INTEGER, &chain, &gesture->has_chain, .max = MOST_PATH_DEPTH},
        {"bend", FIELD_ANY, &bend},
        {"pins", FIELD_TEXTS, &request->pins, &gesture->has_pins},
        {"softness", FIELD_NUMBER, &gesture->softness, .not_negative = true},
        {"world", FIELD_WORD, &request->world, .words = world_names},
        {"draw", FIELD_FLAG, &request->draw},
        {"rig", FIELD_OBJECT, &request->rig, .required = true},
    };
    size_t count = COUNT(fields) - !is_inline;
    if (!(json ? read_fields(arena, json, fields, count, err) : skim_fields(arena, text, fields, count)))
        return false;
    if (pose && !read_pose(arena, pose, &request->pose, err))
        return fail_within(err, "pose");
    if (step && !json_is_null(step) && !read_switch(arena, step, gesture, err))
        return fail_within(err, "switch");
    if (bend && !read_value(arena, bend, PROPERTY_BEND, &side, err))
        return fail_within(err, "bend");
    gesture->chain = (size_t)chain;
    gesture->bend = side.side;
    return true;
}

bool read_posing_request(struct arena *arena, const json_t *json, bool is_inline, struct posing_request *request,
                         error *err)
{
    return fill_request(arena, (bytes){0}, json, is_inline, request, err);
}

bool skim_posing_request(struct arena *arena, bytes text, struct posing_request *request)
{
    error unused;
    return fill_request(arena, text, NULL, false, request, &unused);
}

static void write_paths(writer *json, const char *name, const struct rig *rig, const size_t *parts, size_t count)
{
    open_array(json, name);
    for (size_t i = 0; i < count; i++)
        write_text(json, NULL, rig->parts.items[parts[i]].path);
    close_array(json);
}

static void write_pose(writer *json, const struct posing_reply *reply)
{
    open_object(json, "pose");
    for (size_t i = 0; i < reply->rig->parts.count; i++) {
        if (!reply->posed[i])
            continue;
        open_object(json, reply->rig->parts.items[i].path);
        write_properties(json, &reply->local[i], reply->posed[i], DIGITS_ROUNDED);
        close_object(json);
    }
    close_object(json);
}

static void write_world(writer *json, const struct posing_reply *reply)
{
    open_object(json, "world");
    for (size_t i = 0; i < reply->rig->parts.count; i++) {
        const struct part *part = &reply->rig->parts.items[i];
        if (reply->moved && !reply->moved[i])
            continue;
        write_name(json, (bytes){part->path, part->path_size});
        write_matrix(json, NULL, &reply->world[i]);
    }
    close_object(json);
}

static void write_draw(writer *json, const struct posing_reply *reply)
{
    open_array(json, "draw");
    for (size_t i = 0; i < reply->drawn_count; i++) {
        const drawn_sprite *drawn = &reply->drawn[i];
        open_object(json, NULL);
        write_text(json, "path", reply->rig->parts.items[drawn->part].path);
        write_text(json, "sprite", drawn->sprite->id);
        write_matrix(json, "matrix", &drawn->matrix);
        write_numbers(json, "tint", drawn->tint, 4);
        close_object(json);
    }
    close_array(json);
}

void write_posing_reply(writer *json, const struct posing_reply *reply)
{
    const struct outcome *outcome = &reply->outcome;
    open_object(json, NULL);
    write_text(json, "solver", solver_names[outcome->solver]);
    write_text(json, "part", outcome->part == NO_PART ? NULL : reply->rig->parts.items[outcome->part].path);
    write_flag(json, "reached", outcome->reached);
    write_number(json, "residual", outcome->residual);
    write_paths(json, "limitedBy", reply->rig, outcome->limited_by.items, outcome->limited_by.count);
    write_paths(json, "chain", reply->rig, outcome->chain.items, outcome->chain.count);
    write_paths(json, "pins", reply->rig, outcome->pins.items, outcome->pins.count);
    write_pose(json, reply);
    if (reply->world)
        write_world(json, reply);
    if (reply->drawn)
        write_draw(json, reply);
    if (reply->warnings.count > 0)
        write_notices(json, "warnings", &reply->warnings);
    close_object(json);
}
