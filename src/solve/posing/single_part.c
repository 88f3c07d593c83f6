/* The ops that change one part: fk, move and switch. */
#include "base/text.h"
#include "solve/posing/posing.h"
#include "solve/world.h"

/* From the pivot to the grabbed point, in the parent's space. A grab on the pivot is the same as none. */
static vec2 grabbed_arm(const posing *job, affine to_world, affine from_world)
{
    const struct gesture *gesture = job->gesture;
    affine own = affine_of(&job->local[job->part]);
    if (gesture->has_grab || gesture->part != job->part) {
        vec2 grab =
            gesture->has_grab ? gesture->grab : affine_origin(part_to_world(job->rig, job->local, gesture->part));
        vec2 arm = vec_sub(affine_point(from_world, grab), affine_origin(own));
        if (vec_length(affine_vector(to_world, arm)) > NO_DRAG)
            return arm;
    }
    size_t first = NO_PART;
    vec2 arm = affine_vector(own, (vec2){1, 0});
    for (size_t i = job->part + 1; i < job->rig->parts.count; i++) {
        const struct part *child = &job->rig->parts.items[i];
        if (child->parent != job->part || child->listed > first)
            continue;
        vec2 offset = affine_vector(own, (vec2){job->local[i].x, job->local[i].y});
        if (vec_length(offset) > NO_DRAG) {
            first = child->listed;
            arm = offset;
        }
    }
    return vec_length(arm) > 0 ? arm : direction_of(job->local[job->part].rotation);
}

bool turn_part(posing *job, error *err)
{
    affine to_world, from_world;
    if (!parent_space(job, &to_world, &from_world, err))
        return false;
    const part_state *state = &job->local[job->part];
    double base = state->rotation, aim = 0;
    vec2 arm = {0, 0};
    if (job->gesture->has_to) {
        vec2 pointer = vec_sub(affine_point(from_world, job->gesture->to), (vec2){state->x, state->y});
        arm = grabbed_arm(job, to_world, from_world);
        aim = turn_between(arm, pointer);
        /* A pointer on the pivot, or on the arm's own line, gives no new direction. */
        if (vec_length(affine_vector(to_world, pointer)) * fmin(1, fabs(aim)) <= NO_DRAG)
            aim = 0;
    }
    double spin = asked_spin(job, to_world, base + to_degrees(aim));
    if (aim == 0 && spin == 0)
        return true;
    if (!turn_and_record(job, job->part, aim, spin, err))
        return false;
    vec2 wanted = vec_turned(arm, aim + spin), got = vec_turned(arm, to_radians(state->rotation - base));
    job->outcome->residual = vec_length(affine_vector(to_world, vec_sub(wanted, got)));
    return true;
}

bool move_part(posing *job, error *err)
{
    affine to_world, from_world;
    if (!parent_space(job, &to_world, &from_world, err))
        return false;
    const part_state *state = &job->local[job->part];
    vec2 offset = drag_offset(job, affine_point(to_world, (vec2){state->x, state->y}));
    if (offset.x != 0 || offset.y != 0)
        shift_and_record(job, affine_vector(from_world, offset));
    double spin = asked_spin(job, to_world, state->rotation);
    return spin == 0 || turn_and_record(job, job->part, 0, spin, err);
}

/* A sprite that is not in the list is one step before its first and one step after its last. */
static const char *sprite_after(const text_list *list, const char *sprite, int64_t steps)
{
    int64_t count = (int64_t)list->count, at = 0;
    while (at < count && !text_equal(list->items[at], sprite))
        at++;
    if (at == count && steps > 0)
        at = -1;
    return list->items[((at + steps % count) % count + count) % count];
}

bool switch_sprite(posing *job, size_t *switched, error *err)
{
    const struct gesture *gesture = job->gesture;
    const struct part *parts = job->rig->parts.items;
    /* A ring that drags its hand switches the hand, unless it has sprites of its own to step through. */
    size_t part = gesture->part;
    if (!gesture->switch_by_id && !parts[part].switches.count && parts[job->part].switches.count)
        part = job->part;
    *switched = part;
    if (gesture->switch_by_id)
        job->local[part].sprite = gesture->switch_sprite;
    else if (gesture->switch_steps == 0)
        return true;
    else if (parts[part].switches.count)
        job->local[part].sprite = sprite_after(&parts[part].switches, job->local[part].sprite, gesture->switch_steps);
    else
        return fail_at(err, "switch", ERROR_INVALID,
                       "'%s' has no sprites to step through; give it a 'switch' list in the rig, or name a sprite as "
                       "{\"sprite\": id}",
                       parts[part].path);
    job->changed[part] |= PROPERTY_BIT(PROPERTY_SPRITE);
    return true;
}
