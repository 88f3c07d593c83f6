/* Turns one prefab's records into objects: its own, and copies of its nested prefabs' with their overrides. */
#include "formats/unity/prefab.h"

#include "base/bounds.h"
#include "base/text.h"

#define MOST_CARRIED_WARNINGS 20
#define UNLISTED_RANK (2 * MOST_COORDINATE) /* after every child that a transform lists */

/* A nested prefab and where its objects were copied to. */
typedef struct {
    const struct record *record;
    const struct prefab *prefab;
    size_t first;
} instance;

struct assembly {
    const struct prefab_set *set;
    struct prefab *prefab;
    struct arena *scratch;
    reporter out;
    object_list objects;
    id_table handles;
    LIST(instance) instances;
    id_table instance_ids;
    size_t root, roots;
};

static bool add_object(struct assembly *assembly, const struct object *object, error *err)
{
    if (assembly->objects.count == MOST_PARTS)
        return fail(err, ERROR_TOO_LARGE, "it has more than %d objects; make the character a prefab of its own",
                    MOST_PARTS);
    struct object *added = list_add(assembly->scratch, &assembly->objects);
    if (added)
        *added = *object;
    return added || fail_memory(err);
}

/* Unity's number for an object of a nested prefab. */
static int64_t id_within(int64_t instance_id, int64_t id)
{
    return (instance_id ^ id) & INT64_MAX;
}

static bool explain_missing(const struct assembly *assembly, const struct record *record, const struct prefab *nested,
                            error *err)
{
    const struct project_asset *asset =
        project_find(assembly->set->project, record->source.guid, assembly->prefab->path);
    if (nested)
        return fail(err, nested->failure->kind, "%s", nested->failure->message);
    if (!asset)
        return fail(err, ERROR_NOT_FOUND, "no prefab has the guid %s; add it with its .meta", record->source.guid);
    if (asset->kind == KIND_PREFAB)
        return fail(err, ERROR_NOT_FOUND, "%s is missing, though its .meta is there; add the file", asset->path);
    return fail(err, ERROR_UNREADABLE,
                "only Unity's importer can make the objects of %s; in Unity choose Prefab > Unpack Completely on it "
                "and save that as a prefab",
                asset->path);
}

static bool leave_out(struct assembly *assembly, const struct record *record, const struct prefab *nested, error *err)
{
    explain_missing(assembly, record, nested, err);
    if (!record->father)
        return fail(err, err->kind, "it is a variant whose base cannot be read: %s", err->message);
    return assembly->out.list->count >= MOST_CARRIED_WARNINGS ||
           report(&assembly->out, "dangling-prefab", "a nested prefab is left out: %s", err->message) ||
           fail_memory(err);
}

static bool carry_warnings(struct assembly *assembly, const struct prefab *nested)
{
    for (size_t i = 0; i < nested->warnings.count && assembly->out.list->count < MOST_CARRIED_WARNINGS; i++)
        if (!text_equal(nested->warnings.items[i].code, "renamed-parts") && /* this prefab lists them again */
            !notice_add(assembly->out.arena, assembly->out.list, nested->warnings.items[i].code, "%s",
                        nested->warnings.items[i].message))
            return false;
    return true;
}

static bool add_instance(struct assembly *assembly, const struct record *record, error *err)
{
    const struct prefab *nested = prefabs_nested(assembly->set, assembly->prefab, record);
    if (!nested || nested->failure)
        return leave_out(assembly, record, nested, err);
    size_t first = assembly->objects.count;
    for (size_t i = 0; i < nested->objects.count; i++) {
        struct object copy = nested->objects.items[i];
        copy.file_id = id_within(record->id, copy.file_id);
        copy.parent = i ? copy.parent + first : NOT_FOUND;
        copy.inherited = true;
        copy.own_animator = false;
        if (!add_object(assembly, &copy, err))
            return false;
    }
    instance *added = list_add(assembly->scratch, &assembly->instances);
    if (added)
        *added = (instance){record, nested, first};
    return (added && carry_warnings(assembly, nested) &&
            id_table_add(assembly->scratch, &assembly->instance_ids, record->id, assembly->instances.count - 1)) ||
           fail_memory(err);
}

