#include "formats/unity/rigging.h"

#include "base/number.h"
#include "formats/unity/anim.h"
#include "formats/unity/draw_order.h"
#include "formats/unity/roles.h"
#include "formats/unity/turn.h"
#include "solve/sample.h"

static bool has_sprite(const struct object *object)
{
    return object_has(object, COMPONENT_RENDERER) && object->sprite.file_id;
}

bool rig_want_sprites(struct sprite_library *library, const struct prefab *prefab, struct arena *scratch, error *err)
{
    for (size_t i = 0; i < prefab->objects.count; i++) {
        if (!has_sprite(&prefab->objects.items[i]))
            continue;
        const char *id = unity_sprite_id(scratch, &prefab->objects.items[i].sprite);
        if (!(id || fail_memory(err)) || !sprites_want(library, id, prefab->path, err))
            return false;
    }
    return true;
}

static void place_part(const struct object *object, struct part *part)
{
    euler_angles turn = euler_of_quaternion(object->rotation);
    double sign_x = unity_mirror_sign(turn.y), sign_y = unity_mirror_sign(turn.x);
    part->rest.x = object->position[0];
    part->rest.y = object->position[1];
    part->rest.rotation = tidy(turn.z * sign_x * sign_y);
    part->rest.scale_x = object->scale[0] * sign_x;
    part->rest.scale_y = object->scale[1] * sign_y;
    part->rest.visible = object->active != 0;
    part->origin = (part_origin){
        .z = object->position[2], .scale_z = object->scale[2], .euler_x = tidy(turn.x), .euler_y = tidy(turn.y)};
}

static bool dress_part(const struct sprite_library *library, const reporter *out, const struct object *object,
                       struct rig *rig, struct part *part)
{
    if (!object_has(object, COMPONENT_RENDERER))
        return true;
    part->rest.flip_x = object->flip_x != 0;
    part->rest.flip_y = object->flip_y != 0;
    part->rest.drawn = object->drawn != 0;
    for (size_t i = 0; i < COUNT(object->color); i++)
        part->rest.tint[i] = clamp(object->color[i], 0, 1);
    if (!has_sprite(object))
        return true;
    const char *id = unity_sprite_id(out->arena, &object->sprite);
    if (!id || !sprites_resolve(library, out, id, &rig->sprites))
        return false;
    part->rest.sprite = sprite_table_find(&rig->sprites, id) ? id : NULL;
    return true;
}

static bool report_unevaluated(const reporter *out, const struct prefab *prefab, const struct part *parts)
{
    name_list tilted = {0}, solved = {0}, skinned = {0}, resized = {0};
    for (size_t i = 0; i < prefab->objects.count; i++) {
        const struct object *object = &prefab->objects.items[i];
        if (!turn_is_flat(parts[i].origin.euler_x) || !turn_is_flat(parts[i].origin.euler_y))
            name_list_add(&tilted, object->path);
        if (object_has(object, COMPONENT_IK_SOLVER) || object_has(object, COMPONENT_IK_MANAGER))
            name_list_add(&solved, object->path);
        if (object_has(object, COMPONENT_SKIN))
            name_list_add(&skinned, object->path);
        if (has_sprite(object) && object->draw_mode != 0)
            name_list_add(&resized, object->path);
    }
    return (!tilted.count ||
            report(out, "out-of-plane", "it turns %s out of the plane, about X or Y; only the turn about Z is kept",
                   name_list_text(&tilted))) &&
           (!solved.count ||
            report(out, "ik-not-evaluated",
                   "the IK components on %s are not evaluated, so a clip that keys their targets moves no bones here; "
                   "bake the bones' rotations into the clip in Unity",
                   name_list_text(&solved))) &&
           (!skinned.count ||
            report(out, "skinning-not-evaluated",
                   "the skinning on %s is not evaluated, so those pictures do not follow their bones; for a cut-out "
                   "rig, make each picture a child of its bone",
                   name_list_text(&skinned))) &&
           (!resized.count ||
            report(out, "draw-mode-not-evaluated",
                   "the sprites on %s are sliced or tiled to another size in Unity, and keep their own size here",
                   name_list_text(&resized)));
}

bool rig_from_prefab(const struct sprite_library *library, struct prefab *prefab, const struct lane *lane, error *err)
{
    reporter out = {lane->keep, &prefab->warnings, prefab->path};
    size_t count = prefab->objects.count;
    struct rig *rig = arena_new(lane->keep, struct rig);
    struct part *parts = arena_raw(lane->scratch, count, sizeof *parts); /* rig_finish copies them */
    if (!rig || !parts)
        return fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        const struct object *object = &prefab->objects.items[i];
        parts[i] = part_defaults();
        parts[i].path = object->path;
        place_part(object, &parts[i]);
        parts[i].origin.guid = prefab->guid;
        parts[i].origin.file_id = arena_format(lane->keep, "%lld", (long long)object->file_id);
        if (!parts[i].origin.file_id || !dress_part(library, &out, object, rig, &parts[i]))
            return fail_memory(err);
    }
    rig->parts.items = parts;
    rig->parts.count = rig->parts.capacity = count;
    if (!order_parts(library->project, prefab, lane->scratch, parts, err) || !rig_finish(lane->keep, rig, err))
        return false;
    prefab->rig = rig;
    return (report_unevaluated(&out, prefab, parts) && guess_roles(&out, lane->scratch, prefab->objects.items, rig)) ||
           fail_memory(err);
}

static bool add_switch(struct arena *arena, struct rig *rig, size_t part, const char *id, text_map *listed)
{
    const char *key = arena_format(arena, "%zu %s", part, id);
    if (!key || text_map_get(listed, key) != NOT_FOUND)
        return key != NULL;
    return text_map_put(arena, listed, key, 0) && text_list_add(arena, &rig->parts.items[part].switches, id);
}

bool rig_add_switches(struct arena *arena, struct rig *rig, const struct clip *clip, text_map *listed)
{
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const struct track *track = &clip->tracks.items[i];
        size_t part = track->property == PROPERTY_SPRITE ? track_part(rig, track) : NO_PART;
        const char *rest = part == NO_PART ? NULL : rig->parts.items[part].rest.sprite;
        for (size_t k = 0; part != NO_PART && k < track->keys.count; k++) {
            const struct sprite *sprite = sprite_table_find(&clip->sprites, track->keys.items[k].value.sprite);
            if (!sprite || (rest && strcmp(sprite->id, rest) == 0))
                continue;
            if ((rest && !rig->parts.items[part].switches.count && !add_switch(arena, rig, part, rest, listed)) ||
                !sprite_table_add(arena, &rig->sprites, sprite) || !add_switch(arena, rig, part, sprite->id, listed))
                return false;
        }
    }
    return true;
}
