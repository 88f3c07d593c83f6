/* A clip's values at a time. */
#pragma once

#include "model/clip.h"

/* The last key at or before `time`; 0 before the first. */
size_t track_key_at(const struct track *track, double time);
value track_sample(const struct track *track, double time);

/* The cubic between two keys of a number track, with defaults filled in; see struct key. */
typedef struct {
    double out_slope, in_slope, out_weight, in_weight;
} span_shape;

span_shape span_shape_of(const struct key *from, const struct key *to);
/* The Bezier parameter at which a span has gone `fraction` of its time; both run from 0 to 1. */
double span_parameter(span_shape shape, double fraction);

/* The part that a track drives, or NO_PART. */
static inline size_t track_part(const struct rig *rig, const struct track *track)
{
    return text_map_find(&rig->by_path, track->rig_path, track->rig_path_hash);
}

/* Fills `local`, one state a part, with the rest pose and then `clip` (which may be NULL) at `time`. Gives a track
 * whose part the rig lacks, or NULL when there is none. */
const struct track *sample_pose(const struct rig *rig, const struct clip *clip, double time, part_state *local);

/* The rig of a clip that has none: a plain part for every track path and its ancestors. */
struct rig *rig_for_clip(struct arena *arena, const struct clip *clip, error *err);