static bool add_objects(struct assembly *assembly, const struct record *record, error *err)
{
    if (record->stripped)
        return true;
    if (record->kind == COMPONENT_INSTANCE)
        return add_instance(assembly, record, err);
    if (record->kind != COMPONENT_OBJECT)
        return true;
    struct object object = object_defaults();
    object.file_id = record->id;
    return (id_table_add(assembly->scratch, &assembly->handles, record->id, handle_of(assembly->objects.count, 0)) ||
            fail_memory(err)) &&
           add_object(assembly, &object, err);
}

/* The handle of an instance's object, given its id in the nested prefab. */
static size_t handle_in(const instance *nested, int64_t id)
{
    size_t handle = id_table_find(&nested->prefab->handles, id);
    return handle == NOT_FOUND ? NOT_FOUND : handle + handle_of(nested->first, 0);
}

static struct object *object_of(const struct assembly *assembly, size_t handle)
{
    return handle == NOT_FOUND ? NULL : &assembly->objects.items[handle / COMPONENT_COUNT];
}

static struct object *find_object(const struct assembly *assembly, int64_t id)
{
    return object_of(assembly, id_table_find(&assembly->handles, id));
}

static size_t stand_in_handle(const struct assembly *assembly, const struct record *record)
{
    size_t index = record->stripped ? id_table_find(&assembly->instance_ids, record->owner) : NOT_FOUND;
    return index == NOT_FOUND ? NOT_FOUND : handle_in(&assembly->instances.items[index], record->source.file_id);
}

static size_t component_handle(const struct assembly *assembly, const struct record *record)
{
    bool is_component = !record->stripped && record->kind != COMPONENT_OBJECT && record->kind < COMPONENT_INSTANCE;
    size_t owner = is_component ? id_table_find(&assembly->handles, record->owner) : NOT_FOUND;
    return owner == NOT_FOUND ? NOT_FOUND : handle_of(owner / COMPONENT_COUNT, record->kind);
}

/* Gives each record the handle that `find` has for it. The table stays sorted until all are found. */
static bool add_handles(struct assembly *assembly, size_t (*find)(const struct assembly *, const struct record *))
{
    const record_list *records = &assembly->prefab->records;
    size_t *found = arena_raw(assembly->scratch, records->count, sizeof *found);
    if (!found)
        return false;
    for (size_t i = 0; i < records->count; i++)
        found[i] = find(assembly, &records->items[i]);
    for (size_t i = 0; i < records->count; i++)
        if (found[i] != NOT_FOUND &&
            !id_table_add(assembly->scratch, &assembly->handles, records->items[i].id, found[i]))
            return false;
    return id_table_sort(assembly->scratch, &assembly->handles);
}

/* These come last, so that an id which the file itself gives to something is never taken for one of them. */
static bool add_nested_handles(struct assembly *assembly)
{
    for (size_t i = 0; i < assembly->instances.count; i++) {
        const instance *nested = &assembly->instances.items[i];
        for (size_t k = 0; k < nested->prefab->handles.count; k++) {
            id_entry entry = nested->prefab->handles.items[k];
            if (!id_table_add(assembly->scratch, &assembly->handles, id_within(nested->record->id, entry.id),
                              entry.index + handle_of(nested->first, 0)))
                return false;
        }
    }
    return id_table_sort(assembly->scratch, &assembly->handles);
}

static bool apply(const struct assembly *assembly, const setting *given, size_t handle, size_t ik_chain, error *err)
{
    component kind = (component)(handle % COMPONENT_COUNT);
    ik_link link = setting_link(given, kind);
    struct object *linked = link ? find_object(assembly, given->ref.file_id) : NULL;
    if (linked && link == LINK_IK_TARGET)
        linked->ik_target = true;
    if (linked && link == LINK_IK_EFFECTOR) {
        linked->ik_effector = true;
        linked->ik_chain = ik_chain;
    }
    return setting_apply(given, kind, object_of(assembly, handle), err);
}

