#include "solve/world.h"

affine affine_of(const part_state *state)
{
    vec2 turn = state->rotation == 0 ? (vec2){1, 0} : direction_of(state->rotation);
    return (affine){turn.x * state->scale_x,
                    turn.y * state->scale_x,
                    -turn.y * state->scale_y,
                    turn.x * state->scale_y,
                    state->x,
                    state->y};
}

void pose_to_world(const struct rig *rig, const part_state *local, affine *world)
{
    world[0] = affine_of(&local[0]);
    for (size_t i = 1; i < rig->parts.count; i++)
        world[i] = affine_mul(world[rig->parts.items[i].parent], affine_of(&local[i]));
}

affine part_to_world(const struct rig *rig, const part_state *local, size_t part)
{
    if (part == NO_PART)
        return AFFINE_IDENTITY;
    size_t parent = rig->parts.items[part].parent;
    affine own = affine_of(&local[part]);
    return parent == NO_PART ? own : affine_mul(part_to_world(rig, local, parent), own);
}

bool part_is_visible(const struct rig *rig, const part_state *local, size_t part)
{
    while (part != NO_PART && local[part].visible)
        part = rig->parts.items[part].parent;
    return part == NO_PART;
}

size_t list_drawn(const struct rig *rig, const struct clip *clip, const part_state *local, const affine *world,
                  drawn_sprite *drawn)
{
    size_t count = 0;
    for (size_t i = 0; i < rig->parts.count; i++) {
        size_t part = rig->draw_order[i];
        const part_state *state = &local[part];
        const struct sprite *sprite = state->drawn ? find_sprite(clip, rig, state->sprite) : NULL;
        if (!sprite || !part_is_visible(rig, local, part))
            continue;
        affine flip = {state->flip_x ? -1 : 1, 0, 0, state->flip_y ? -1 : 1, 0, 0};
        drawn[count++] = (drawn_sprite){part, sprite, affine_mul(world[part], flip), state->tint};
    }
    return count;
}
