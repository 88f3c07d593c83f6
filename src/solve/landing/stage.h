/* A rig posed by a clip, with the world outlines of the parts that are watched. */
#pragma once

#include "solve/landing/gauge.h"
#include "solve/world.h"

/* Arrays hold one item a part. */
struct stage {
    struct gauge *gauge;
    const struct rig *rig; /* the subject's, or one made from the clip's tracks */
    bool *watched;         /* set by the caller; stage_prepare spreads it to all below */
    part_state *local;
    affine *world;
    drawn_sprite *drawn;
    box *outlines; /* of a watched part and all that is visible below it; may be empty */
};

bool stage_open(struct stage *stage, struct gauge *gauge, error *err);
/* NO_PART when there is none. A path starts at the clip's root, as a track's does, or else at the rig's; NULL is the
 * whole rig. */
bool stage_find(const struct stage *stage, const char *path, size_t *part, error *err);
/* Call once `watched` is set. Warns of dangling sprites there, and of tracks that drive no part. */
bool stage_prepare(struct stage *stage, error *err);
bool stage_pose(struct stage *stage, double time, error *err);
