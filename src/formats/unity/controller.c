#include "formats/unity/controller.h"

#include "formats/unity/id_table.h"

enum { CLASS_CONTROLLER = 91, CLASS_BLEND_TREE = 206, CLASS_OVERRIDE_CONTROLLER = 221, CLASS_STATE = 1102 };

const unity_wanted controller_wanted[] = {
    {CLASS_CONTROLLER, (const char *const[]){"m_AnimatorLayers", NULL}}, /* a synced layer has motions of its own */
    {CLASS_STATE, (const char *const[]){"m_Motion", "m_Motions", NULL}},
    {CLASS_BLEND_TREE, (const char *const[]){"m_Childs", NULL}},
    {CLASS_OVERRIDE_CONTROLLER, (const char *const[]){"m_Controller", "m_Clips", NULL}},
    {0},
};

size_t referred_file(const struct unity_project *project, const unity_ref *ref, asset_kind kind, const char *from)
{
    const struct project_asset *asset = project_find(project, ref->guid, from);
    return asset && asset->kind == kind ? asset->file : NOT_FOUND;
}

bool controllers_add(struct controller_set *set, size_t file)
{
    struct arena *arena = set->project->arena;
    if (!set->by_file)
        set->by_file = arena_array(arena, set->project->source->path_count, sizeof(struct controller *));
    if (!set->by_file || file == NOT_FOUND || set->by_file[file])
        return set->by_file != NULL;
    struct controller *controller = arena_new(arena, struct controller);
    struct controller **slot = controller ? list_add(arena, &set->list) : NULL;
    if (!slot)
        return false;
    *controller = (struct controller){.file = file, .base = NOT_FOUND};
    *slot = set->by_file[file] = controller;
    return true;
}

struct reading {
    const struct unity_project *project;
    struct arena *arena;
    struct controller *controller;
};

bool file_list_add(struct arena *arena, file_list *list, size_t file)
{
    size_t *added = list_add(arena, list);
    if (added)
        *added = file;
    return added != NULL;
}

static size_t file_of(const struct reading *reading, const unity_ref *ref, asset_kind kind)
{
    return referred_file(reading->project, ref, kind, reading->project->source->paths[reading->controller->file]);
}

static bool add_motions(const struct reading *reading, const struct node *node, error *err)
{
    if (!node_get(node, "guid")) {
        each_child (child, node)
            if (!add_motions(reading, child, err))
                return false;
        return true;
    }
    unity_ref ref;
    if (!node_ref(node, &ref, err))
        return false;
    size_t clip = file_of(reading, &ref, KIND_CLIP);
    return clip == NOT_FOUND || file_list_add(reading->arena, &reading->controller->clips, clip) || fail_memory(err);
}

static bool add_overrides(const struct reading *reading, const struct node *body, error *err)
{
    struct controller *controller = reading->controller;
    unity_ref base, original, replacement;
    if (!node_ref(node_get(body, "m_Controller"), &base, err))
        return false;
    controller->overrides = true;
    controller->base = file_of(reading, &base, KIND_CONTROLLER);
    controller->clips.count = 0;
    each_child (pair, node_get(body, "m_Clips")) {
        if (!node_ref(node_get(pair, "m_OriginalClip"), &original, err) ||
            !node_ref(node_get(pair, "m_OverrideClip"), &replacement, err))
            return false;
        if (replacement.file_id &&
            (!file_list_add(reading->arena, &controller->clips, file_of(reading, &original, KIND_CLIP)) ||
             !file_list_add(reading->arena, &controller->clips, file_of(reading, &replacement, KIND_CLIP))))
            return fail_memory(err);
    }
    return true;
}

static bool read_documents(const struct reading *reading, struct arena *scratch, error *err)
{
    unity_documents documents;
    bytes file;
    if (!project_read(reading->project, reading->controller->file, scratch, &file, err) ||
        !unity_parse(scratch, file, controller_wanted, &documents, err))
        return false;
    for (size_t i = 0; i < documents.count; i++) {
        if (documents.items[i].class_id == CLASS_OVERRIDE_CONTROLLER)
            return add_overrides(reading, documents.items[i].body, err);
        if (!add_motions(reading, documents.items[i].body, err))
            return false;
    }
    return true;
}

struct wave {
    const struct controller_set *set;
    size_t first;
};

static bool read_controller(void *context, size_t index, const struct lane *lane, error *err)
{
    const struct wave *wave = context;
    struct controller *controller = wave->set->list.items[wave->first + index];
    struct reading reading = {wave->set->project, lane->keep, controller};
    if (read_documents(&reading, lane->scratch, err))
        return true;
    controller->clips.count = 0;
    controller->failure = keep_failure(lane->keep, reading.project->source->paths[controller->file], err);
    return controller->failure->kind != ERROR_OVER_BUDGET || fail_memory(err);
}

bool controllers_load(struct controller_set *set, error *err)
{
    for (struct wave wave = {set, 0}; wave.first < set->list.count;) {
        size_t end = set->list.count;
        if (!project_spread(set->project, end - wave.first, read_controller, &wave, err))
            return false;
        for (; wave.first < end; wave.first++)
            if (!controllers_add(set, set->list.items[wave.first]->base))
                return fail_memory(err);
    }
    return true;
}

/* The outermost override of a clip wins. Past the nesting limit, as in a cycle, the rest is not followed. */
bool controller_clips(const struct controller_set *set, const struct controller *controller, struct arena *arena,
                      file_list *clips)
{
    id_table replaced = {0};
    *clips = (file_list){0};
    for (size_t depth = 0; controller && depth <= MOST_CONTROLLER_NESTING; depth++) {
        const file_list *own = &controller->clips;
        size_t stride = controller->overrides ? 2 : 1;
        for (size_t i = 0; i < own->count; i += stride) {
            bool is_replaced = own->items[i] != NOT_FOUND && id_table_find(&replaced, (int64_t)own->items[i]) == 0;
            size_t played = own->items[i + stride - 1];
            if (!is_replaced && played != NOT_FOUND && !file_list_add(arena, clips, played))
                return false;
        }
        for (size_t i = 0; controller->overrides && i < own->count; i += 2)
            if (!id_table_add(arena, &replaced, (int64_t)own->items[i], 0))
                return false;
        if (!id_table_sort(arena, &replaced))
            return false;
        controller = controller->base == NOT_FOUND ? NULL : set->by_file[controller->base];
    }
    return true;
}
