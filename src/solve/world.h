/* From local states to world matrices and a draw list. Arrays hold one item a part. */
#pragma once

#include "model/clip.h"

/* translate x rotate x scale */
affine affine_of(const part_state *state);
void pose_to_world(const struct rig *rig, const part_state *local, affine *world);
/* One part's matrix, from its ancestors alone; the identity for NO_PART. */
affine part_to_world(const struct rig *rig, const part_state *local, size_t part);

/* False when the part or an ancestor is hidden. */
bool part_is_visible(const struct rig *rig, const part_state *local, size_t part);

typedef struct {
    size_t part;
    const struct sprite *sprite;
    affine matrix; /* from the sprite's bounds to the world, flips included */
    const double *tint;
} drawn_sprite;

/* The visible sprites that resolve, back to front; gives their count. `clip` may be NULL. */
size_t list_drawn(const struct rig *rig, const struct clip *clip, const part_state *local, const affine *world,
                  drawn_sprite *drawn);
