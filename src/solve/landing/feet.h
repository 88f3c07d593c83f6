/* Which parts of a rig are its feet. */
#pragma once

#include "solve/baking/planted.h"

#define MOST_FOOT_PLACES 20000000 /* over the pinned anchors, the keys that move each times its depth */

bool is_pinned_anchor(const struct rig *rig, size_t part);
/* By name. Not the picture or the toe below a foot, which would repeat its steps. */
bool is_named_foot(const struct rig *rig, size_t part);
/* Either of the above. `rig` may be NULL. */
bool rig_has_feet(const struct rig *rig);

/* As clip_motion_of, but refuses a clip whose pinned anchors would take too long to follow. */
bool follow_feet(struct arena *arena, const struct rig *rig, const struct clip *clip, clip_motion *motion, error *err);
