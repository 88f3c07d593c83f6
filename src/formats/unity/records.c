#include "formats/unity/records.h"

#include "base/bounds.h"
#include "base/text.h"
#include "base/text_map.h"

#include <math.h>

#define MEMBERS(...)                                                                                                   \
    (const char *const[])                                                                                              \
    {                                                                                                                  \
        "m_GameObject", "m_CorrespondingSourceObject", "m_PrefabInstance", __VA_ARGS__, NULL                           \
    }
#define TRANSFORM_MEMBERS "m_LocalRotation", "m_LocalPosition", "m_LocalScale", "m_Children", "m_Father", "m_RootOrder"
#define SORTING_MEMBERS "m_Enabled", "m_SortingLayerID", "m_SortingLayer", "m_SortingOrder"

enum { CLASS_SCRIPT = 114 };

const unity_wanted prefab_wanted[] = {
    {1, MEMBERS("m_Name", "m_IsActive")},
    {4, MEMBERS(TRANSFORM_MEMBERS)},
    {224, MEMBERS(TRANSFORM_MEMBERS)},
    {212, MEMBERS(SORTING_MEMBERS, "m_Sprite", "m_Color", "m_FlipX", "m_FlipY", "m_DrawMode")},
    {210, MEMBERS(SORTING_MEMBERS)},
    {95, MEMBERS("m_Controller")},
    {111, MEMBERS("m_Animations")},
    {137, MEMBERS("m_RootBone")},
    {1001, MEMBERS("m_Modification", "m_SourcePrefab")},
    {CLASS_SCRIPT,
     MEMBERS("m_Chain", "m_Solvers", "m_BoneTransforms", "m_SpriteMesh", "skeletonDataAsset", "m_RestoreDefaultPose",
             "bottomJointTransform", "poleVector", "endTransform", "target", "angleLimits")},
    {0},
};

static const struct {
    int class_id;
    component kind;
    const char *telltales[2]; /* members that only this kind of script has */
} kinds[] = {
    {1, COMPONENT_OBJECT},
    {4, COMPONENT_TRANSFORM},
    {224, COMPONENT_TRANSFORM},
    {212, COMPONENT_RENDERER},
    {210, COMPONENT_SORTING_GROUP},
    {95, COMPONENT_ANIMATOR},
    {111, COMPONENT_ANIMATION},
    {137, COMPONENT_SKIN},
    {1001, COMPONENT_INSTANCE},
    {CLASS_SCRIPT, COMPONENT_IK_SOLVER, {"m_Chain.m_TransformCount"}}, /* 2D IK: limb, CCD and FABRIK solvers */
    {CLASS_SCRIPT, COMPONENT_IK_MANAGER, {"m_Solvers"}},
    {CLASS_SCRIPT, COMPONENT_IK_SOLVER, {"m_RestoreDefaultPose"}},         /* Anima2D */
    {CLASS_SCRIPT, COMPONENT_IK_SOLVER, {"bottomJointTransform"}},         /* Puppet2D */
    {CLASS_SCRIPT, COMPONENT_IK_MANAGER, {"endTransform", "angleLimits"}}, /* SimpleCCD, on the first bone */
    {CLASS_SCRIPT, COMPONENT_SKIN, {"m_BoneTransforms"}},                  /* Sprite Skin */
    {CLASS_SCRIPT, COMPONENT_SKIN, {"m_SpriteMesh"}},                      /* Anima2D */
    {CLASS_SCRIPT, COMPONENT_SKIN, {"skeletonDataAsset"}},                 /* Spine */
};

typedef enum { FIELD_NUMBER, FIELD_TEXT, FIELD_REF, FIELD_IK_TARGET, FIELD_IK_EFFECTOR } field_type;

typedef struct {
    component kind;
    field_type type;
    const char *name;
    size_t offset;
} field;

#define AT(member) offsetof(struct object, member)

