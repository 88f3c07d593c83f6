#include "base/bounds.h"
#include "codec/common.h"
#include "codec/pose.h"

bool read_key(struct arena *arena, const json_t *json, property which, struct key *key, error *err)
{
    *key = (struct key){0};
    const json_t *given = NULL;
    bool has[4] = {0}; /* in the order of the HAS_ bits */
    const field fields[] = {
        {"time", FIELD_NUMBER, &key->time, .required = true},
        {"value", FIELD_ANY, &given, .required = true},
        {"ease", FIELD_WORD, &key->ease, .words = ease_names},
        {"inSlope", FIELD_NUMBER, &key->in_slope, &has[0], .min = -MOST_SLOPE, .max = MOST_SLOPE},
        {"outSlope", FIELD_NUMBER, &key->out_slope, &has[1], .min = -MOST_SLOPE, .max = MOST_SLOPE},
        {"inWeight", FIELD_NUMBER, &key->in_weight, &has[2], .max = 1},
        {"outWeight", FIELD_NUMBER, &key->out_weight, &has[3], .max = 1},
    };
    if (!read_fields(arena, json, fields, COUNT(fields), err))
        return false;
    for (size_t i = 0; i < COUNT(has); i++) {
        const char *name = fields[COUNT(fields) - COUNT(has) + i].name;
        if (has[i] && property_type(which) != VALUE_NUMBER)
            return fail_at(err, name, ERROR_INVALID, "'%s' is for keys whose value is a number, and %s's is not", name,
                           property_names[which]);
        key->given |= (uint8_t)(has[i] << i);
    }
    return read_value(arena, given, which, &key->value, err) || fail_within(err, "value");
}

static bool read_track(struct arena *arena, const json_t *json, struct track *track, error *err)
{
    if (!json_is_array(json))
        return fail(err, ERROR_INVALID, "a track is a list of keys, not %s", json_type_name(json));
    track->keys.count = track->keys.capacity = json_array_size(json);
    track->keys.items = arena_raw(arena, track->keys.count, sizeof *track->keys.items);
    if (!track->keys.items)
        return fail_memory(err);
    for (size_t i = 0; i < track->keys.count; i++)
        if (!read_key(arena, json_array_get(json, i), track->property, &track->keys.items[i], err))
            return fail_within_index(err, i);
    return true;
}

static bool read_path_tracks(struct arena *arena, const json_t *json, const char *path, struct clip *clip, error *err)
{
    const char *name;
    const json_t *member;
    if (!json_is_object(json))
        return fail(err, ERROR_INVALID, "a path's tracks are an object such as {\"rotation\": []}, not %s",
                    json_type_name(json));
    if (!KEEP_TEXTS(arena, err, &path))
        return false;
    each_member (json, name, member) {
        struct track *track = list_add(arena, &clip->tracks);
        if (!track)
            return fail_memory(err);
        track->path = path;
        if (!read_property_name(name, &track->property, err) || !read_track(arena, member, track, err))
            return fail_within(err, name);
    }
    return true;
}

static bool read_tracks(struct arena *arena, const json_t *json, struct clip *clip, error *err)
{
    const char *path;
    const json_t *member;
    each_member (json, path, member)
        if (!read_path_tracks(arena, member, path, clip, err))
            return fail_within(err, path) || fail_within(err, "tracks");
    return true;
}

bool read_event(struct arena *arena, const json_t *json, struct event *event, error *err)
{
    *event = (struct event){0};
    const json_t *meta = NULL;
    const field fields[] = {
        {"time", FIELD_NUMBER, &event->time, .required = true},
        {"name", FIELD_TEXT, &event->name, .required = true},
        {"meta", FIELD_ANY, &meta},
    };
    return read_fields(arena, json, fields, COUNT(fields), err) && read_meta(arena, meta, &event->meta, err) &&
           KEEP_TEXTS(arena, err, &event->name);
}

static bool read_events(struct arena *arena, const json_t *json, struct clip *clip, error *err)
{
    for (size_t i = 0; i < json_array_size(json); i++) {
        struct event *event = list_add(arena, &clip->events);
        if (!event)
            return fail_memory(err);
        if (!read_event(arena, json_array_get(json, i), event, err))
            return fail_within_index(err, i) || fail_within(err, "events");
    }
    return true;
}

