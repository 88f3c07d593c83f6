/* A canvas's memory and its pixels; drawing.c paints on it. */
#include "render/canvas.h"

#define GRID_SLACK 1e-6 /* an edge this near a pixel's border does not reach into the next pixel */

static void release_image(void *image)
{
    pixman_image_unref(image);
}

bool canvas_create(struct arena *arena, int width, int height, canvas *made)
{
    *made = (canvas){width, height, arena_array(arena, (size_t)width * (size_t)height, sizeof(uint32_t))};
    if (!made->pixels)
        return false;
    made->image = pixman_image_create_bits(PIXMAN_a8r8g8b8, width, height, made->pixels, width * 4);
    return made->image && arena_defer(arena, release_image, made->image);
}

bool image_create(struct arena *arena, int width, int height, struct image *made)
{
    *made = (struct image){(size_t)width, (size_t)height, arena_array(arena, (size_t)width * (size_t)height, 4)};
    return made->rgba != NULL;
}

pixel_box canvas_cover(const canvas *target, box area)
{
    if (box_is_empty(area))
        return (pixel_box){0};
    int left = (int)clamp(floor(area.left + GRID_SLACK), 0, target->width);
    int right = (int)clamp(ceil(area.right - GRID_SLACK), 0, target->width);
    int top = (int)clamp(floor(area.bottom + GRID_SLACK), 0, target->height);
    int bottom = (int)clamp(ceil(area.top - GRID_SLACK), 0, target->height);
    return left < right && top < bottom ? (pixel_box){left, top, right - left, bottom - top} : (pixel_box){0};
}

/* Grows a box downwards to hold columns `first` to `end` of row `y`. */
static pixel_box add_row(pixel_box area, int y, int first, int end)
{
    if (first == end)
        return area;
    if (!area.width)
        return (pixel_box){first, y, end - first, 1};
    int left = first < area.x ? first : area.x, right = end > area.x + area.width ? end : area.x + area.width;
    return (pixel_box){left, area.y, right - left, y + 1 - area.y};
}

pixel_box canvas_trim(const canvas *source, uint32_t least)
{
    pixel_box kept = {0};
    for (int y = 0; y < source->height; y++) {
        const uint32_t *row = canvas_row(source, y);
        int first = 0, end = source->width;
        while (first < end && row[first] >> 24 < least)
            first++;
        while (first < end && row[end - 1] >> 24 < least)
            end--;
        kept = add_row(kept, y, first, end);
    }
    return kept;
}

pixel_box canvas_difference(const canvas *a, const canvas *b)
{
    pixel_box changed = {0};
    for (int y = 0; y < a->height; y++) {
        const uint32_t *one = canvas_row(a, y), *other = canvas_row(b, y);
        if (memcmp(one, other, (size_t)a->width * sizeof *one) == 0)
            continue;
        int first = 0, end = a->width;
        while (one[first] == other[first])
            first++;
        while (one[end - 1] == other[end - 1])
            end--;
        changed = add_row(changed, y, first, end);
    }
    return changed;
}

static uint32_t premultiply(const uint8_t rgba[4])
{
    uint32_t alpha = rgba[3], pixel = alpha;
    for (int i = 0; i < 3; i++)
        pixel = pixel << 8 | (rgba[i] * alpha + 127) / 255;
    return pixel;
}

void canvas_load(canvas *target, const struct image *source, pixel_box area)
{
    uint32_t *to = target->pixels;
    for (int y = 0; y < area.height; y++) {
        const uint8_t *from = source->rgba + ((size_t)(area.y + y) * source->width + (size_t)area.x) * 4;
        for (int x = 0; x < area.width; x++, from += 4)
            *to++ = premultiply(from);
    }
}

void canvas_store(const canvas *source, pixel_box area, struct image *target, int x, int y)
{
    for (int row = 0; row < area.height; row++) {
        const uint32_t *from = canvas_row(source, area.y + row) + area.x;
        uint8_t *to = target->rgba + ((size_t)(y + row) * target->width + (size_t)x) * 4;
        for (int column = 0; column < area.width; column++, to += 4) {
            uint32_t pixel = unpremultiply(from[column]);
            to[0] = (uint8_t)(pixel >> 16);
            to[1] = (uint8_t)(pixel >> 8);
            to[2] = (uint8_t)pixel;
            to[3] = (uint8_t)(pixel >> 24);
        }
    }
}
