#include "ops/import/merge.h"

#include "base/text.h"

static bool same_numbers(const double *a, const double *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

static bool same_picture(const struct sprite *a, const struct sprite *b)
{
    return a->width == b->width && a->height == b->height && text_equal(a->image, b->image) &&
           a->has_rect == b->has_rect && same_numbers(a->rect, b->rect, COUNT(a->rect)) && a->rotated == b->rotated;
}

static struct sprite merge_sprite(const struct sprite *base, const struct sprite *stored, const struct sprite *fresh)
{
    struct sprite merged = same_picture(base, stored) ? *fresh : *stored;
    merged.name = text_equal(base->name, stored->name) ? fresh->name : stored->name;
    merged.pivot = vec_distance(base->pivot, stored->pivot) == 0 ? fresh->pivot : stored->pivot;
    merged.pixels_per_unit = (base->pixels_per_unit == stored->pixels_per_unit ? fresh : stored)->pixels_per_unit;
    return merged;
}

bool merge_sprites(struct arena *arena, const sprite_table *base, const sprite_table *stored, const sprite_table *fresh,
                   const text_map *deleted, sprite_table *merged)
{
    *merged = (sprite_table){0};
    for (size_t i = 0; i < stored->list.count; i++) {
        struct sprite sprite = stored->list.items[i];
        const struct sprite *was = sprite_table_find(base, sprite.id), *now = sprite_table_find(fresh, sprite.id);
        if (was && !now && same_picture(was, &sprite) && text_map_get(deleted, sprite.id) != NOT_FOUND)
            continue;
        if (was && now)
            sprite = merge_sprite(was, &stored->list.items[i], now);
        if (!sprite_table_add(arena, merged, &sprite))
            return false;
    }
    for (size_t i = 0; i < fresh->list.count; i++) {
        bool removed_here = sprite_table_find(base, fresh->list.items[i].id);
        if (!removed_here && !sprite_table_add(arena, merged, &fresh->list.items[i]))
            return false;
    }
    return true;
}

bool part_finder_open(struct arena *arena, const struct rig *rig, part_finder *finder)
{
    *finder = (part_finder){.rig = rig};
    for (size_t i = rig->parts.count; i-- > 0;) {
        const char *file_id = rig->parts.items[i].origin.file_id;
        if (file_id && !text_map_put(arena, &finder->by_file_id, file_id, i))
            return false;
    }
    return true;
}

const struct part *part_by_file_id(const part_finder *in, const struct part *part)
{
    size_t index = part->origin.file_id ? text_map_get(&in->by_file_id, part->origin.file_id) : NOT_FOUND;
    return index == NOT_FOUND ? NULL : &in->rig->parts.items[index];
}

/* By Unity's id, else by path. `own` is the finder of the rig that `part` is from. */
static const struct part *counterpart(const part_finder *in, const part_finder *own, const struct part *part)
{
    size_t index = rig_find(in->rig, part->path);
    const struct part *namesake = index == NO_PART ? NULL : &in->rig->parts.items[index];
    if (namesake && text_equal(namesake->origin.file_id, part->origin.file_id))
        return namesake;
    bool is_copy = part_by_file_id(own, part) != part;
    const struct part *found = is_copy ? NULL : part_by_file_id(in, part);
    return found ? found : namesake && !part_by_file_id(own, namesake) ? namesake : NULL;
}

static bool same_texts(const text_list *a, const text_list *b)
{
    for (size_t i = 0; a->count == b->count && i < a->count; i++)
        if (!text_equal(a->items[i], b->items[i]))
            return false;
    return a->count == b->count;
}

/* Gives how many settings users had changed. */
static size_t keep_settings(const struct part *base, const struct part *stored, struct part *merged)
{
    size_t kept = 0;
    if (stored->role != base->role)
        kept++, merged->role = stored->role;
    if (stored->has_limits != base->has_limits || !same_numbers(stored->limits, base->limits, COUNT(base->limits))) {
        kept++, merged->has_limits = stored->has_limits;
        memcpy(merged->limits, stored->limits, sizeof merged->limits);
    }
    if (stored->fixed != base->fixed)
        kept++, merged->fixed = stored->fixed;
    if (stored->pinned != base->pinned)
        kept++, merged->pinned = stored->pinned;
    if (stored->has_chain != base->has_chain || stored->chain != base->chain)
        kept++, merged->has_chain = stored->has_chain, merged->chain = stored->chain;
    if (stored->has_keep_rotation != base->has_keep_rotation || stored->keep_rotation != base->keep_rotation)
        kept++, merged->has_keep_rotation = stored->has_keep_rotation, merged->keep_rotation = stored->keep_rotation;
    if (!same_texts(&stored->switches, &base->switches))
        kept++, merged->switches = stored->switches;
    if (stored->order != base->order)
        kept++, merged->order = stored->order;
    if (stored->rest.bend != base->rest.bend)
        kept++, merged->rest.bend = stored->rest.bend;
    if (!text_equal(stored->meta, base->meta))
        kept++, merged->meta = stored->meta;
    return kept;
}

static bool keep_shape(const struct part *base, const struct part *stored, struct part *merged, error *err)
{
    if (!text_equal(stored->path, base->path)) {
        if (!text_equal(merged->path, base->path) && !text_equal(merged->path, stored->path))
            return fail(err, ERROR_CONFLICT, "'%s' became '%s' here and '%s' in the file", base->path, stored->path,
                        merged->path);
        merged->path = stored->path;
    }
    for (property which = 0; which < PROPERTY_COUNT; which++) {
        value was = state_get(&base->rest, which), here = state_get(&stored->rest, which);
        value there = state_get(&merged->rest, which);
        if (value_equal(which, was, here))
            continue;
        if (!value_equal(which, was, there) && !value_equal(which, here, there))
            return fail(err, ERROR_CONFLICT, "the %s of '%s' was changed both here and in the file",
                        property_names[which], stored->path);
        state_set(&merged->rest, which, here);
    }
    return true;
}

struct merging {
    struct arena *arena;
    part_finder base, stored, fresh;
    bool settings_only;
    struct rig *merged;
    const char *chosen_trunk; /* the path of a trunk that users chose, or NULL */
    notice_list *warnings;
};

static bool add_part(struct merging *merging, const struct part *part, error *err)
{
    struct part *added = list_add(merging->arena, &merging->merged->parts);
    if (added)
        *added = *part;
    return added || fail_memory(err);
}

static bool merge_fresh_part(struct merging *merging, const struct part *fresh, error *err)
{
    const struct part *base = counterpart(&merging->base, &merging->fresh, fresh);
    const struct part *stored = base ? counterpart(&merging->stored, &merging->base, base) : NULL;
    if (!stored)
        return (base && !merging->settings_only) || add_part(merging, fresh, err);
    struct part merged = *fresh;
    keep_settings(base, stored, &merged);
    if (!merging->settings_only && !keep_shape(base, stored, &merged, err))
        return false;
    if (stored->role == ROLE_TRUNK && base->role != ROLE_TRUNK)
        merging->chosen_trunk = merged.path;
    return add_part(merging, &merged, err);
}

/* For the parts that the file does not have: users added them, or the file dropped them. */
static bool merge_stored_part(struct merging *merging, const struct part *stored, error *err)
{
    const struct part *base = counterpart(&merging->base, &merging->stored, stored);
    if (!base && stored->role == ROLE_TRUNK && !merging->settings_only)
        merging->chosen_trunk = stored->path;
    if (!base)
        return merging->settings_only || add_part(merging, stored, err);
    struct part unused = *base;
    if (counterpart(&merging->fresh, &merging->base, base) || keep_settings(base, stored, &unused) == 0)
        return true;
    return notice_add(merging->arena, merging->warnings, "part-removed",
                      "the file no longer has '%s', so its settings went with it; undo brings them back",
                      stored->path) ||
           fail_memory(err);
}

static bool merge_parts(struct merging *merging, error *err)
{
    const struct rig *fresh = merging->fresh.rig, *stored = merging->stored.rig;
    for (size_t i = 0; i < fresh->listed_count; i++)
        if (!merge_fresh_part(merging, &fresh->parts.items[fresh->listed_order[i]], err))
            return false;
    for (size_t i = 0; i < stored->listed_count; i++)
        if (!merge_stored_part(merging, &stored->parts.items[stored->listed_order[i]], err))
            return false;
    for (size_t i = 0; merging->chosen_trunk && i < merging->merged->parts.count; i++) {
        struct part *part = &merging->merged->parts.items[i];
        if (part->role == ROLE_TRUNK && !text_equal(part->path, merging->chosen_trunk))
            part->role = ROLE_PLAIN;
    }
    if (rig_finish(merging->arena, merging->merged, err))
        return true;
    return err->kind == ERROR_INVALID
               ? fail(err, ERROR_CONFLICT, "the parts made or moved here no longer fit the file's (%s)", err->message)
               : false;
}

struct rig *merge_rig(struct arena *arena, const rig_versions *versions, notice_list *warnings, error *err)
{
    struct merging merging = {.arena = arena,
                              .settings_only = versions->settings_only,
                              .merged = arena_new(arena, struct rig),
                              .warnings = warnings};
    const struct rig *unedited = versions->settings_only ? versions->stored : versions->base;
    if (!merging.merged || !part_finder_open(arena, versions->base, &merging.base) ||
        !part_finder_open(arena, versions->stored, &merging.stored) ||
        !part_finder_open(arena, versions->fresh, &merging.fresh) ||
        !merge_sprites(arena, &unedited->sprites, &versions->stored->sprites, &versions->fresh->sprites,
                       versions->deleted_sprites, &merging.merged->sprites)) {
        (void)fail_memory(err);
        return NULL;
    }
    merging.merged->meta =
        text_equal(versions->stored->meta, versions->base->meta) ? versions->fresh->meta : versions->stored->meta;
    return merge_parts(&merging, err) ? merging.merged : NULL;
}
