/* Premultiplied pixels, and the few things that pixman is asked to draw on them. Points are in pixels, y down. */
#pragma once

#include "model/image.h"
#include "render/options.h"

#include <pixman.h>

typedef struct {
    int x, y, width, height;
} pixel_box;

typedef struct {
    int width, height;
    uint32_t *pixels; /* 0xAARRGGBB, rows from the top, no padding */
    pixman_image_t *image;
    bool failed; /* pixman ran out of memory; it sticks, so painters check once */
} canvas;

/* Clear, and lasting as long as `arena`. */
bool canvas_create(struct arena *arena, int width, int height, canvas *made);
void canvas_fill(canvas *target, colour with);

/* The pixels of the canvas that a box touches. Its `bottom` is the lower y. */
pixel_box canvas_cover(const canvas *target, box area);
/* The box round the pixels whose alpha is at least `least`. */
pixel_box canvas_trim(const canvas *source, uint32_t least);
/* The box round the pixels in which two canvases of one size differ. */
pixel_box canvas_difference(const canvas *a, const canvas *b);

/* `place` maps the picture's pixels to the target's. The picture is multiplied by `tint`. */
void canvas_draw(canvas *target, const canvas *picture, affine place, picture_filter filter, colour tint);
/* Stretches all of `picture` over all of `target`, which is half its size or more. */
void canvas_shrink(canvas *target, const canvas *picture);

#define MOST_CORNERS 16
/* An antialiased convex shape. */
void canvas_polygon(canvas *target, const vec2 *corners, size_t count, colour with);
void canvas_line(canvas *target, vec2 from, vec2 to, double width, colour with);
void canvas_disc(canvas *target, vec2 centre, double radius, colour with);

/* Copies `area` of an image onto a canvas of that size, premultiplying. */
void canvas_load(canvas *target, const struct image *source, pixel_box area);
/* The reverse: `area` of the canvas goes to (x, y) of the image. */
void canvas_store(const canvas *source, pixel_box area, struct image *target, int x, int y);
/* A clear image. */
bool image_create(struct arena *arena, int width, int height, struct image *made);

static inline const uint32_t *canvas_row(const canvas *source, int y)
{
    return source->pixels + (size_t)y * (size_t)source->width;
}

static inline uint32_t unpremultiply(uint32_t pixel)
{
    uint32_t alpha = pixel >> 24, straight = alpha << 24;
    if (alpha == 255 || alpha == 0)
        return alpha ? pixel : 0;
    for (int shift = 0; shift < 24; shift += 8) {
        uint32_t channel = ((pixel >> shift & 255) * 255 + alpha / 2) / alpha;
        straight |= (channel < 255 ? channel : 255) << shift;
    }
    return straight;
}
