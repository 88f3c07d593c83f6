#include "render/textures.h"

#define MOST_TEXTURE_SIDE 32000 /* pixman's fixed point ends at 32767 */
#define OUTLINE_WIDTH 1.5

/* An area of an image, and the halved copies of it that have been needed so far. */
struct cutout {
    canvas picture;
    struct cutout *halved[4]; /* by HALVE_* bits */
};

enum { HALVE_WIDTH = 1, HALVE_HEIGHT = 2 };

struct texture {
    struct cutout *cutout; /* NULL for an outline */
    affine to_bounds;      /* from the cutout's pixels */
};

static const char *label_of(const struct sprite *sprite)
{
    return sprite->name ? sprite->name : sprite->id;
}

/* `*image` is NULL, with a notice, for one that is missing or cannot be read. */
static bool load_image(texture_cache *cache, const struct sprite *sprite, const struct image **image, error *err)
{
    *image = NULL;
    if (!sprite->image || !cache->images || text_map_get(&cache->unreadable, sprite->image) != NOT_FOUND)
        return true;
    error why = {0};
    *image = cache->images->load(cache->images->context, sprite->image, &why);
    if (*image)
        return true;
    if (why.kind == ERROR_OVER_BUDGET || why.kind == ERROR_WOULD_BLOCK) {
        *err = why;
        return false;
    }
    return (text_map_put(cache->arena, &cache->unreadable, sprite->image, 0) &&
            notice_add(cache->arena, cache->notices, "missing-pixels",
                       "sprite '%s' and any others of its image are drawn as outlines: %s", label_of(sprite),
                       why.message)) ||
           fail_memory(err);
}

static struct cutout *cut_out(texture_cache *cache, const char *key, const struct image *image, pixel_box area)
{
    const char *name = arena_format(cache->arena, "%d %d %d %d %s", area.x, area.y, area.width, area.height, key);
    if (!name)
        return NULL;
    size_t known = text_map_get(&cache->by_area, name);
    if (known != NOT_FOUND)
        return cache->cutouts.items[known];
    struct cutout *cutout = arena_new(cache->arena, struct cutout);
    struct cutout **slot = list_add(cache->arena, &cache->cutouts);
    if (!cutout || !slot || !canvas_create(cache->arena, area.width, area.height, &cutout->picture) ||
        !text_map_put(cache->arena, &cache->by_area, name, cache->cutouts.count - 1))
        return NULL;
    canvas_load(&cutout->picture, image, area);
    return *slot = cutout;
}

/* From the pixels of `kept`, which is the part of `rect` that the image has, to the sprite's bounds. */
static affine area_to_bounds(const struct sprite *sprite, box rect, pixel_box kept)
{
    box bounds = sprite_bounds(sprite);
    double wide = bounds.right - bounds.left, tall = bounds.top - bounds.bottom;
    double width = rect.right - rect.left, height = rect.top - rect.bottom;
    affine to_fraction = {1 / width, 0, 0, 1 / height, (kept.x - rect.left) / width, (kept.y - rect.bottom) / height};
    affine upright = {wide, 0, 0, -tall, bounds.left, bounds.top};
    affine turned = {0, tall, wide, 0, bounds.left, bounds.bottom};
    return affine_mul(sprite->rotated ? turned : upright, to_fraction);
}

static bool make_texture(texture_cache *cache, const struct sprite *sprite, struct texture *texture, error *err)
{
    const struct image *image;
    if (!load_image(cache, sprite, &image, err))
        return false;
    if (!image)
        return true;
    box all = {0, (double)image->width, 0, (double)image->height};
    const double *given = sprite->rect;
    box rect = sprite->has_rect ? (box){given[0], given[0] + given[2], given[1], given[1] + given[3]} : all;
    pixel_box kept = canvas_cover(&(canvas){(int)image->width, (int)image->height}, rect);
    if (kept.width > MOST_TEXTURE_SIDE || kept.height > MOST_TEXTURE_SIDE)
        return fail(err, ERROR_TOO_LARGE, "sprite '%s' is %d x %d pixels; at most %d a side can be drawn",
                    label_of(sprite), kept.width, kept.height, MOST_TEXTURE_SIDE);
    bool outside = rect.left < -1 || rect.bottom < -1 || rect.right > all.right + 1 || rect.top > all.top + 1;
    if (outside && !notice_add(cache->arena, cache->notices, "rect-outside-image",
                               "the rect of sprite '%s' reaches outside its %zu x %zu image; slice the image again",
                               label_of(sprite), image->width, image->height))
        return fail_memory(err);
    if (!kept.width)
        return true;
    *texture = (struct texture){cut_out(cache, sprite->image, image, kept), area_to_bounds(sprite, rect, kept)};
    return texture->cutout || fail_memory(err);
}

