/* A picture's size and pivot, and where its pixels are. */
#pragma once

#include "base/geometry.h"
#include "base/text_map.h"

struct sprite {
    const char *id;
    const char *name;     /* or NULL */
    double width, height; /* pixels, upright */
    vec2 pivot;           /* a fraction of the size, from the bottom left */
    double pixels_per_unit;

    /* What an image_source knows the pixels by, or NULL: a SHA-256 in a stored document, a reader's own key in one
     * that was just read from files. */
    const char *image;
    bool has_rect;  /* false: the whole image */
    double rect[4]; /* x, y, width, height of the area in the image, from its top left, as it lies there */
    bool rotated;   /* that area holds the picture a quarter turn clockwise */

    const char *guid, *file_id; /* Unity's reference, or NULL */
    const char *unreadable;     /* why the size is unknown, or NULL; measuring such a sprite is an error */
};

typedef struct {
    LIST(struct sprite) list;
    text_map index;
} sprite_table;

struct sprite sprite_defaults(void);
/* In the part's own units, before flips. */
static inline box sprite_bounds(const struct sprite *sprite)
{
    double unit = sprite->pixels_per_unit;
    return (box){-sprite->pivot.x * sprite->width / unit, (1 - sprite->pivot.x) * sprite->width / unit,
                 -sprite->pivot.y * sprite->height / unit, (1 - sprite->pivot.y) * sprite->height / unit};
}

/* Copies the struct, not its texts. An id that is already there keeps its first sprite. */
bool sprite_table_add(struct arena *arena, sprite_table *table, const struct sprite *sprite);
/* NULL for a NULL or unknown id. */
const struct sprite *sprite_table_find(const sprite_table *table, const char *id);
/* A table of its own, which shares the sprites' texts. */
bool sprite_table_copy(struct arena *arena, const sprite_table *table, sprite_table *copy);
