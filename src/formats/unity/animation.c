#include "formats/unity/animation.h"

#include "base/bounds.h"
#include "base/text.h"
#include "formats/unity/anim.h"

enum { CLASS_SCRIPT = 114, CLASS_RECT_TRANSFORM = 224 };
enum { WRAP_LOOP = 2, WRAP_PING_PONG = 4 };

#define SLOWEST_RATE 0.001 /* frames a second; below it, the rate counts as not given */

#define CLIP_SETTINGS "m_PPtrCurves", "m_SampleRate", "m_AnimationClipSettings", "m_Events", "m_Legacy", "m_WrapMode"
static const char *const unused_keys[] = {"m_PreInfinity", "m_PostInfinity", "m_RotationOrder", "tangentMode", NULL};
static const unity_wanted sprite_keys[] = {{CLASS_CLIP, (const char *const[]){CLIP_SETTINGS, NULL}}, {0}};
static const unity_wanted all_curves[] = {
    {CLASS_CLIP,
     (const char *const[]){CLIP_SETTINGS, "m_RotationCurves", "m_CompressedRotationCurves", "m_EulerCurves",
                           "m_PositionCurves", "m_ScaleCurves", "m_FloatCurves", NULL},
     unused_keys},
    {0},
};

/* What an entry of a curve list drives: `count` channels from `first`. */
typedef struct {
    const char *name; /* a list of vector curves; else an attribute, less its last letter if there are components */
    int class_id;     /* 0 for such a list */
    channel first;
    const char *components; /* one letter for each channel; NULL for a single value */
    property property;
} binding;

static const binding bindings[] = {
    {"m_PositionCurves", 0, CHANNEL_POSITION, "xy", PROPERTY_X},
    {"m_ScaleCurves", 0, CHANNEL_SCALE, "xy", PROPERTY_SCALE_X},
    {"m_EulerCurves", 0, CHANNEL_EULER, "xyz", PROPERTY_ROTATION},
    {"m_RotationCurves", 0, CHANNEL_QUATERNION, "xyzw", PROPERTY_ROTATION},
    {"m_LocalPosition.", CLASS_TRANSFORM, CHANNEL_POSITION, "xy", PROPERTY_X},
    {"m_LocalScale.", CLASS_TRANSFORM, CHANNEL_SCALE, "xy", PROPERTY_SCALE_X},
    {"localEulerAnglesRaw.", CLASS_TRANSFORM, CHANNEL_EULER, "xyz", PROPERTY_ROTATION},
    {"localEulerAngles.", CLASS_TRANSFORM, CHANNEL_EULER, "xyz", PROPERTY_ROTATION},
    {"m_LocalRotation.", CLASS_TRANSFORM, CHANNEL_QUATERNION, "xyzw", PROPERTY_ROTATION},
    {"m_Color.", CLASS_SPRITE_RENDERER, CHANNEL_COLOR, "rgba", PROPERTY_TINT},
    {"m_Sprite", CLASS_SPRITE_RENDERER, CHANNEL_SPRITE, NULL, PROPERTY_SPRITE},
    {"m_FlipX", CLASS_SPRITE_RENDERER, CHANNEL_FLIP_X, NULL, PROPERTY_FLIP_X},
    {"m_FlipY", CLASS_SPRITE_RENDERER, CHANNEL_FLIP_Y, NULL, PROPERTY_FLIP_Y},
    {"m_Enabled", CLASS_SPRITE_RENDERER, CHANNEL_ENABLED, NULL, PROPERTY_DRAWN},
    {"m_IsActive", CLASS_GAME_OBJECT, CHANNEL_ACTIVE, NULL, PROPERTY_VISIBLE},
};

/* The channels that an entry drives are those of `binding`, from `offset`. */
typedef struct {
    const binding *binding;
    size_t offset, count;
} bound_entry;

static int64_t class_of(const struct node *entry)
{
    int64_t class_id = -1;
    unity_integer(node_text(entry, "classID"), &class_id);
    return class_id == CLASS_RECT_TRANSFORM ? CLASS_TRANSFORM : class_id;
}

static bound_entry bind_attribute(const binding *candidate, const char *attribute)
{
    if (!text_starts_with(attribute, candidate->name))
        return (bound_entry){0};
    const char *rest = attribute + strlen(candidate->name);
    if (!candidate->components)
        return (bound_entry){*rest ? NULL : candidate, 0, 1};
    const char *letter = strlen(rest) == 1 ? strchr(candidate->components, *rest) : NULL;
    return letter ? (bound_entry){candidate, (size_t)(letter - candidate->components), 1} : (bound_entry){0};
}

