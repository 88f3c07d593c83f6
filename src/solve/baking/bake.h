/* Adding the rotation keys that hold planted anchors still between their keys. */
#pragma once

#include "base/notice.h"
#include "model/clip.h"

typedef struct {
    size_t part;
    size_t spans;         /* in which it is planted */
    size_t keys;          /* added to its chain */
    double before, after; /* its greatest drift, in world units */
} baked_anchor;

struct bake {
    struct clip *clip; /* finished; it shares untouched tracks with the original */
    LIST(baked_anchor) anchors;
    size_t keys;
    double before, after;
    notice_list warnings;
};

/* `tolerance` is a world distance above 0. Fails only for want of memory, or past a limit. */
bool bake_clip(struct arena *arena, const struct rig *rig, const struct clip *clip, double tolerance, struct bake *bake,
               error *err);
