/* Which rotations are keyed for an anchor, and how the new keys join their tracks. */
#pragma once

#include "solve/baking/fit.h"

/* Sets the fitter's anchor, chain and lanes for `spans`. `pins_below` counts, for each part, the pinned anchors at or
 * below it. With nothing to turn there are no lanes. False without memory. */
bool choose_lanes(struct fitter *fitter, const struct clip *clip, const size_t *pins_below, size_t anchor,
                  const planted_spans *spans);
/* Sets each lane's `bounded` for `spans`, without changing its curve. */
bool bound_lanes(struct fitter *fitter, const planted_spans *spans);
/* A lane's `bounded` and `added` keys as one track, or NULL. */
struct track *merge_lane(struct arena *arena, const lane *merged);
