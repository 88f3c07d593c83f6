#include "formats/unity/export/targets.h"

#include "base/text.h"
#include "formats/unity/anim.h"
#include "formats/unity/export/changes.h"

#include <inttypes.h>
#include <zlib.h>

enum { CLASS_RECT_TRANSFORM = 224 };

const curve_type curve_types[CURVE_OTHER] = {
    [CURVE_POSITION] = {"m_LocalPosition.", "xyz", SECTION_POSITIONS, CLASS_TRANSFORM, 1},
    [CURVE_QUATERNION] = {"m_LocalRotation.", "xyzw", SECTION_QUATERNIONS, CLASS_TRANSFORM, 2},
    [CURVE_EULER] = {"localEulerAnglesRaw.", "xyz", SECTION_EULERS, CLASS_TRANSFORM, 4, 4},
    [CURVE_SCALE] = {"m_LocalScale.", "xyz", SECTION_SCALES, CLASS_TRANSFORM, 3},
    [CURVE_COLOR] = {"m_Color.", "rgba", SECTION_FLOATS, CLASS_SPRITE_RENDERER},
    [CURVE_FLIP_X] = {"m_FlipX", "", SECTION_FLOATS, CLASS_SPRITE_RENDERER},
    [CURVE_FLIP_Y] = {"m_FlipY", "", SECTION_FLOATS, CLASS_SPRITE_RENDERER},
    [CURVE_ENABLED] = {"m_Enabled", "", SECTION_FLOATS, CLASS_SPRITE_RENDERER},
    [CURVE_ACTIVE] = {"m_IsActive", "", SECTION_FLOATS, CLASS_GAME_OBJECT},
    [CURVE_SPRITE] = {"m_Sprite", "", SECTION_REFERENCES, CLASS_SPRITE_RENDERER, 0, 23},
};

uint32_t unity_hash(const char *text)
{
    return (uint32_t)crc32_z(0, (const Bytef *)text, strlen(text));
}

uint32_t binding_attribute(curve_kind kind, size_t component)
{
    const curve_type *type = &curve_types[kind];
    if (type->list != SECTION_FLOATS)
        return type->binding;
    return (uint32_t)crc32_z(unity_hash(type->attribute), (const Bytef *)type->letters + component,
                             *type->letters != 0);
}

static bool match_attribute(const char *attribute, const char *prefix, const char *letters, size_t *component)
{
    if (!attribute || !text_starts_with(attribute, prefix))
        return false;
    const char *rest = attribute + strlen(prefix), *letter = strchr(letters, *rest);
    *component = letter ? (size_t)(letter - letters) : 0;
    return *letters ? letter && strlen(rest) == 1 : !*rest;
}

/* The editor keeps angles of its own beside a quaternion curve, which go when that goes. */
static curve_kind other_rotation(source_item *item, const char *attribute)
{
    if (match_attribute(attribute, "m_LocalEulerAngles.", "xyz", &item->component))
        return item->list == SECTION_EULER_EDITOR ? CURVE_EULER : CURVE_OTHER;
    if (match_attribute(attribute, "localEulerAngles.", "xyz", &item->component))
        return item->list == SECTION_FLOATS ? CURVE_EULER : CURVE_QUATERNION;
    bool baked = match_attribute(attribute, "localEulerAnglesBaked.", "xyz", &item->component);
    return baked && item->list != SECTION_FLOATS ? CURVE_QUATERNION : CURVE_OTHER;
}

static bool is_bound_as(source_item *item, curve_kind kind)
{
    int64_t attribute = -1;
    unity_integer(node_text(item->node, "attribute"), &attribute);
    size_t count = kind == CURVE_COLOR ? strlen(curve_types[kind].letters) : 1;
    for (item->component = 0; item->component < count; item->component++)
        if (attribute == binding_attribute(kind, item->component))
            return true;
    return false;
}

static curve_kind classify(source_item *item)
{
    int64_t class_id = 0;
    unity_integer(node_text(item->node, node_get(item->node, "typeID") ? "typeID" : "classID"), &class_id);
    class_id = class_id == CLASS_RECT_TRANSFORM ? CLASS_TRANSFORM : class_id;
    const char *attribute = node_text(item->node, "attribute");
    for (curve_kind kind = 0; kind < CURVE_OTHER; kind++) {
        const curve_type *type = &curve_types[kind];
        item->component = WHOLE_VECTOR;
        if (type->class_id == CLASS_TRANSFORM && item->list == type->list)
            return kind;
        if (type->class_id == class_id &&
            (item->list == SECTION_BINDINGS
                 ? is_bound_as(item, kind)
                 : match_attribute(attribute, type->attribute, type->letters, &item->component)))
            return kind;
    }
    return class_id == CLASS_TRANSFORM ? other_rotation(item, attribute) : CURVE_OTHER;
}

struct search {
    struct export_job *job;
    struct changes changes;
    text_map by_path, by_source_path, by_hash; /* indices of targets */
};

