#include "model/rig.h"

#include "base/bounds.h"
#include "base/text.h"

const char *const role_names[] = {"plain", "trunk", "limb", "spine", "anchor", NULL};

struct part part_defaults(void)
{
    return (struct part){.path = "", .rest = part_state_defaults(), .origin.scale_z = 1};
}

static bool check_sprite_id(const struct rig *rig, const struct part *part, const char *id, error *err)
{
    if (!id || sprite_table_find(&rig->sprites, id))
        return true;
    return fail(err, ERROR_INVALID, "the part '%s' uses the sprite '%s', which is not among the rig's sprites",
                part->path, id);
}

static bool check_part(const struct rig *rig, const struct part *part, error *err)
{
    if (!check_path(part->path, err))
        return fail_within(err, "path");
    if (part->has_limits && !(part->limits[0] <= part->limits[1]))
        return fail_at(err, "limits", ERROR_INVALID,
                       "limits are [min, max], and %g is above %g; to cross 180, write as in [135, 225]",
                       part->limits[0], part->limits[1]);
    if (!check_sprite_id(rig, part, part->rest.sprite, err))
        return fail_within(err, "sprite");
    for (size_t i = 0; i < part->switches.count; i++) {
        if (!check_sprite_id(rig, part, part->switches.items[i], err)) {
            error_nest_index(err, i);
            return fail_within(err, "switch");
        }
    }
    return true;
}

static bool fail_in_part(error *err, size_t listed)
{
    error_nest_index(err, listed);
    return fail_within(err, "parts");
}

/* Checks the parts and maps each path to its place in the written list. */
static bool index_written(struct arena *arena, struct rig *rig, error *err)
{
    const struct part *trunk = NULL;
    rig->by_path = (text_map){0};
    for (size_t i = 0; i < rig->parts.count; i++) {
        struct part *part = &rig->parts.items[i];
        part->listed = i;
        if (!check_part(rig, part, err))
            return fail_in_part(err, i);
        if (rig_find(rig, part->path) != NO_PART)
            return fail_at(err, "path", ERROR_INVALID, "two parts have the path '%s'", part->path) ||
                   fail_in_part(err, i);
        if (part->role == ROLE_TRUNK && trunk)
            return fail_at(err, "role", ERROR_INVALID,
                           "a rig has one trunk at most, and both '%s' and '%s' have "
                           "that role",
                           trunk->path, part->path) ||
                   fail_in_part(err, i);
        if (part->role == ROLE_TRUNK)
            trunk = part;
        if (!text_map_put(arena, &rig->by_path, part->path, i))
            return fail_memory(err);
    }
    return true;
}

static bool add_missing_root(struct arena *arena, struct rig *rig, error *err)
{
    if (rig_find(rig, "") != NO_PART)
        return true;
    struct part *root = list_add(arena, &rig->parts);
    if (!root || !text_map_put(arena, &rig->by_path, "", rig->parts.count - 1))
        return fail_memory(err);
    *root = part_defaults();
    root->listed = NO_PART;
    return true;
}

static bool link_parents(struct rig *rig, error *err)
{
    for (size_t i = 0; i < rig->parts.count; i++) {
        struct part *part = &rig->parts.items[i];
        const char *slash = strrchr(part->path, '/');
        bytes parent = {part->path, slash ? (size_t)(slash - part->path) : 0};
        part->path_size = strlen(part->path);
        part->parent =
            *part->path ? text_map_find(&rig->by_path, parent, text_hash(parent.data, parent.size)) : NO_PART;
        if (*part->path && part->parent == NO_PART)
            return fail_at(err, "path", ERROR_INVALID, "'%s' has no parent: add a part '%.*s'", part->path,
                           (int)parent.size, parent.data) ||
                   fail_in_part(err, i);
    }
    return true;
}

struct sorting {
    const struct part *written;
    struct part *sorted;
    size_t *place; /* by written index: 1 + the sorted index, or 0 */
    size_t count;
};

static size_t place_after_ancestors(struct sorting *sorting, size_t index)
{
    if (!sorting->place[index]) {
        struct part part = sorting->written[index];
        if (part.parent != NO_PART)
            part.parent = place_after_ancestors(sorting, part.parent);
        sorting->sorted[sorting->count] = part;
        sorting->place[index] = ++sorting->count;
    }
    return sorting->place[index] - 1;
}

struct drawing_rank {
    double order;
    size_t part;
};

static int compare_ranks(const void *a, const void *b)
{
    const struct drawing_rank *first = a, *second = b;
    return (first->order > second->order) - (first->order < second->order);
}

