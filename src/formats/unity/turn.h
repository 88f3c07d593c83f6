/* Unity's rotations in space, brought into the plane: an angle about Z, and a mirror for each half turn. */
#pragma once

#include "formats/unity/curve.h"

/* A turn further than this from the plane, in degrees, is flattened with a warning. */
#define FLAT_WITHIN 0.01

/* Degrees, applied as Unity does: Z, then X, then Y. */
typedef struct {
    double x, y, z;
} euler_angles;

/* From x, y, z and w, of any length. Of the two ways to write a mirror, it takes the one that turns less about Z. */
euler_angles euler_of_quaternion(const double quaternion[4]);
/* True when a turn about X or Y is a whole number of half turns. */
bool turn_is_flat(double degrees);

struct turn {
    curve angle;   /* about Z, before the mirrors negate it */
    curve signs_x; /* what scaleX is multiplied by, as held keys; likewise scaleY */
    curve signs_y;
    bool leaves_plane;
};

/* From curves of x, y and z. An empty one takes its mirror from `rest`. */
bool turn_from_euler(struct arena *arena, const curve angles[3], euler_angles rest, struct turn *turn, error *err);
/* From curves of x, y, z and w, none empty. The angle is unwrapped, starts nearest to the rest's, and has enough keys
 * to stay within 0.005 degrees. */
bool turn_from_quaternion(struct arena *arena, const curve components[4], euler_angles rest, struct turn *turn,
                          error *err);
