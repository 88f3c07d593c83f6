/* The keys that hold one anchor through one planted span. */
#pragma once

#include "solve/baking/planted.h"

/* What one bake may spend, in parts sampled and joints visited: some seconds. */
#define MOST_BAKE_EFFORT 200000000L
#define MOST_SPAN_KEYS 500

typedef LIST(struct key) key_list;

/* One part whose rotation is keyed. */
typedef struct {
    size_t part;
    struct track bounded; /* its rotation, with a key at both ends of each span to be fitted */
    key_list added;       /* between those, in time order */

    /* The piece of curve on trial: from the last key that was settled to the next. */
    struct key ends[2];
    struct track piece;
    const struct track *original;
} lane;

struct fitter {
    struct arena *arena, *scratch;
    clip_motion *motion;
    part_state *local; /* one a part */
    double tolerance;
    long effort;

    size_t anchor, links, depth;
    const struct track *bend; /* the anchor's, or NULL */
    lane *lanes;              /* the chain's parts that can turn, and perhaps the anchor */
    size_t lane_count;
};

/* Appends to each lane's `added`, or to none when it is impossible. Where the anchor's place is out of reach, it is
 * held as near as it can come. False without memory. */
bool fit_span(struct fitter *fitter, const planted_span *span);
