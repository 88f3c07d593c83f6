#include "solve/posing/heading.h"

vec2 heading_of(affine parent, double rotation)
{
    return affine_vector(parent, direction_of(rotation));
}

double turn_to_heading(affine parent, double rotation, vec2 heading)
{
    vec2 inside = {parent.d * heading.x - parent.c * heading.y, parent.a * heading.y - parent.b * heading.x};
    return turn_between(direction_of(rotation), vec_scale(inside, handedness(parent)));
}

double turn_as_seen(affine parent, double rotation, double degrees)
{
    double seen = to_radians(degrees), even = handedness(parent) * seen;
    /* Uneven scale changes a turn by less than half a circle, which tells how many whole turns belong to it. */
    return even + wrap_turn(turn_to_heading(parent, rotation, vec_turned(heading_of(parent, rotation), seen)) - even);
}

bool turn_within_limits(const struct part *part, part_state *state, double aim, double spin)
{
    turn_range range = turn_range_of(part, state->rotation);
    double middle = range_is_free(range) ? 0 : (range.low + range.high) / 2;
    double wanted = middle + wrap_turn(aim - middle) + spin, allowed = clamp(wanted, range.low, range.high);
    state->rotation += to_degrees(allowed);
    return fabs(wanted - allowed) <= 1e-9;
}
