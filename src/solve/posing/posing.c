#include "solve/posing/posing.h"

#include "solve/posing/heading.h"
#include "solve/world.h"

bool parent_space(const posing *job, affine *to_world, affine *from_world, error *err)
{
    size_t parent = job->rig->parts.items[job->part].parent;
    *to_world = part_to_world(job->rig, job->local, parent);
    return affine_invert(*to_world, from_world) || fail_flat(job->rig, job->local, parent, err);
}

vec2 drag_offset(const posing *job, vec2 pivot)
{
    const struct gesture *gesture = job->gesture;
    if (!gesture->has_to)
        return (vec2){0, 0};
    if (gesture->has_grab)
        pivot = gesture->grab;
    else if (gesture->part != job->part)
        pivot = affine_origin(part_to_world(job->rig, job->local, gesture->part));
    vec2 offset = vec_sub(gesture->to, pivot);
    return fabs(offset.x) <= NO_DRAG && fabs(offset.y) <= NO_DRAG ? (vec2){0, 0} : offset;
}

double asked_spin(const posing *job, affine parent, double rotation)
{
    return job->gesture->has_rotate && job->gesture->rotate != 0 ? turn_as_seen(parent, rotation, job->gesture->rotate)
                                                                 : 0;
}

bool turn_and_record(posing *job, size_t part, double aim, double spin, error *err)
{
    const struct part *settings = &job->rig->parts.items[part];
    if (!settings->fixed)
        job->changed[part] |= PROPERTY_BIT(PROPERTY_ROTATION);
    return turn_within_limits(settings, &job->local[part], aim, spin) ||
           part_list_add(job->arena, &job->outcome->limited_by, part) || fail_memory(err);
}

void shift_and_record(posing *job, vec2 shift)
{
    job->local[job->part].x += shift.x;
    job->local[job->part].y += shift.y;
    job->changed[job->part] |= PROPERTY_BIT(PROPERTY_X) | PROPERTY_BIT(PROPERTY_Y);
}

void record_side(posing *job, struct chain *chain)
{
    if (!is_two_bone(chain))
        return;
    keep_to_a_side_with_room(chain);
    job->local[chain->tip].bend = chain->side;
    job->changed[chain->tip] |= PROPERTY_BIT(PROPERTY_BEND);
}
