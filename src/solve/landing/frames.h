/* The moments at which a clip is sampled. */
#pragma once

#include "model/clip.h"

#define MOST_SAMPLES 200000
#define MOST_SAMPLED_PARTS 50000000 /* samples times the parts and tracks of each */

typedef struct {
    double time;
    /* Where to evaluate the clip. Key times are often rounded (1/12 is stored as 0.083333336), so a key that is meant
     * for this moment can lie a hair after it; then this is that key's time. */
    double at;
    bool keyed; /* some track has a key here */
} moment;

typedef struct {
    moment *items; /* by time; never empty */
    size_t count;
} moment_list;

/* How far rounding to float32, or to six decimals, can move a time. */
double rounding_of(double time);

/* True when some position, rotation or scale differs between keys: what only world space can see. */
bool clip_moves_parts(const struct clip *clip);

/* Each frame, and the clip's end. With `keys`, also the time of every key between frames. `rig` is for the limit. */
bool list_moments(struct arena *arena, const struct clip *clip, const struct rig *rig, bool keys, moment_list *moments,
                  error *err);
