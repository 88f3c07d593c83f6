/* Puts a prefab's objects in order and gives each a path of its own. */
#include "formats/unity/prefab.h"

#include "base/bounds.h"
#include "base/text.h"
#include "formats/unity/anim.h"

#define LEFT_OUT NOT_FOUND
#define REMOVED (NOT_FOUND - 1)

typedef struct {
    size_t parent, index;
    double rank;
} child;

struct arrangement {
    struct prefab *prefab;
    const struct lane *lane;
    object_list objects;
    child *children;     /* by parent, then by rank */
    size_t *first_child; /* in `children`, by object */
    size_t *places;      /* by object: its new index, LEFT_OUT or REMOVED */
    text_map repeats;    /* how often a path has been asked for */
    name_list renamed;
};

static int compare_children(const void *a, const void *b)
{
    const child *left = a, *right = b;
    if (left->parent != right->parent)
        return left->parent < right->parent ? -1 : 1;
    return (left->rank > right->rank) - (left->rank < right->rank);
}

static bool sort_children(struct arrangement *work)
{
    struct arena *scratch = work->lane->scratch;
    size_t count = work->objects.count;
    work->children = arena_raw(scratch, count, sizeof(child));
    work->first_child = arena_raw(scratch, count, sizeof(size_t));
    work->places = arena_raw(scratch, count, sizeof(size_t));
    if (!work->children || !work->first_child || !work->places)
        return false;
    for (size_t i = 0; i < count; i++) {
        work->children[i] = (child){work->objects.items[i].parent, i, work->objects.items[i].sibling_rank};
        work->first_child[i] = count;
        work->places[i] = LEFT_OUT;
    }
    if (!sort_stable(scratch, work->children, count, sizeof(child), compare_children))
        return false;
    for (size_t i = count; i-- > 0;)
        if (work->children[i].parent != NOT_FOUND)
            work->first_child[work->children[i].parent] = i;
    return true;
}

/* A slash would read as a level of the path. */
static const char *part_name(struct arena *scratch, const char *name)
{
    char *copy = arena_text(scratch, *name ? name : UNITY_UNNAMED);
    for (char *slash = copy; slash && (slash = strchr(slash, '/'));)
        *slash = '_';
    return copy ? unity_track_path(scratch, copy) : NULL;
}

/* The first sibling of a name keeps it, since that is the one that Unity binds curves to. */
static const char *distinct_path(struct arrangement *work, const char *parent, const char *unity_name)
{
    struct arena *keep = work->lane->keep;
    const char *name = part_name(work->lane->scratch, unity_name);
    const char *wished = name ? arena_format(keep, "%s%s%s", parent, *parent ? "/" : "", name) : NULL;
    const char *path = wished;
    while (path && text_map_get(&work->prefab->by_path, path) != NOT_FOUND) {
        size_t seen = text_map_get(&work->repeats, wished), number = seen == NOT_FOUND ? 2 : seen + 1;
        path = text_map_put(work->lane->scratch, &work->repeats, wished, number)
                   ? arena_format(keep, "%s [%zu]", wished, number)
                   : NULL;
    }
    if (path && (path != wished || !text_equal(name, unity_name)))
        name_list_add(&work->renamed, path);
    return path;
}

static bool keep_object(struct arrangement *work, size_t index, size_t parent, size_t position)
{
    object_list *kept = &work->prefab->objects;
    struct object *object = &kept->items[kept->count];
    *object = work->objects.items[index];
    object->parent = parent;
    object->sibling_rank = (double)position;
    object->path = parent == NOT_FOUND ? "" : distinct_path(work, kept->items[parent].path, object->name);
    work->places[index] = kept->count++;
    return object->path && text_map_put(work->lane->keep, &work->prefab->by_path, object->path, work->places[index]);
}

static bool visit_children(struct arrangement *work, size_t parent, size_t depth, error *err)
{
    size_t first = work->first_child[parent];
    for (size_t i = first; i < work->objects.count && work->children[i].parent == parent; i++) {
        size_t index = work->children[i].index;
        if (depth > MOST_PATH_DEPTH)
            return fail(err, ERROR_TOO_LARGE, "its objects are more than %d deep; flatten the hierarchy in Unity",
                        MOST_PATH_DEPTH);
        if (work->places[parent] == REMOVED || work->objects.items[index].removed)
            work->places[index] = REMOVED;
        else if (!keep_object(work, index, work->places[parent], i - first))
            return fail_memory(err);
        if (!visit_children(work, index, depth + 1, err))
            return false;
    }
    return true;
}

static bool keep_handles(struct arrangement *work, id_table handles)
{
    id_table *kept = &work->prefab->handles;
    *kept =
        (id_table){.items = arena_raw(work->lane->keep, handles.count, sizeof(id_entry)), .capacity = handles.count};
    for (size_t i = 0; kept->items && i < handles.count; i++) {
        id_entry entry = handles.items[i];
        size_t place = work->places[entry.index / COMPONENT_COUNT];
        if (place < REMOVED && (kept->count == 0 || kept->items[kept->count - 1].id != entry.id))
            kept->items[kept->count++] = (id_entry){entry.id, handle_of(place, entry.index % COMPONENT_COUNT)};
    }
    return kept->items != NULL;
}

static bool report_changes(struct arrangement *work)
{
    reporter out = {work->lane->keep, &work->prefab->warnings, work->prefab->path};
    name_list lost = {0};
    for (size_t i = 0; i < work->objects.count; i++)
        if (work->places[i] == LEFT_OUT)
            name_list_add(&lost, *work->objects.items[i].name ? work->objects.items[i].name : UNITY_UNNAMED);
    if (lost.count && !report(&out, "missing-object", "%s cannot be placed for want of a parent, and are left out",
                              name_list_text(&lost)))
        return false;
    return !work->renamed.count ||
           report(&out, "renamed-parts",
                  "a name repeats among siblings or cannot be in a path, so these parts were renamed: %s; for a clip "
                  "to reach them, give them names of their own in Unity",
                  name_list_text(&work->renamed));
}

bool prefab_arrange(struct prefab *prefab, object_list objects, size_t root, id_table handles, const struct lane *lane,
                    error *err)
{
    struct arrangement work = {.prefab = prefab, .lane = lane, .objects = objects};
    objects.items[root].parent = NOT_FOUND;
    prefab->objects = (object_list){arena_raw(lane->keep, objects.count, sizeof(struct object)), 0, objects.count};
    if (!prefab->objects.items || !sort_children(&work) || !keep_object(&work, root, NOT_FOUND, 0))
        return fail_memory(err);
    return visit_children(&work, root, 1, err) &&
           ((keep_handles(&work, handles) && report_changes(&work)) || fail_memory(err));
}
