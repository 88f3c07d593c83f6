#include "formats/unity/draw_order.h"

#include "formats/unity/anim.h"

#define LAYER_STEP 100000.0 /* wider than Unity's 16-bit order in a layer */
#define NO_GROUP NOT_FOUND

enum { CLASS_TAG_MANAGER = 78 };

/* A renderer, or a sorting group, among the others of its own group. */
typedef struct {
    size_t group, object;
    bool is_group;
    double order, depth;
} item;

typedef LIST(item) item_list;

static bool uses_layers(const struct prefab *prefab)
{
    for (size_t i = 0; i < prefab->objects.count; i++)
        if (prefab->objects.items[i].sorting.layer_id != 0 || prefab->objects.items[i].group_sorting.layer_id != 0)
            return true;
    return false;
}

/* The settings save a layer's id unsigned, and a renderer signed. Settings that cannot be read give no layers. */
static bool read_layers(const struct unity_project *project, const char *path, struct arena *scratch, id_table *layers,
                        error *err)
{
    const unity_wanted wanted[] = {{CLASS_TAG_MANAGER, (const char *const[]){"m_SortingLayers", NULL}}, {0}};
    size_t settings = project_tag_manager(project, path);
    unity_documents documents;
    bytes file;
    if (settings == NOT_FOUND)
        return true;
    if (!project_read(project, settings, scratch, &file, err) || !unity_parse(scratch, file, wanted, &documents, err))
        return err->kind != ERROR_OVER_BUDGET;
    each_child (layer, documents.count ? node_get(documents.items[0].body, "m_SortingLayers") : NULL) {
        int64_t id = 0;
        if (unity_integer(node_text(layer, "uniqueID"), &id) &&
            !id_table_add(scratch, layers, (uint32_t)id, layers->count))
            return fail_memory(err);
    }
    return id_table_sort(scratch, layers) || fail_memory(err);
}

/* Unity draws a renderer whose layer was deleted in the default layer, whose id and rank are 0. */
static double order_of(const id_table *layers, sorting_place place)
{
    size_t rank = id_table_find(layers, (uint32_t)(int64_t)place.layer_id), base = id_table_find(layers, 0);
    double layer = base == NOT_FOUND ? place.layer : rank == NOT_FOUND ? 0 : (double)rank - (double)base;
    return clamp(layer, -1000, 1000) * LAYER_STEP + clamp(place.order, INT16_MIN, INT16_MAX);
}

static int compare_items(const void *a, const void *b)
{
    const item *left = a, *right = b;
    if (left->group != right->group)
        return left->group < right->group ? -1 : 1;
    if (left->order != right->order)
        return left->order < right->order ? -1 : 1;
    return (left->depth < right->depth) - (left->depth > right->depth);
}

typedef struct {
    size_t group;
    double depth, depth_scale;
} placing;

static bool list_items(const struct prefab *prefab, const id_table *layers, const struct part *parts,
                       struct arena *scratch, item_list *items)
{
    placing *placed = arena_raw(scratch, prefab->objects.count, sizeof *placed);
    items->items = arena_raw(scratch, 2 * prefab->objects.count, sizeof(item));
    if (!placed || !items->items)
        return false;
    for (size_t i = 0; i < prefab->objects.count; i++) {
        const struct object *object = &prefab->objects.items[i];
        placing at = i ? placed[object->parent] : (placing){NO_GROUP, 0, 1};
        at.depth += at.depth_scale * object->position[2];
        at.depth_scale *=
            object->scale[2] * unity_mirror_sign(parts[i].origin.euler_x) * unity_mirror_sign(parts[i].origin.euler_y);
        /* A group round the whole prefab changes nothing within it. */
        if (i && object_has(object, COMPONENT_SORTING_GROUP) && object->group_enabled != 0) {
            items->items[items->count++] = (item){at.group, i, true, order_of(layers, object->group_sorting), at.depth};
            at.group = i;
        }
        if (object_has(object, COMPONENT_RENDERER))
            items->items[items->count++] = (item){at.group, i, false, order_of(layers, object->sorting), at.depth};
        placed[i] = at;
    }
    return sort_stable(scratch, items->items, items->count, sizeof(item), compare_items);
}

/* Unity's own numbers, with a fraction where depth breaks a tie. */
static void number_plainly(item_list items, struct part *parts)
{
    for (size_t i = 0, nearer = 0; i < items.count; i++) {
        const item *own = &items.items[i];
        nearer = i == 0 || own->order != own[-1].order ? 0 : nearer + (own->depth != own[-1].depth);
        parts[own->object].order = own->order + (double)nearer / 10000;
    }
}

static void number_group(item_list items, size_t group, struct part *parts, double *next)
{
    size_t low = 0, high = items.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (items.items[middle].group < group)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < items.count && items.items[low].group == group; low++) {
        if (items.items[low].is_group)
            number_group(items, items.items[low].object, parts, next);
        else
            parts[items.items[low].object].order = (*next)++;
    }
}

bool order_parts(const struct unity_project *project, const struct prefab *prefab, struct arena *scratch,
                 struct part *parts, error *err)
{
    id_table layers = {0};
    item_list items = {0};
    double next = 0;
    if (uses_layers(prefab) && !read_layers(project, prefab->path, scratch, &layers, err))
        return false;
    if (!list_items(prefab, &layers, parts, scratch, &items))
        return fail_memory(err);
    if (items.count && items.items[0].group != NO_GROUP)
        number_group(items, NO_GROUP, parts, &next);
    else
        number_plainly(items, parts);
    return true;
}
