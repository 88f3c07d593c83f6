#include "solve/editing/rig_edit.h"

#include "base/text.h"
#include "solve/editing/effort.h"

#define STEPS_FOR_A_PATH 4

bool rig_edit_start(rig_edit *edit, struct arena *arena, const struct rig *rig, error *err)
{
    *edit = (rig_edit){arena, rig_draft(arena, rig)};
    if (!edit->rig)
        return fail_memory(err);
    for (size_t i = 0; i < edit->rig->parts.count; i++)
        if (!text_map_put(arena, &edit->by_path, edit->rig->parts.items[i].path, i))
            return fail_memory(err);
    return true;
}

bool rig_edit_finish(rig_edit *edit, error *err)
{
    struct rig *rig = edit->rig;
    size_t kept = 0;
    for (size_t i = 0; i < rig->parts.count; i++)
        if (rig->parts.items[i].path)
            rig->parts.items[kept++] = rig->parts.items[i];
    rig->parts.count = kept;
    sprite_table sprites = {0};
    for (size_t i = 0; i < rig->sprites.list.count; i++)
        if (rig->sprites.list.items[i].id && !sprite_table_add(edit->arena, &sprites, &rig->sprites.list.items[i]))
            return fail_memory(err);
    rig->sprites = sprites;
    return rig_finish(edit->arena, rig, err);
}

/* The map keeps the paths that parts used to have. */
static struct part *find_listed(const rig_edit *edit, const char *path)
{
    size_t index = text_map_get(&edit->by_path, path);
    struct part *part = index == NOT_FOUND ? NULL : &edit->rig->parts.items[index];
    return part && text_equal(part->path, path) ? part : NULL;
}

static bool check_exists(const rig_edit *edit, const char *path, error *err)
{
    if (!*path || find_listed(edit, path))
        return true;
    nearest_word search = {.typed = path};
    for (size_t i = 0; i < edit->rig->parts.count; i++) {
        const char *candidate = edit->rig->parts.items[i].path;
        if (candidate && strcmp(last_name(candidate), path) == 0)
            return fail(err, ERROR_INVALID, "the rig has no part '%s': give the whole path, as in '%s'", path,
                        candidate);
        if (candidate)
            nearest_offer(&search, candidate);
    }
    return fail(err, ERROR_INVALID, "the rig has no part '%s'; the nearest is '%s'", path,
                search.best ? search.best : "");
}

static bool check_vacant(const rig_edit *edit, const char *path, error *err)
{
    if (!check_path(path, err))
        return false;
    if (find_listed(edit, path))
        return fail(err, ERROR_INVALID, "the rig has a part '%s' already", path);
    const char *name = last_name(path);
    const char *parent = arena_slice(edit->arena, path, name == path ? 0 : (size_t)(name - path) - 1);
    return (parent || fail_memory(err)) && check_exists(edit, parent, err);
}

bool edit_add_part(rig_edit *edit, const struct part *part, error *err)
{
    if (!check_vacant(edit, part->path, err))
        return fail_within(err, "path");
    struct part *added = list_add(edit->arena, &edit->rig->parts);
    if (!added || !text_map_put(edit->arena, &edit->by_path, part->path, edit->rig->parts.count - 1))
        return fail_memory(err);
    *added = *part;
    return true;
}

struct part *edit_find_part(rig_edit *edit, const char *path, error *err)
{
    struct part root = part_defaults();
    if (!(check_exists(edit, path, err) || fail_within(err, "path")) ||
        !(find_listed(edit, path) || edit_add_part(edit, &root, err)))
        return NULL;
    return find_listed(edit, path);
}

static bool check_branch(rig_edit *edit, const char *path, error *err)
{
    if (!*path)
        return fail_at(err, "path", ERROR_INVALID, "the root, '', can be neither moved nor removed");
    return (check_exists(edit, path, err) || fail_within(err, "path")) &&
           spend_effort(&edit->effort, edit->rig->parts.count * STEPS_FOR_A_PATH, err);
}

