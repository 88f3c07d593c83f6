/* Where a clip plants a foot, and how far the foot strays meanwhile. Baking and the check for sliding share this. */
#pragma once

#include "model/clip.h"

#define TRANSFORM_COUNT PROPERTY_SPRITE /* x, y, rotation and the two scales come first */

/* A clip's transform tracks by part, so that one part can be followed without sampling the others. */
typedef struct {
    const struct rig *rig;
    const struct track *(*tracks)[TRANSFORM_COUNT]; /* one row a part; NULL where a property is not keyed */
} clip_motion;

bool clip_motion_of(struct arena *arena, const struct rig *rig, const struct clip *clip, clip_motion *motion);
/* The part's rest state with its transform at `time`. */
part_state motion_state(const clip_motion *motion, size_t part, double time);
/* The world place of the part's pivot. */
vec2 motion_place(const clip_motion *motion, size_t part, double time);

/* Two neighbouring keys at which an anchor is in the same world place. Only the keys that can move it count: those of
 * its ancestors' transforms and of its own x and y. A span in which an ancestor turns by over 270 degrees is not one.
 */
typedef struct {
    double start, end; /* seconds */
    vec2 from, to;     /* the anchor's place at each */
} planted_span;

typedef LIST(planted_span) planted_spans;

/* Places this near are the same whatever the tolerance, since keys written by hand or in float32 are never exact. */
#define SAME_PLACE 1e-3

/* Appends the spans whose ends are within `tolerance` or SAME_PLACE, in time order. False without memory. */
bool find_planted_spans(struct arena *arena, const clip_motion *motion, size_t anchor, double tolerance,
                        planted_spans *spans);
/* Where the anchor belongs at `time`: on the straight line between the span's two places. */
vec2 planted_place(const planted_span *span, double time);

typedef struct {
    double distance; /* world units */
    double time;
    vec2 offset; /* from where the anchor belongs to where it is */
} drift;

/* The furthest that the anchor strays from its planted place between two times within the span. */
drift drift_between(const clip_motion *motion, size_t anchor, const planted_span *span, double start, double end);

static inline drift span_drift(const clip_motion *motion, size_t anchor, const planted_span *span)
{
    return drift_between(motion, anchor, span, span->start, span->end);
}