static bound_entry bind_entry(const char *list, const struct node *entry)
{
    bool holds_sprites = text_equal(list, "m_PPtrCurves");
    const char *attribute = holds_sprites || text_equal(list, "m_FloatCurves") ? node_text(entry, "attribute") : NULL;
    int64_t class_id = class_of(entry);
    for (const binding *candidate = bindings; candidate < bindings + COUNT(bindings); candidate++) {
        if (!candidate->class_id && text_equal(list, candidate->name))
            return (bound_entry){candidate, 0, strlen(candidate->components)};
        if (!attribute || !candidate->class_id || candidate->class_id != class_id ||
            holds_sprites != (candidate->first == CHANNEL_SPRITE))
            continue;
        bound_entry bound = bind_attribute(candidate, attribute);
        if (bound.binding)
            return bound;
    }
    return (bound_entry){0};
}

struct reading {
    const reporter *out;
    struct arena *scratch;
    struct animation *animation;
    text_map by_path;
    text_map unused_seen;
    name_list unused, ui_images;
    size_t key_count;
};

static struct animated_object *object_at(struct reading *reading, const char *unity_path)
{
    const char *path = unity_track_path(reading->out->arena, unity_path);
    size_t index = path ? text_map_get(&reading->by_path, path) : NOT_FOUND;
    if (index != NOT_FOUND)
        return &reading->animation->objects.items[index];
    if (!path || !text_map_put(reading->scratch, &reading->by_path, path, reading->animation->objects.count))
        return NULL;
    struct animated_object *object = list_add(reading->out->arena, &reading->animation->objects);
    if (object)
        object->path = path;
    return object;
}

static bool read_time(const struct node *owner, double *time, error *err)
{
    *time = NAN;
    return node_number(owner, "time", time, err) &&
           (!isnan(*time) ||
            fail(err, ERROR_INVALID, "line %u has no time; restore the file from version control", owner->line));
}

static bool read_sprite_keys(struct arena *arena, const struct node *entry, curve *keys, error *err)
{
    each_child (node, node_get(entry, "curve")) {
        struct key key = {0};
        unity_ref ref;
        if (!read_time(node, &key.time, err) || !node_ref(node_get(node, "value"), &ref, err))
            return false;
        key.value.sprite = ref.file_id ? unity_sprite_id(arena, &ref) : NULL;
        if ((ref.file_id && !key.value.sprite) || !curve_add(arena, keys, key))
            return fail_memory(err);
    }
    return true;
}

static bool note_unused(struct reading *reading, const char *list, const struct node *entry, const char *path)
{
    const char *attribute = node_text(entry, "attribute");
    if (text_equal(attribute, "m_Sprite") && class_of(entry) == CLASS_SCRIPT) {
        name_list_add(&reading->ui_images, path);
        return true;
    }
    const char *name = attribute ? attribute : list;
    if (text_map_get(&reading->unused_seen, name) != NOT_FOUND)
        return true;
    name_list_add(&reading->unused, name);
    return text_map_put(reading->scratch, &reading->unused_seen, name, 0);
}

static bool read_channels(struct reading *reading, const struct node *entry, bound_entry bound, curve *keys, error *err)
{
    for (size_t i = 0; i < bound.count; i++) {
        size_t before = keys[i].count;
        char component[2] = {(char)(bound.binding->class_id ? '\0' : bound.binding->components[i])};
        bool read =
            bound.binding->first == CHANNEL_SPRITE
                ? read_sprite_keys(reading->out->arena, entry, keys, err)
                : before || curve_read(reading->out->arena, entry, *component ? component : NULL, &keys[i], err);
        if (!read)
            return false;
        /* A vector's components count once, so that what fits a document is never refused here. */
        reading->key_count += i == 0 ? keys[i].count - before : 0;
    }
    return reading->key_count <= MOST_KEYS ||
           fail(err, ERROR_TOO_LARGE, "it has more than %d keys; split the clip in Unity", MOST_KEYS);
}