static const field fields[] = {
    {COMPONENT_OBJECT, FIELD_TEXT, "m_Name", AT(name)},
    {COMPONENT_OBJECT, FIELD_NUMBER, "m_IsActive", AT(active)},
    {COMPONENT_TRANSFORM, FIELD_NUMBER, "m_LocalPosition.x", AT(position[0])},
    {COMPONENT_TRANSFORM, FIELD_NUMBER, "m_LocalPosition.y", AT(position[1])},
    {COMPONENT_TRANSFORM, FIELD_NUMBER, "m_LocalPosition.z", AT(position[2])},
    {COMPONENT_TRANSFORM, FIELD_NUMBER, "m_LocalRotation.x", AT(rotation[0])},
    {COMPONENT_TRANSFORM, FIELD_NUMBER, "m_LocalRotation.y", AT(rotation[1])},
    {COMPONENT_TRANSFORM, FIELD_NUMBER, "m_LocalRotation.z", AT(rotation[2])},
    {COMPONENT_TRANSFORM, FIELD_NUMBER, "m_LocalRotation.w", AT(rotation[3])},
    {COMPONENT_TRANSFORM, FIELD_NUMBER, "m_LocalScale.x", AT(scale[0])},
    {COMPONENT_TRANSFORM, FIELD_NUMBER, "m_LocalScale.y", AT(scale[1])},
    {COMPONENT_TRANSFORM, FIELD_NUMBER, "m_LocalScale.z", AT(scale[2])},
    {COMPONENT_TRANSFORM, FIELD_NUMBER, "m_RootOrder", AT(sibling_rank)},
    {COMPONENT_RENDERER, FIELD_REF, "m_Sprite", AT(sprite)},
    {COMPONENT_RENDERER, FIELD_NUMBER, "m_Enabled", AT(drawn)},
    {COMPONENT_RENDERER, FIELD_NUMBER, "m_FlipX", AT(flip_x)},
    {COMPONENT_RENDERER, FIELD_NUMBER, "m_FlipY", AT(flip_y)},
    {COMPONENT_RENDERER, FIELD_NUMBER, "m_Color.r", AT(color[0])},
    {COMPONENT_RENDERER, FIELD_NUMBER, "m_Color.g", AT(color[1])},
    {COMPONENT_RENDERER, FIELD_NUMBER, "m_Color.b", AT(color[2])},
    {COMPONENT_RENDERER, FIELD_NUMBER, "m_Color.a", AT(color[3])},
    {COMPONENT_RENDERER, FIELD_NUMBER, "m_DrawMode", AT(draw_mode)},
    {COMPONENT_RENDERER, FIELD_NUMBER, "m_SortingLayerID", AT(sorting.layer_id)},
    {COMPONENT_RENDERER, FIELD_NUMBER, "m_SortingLayer", AT(sorting.layer)},
    {COMPONENT_RENDERER, FIELD_NUMBER, "m_SortingOrder", AT(sorting.order)},
    {COMPONENT_SORTING_GROUP, FIELD_NUMBER, "m_Enabled", AT(group_enabled)},
    {COMPONENT_SORTING_GROUP, FIELD_NUMBER, "m_SortingLayerID", AT(group_sorting.layer_id)},
    {COMPONENT_SORTING_GROUP, FIELD_NUMBER, "m_SortingLayer", AT(group_sorting.layer)},
    {COMPONENT_SORTING_GROUP, FIELD_NUMBER, "m_SortingOrder", AT(group_sorting.order)},
    {COMPONENT_ANIMATOR, FIELD_REF, "m_Controller", AT(controller)},
    {COMPONENT_IK_SOLVER, FIELD_IK_TARGET, "m_Chain.m_TargetTransform"},
    {COMPONENT_IK_SOLVER, FIELD_IK_EFFECTOR, "m_Chain.m_EffectorTransform"},
    /* The first previews of 2D IK had the two words the other way round. */
    {COMPONENT_IK_SOLVER, FIELD_IK_TARGET, "m_Chain.m_Effector"},
    {COMPONENT_IK_SOLVER, FIELD_IK_EFFECTOR, "m_Chain.m_Target"},
    {COMPONENT_IK_SOLVER, FIELD_IK_TARGET, "poleVector"},
    {COMPONENT_IK_SOLVER, FIELD_IK_EFFECTOR, "bottomJointTransform"},
    {COMPONENT_IK_MANAGER, FIELD_IK_TARGET, "target"},
    {COMPONENT_IK_MANAGER, FIELD_IK_EFFECTOR, "endTransform"},
};

/* COMPONENT_COUNT matches any kind. */
static const field *find_field(const char *name, component kind)
{
    for (size_t i = 0; name && i < COUNT(fields); i++)
        if ((kind == COMPONENT_COUNT || fields[i].kind == kind) && text_equal(fields[i].name, name))
            return &fields[i];
    return NULL;
}

struct object object_defaults(void)
{
    return (struct object){.name = "",
                           .parent = NOT_FOUND,
                           .active = 1,
                           .rotation = {0, 0, 0, 1},
                           .scale = {1, 1, 1},
                           .drawn = 1,
                           .color = {1, 1, 1, 1},
                           .group_enabled = 1};
}

bool setting_apply(const setting *given, component kind, struct object *object, error *err)
{
    const field *found = find_field(given->name, kind);
    if (!found)
        return true;
    void *place = (char *)object + found->offset;
    if (found->type == FIELD_TEXT)
        *(const char **)place = given->text;
    if (found->type == FIELD_REF)
        *(unity_ref *)place = given->ref;
    object->own_animator |= kind == COMPONENT_ANIMATOR;
    if (found->type != FIELD_NUMBER)
        return true;
    double most = text_equal(given->name, "m_SortingLayerID") ? UINT32_MAX : MOST_COORDINATE;
    return (unity_number(given->text, place) && fabs(*(double *)place) <= most) ||
           fail(err, ERROR_INVALID, "line %u: %s is '%s', not a number within %g of 0; correct it in Unity",
                given->line, given->name, given->text, most);
}

ik_link setting_link(const setting *given, component kind)
{
    const field *found = given->ref.file_id && !given->ref.guid[0] ? find_field(given->name, kind) : NULL;
    field_type type = found ? found->type : FIELD_NUMBER;
    return type == FIELD_IK_TARGET ? LINK_IK_TARGET : type == FIELD_IK_EFFECTOR ? LINK_IK_EFFECTOR : LINK_NONE;
}

