/* Choosing the size of a picture and the part of the world that it shows, before any pixel is touched. */
#pragma once

#include "render/puppet.h"

/* What some poses cover. Start from survey_start(). Areas are in square units. */
typedef struct {
    box bounds;
    size_t poses, shapes;
    double pose_area;  /* the sum of each pose's box */
    double shape_area; /* the sum of the box of each sprite and bone */

    /* The sprite with the most pixels, in the first pose that has one. They are the pixels that `zoom` counts. */
    double art_density; /* pixels a unit; 0 when there is no sprite */
    vec2 art_corner;
} survey;

static inline survey survey_start(void)
{
    return (survey){.bounds = BOX_EMPTY};
}

/* Poses the puppet at `time`, and adds that pose. */
void survey_add(survey *seen, struct puppet *puppet, double time);

typedef struct {
    int width, height;
    double density; /* pixels a unit */
    affine camera;  /* from the world to pixels */
} framing;

/* What a format does when it is given neither `zoom` nor `size`. */
typedef struct {
    double side;        /* shrink until the longer side is at most this */
    double pose_pixels; /* and until the poses' boxes have at most this many pixels between them */
} default_size;

/* Refuses a picture past the limits. */
bool choose_framing(const struct puppet *puppet, const survey *seen, const picture_options *options,
                    default_size fallback, framing *chosen, error *err);
/* Refuses painting `frames` poses like the surveyed ones when that is more work than one export may do. */
bool check_workload(const survey *seen, const framing *chosen, size_t frames, error *err);
