/* The shape of a sprite's opaque pixels. */
#pragma once

#include "model/image.h"
#include "model/sprite.h"

typedef struct {
    vec2 *points; /* a convex polygon round whole pixels, in the part's own units; none for a clear sprite */
    size_t count;
} hull;

/* Pixels count when their alpha is above `level`. Adds the pixels of the sprite's area to `*pixels_read`. */
bool opaque_hull(struct arena *arena, const struct sprite *sprite, const struct image *image, uint8_t level,
                 hull *shape, size_t *pixels_read, error *err);
