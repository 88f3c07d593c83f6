/* Measures sprites, by their rectangles or their pixels. Each sprite's pixels are read once. */
#pragma once

#include "solve/landing/hull.h"
#include "solve/landing/landing.h"

#define MOST_MEASURED_PIXELS ((size_t)2000000000)
#define MOST_DANGLING_WARNINGS 20

typedef struct {
    hull shape;
    box bounds;
} outline;

/* Set the first five members; the rest start as zeroes. */
struct gauge {
    struct arena *arena;
    const struct subject *subject;
    landing_measure measure;
    double alpha;
    notice_list *warnings;

    text_map by_id;
    LIST(outline) outlines;
    size_t pixels_read;
    size_t resolved;   /* how many references gauge_resolve has found */
    text_map dangling; /* the ids that it has not */
};

/* `*sprite` is NULL for a NULL id, and with a warning for a dangling one. `path` is for that warning. */
bool gauge_resolve(struct gauge *gauge, const char *id, const char *path, const struct sprite **sprite, error *err);

/* In the part's own units. Empty for a NULL, clear or non-finite sprite. */
bool gauge_box(struct gauge *gauge, const struct sprite *sprite, box *bounds, error *err);
/* The upright box round the sprite's corners or opaque pixels under `matrix`. */
bool gauge_placed_box(struct gauge *gauge, const struct sprite *sprite, affine matrix, box *bounds, error *err);