static bool read_id(const struct node *node, int64_t *id, error *err)
{
    unity_ref ref;
    if (!node_ref(node, &ref, err))
        return false;
    *id = ref.file_id;
    return true;
}

static bool read_refs(struct arena *arena, const struct node *list, ref_list *refs, error *err)
{
    each_child (item, list) {
        unity_ref *ref = list_add(arena, refs);
        if (!ref)
            return fail_memory(err);
        if (!node_ref(item, ref, err))
            return false;
    }
    return true;
}

/* A setting has a value or a reference; `ref` may be anything where a script has a field of the same name. */
static bool add_setting(struct arena *arena, struct record *record, setting given, const struct node *ref, error *err)
{
    if (node_get(ref, "fileID") && !node_ref(ref, &given.ref, err))
        return false;
    given.text = given.text && *given.text ? arena_text(arena, given.text) : "";
    setting *added = given.text ? list_add(arena, &record->settings) : NULL;
    if (!added)
        return fail_memory(err);
    *added = given;
    return true;
}

static bool read_instance(struct arena *arena, const struct node *body, struct record *record, error *err)
{
    const struct node *changes = node_get(body, "m_Modification");
    each_child (change, node_get(changes, "m_Modifications")) {
        const field *found = find_field(node_text(change, "propertyPath"), COMPONENT_COUNT);
        if (!found)
            continue;
        setting given = {.name = found->name, .text = node_text(change, "value"), .line = change->line};
        if (!read_id(node_get(change, "target"), &given.target, err) ||
            !add_setting(arena, record, given, node_get(change, "objectReference"), err))
            return false;
    }
    return node_ref(node_get(body, "m_SourcePrefab"), &record->source, err) &&
           read_id(node_get(changes, "m_TransformParent"), &record->father, err) &&
           read_refs(arena, node_get(changes, "m_RemovedComponents"), &record->children, err) &&
           read_refs(arena, node_get(changes, "m_RemovedGameObjects"), &record->children, err);
}

static bool read_component(struct arena *arena, const struct node *body, struct record *record, error *err)
{
    for (const field *known = fields; known < fields + COUNT(fields); known++) {
        const struct node *node = known->kind == record->kind ? node_at(body, known->name) : NULL;
        if (node && !add_setting(arena, record, (setting){.name = known->name, .text = node->text, .line = node->line},
                                 node, err))
            return false;
    }
    int64_t bones = 0;
    if (unity_integer(node_text(node_get(body, "m_Chain"), "m_TransformCount"), &bones) && bones > 1)
        record->ik_chain = (size_t)bones - 1;
    return read_id(node_get(body, "m_GameObject"), &record->owner, err) &&
           read_id(node_get(body, "m_Father"), &record->father, err) &&
           read_refs(arena, node_get(body, "m_Children"), &record->children, err) &&
           read_refs(arena, node_get(body, "m_Animations"), &record->children, err);
}

static component kind_of(const struct unity_document *document)
{
    for (size_t i = 0; i < COUNT(kinds); i++) {
        bool fits = kinds[i].class_id == document->class_id;
        for (size_t k = 0; fits && k < COUNT(kinds[i].telltales) && kinds[i].telltales[k]; k++)
            fits = node_at(document->body, kinds[i].telltales[k]) != NULL;
        if (fits)
            return kinds[i].kind;
    }
    return COMPONENT_OTHER;
}

static bool read_record(struct arena *arena, const struct unity_document *document, struct record *record, error *err)
{
    const struct node *body = document->body;
    *record = (struct record){.kind = kind_of(document), .id = document->file_id, .stripped = document->stripped};
    if (record->stripped)
        return node_ref(node_get(body, "m_CorrespondingSourceObject"), &record->source, err) &&
               read_id(node_get(body, "m_PrefabInstance"), &record->owner, err);
    if (record->kind == COMPONENT_TRANSFORM && !node_get(body, "m_Father"))
        return fail(err, ERROR_UNREADABLE,
                    "the Transform &%lld has no m_Father, so the file is cut short; restore it from version control",
                    (long long)record->id);
    if (record->kind != COMPONENT_INSTANCE)
        return read_component(arena, body, record, err);
    if (!read_instance(arena, body, record, err))
        return false;
    /* Before Unity 2018.3 every prefab had such a record, with no source. */
    record->kind = record->source.file_id ? COMPONENT_INSTANCE : COMPONENT_OTHER;
    return true;
}

bool records_read(struct arena *arena, struct arena *scratch, bytes file, record_list *records, error *err)
{
    unity_documents documents;
    if (!unity_parse(scratch, file, prefab_wanted, &documents, err))
        return false;
    *records = (record_list){arena_raw(arena, documents.count, sizeof(struct record)), 0, documents.count};
    if (!records->items)
        return fail_memory(err);
    for (size_t i = 0; i < documents.count; i++)
        if (!read_record(arena, &documents.items[i], &records->items[records->count++], err))
            return false;
    return true;
}