static void hang(struct assembly *assembly, struct object *object, int64_t father)
{
    const struct object *parent = find_object(assembly, father);
    object->parent = father && parent ? (size_t)(parent - assembly->objects.items) : NOT_FOUND;
    object->sibling_rank += UNLISTED_RANK;
    if (!father) {
        assembly->root = (size_t)(object - assembly->objects.items);
        assembly->roots++;
    }
}

static bool apply_overrides(struct assembly *assembly, const instance *nested, error *err)
{
    const struct record *record = nested->record;
    assembly->objects.items[nested->first].sibling_rank = 0;
    for (size_t i = 0; i < record->settings.count; i++) {
        size_t handle = handle_in(nested, record->settings.items[i].target);
        if (handle != NOT_FOUND && !apply(assembly, &record->settings.items[i], handle, 0, err))
            return false;
    }
    for (size_t i = 0; i < record->children.count; i++) {
        size_t handle = handle_in(nested, record->children.items[i].file_id);
        if (handle == NOT_FOUND)
            continue;
        object_of(assembly, handle)->components &= ~(1U << (handle % COMPONENT_COUNT));
        object_of(assembly, handle)->removed |= handle % COMPONENT_COUNT <= COMPONENT_TRANSFORM;
    }
    hang(assembly, &assembly->objects.items[nested->first], record->father);
    return true;
}

static bool apply_record(struct assembly *assembly, const struct record *record, error *err)
{
    size_t handle = record->stripped || record->kind >= COMPONENT_INSTANCE
                        ? NOT_FOUND
                        : id_table_find(&assembly->handles, record->id);
    if (handle == NOT_FOUND)
        return true;
    struct object *object = object_of(assembly, handle);
    object->components |= 1U << record->kind;
    for (size_t i = 0; i < record->settings.count; i++)
        if (!apply(assembly, &record->settings.items[i], handle, record->ik_chain, err))
            return false;
    if (record->kind == COMPONENT_TRANSFORM)
        hang(assembly, object, record->father);
    if (record->kind == COMPONENT_ANIMATION) {
        object->legacy_clips = record->children;
        object->own_animator = true;
    }
    return true;
}

/* A listed child that is nowhere in the file means that the file lost its end. */
static bool rank_children(struct assembly *assembly, const struct record *record, error *err)
{
    for (size_t i = 0; record->kind == COMPONENT_TRANSFORM && i < record->children.count; i++) {
        int64_t id = record->children.items[i].file_id;
        struct object *child = find_object(assembly, id);
        if (child)
            child->sibling_rank = (double)i;
        else if (id && assembly->out.list->count == 0 &&
                 !report(&assembly->out, "missing-object",
                         "a Transform lists the child &%lld, which is not in the file; if the file is cut short, "
                         "restore it from version control",
                         (long long)id))
            return fail_memory(err);
    }
    return true;
}

static bool each_record(struct assembly *assembly, bool (*step)(struct assembly *, const struct record *, error *),
                        error *err)
{
    for (size_t i = 0; i < assembly->prefab->records.count; i++)
        if (!step(assembly, &assembly->prefab->records.items[i], err))
            return false;
    return true;
}

bool prefab_assemble(const struct prefab_set *set, struct prefab *prefab, const struct lane *lane, error *err)
{
    struct assembly assembly = {set, prefab, lane->scratch, {lane->keep, &prefab->warnings, prefab->path}};
    if (!each_record(&assembly, add_objects, err))
        return false;
    if (!id_table_sort(lane->scratch, &assembly.instance_ids) || !add_handles(&assembly, stand_in_handle) ||
        !add_handles(&assembly, component_handle) || !add_nested_handles(&assembly))
        return fail_memory(err);
    for (size_t i = 0; i < assembly.instances.count; i++)
        if (!apply_overrides(&assembly, &assembly.instances.items[i], err))
            return false;
    if (!each_record(&assembly, apply_record, err) || !each_record(&assembly, rank_children, err))
        return false;
    if (assembly.roots != 1)
        return fail(err, ERROR_UNREADABLE,
                    "it has %zu root objects, where a prefab has one; give a .prefab file that Unity saved",
                    assembly.roots);
    return prefab_arrange(prefab, assembly.objects, assembly.root, assembly.handles, lane, err);
}