static bool fill_clip(struct arena *arena, const json_t *json, struct clip *clip, error *err)
{
    *clip = clip_defaults();
    const json_t *sprites = NULL, *tracks = NULL, *events = NULL, *imported = NULL, *meta = NULL;
    const field fields[] = {
        {"rig", FIELD_TEXT, &clip->rig},
        {"root", FIELD_TEXT, &clip->root},
        {"length", FIELD_NUMBER, &clip->length, &clip->has_length, .not_negative = true},
        {"frameRate", FIELD_NUMBER, &clip->frame_rate, .positive = true},
        {"loop", FIELD_FLAG, &clip->loop},
        {"sprites", FIELD_OBJECT, &sprites},
        {"tracks", FIELD_OBJECT, &tracks},
        {"events", FIELD_ARRAY, &events},
        {"origin", FIELD_OBJECT, &imported},
        {"meta", FIELD_ANY, &meta},
    };
    return read_fields(arena, json, fields, COUNT(fields), err) && KEEP_TEXTS(arena, err, &clip->rig, &clip->root) &&
           read_sprites(arena, sprites, &clip->sprites, err) && read_tracks(arena, tracks, clip, err) &&
           read_events(arena, events, clip, err) && read_origin(arena, imported, &clip->origin, err) &&
           read_meta(arena, meta, &clip->meta, err) && clip_finish(arena, clip, err);
}

static void *read_clip_document(struct arena *arena, const json_t *json, error *err)
{
    struct clip *clip = arena_new(arena, struct clip);
    return (clip || fail_memory(err)) && fill_clip(arena, json, clip, err) ? clip : NULL;
}

struct clip *read_clip(struct arena *arena, const json_t *json, error *err)
{
    return read_clip_document(arena, json, err);
}

struct clip *parse_clip(struct arena *arena, bytes text, error *err)
{
    return parse_document(arena, text, read_clip_document, err);
}

void write_key(writer *json, const char *name, property which, const struct key *key)
{
    open_object(json, name);
    write_exact(json, "time", key->time);
    write_value(json, "value", which, key->value, DIGITS_EXACT);
    if (key->ease != EASE_LINEAR)
        write_text(json, "ease", ease_names[key->ease]);
    if (key->given & HAS_IN_SLOPE)
        write_exact(json, "inSlope", key->in_slope);
    if (key->given & HAS_OUT_SLOPE)
        write_exact(json, "outSlope", key->out_slope);
    if (key->given & HAS_IN_WEIGHT)
        write_exact(json, "inWeight", key->in_weight);
    if (key->given & HAS_OUT_WEIGHT)
        write_exact(json, "outWeight", key->out_weight);
    close_object(json);
}

void write_event(writer *json, const char *name, const struct event *event)
{
    open_object(json, name);
    write_exact(json, "time", event->time);
    write_text(json, "name", event->name);
    write_meta(json, event->meta);
    close_object(json);
}

static void write_tracks(writer *json, const struct clip *clip)
{
    open_object(json, "tracks");
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const struct track *track = &clip->tracks.items[i];
        if (i == 0 || strcmp(track->path, track[-1].path) != 0)
            open_object(json, track->path);
        open_array(json, property_names[track->property]);
        for (size_t k = 0; k < track->keys.count; k++)
            write_key(json, NULL, track->property, &track->keys.items[k]);
        close_array(json);
        if (i + 1 == clip->tracks.count || strcmp(track->path, track[1].path) != 0)
            close_object(json);
    }
    close_object(json);
}

void write_clip(writer *json, const char *name, const struct clip *clip)
{
    open_object(json, name);
    write_optional_text(json, "rig", clip->rig);
    if (*clip->root)
        write_text(json, "root", clip->root);
    if (clip->has_length)
        write_exact(json, "length", clip->length);
    write_exact(json, "frameRate", clip->frame_rate);
    write_flag(json, "loop", clip->loop);
    write_sprites(json, &clip->sprites);
    write_tracks(json, clip);
    open_array(json, "events");
    for (size_t i = 0; i < clip->events.count; i++)
        write_event(json, NULL, &clip->events.items[i]);
    close_array(json);
    write_origin(json, &clip->origin);
    write_meta(json, clip->meta);
    close_object(json);
}
