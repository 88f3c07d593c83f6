#include "ops/import/absent.h"

#include "base/text.h"
#include "formats/unity/anim.h"
#include "ops/import/merge.h"

static bool is_left_out(const struct arrival *arrival, const struct sprite *sprite)
{
    return sprite && sprite->guid && text_map_get(&arrival->project->guids, sprite->guid) == NOT_FOUND;
}

static bool was_warned(const struct arrival *arrival, const char *code)
{
    for (size_t i = 0; i < arrival->asset.warnings.count; i++)
        if (text_equal(arrival->asset.warnings.items[i].code, code))
            return true;
    return false;
}

/* The base's order is kept, so that the same sprites make the same JSON. */
bool keep_absent_sprites(struct arena *arena, const struct arrival *arrival, bool same_file, const sprite_table *base,
                         sprite_table *fresh)
{
    sprite_table all = {0};
    for (size_t i = 0; i < base->list.count; i++) {
        const struct sprite *was = &base->list.items[i], *now = sprite_table_find(fresh, was->id);
        if (!now && !is_left_out(arrival, was))
            continue;
        struct sprite kept = now && (!now->unreadable || was->unreadable) ? *now : *was;
        bool same_size = kept.width == was->width && kept.height == was->height;
        if (!kept.image && was->image && same_size && (was->guid || same_file)) {
            kept.image = was->image;
            kept.has_rect = was->has_rect;
            memcpy(kept.rect, was->rect, sizeof kept.rect);
        }
        if (!sprite_table_add(arena, &all, &kept))
            return false;
    }
    for (size_t i = 0; i < fresh->list.count; i++)
        if (!sprite_table_add(arena, &all, &fresh->list.items[i]))
            return false;
    *fresh = all;
    return true;
}

static bool keep_switches(struct arena *arena, const struct arrival *arrival, const struct rig *base,
                          const struct part *was, struct part *part, sprite_table *sprites)
{
    text_map seen = {0};
    text_list all = {0};
    for (size_t i = 0; i < was->switches.count + part->switches.count; i++) {
        const char *id =
            i < was->switches.count ? was->switches.items[i] : part->switches.items[i - was->switches.count];
        if (text_map_get(&seen, id) != NOT_FOUND || text_map_get(&arrival->project->deleted_sprites, id) != NOT_FOUND)
            continue;
        const struct sprite *sprite = sprite_table_find(&base->sprites, id);
        if (!text_map_put(arena, &seen, id, i) || !text_list_add(arena, &all, id) ||
            (sprite && !sprite_table_add(arena, sprites, sprite)))
            return false;
    }
    part->switches = all;
    return true;
}

bool keep_absent_from_rig(struct arena *arena, const struct arrival *arrival, bool same_file, const struct rig *base,
                          struct rig *draft)
{
    part_finder finder;
    if (!part_finder_open(arena, base, &finder))
        return false;
    bool has_dangling = was_warned(arrival, "dangling-sprite");
    for (size_t i = 0; i < draft->parts.count; i++) {
        struct part *part = &draft->parts.items[i];
        const struct part *was = part_by_file_id(&finder, part);
        if (!was)
            continue;
        if (!part->origin.guid)
            part->origin.guid = was->origin.guid;
        if (has_dangling && !part->rest.sprite &&
            is_left_out(arrival, sprite_table_find(&base->sprites, was->rest.sprite)))
            part->rest.sprite = was->rest.sprite;
        if (was->switches.count && !keep_switches(arena, arrival, base, was, part, &draft->sprites))
            return false;
    }
    return keep_absent_sprites(arena, arrival, same_file, &base->sprites, &draft->sprites);
}

bool lacks_nested_parts(const struct arrival *arrival, const struct rig *base)
{
    if (!was_warned(arrival, "dangling-prefab"))
        return false;
    for (size_t i = 0; i < base->parts.count; i++)
        if (rig_find(arrival->asset.rig, base->parts.items[i].path) == NO_PART)
            return true;
    return false;
}

bool note_deleted_sprites(struct arena *arena, const struct clip *clip, struct upload_project *project)
{
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const struct track *track = &clip->tracks.items[i];
        for (size_t k = 0; track->property == PROPERTY_SPRITE && k < track->keys.count; k++) {
            const char *id = track->keys.items[k].value.sprite;
            unity_ref ref;
            if (id && !sprite_table_find(&clip->sprites, id) && unity_sprite_ref(id, &ref) &&
                text_map_get(&project->guids, ref.guid) != NOT_FOUND &&
                !text_map_put(arena, &project->deleted_sprites, id, 0))
                return false;
        }
    }
    return true;
}
