/* An animation: keyed tracks and named events. Times are in seconds. */
#pragma once

#include "model/rig.h"

typedef enum { EASE_LINEAR, EASE_STEP, EASE_SMOOTH } ease;
extern const char *const ease_names[]; /* ends with NULL */

enum { HAS_IN_SLOPE = 1, HAS_OUT_SLOPE = 2, HAS_IN_WEIGHT = 4, HAS_OUT_WEIGHT = 8 };

/* The span after a key holds if that key's ease is step. Otherwise it is a cubic whose end slopes are this key's
 * out_slope and the next key's in_slope; one that is not given comes from this key's ease: the chord's slope for
 * linear, 0 for smooth. A weight that is not given is 1/3. Only number properties have slopes and weights. */
struct key {
    double time;
    value value;
    double in_slope, out_slope; /* units a second */
    double in_weight, out_weight;
    ease ease;
    uint8_t given; /* HAS_* */
};

struct track {
    const char *path; /* from the clip's root */
    property property;
    LIST(struct key) keys; /* after clip_finish: not empty, by time, ties as written */

    /* Set by clip_finish. Tracks of one path are neighbours and share these. */
    bytes rig_path; /* with the clip's root in front; NUL-terminated */
    uint64_t rig_path_hash;
};

struct event {
    double time;
    const char *name;
    const char *meta; /* the user's own JSON, or NULL */
};

struct clip {
    const char *rig;  /* the default rig's id, or NULL */
    const char *root; /* the part at which track paths start */
    bool has_length;  /* false: clip_finish derives `length` */
    double length;
    double frame_rate;
    bool loop;
    sprite_table sprites;
    LIST(struct track) tracks; /* after clip_finish: paths as first written, then by property */
    LIST(struct event) events; /* after clip_finish: by time, ties as written */
    origin origin;
    const char *meta;

    size_t key_count; /* set by clip_finish */
};

struct clip clip_defaults(void);

/* Checks, sorts and indexes a clip in place, dropping empty tracks. It writes only to keys that are out of order. */
bool clip_finish(struct arena *arena, struct clip *clip, error *err);
/* The same where every track's keys are known to be in order, in time that does not grow with their number. */
bool clip_finish_sorted(struct arena *arena, struct clip *clip, error *err);
/* A copy to edit and finish again. Its lists of tracks, events and sprites are its own; each track's keys are still
 * shared with `clip` until track_own_keys. */
struct clip *clip_draft(struct arena *arena, const struct clip *clip);
bool track_own_keys(struct arena *arena, struct track *track);

/* `path` is from the clip's root. NULL when there is no such track. */
struct track *clip_find_track(const struct clip *clip, const char *path, property which);
/* In the clip, then in the rig; either may be NULL. NULL for a NULL or dangling id. */
const struct sprite *find_sprite(const struct clip *clip, const struct rig *rig, const char *id);