bool edit_remove_part(rig_edit *edit, const char *path, error *err)
{
    if (!check_branch(edit, path, err))
        return false;
    for (size_t i = 0; i < edit->rig->parts.count; i++) {
        struct part *part = &edit->rig->parts.items[i];
        if (part->path && path_below(path, part->path))
            part->path = NULL;
    }
    return true;
}

/* NULL without memory. */
static const char *after_move(struct arena *arena, part_move move, const char *path)
{
    const char *below = path_below(move.from, path);
    return below ? path_join(arena, move.to, below) : path;
}

bool edit_move_part(rig_edit *edit, const char *path, const char *to, error *err)
{
    if (!check_branch(edit, path, err))
        return false;
    if (strcmp(path, to) == 0)
        return true;
    if (!*to)
        return fail_at(err, "to", ERROR_INVALID, "'to' is the part's whole new path, and '' is the root's");
    if (path_below(path, to))
        return fail_at(err, "to", ERROR_INVALID, "'%s' cannot move below itself", path);
    if (!check_vacant(edit, to, err))
        return fail_within(err, "to");
    part_move *move = list_add(edit->arena, &edit->moves);
    if (!move)
        return fail_memory(err);
    *move = (part_move){path, to};
    for (size_t i = 0; i < edit->rig->parts.count; i++) {
        struct part *part = &edit->rig->parts.items[i];
        if (!part->path || !path_below(path, part->path))
            continue;
        part->path = after_move(edit->arena, *move, part->path);
        if (!part->path || !text_map_put(edit->arena, &edit->by_path, part->path, i))
            return fail_memory(err);
    }
    return true;
}

static struct sprite *sprite_slot(const rig_edit *edit, const char *id)
{
    size_t index = text_map_get(&edit->rig->sprites.index, id);
    return index == NOT_FOUND ? NULL : &edit->rig->sprites.list.items[index];
}

struct sprite *edit_find_sprite(const rig_edit *edit, const char *id)
{
    struct sprite *slot = sprite_slot(edit, id);
    return slot && slot->id ? slot : NULL;
}

bool edit_set_sprite(rig_edit *edit, const struct sprite *sprite, error *err)
{
    struct sprite *slot = sprite_slot(edit, sprite->id);
    if (slot)
        *slot = *sprite;
    return slot || sprite_table_add(edit->arena, &edit->rig->sprites, sprite) || fail_memory(err);
}

bool edit_remove_sprite(rig_edit *edit, const char *id, error *err)
{
    struct sprite *sprite = edit_find_sprite(edit, id);
    if (!sprite)
        return fail_at(err, "id", ERROR_INVALID, "the rig has no sprite '%s'", id);
    sprite->id = NULL;
    return true;
}

static const char *after_moves(const rig_edit *edit, const char *path)
{
    for (size_t i = 0; path && i < edit->moves.count; i++)
        path = after_move(edit->arena, edit->moves.items[i], path);
    return path;
}

static bool carry(rig_edit *edit, struct clip *clip, error *err)
{
    const char *root = after_moves(edit, clip->root);
    if (!root)
        return fail_memory(err);
    for (size_t i = 0; i < clip->tracks.count; i++) {
        struct track *track = &clip->tracks.items[i];
        track->path = after_moves(edit, track->rig_path.data);
        if (!track->path)
            return fail_memory(err);
        root = path_below(root, track->path) ? root : "";
    }
    clip->root = root;
    for (size_t i = 0; i < clip->tracks.count; i++)
        clip->tracks.items[i].path = path_below(root, clip->tracks.items[i].path);
    return clip_finish_sorted(edit->arena, clip, err);
}

struct clip *edit_carry_tracks(rig_edit *edit, const struct clip *clip, error *err)
{
    struct clip *carried = clip_draft(edit->arena, clip);
    return (carried || fail_memory(err)) &&
                   spend_effort(&edit->effort, edit->moves.count * clip->tracks.count * STEPS_FOR_A_PATH, err) &&
                   carry(edit, carried, err)
               ? carried
               : NULL;
}
