/* Turning one part as it is seen in the world. A heading is the world direction of the axis that a part's rotation
 * points along; `parent` is the world matrix of its parent, which must not flatten the plane. */
#pragma once

#include "solve/posing/limits.h"

vec2 heading_of(affine parent, double rotation);
/* The shortest turn from `rotation` to a heading, in radians. */
double turn_to_heading(affine parent, double rotation, vec2 heading);
/* The turn from `rotation` that looks like `degrees` counter-clockwise, in radians. Whole turns are kept. */
double turn_as_seen(affine parent, double rotation, double degrees);

/* Turns a part by `aim`, modulo a full turn, and then by `spin`, as far as it is allowed. False when that is less. */
bool turn_within_limits(const struct part *part, part_state *state, double aim, double spin);