static bool sort_parts(struct arena *arena, struct rig *rig, error *err)
{
    size_t count = rig->parts.count;
    struct sorting sorting = {rig->parts.items, arena_raw(arena, count, sizeof(struct part)),
                              arena_array(arena, count, sizeof(size_t)), 0};
    struct drawing_rank *ranks = arena_raw(arena, count, sizeof *ranks);
    rig->draw_order = arena_raw(arena, count, sizeof *rig->draw_order);
    if (!sorting.sorted || !sorting.place || !ranks || !rig->draw_order)
        return fail_memory(err);
    rig->trunk = NO_PART;
    for (size_t i = 0; i < count; i++) {
        const struct part *part = &sorting.written[i];
        ranks[i] = (struct drawing_rank){part->order, place_after_ancestors(&sorting, i)};
        if (part->role == ROLE_TRUNK)
            rig->trunk = ranks[i].part;
        if (!text_map_put(arena, &rig->by_path, part->path, ranks[i].part))
            return fail_memory(err);
    }
    if (!sort_stable(arena, ranks, count, sizeof *ranks, compare_ranks))
        return fail_memory(err);
    for (size_t i = 0; i < count; i++)
        rig->draw_order[i] = ranks[i].part;
    for (size_t i = 0; i < count; i++)
        sorting.place[i]--;
    rig->listed_order = sorting.place;
    rig->parts.items = sorting.sorted;
    rig->parts.capacity = count;
    return true;
}

static bool index_names(struct arena *arena, struct rig *rig, error *err)
{
    rig->by_name = (text_map){0};
    for (size_t i = 0; i < rig->parts.count; i++) {
        const char *name = last_name(rig->parts.items[i].path);
        size_t first = text_map_get(&rig->by_name, name);
        rig->parts.items[i].namesake = NO_PART;
        if (first == NO_PART && !text_map_put(arena, &rig->by_name, name, i))
            return fail_memory(err);
        if (first != NO_PART && rig->parts.items[first].namesake == NO_PART)
            rig->parts.items[first].namesake = i;
    }
    return true;
}

bool rig_finish(struct arena *arena, struct rig *rig, error *err)
{
    if (rig->parts.count > MOST_PARTS)
        return fail_at(err, "parts", ERROR_TOO_LARGE, "a rig has at most %d parts, and this one has %zu", MOST_PARTS,
                       rig->parts.count);
    rig->listed_count = rig->parts.count;
    return index_written(arena, rig, err) && add_missing_root(arena, rig, err) && link_parents(rig, err) &&
           sort_parts(arena, rig, err) && index_names(arena, rig, err);
}

struct rig *rig_draft(struct arena *arena, const struct rig *rig)
{
    struct rig *draft = arena_new(arena, struct rig);
    struct part *parts = arena_raw(arena, rig->parts.count, sizeof *parts);
    if (!draft || !parts || !sprite_table_copy(arena, &rig->sprites, &draft->sprites))
        return NULL;
    draft->origin = rig->origin;
    draft->meta = rig->meta;
    draft->parts.items = parts;
    draft->parts.capacity = rig->parts.count;
    for (size_t i = 0; i < rig->listed_count; i++)
        parts[draft->parts.count++] = rig->parts.items[rig->listed_order[i]];
    return draft;
}

size_t rig_find(const struct rig *rig, const char *path)
{
    return text_map_get(&rig->by_path, path);
}

static bool fail_unknown_part(const struct rig *rig, const char *name, error *err)
{
    nearest_word search = {.typed = name};
    bool is_path = strchr(name, '/') != NULL;
    for (size_t i = 1; i < rig->parts.count; i++)
        nearest_offer(&search, is_path ? rig->parts.items[i].path : last_name(rig->parts.items[i].path));
    if (!search.best)
        return fail(err, ERROR_INVALID, "the rig has no part '%s': it has only its root, ''", name);
    return fail(err, ERROR_INVALID, "the rig has no part '%s'; the nearest is '%s'", name, search.best);
}

size_t rig_find_named(const struct rig *rig, const char *name)
{
    size_t part = rig_find(rig, name);
    if (part != NO_PART)
        return part;
    part = text_map_get(&rig->by_name, name);
    return part != NO_PART && rig->parts.items[part].namesake == NO_PART ? part : NO_PART;
}

bool rig_resolve(const struct rig *rig, const char *name, size_t *part, error *err)
{
    *part = rig_find_named(rig, name);
    if (*part != NO_PART)
        return true;
    size_t shared = text_map_get(&rig->by_name, name);
    if (shared == NO_PART)
        return fail_unknown_part(rig, name, err);
    const struct part *first = &rig->parts.items[shared];
    return fail(err, ERROR_INVALID, "more than one part is named '%s': give a path, such as '%s' or '%s'", name,
                first->path, rig->parts.items[first->namesake].path);
}