/* Two objects of the source may claim one path. Then the first gets its tracks. */
static struct target *add_target(struct search *search, const char *path)
{
    struct export_job *job = search->job;
    const struct clip *clip = job->input.clip;
    bool first = text_map_get(&search->by_path, path) == NOT_FOUND;
    const char *rig_path = path_join(job->arena, clip->root, path);
    if (!rig_path || (first && !text_map_put(job->arena, &search->by_path, path, job->targets.count)))
        return NULL;
    struct target *target = list_add(job->arena, &job->targets);
    if (!target)
        return NULL;
    size_t part = job->input.rig ? rig_find(job->input.rig, rig_path) : NO_PART;
    *target = (struct target){.path = path, .unity_path = path};
    target->part = part == NO_PART ? NULL : &job->input.rig->parts.items[part];
    if (first)
        tracks_at(clip, &search->changes.present, path, target->tracks);
    return target;
}

static struct target *source_target(struct search *search, const char *source_path)
{
    struct export_job *job = search->job;
    const char *old_path = unity_track_path(job->arena, source_path), *path = NULL;
    size_t index = old_path ? text_map_get(&search->by_source_path, old_path) : NOT_FOUND;
    if (index != NOT_FOUND)
        return &job->targets.items[index];
    const char *hash = arena_format(job->arena, "%" PRIu32, unity_hash(source_path));
    if (!old_path || !hash || !(path = present_path(&search->changes, old_path)) ||
        !text_map_put(job->arena, &search->by_source_path, old_path, job->targets.count) ||
        !text_map_put(job->arena, &search->by_hash, hash, job->targets.count))
        return NULL;
    struct target *target = add_target(search, path);
    if (!target)
        return NULL;
    const struct track *imported[PROPERTY_COUNT] = {0};
    tracks_at(job->input.imported, &search->changes.imported, old_path, imported);
    target->edited = edited_properties(imported, target->tracks);
    target->source_path = source_path;
    target->unity_path = text_equal(path, old_path) ? source_path : path;
    return target;
}

static bool add_item(struct search *search, section list, const struct node *node)
{
    const char *path = node_text(node, "path");
    size_t bound = path ? text_map_get(&search->by_hash, path) : NOT_FOUND;
    if (!path || (list == SECTION_BINDINGS && bound == NOT_FOUND))
        return true;
    struct target *target = list == SECTION_BINDINGS ? &search->job->targets.items[bound] : source_target(search, path);
    source_item *item = target ? list_add(search->job->arena, &target->items) : NULL;
    if (!item)
        return false;
    *item = (source_item){.node = node, .list = list};
    item->kind = classify(item);
    return true;
}

static bool add_source_targets(struct search *search)
{
    static const section lists[] = {SECTION_QUATERNIONS, SECTION_EULERS,       SECTION_POSITIONS,
                                    SECTION_SCALES,      SECTION_FLOATS,       SECTION_REFERENCES,
                                    SECTION_EDITOR,      SECTION_EULER_EDITOR, SECTION_BINDINGS};
    for (size_t i = 0; i < COUNT(lists); i++)
        each_child (node, search->job->patch.lists[lists[i]])
            if (!add_item(search, lists[i], node))
                return false;
    return true;
}

static bool add_new_targets(struct search *search)
{
    const struct clip *clip = search->job->input.clip;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        if (text_map_get(&search->by_path, clip->tracks.items[i].path) != NOT_FOUND)
            continue;
        struct target *target = add_target(search, clip->tracks.items[i].path);
        if (!target)
            return false;
        target->edited = edited_properties((const struct track *[PROPERTY_COUNT]){0}, target->tracks);
    }
    return true;
}

/* Whether the import had to make up a name on this path, as it does for "Bit [2]". */
static bool has_made_up_name(const char *path)
{
    for (const char *mark = path; (mark = strstr(mark, " [")); mark++) {
        const char *end = mark + 2 + strspn(mark + 2, "0123456789");
        if (end > mark + 2 && *end == ']' && (end[1] == '\0' || end[1] == '/'))
            return true;
    }
    return strstr(path, UNITY_UNNAMED) != NULL;
}

static bool report_path(struct search *search, const struct target *target)
{
    struct export_job *job = search->job;
    const struct rig *rig = job->input.rig;
    const char *was = target->source_path;
    if (!was && target->part && !(was = imported_path(&search->changes, target->part, target->path)))
        return false;
    if (was && !text_equal(was, target->unity_path))
        return notice_add(job->arena, job->notices, "renamed-path",
                          "'%s' was renamed to '%s' here; rename or move the object in Unity too, or its curves will "
                          "be missing",
                          was, target->unity_path);
    bool from_prefab = rig && text_equal(rig->origin.format, "unity-prefab");
    if (from_prefab && target->part && !target->source_path && has_made_up_name(target->path))
        return notice_add(job->arena, job->notices, "unknown-path",
                          "the import makes up names such as '%s' for objects that share a name or have none; unless "
                          "Unity calls it that, rename it there, or its curves will be missing",
                          target->path);
    bool unknown = target->part ? from_prefab && !target->part->origin.file_id && *target->path : rig != NULL;
    return target->source_path || !unknown ||
           notice_add(job->arena, job->notices, "unknown-path",
                      "the %s has no '%s'; give Unity an object at that path, or its curves will be missing",
                      target->part ? "prefab" : "rig", target->path);
}

bool find_targets(struct export_job *job, error *err)
{
    struct search search = {.job = job};
    if (!changes_open(job->arena, &job->input, &search.changes) || !add_source_targets(&search) ||
        !add_new_targets(&search))
        return fail_memory(err);
    for (size_t i = 0; i < job->targets.count; i++)
        if (!report_path(&search, &job->targets.items[i]))
            return fail_memory(err);
    return true;
}
