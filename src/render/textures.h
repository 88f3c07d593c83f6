/* Sprites' pixels, each cut out of its atlas once, so that filtering never reaches a neighbour. */
#pragma once

#include "base/notice.h"
#include "model/sprite.h"
#include "render/canvas.h"

/* Set the first three members and leave the rest zero. */
typedef struct {
    struct arena *arena;
    const image_source *images; /* or NULL */
    notice_list *notices;

    text_map by_sprite, by_area, unreadable;
    LIST(struct cutout *) cutouts;
    LIST(struct texture) textures;
} texture_cache;

/* `place` maps the sprite's bounds to the target's pixels. With `snap`, an upright sprite at a whole scale moves to the
 * nearest pixel, and so stays sharp. */
typedef struct {
    affine place;
    picture_filter filter;
    colour tint;
    bool snap;
} sprite_brush;

/* A sprite whose pixels cannot be had is drawn as an outline, with a notice. Sprites are told apart by id. */
bool draw_sprite(texture_cache *cache, canvas *target, const struct sprite *sprite, sprite_brush brush, error *err);