static bool read_entry(struct reading *reading, const char *list, const struct node *entry, error *err)
{
    bool compressed = text_equal(list, "m_CompressedRotationCurves");
    bool needs_class = text_equal(list, "m_PPtrCurves") || text_equal(list, "m_FloatCurves");
    const char *path = compressed ? "" : node_text(entry, "path");
    if (!path || (needs_class && (!node_text(entry, "attribute") || class_of(entry) < 0)))
        return fail(err, ERROR_INVALID,
                    "line %u: a curve does not say what it animates; restore the file from version control",
                    entry->line);
    bound_entry bound = bind_entry(list, entry);
    if (!bound.binding)
        return note_unused(reading, list, entry, path) || fail_memory(err);
    struct animated_object *object = object_at(reading, path);
    if (!object)
        return fail_memory(err);
    if (reading->animation->objects.count > MOST_PARTS)
        return fail(err, ERROR_TOO_LARGE, "it animates more than %d objects; split the clip in Unity", MOST_PARTS);
    return read_channels(reading, entry, bound, &object->channels[bound.binding->first + bound.offset], err);
}

static bool read_events(struct arena *arena, const struct node *body, struct clip *clip, error *err)
{
    each_child (node, node_get(body, "m_Events")) {
        const char *name = node_text(node, "functionName");
        struct event *event = list_add(arena, &clip->events);
        if (!event)
            return fail_memory(err);
        event->name = arena_text(arena, name && *name ? name : UNITY_UNNAMED);
        if (!event->name)
            return fail_memory(err);
        if (!read_time(node, &event->time, err))
            return false;
    }
    return true;
}

static bool read_settings(const struct node *body, struct clip *clip, error *err)
{
    const struct node *settings = node_get(body, "m_AnimationClipSettings");
    double start = 0, stop = NAN, loop = 0, rate = 0, legacy = 0, wrap = 0;
    if (!node_number(settings, "m_StartTime", &start, err) || !node_number(settings, "m_StopTime", &stop, err) ||
        !node_number(settings, "m_LoopTime", &loop, err) || !node_number(body, "m_SampleRate", &rate, err) ||
        !node_number(body, "m_Legacy", &legacy, err) || !node_number(body, "m_WrapMode", &wrap, err))
        return false;
    clip->has_length = !isnan(stop);
    clip->length = stop > start ? stop - start : 0;
    clip->frame_rate = rate >= SLOWEST_RATE ? rate : clip->frame_rate;
    clip->loop = loop != 0 || (legacy != 0 && (wrap == WRAP_LOOP || wrap == WRAP_PING_PONG));
    return true;
}

static bool report_left_out(struct reading *reading, const struct node *body)
{
    const reporter *out = reading->out;
    /* Unity writes m_WrapMode after the curves, and m_Events last of all. */
    if (node_get(body, "m_WrapMode") && !node_get(body, "m_Events") &&
        !report(out, "cut-short", "it ends before %s, so events may be missing; restore it from version control",
                "m_Events"))
        return false;
    if (reading->ui_images.count &&
        !report(out, "not-a-sprite-renderer",
                "the sprite keys on %s belong to a UI Image or a script, and only a SpriteRenderer's are read",
                name_list_text(&reading->ui_images)))
        return false;
    return !reading->unused.count ||
           report(out, "curve-not-evaluated", "the curves of %s are not evaluated; an exported .anim keeps them",
                  name_list_text(&reading->unused));
}

bool animation_read(const reporter *out, struct arena *scratch, bytes file, bool sprite_keys_only,
                    struct animation *animation, error *err)
{
    unity_documents documents;
    if (!unity_parse(scratch, file, sprite_keys_only ? sprite_keys : all_curves, &documents, err))
        return false;
    if (documents.count == 0)
        return fail(err, ERROR_UNREADABLE, "it holds no Unity AnimationClip; give a .anim file that Unity saved");
    const struct node *body = documents.items[0].body;
    if (!node_get(body, "m_SampleRate") && !node_get(body, "m_AnimationClipSettings"))
        return fail(err, ERROR_UNREADABLE, "it is cut short before m_SampleRate; restore it from version control");
    *animation = (struct animation){.clip = clip_defaults()};
    struct reading reading = {.out = out, .scratch = scratch, .animation = animation};
    each_child (list, body) {
        if (!text_ends_with(list->key, "Curves"))
            continue;
        each_child (entry, list)
            if (!read_entry(&reading, list->key, entry, err))
                return false;
    }
    return read_settings(body, &animation->clip, err) && read_events(out->arena, body, &animation->clip, err) &&
           (report_left_out(&reading, body) || fail_memory(err));
}
