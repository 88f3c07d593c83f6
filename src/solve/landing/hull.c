#include "solve/landing/hull.h"

#include "solve/landing/landing.h"

#include <stdlib.h>

/* A sprite's place in its image, in pixels from the top left. Unity's rectangles can be fractional. */
typedef struct {
    double x, y, width, height;
    size_t first_column, end_column, first_row, end_row;
} area;

/* One side of a hull, which grows down the rows. */
typedef struct {
    vec2 *points;
    size_t count;
    double turn; /* the sign that the cross product has at each of its corners */
} side;

static bool find_area(const struct sprite *sprite, const struct image *image, area *place, error *err)
{
    double width = (double)image->width, height = (double)image->height;
    *place = sprite->has_rect ? (area){sprite->rect[0], sprite->rect[1], sprite->rect[2], sprite->rect[3]}
                              : (area){0, 0, width, height};
    double right = place->x + place->width, bottom = place->y + place->height;
    if (!(place->x > -1 && place->y > -1 && right < width + 1 && bottom < height + 1))
        return fail(err, ERROR_INVALID,
                    "the sprite '%s' lies at %g, %g, %g x %g, outside its image of %zu x %zu; slice or export the "
                    "sheet again",
                    sprite_label(sprite), place->x, place->y, place->width, place->height, image->width, image->height);
    if (place->width > 0 && place->height > 0) {
        place->first_column = (size_t)clamp(floor(place->x), 0, width);
        place->end_column = (size_t)clamp(ceil(right), 0, width);
        place->first_row = (size_t)clamp(floor(place->y), 0, height);
        place->end_row = (size_t)clamp(ceil(bottom), 0, height);
    }
    return true;
}

static void extend(side *chain, size_t x, size_t y)
{
    vec2 point = {(double)x, (double)y};
    for (; chain->count >= 2; chain->count--) {
        vec2 last = chain->points[chain->count - 1];
        if (vec_cross(vec_sub(last, chain->points[chain->count - 2]), vec_sub(point, last)) * chain->turn > 0)
            break;
    }
    chain->points[chain->count++] = point;
}

/* Only the outermost opaque pixels of a row can be on the hull, and rows come sorted, so no sort is needed. */
static void trace_sides(const struct image *image, const area *place, uint8_t level, side *left, side *right)
{
    for (size_t y = place->first_row; y < place->end_row; y++) {
        const uint8_t *alpha = image->rgba + y * image->width * 4 + 3;
        size_t first = place->first_column, end = place->end_column;
        while (first < end && alpha[first * 4] <= level)
            first++;
        if (first == end)
            continue;
        while (alpha[(end - 1) * 4] <= level)
            end--;
        extend(left, first, y);
        extend(left, first, y + 1);
        extend(right, end, y);
        extend(right, end, y + 1);
    }
}

static vec2 to_units(const struct sprite *sprite, const area *place, vec2 pixel)
{
    double across = clamp((pixel.x - place->x) / place->width, 0, 1);
    double down = clamp((pixel.y - place->y) / place->height, 0, 1);
    vec2 fraction = sprite->rotated ? (vec2){down, across} : (vec2){across, 1 - down};
    return (vec2){(fraction.x - sprite->pivot.x) * sprite->width / sprite->pixels_per_unit,
                  (fraction.y - sprite->pivot.y) * sprite->height / sprite->pixels_per_unit};
}

bool opaque_hull(struct arena *arena, const struct sprite *sprite, const struct image *image, uint8_t level,
                 hull *shape, size_t *pixels_read, error *err)
{
    area place;
    if (!find_area(sprite, image, &place, err))
        return false;
    size_t rows = place.end_row - place.first_row, room = 2 * rows + 1;
    *pixels_read += rows * (place.end_column - place.first_column);

    vec2 *scratch = calloc(2 * room, sizeof *scratch);
    if (!scratch)
        return fail_memory(err);
    side left = {scratch, 0, -1}, right = {scratch + room, 0, +1};
    trace_sides(image, &place, level, &left, &right);

    shape->count = left.count + right.count;
    shape->points = arena_raw(arena, shape->count, sizeof(vec2));
    for (size_t i = 0; shape->points && i < shape->count; i++)
        shape->points[i] =
            to_units(sprite, &place, i < left.count ? left.points[i] : right.points[shape->count - 1 - i]);
    free(scratch);
    return shape->points || fail_memory(err);
}
