/* The overlay of bones and joints. Its joints are the parts that have a role, or every part of a rig with no roles. */
#pragma once

#include "render/puppet.h"

#define JOINT_RADIUS 6 /* pixels, at most */

/* Fills `has_roles` and `bone_parent`. */
void link_bones(struct puppet *puppet);
box skeleton_bounds(const struct puppet *puppet);
/* The sum of the boxes round the bones, in square units: what drawing them costs. */
double skeleton_area(const struct puppet *puppet);
void draw_skeleton(const struct puppet *puppet, canvas *target, affine camera);
