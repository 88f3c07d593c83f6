/* When a clip stops moving. */
#pragma once

#include "base/notice.h"
#include "model/clip.h"
#include "model/image.h"

/* A length that passes a threshold by no more than this counts as equal to it. */
#define EQUAL_WITHIN 1e-6
#define MOST_ALPHA 255

typedef enum { EDGE_LEFT, EDGE_RIGHT, EDGE_BOTTOM, EDGE_TOP } landing_edge;
typedef enum { MEASURE_BOUNDS, MEASURE_PIXELS } landing_measure;
typedef enum { SPACE_LOCAL, SPACE_WORLD } landing_space;
typedef enum { RULE_STEP, RULE_SETTLE } landing_rule;

/* Each ends with NULL. */
extern const char *const edge_names[], *const measure_names[], *const space_names[], *const landing_rule_names[];

/* What is measured. */
struct subject {
    const struct clip *clip;
    const struct rig *rig;      /* or NULL */
    const image_source *images; /* or NULL; only MEASURE_PIXELS reads it */
};

struct landing_query {
    double threshold; /* units, not negative */
    landing_edge edge;
    const char *path; /* from the clip's root; NULL for every path */
    landing_measure measure;
    double alpha; /* a pixel counts above this: 0 to 255, or a fraction when below 1 */
    landing_space space;
    bool has_rule; /* false: step in local space, settle in world space */
    landing_rule rule;
    bool detail; /* for the reply; the search ignores it */
};

/* A sprite key, in the order of list_keyframes, or in world space a sample. */
struct landing_entry {
    double time;
    const char *path;
    const struct sprite *sprite; /* NULL for a null or dangling key, and in world space */
    double edge;                 /* NAN in a gap */
    double step;                 /* from the entry before it on its path; NAN when either has no edge */
    /* What the rule holds against the threshold; the answer is the last entry where this is greater. For step, the
     * size of `step`; for settle, how far the entry before was from where the edge ends. NAN as `step` is. */
    double motion;
    bool close_call; /* float32 arithmetic could put this step on the other side of the threshold */
};

struct landing {
    bool moved; /* false is an answer too: index -1 */
    size_t index;
    double normalized_time;    /* NAN unless moved */
    const char *code, *reason; /* set unless moved */
    landing_rule rule;         /* the one that was used */
    /* Thresholds from `lowest_threshold` up to but not including `threshold_limit`, which may be infinite, give the
     * same answer. */
    double lowest_threshold, threshold_limit;
    struct landing_entry *entries;
    size_t entry_count;
    notice_list warnings;
};

/* Codes that mean that the question was wrong or the files are broken, rather than that the clip is still. */
#define CODE_NO_SUCH_PATH "no-such-path"
#define CODE_NOTHING_DRAWN "nothing-drawn"
#define CODE_UNRESOLVED "unresolved-sprites"
/* The code of a warning. */
#define CODE_DANGLING "dangling-sprite"

struct landing_query landing_defaults(void);

/* Fails for a sprite whose size or pixels cannot be had, and past the limits of world space. */
bool find_landing(struct arena *arena, const struct subject *subject, const struct landing_query *query,
                  struct landing *found, error *err);

/* The entry that was found; for -1, one whose numbers are NAN and whose path is NULL. */
const struct landing_entry *answer_of(const struct landing *found);

/* Sprite keys by time, then by path, then as written. */
struct keyframes {
    const struct landing_entry *entries;
    box *bounds; /* one an entry; empty in a gap */
    size_t count;
    notice_list warnings;
};

/* Of the query, only path, measure and alpha count. */
bool list_keyframes(struct arena *arena, const struct subject *subject, const struct landing_query *query,
                    struct keyframes *list, error *err);

static inline double edge_of(box bounds, landing_edge edge)
{
    if (edge == EDGE_LEFT || edge == EDGE_RIGHT)
        return edge == EDGE_LEFT ? bounds.left : bounds.right;
    return edge == EDGE_BOTTOM ? bounds.bottom : bounds.top;
}

/* How a message calls a part. */
static inline const char *path_label(const char *path)
{
    return *path ? path : "(root)";
}

static inline const char *sprite_label(const struct sprite *sprite)
{
    return sprite->name ? sprite->name : sprite->id;
}