static const struct texture *find_texture(texture_cache *cache, const struct sprite *sprite, error *err)
{
    size_t known = text_map_get(&cache->by_sprite, sprite->id);
    if (known != NOT_FOUND)
        return &cache->textures.items[known];
    struct texture *texture = list_add(cache->arena, &cache->textures);
    if (!texture || !text_map_put(cache->arena, &cache->by_sprite, sprite->id, cache->textures.count - 1)) {
        (void)fail_memory(err);
        return NULL;
    }
    return make_texture(cache, sprite, texture, err) ? texture : NULL;
}

/* Bilinear sampling skips pixels below half size, so this halves the picture until `place` is at least that. */
static const canvas *reduce(struct arena *arena, struct cutout *cutout, affine *place)
{
    for (;;) {
        const canvas *from = &cutout->picture;
        int halve = (from->width > 1 && hypot(place->a, place->b) <= 0.501 ? HALVE_WIDTH : 0) |
                    (from->height > 1 && hypot(place->c, place->d) <= 0.501 ? HALVE_HEIGHT : 0);
        if (!halve)
            return from;
        int width = halve & HALVE_WIDTH ? (from->width + 1) / 2 : from->width;
        int height = halve & HALVE_HEIGHT ? (from->height + 1) / 2 : from->height;
        if (!cutout->halved[halve]) {
            struct cutout *half = arena_new(arena, struct cutout);
            if (!half || !canvas_create(arena, width, height, &half->picture))
                return NULL;
            canvas_shrink(&half->picture, from);
            if (half->picture.failed)
                return NULL;
            cutout->halved[halve] = half;
        }
        cutout = cutout->halved[halve];
        *place = affine_mul(*place, (affine){.a = (double)from->width / width, .d = (double)from->height / height});
    }
}

static affine snapped(affine place)
{
    affine whole = {round(place.a), round(place.b), round(place.c), round(place.d)};
    double off = fabs(place.a - whole.a) + fabs(place.b - whole.b) + fabs(place.c - whole.c) + fabs(place.d - whole.d);
    /* The extra thousandth sends every half the same way, whatever the rounding before it. */
    whole.tx = floor(place.tx + 0.501);
    whole.ty = floor(place.ty + 0.501);
    return off < 1e-5 ? whole : place;
}

/* A pale panel with a rim on its inside, so that it covers exactly the sprite's bounds. */
static void draw_outline(canvas *target, box bounds, affine place, colour tint)
{
    double in_x = fmin(OUTLINE_WIDTH / hypot(place.a, place.b), (bounds.right - bounds.left) / 2);
    double in_y = fmin(OUTLINE_WIDTH / hypot(place.c, place.d), (bounds.top - bounds.bottom) / 2);
    vec2 outer[4], inner[4];
    for (size_t i = 0; i < 4; i++) {
        bool left = i == 0 || i == 3, low = i < 2;
        vec2 corner = {left ? bounds.left : bounds.right, low ? bounds.bottom : bounds.top};
        outer[i] = affine_point(place, corner);
        inner[i] = affine_point(place, vec_add(corner, (vec2){left ? in_x : -in_x, low ? in_y : -in_y}));
    }
    colour rim = {0.45 * tint.red, 0.55 * tint.green, 0.7 * tint.blue, tint.alpha};
    canvas_polygon(target, outer, 4, (colour){rim.red, rim.green, rim.blue, 0.2 * rim.alpha});
    for (size_t i = 0; i < 4; i++)
        canvas_polygon(target, (vec2[]){outer[i], outer[(i + 1) % 4], inner[(i + 1) % 4], inner[i]}, 4, rim);
}

bool draw_sprite(texture_cache *cache, canvas *target, const struct sprite *sprite, sprite_brush brush, error *err)
{
    const struct texture *texture = find_texture(cache, sprite, err);
    if (!texture)
        return false;
    if (!texture->cutout) {
        draw_outline(target, sprite_bounds(sprite), brush.place, brush.tint);
        return true;
    }
    affine place = affine_mul(brush.place, texture->to_bounds);
    place = brush.snap ? snapped(place) : place;
    const canvas *picture =
        brush.filter == FILTER_SMOOTH ? reduce(cache->arena, texture->cutout, &place) : &texture->cutout->picture;
    if (!picture)
        return fail_memory(err);
    canvas_draw(target, picture, place, brush.filter, brush.tint);
    return true;
}
