/* Painting on a canvas. Pixman's coordinates are 16.16 fixed point, so every shape is clipped before it gets there. */
#include "render/canvas.h"

#define CLIPPED_CORNERS (2 * MOST_CORNERS)

typedef struct {
    vec2 corners[CLIPPED_CORNERS];
    size_t count;
} polygon;

static pixman_color_t premultiplied(colour of)
{
    double alpha = clamp(of.alpha, 0, 1) * 255;
    const double channels[] = {of.red, of.green, of.blue, 1};
    uint16_t wide[4];
    for (size_t i = 0; i < 4; i++)
        wide[i] = (uint16_t)(lround(clamp(channels[i], 0, 1) * alpha) * 257);
    return (pixman_color_t){wide[0], wide[1], wide[2], wide[3]};
}

static pixman_image_t *solid(colour of)
{
    pixman_color_t value = premultiplied(of);
    return pixman_image_create_solid_fill(&value);
}

void canvas_fill(canvas *target, colour with)
{
    pixman_color_t value = premultiplied(with);
    pixman_box32_t all = {0, 0, target->width, target->height};
    target->failed |= !pixman_image_fill_boxes(PIXMAN_OP_SRC, target->image, &value, 1, &all);
}

/* Keeps what lies where dot(normal, point) <= limit. */
static polygon cut_polygon(const polygon *whole, vec2 normal, double limit)
{
    polygon kept = {.count = 0};
    for (size_t i = 0; i < whole->count && kept.count + 2 <= CLIPPED_CORNERS; i++) {
        vec2 from = whole->corners[i], to = whole->corners[(i + 1) % whole->count];
        double from_out = vec_dot(normal, from) - limit, to_out = vec_dot(normal, to) - limit;
        if (from_out <= 0)
            kept.corners[kept.count++] = from;
        if ((from_out <= 0) != (to_out <= 0))
            kept.corners[kept.count++] = vec_add(from, vec_scale(vec_sub(to, from), from_out / (from_out - to_out)));
    }
    return kept;
}

static pixman_point_fixed_t fixed_within(vec2 point, pixel_box area)
{
    return (pixman_point_fixed_t){pixman_double_to_fixed(fmin(fmax(point.x - area.x, 0), area.width)),
                                  pixman_double_to_fixed(fmin(fmax(point.y - area.y, 0), area.height))};
}

/* Shows `source`, whose origin is at the corner of `area`, through a convex shape. */
static void fill_shape(canvas *target, pixman_image_t *source, pixel_box area, const vec2 *corners, size_t count)
{
    polygon shape = {.count = count};
    memcpy(shape.corners, corners, count * sizeof *corners);
    shape = cut_polygon(&shape, (vec2){-1, 0}, -area.x);
    shape = cut_polygon(&shape, (vec2){0, -1}, -area.y);
    shape = cut_polygon(&shape, (vec2){1, 0}, area.x + area.width);
    shape = cut_polygon(&shape, (vec2){0, 1}, area.y + area.height);
    pixman_triangle_t fan[CLIPPED_CORNERS];
    int triangles = 0;
    for (size_t i = 2; i < shape.count; i++)
        fan[triangles++] =
            (pixman_triangle_t){fixed_within(shape.corners[0], area), fixed_within(shape.corners[i - 1], area),
                                fixed_within(shape.corners[i], area)};
    if (triangles)
        pixman_composite_triangles(PIXMAN_OP_OVER, source, target->image, PIXMAN_a8, 0, 0, area.x, area.y, triangles,
                                   fan);
}

void canvas_polygon(canvas *target, const vec2 *corners, size_t count, colour with)
{
    pixman_image_t *paint = solid(with);
    target->failed |= !paint;
    if (!paint)
        return;
    fill_shape(target, paint, (pixel_box){0, 0, target->width, target->height}, corners, count);
    pixman_image_unref(paint);
}

void canvas_line(canvas *target, vec2 from, vec2 to, double width, colour with)
{
    double length = vec_distance(from, to);
    if (!(length > 0 && isfinite(length)))
        return;
    vec2 side = vec_scale((vec2){from.y - to.y, to.x - from.x}, width / (2 * length));
    const vec2 corners[] = {vec_add(from, side), vec_add(to, side), vec_sub(to, side), vec_sub(from, side)};
    canvas_polygon(target, corners, COUNT(corners), with);
}

void canvas_disc(canvas *target, vec2 centre, double radius, colour with)
{
    vec2 corners[MOST_CORNERS];
    for (size_t i = 0; i < MOST_CORNERS; i++)
        corners[i] = vec_add(centre, vec_scale(direction_of(360.0 * (double)i / MOST_CORNERS), radius));
    canvas_polygon(target, corners, MOST_CORNERS, with);
}

/* A new image over the picture's pixels, or over a tinted copy, whose sampling the caller may set. */
static pixman_image_t *open_source(const canvas *picture, colour tint)
{
    if (tint.red == 1 && tint.green == 1 && tint.blue == 1 && tint.alpha == 1)
        return pixman_image_create_bits(PIXMAN_a8r8g8b8, picture->width, picture->height, picture->pixels,
                                        picture->width * 4);
    pixman_image_t *factor = solid(tint);
    if (!factor)
        return NULL;
    pixman_image_set_component_alpha(factor, true);
    pixman_image_t *copy = pixman_image_create_bits_no_clear(PIXMAN_a8r8g8b8, picture->width, picture->height, NULL, 0);
    if (copy)
        pixman_image_composite32(PIXMAN_OP_SRC, picture->image, factor, copy, 0, 0, 0, 0, 0, 0, picture->width,
                                 picture->height);
    pixman_image_unref(factor);
    return copy;
}

/* False when the matrix is past fixed point, which takes a picture far thinner than a pixel. */
static bool set_sampling(pixman_image_t *source, affine to_source, pixman_filter_t filter, pixman_repeat_t repeat)
{
    const struct pixman_f_transform exact = {
        {{to_source.a, to_source.c, to_source.tx}, {to_source.b, to_source.d, to_source.ty}, {0, 0, 1}}};
    pixman_transform_t fixed;
    pixman_image_set_repeat(source, repeat);
    return pixman_transform_from_pixman_f_transform(&fixed, &exact) && pixman_image_set_transform(source, &fixed) &&
           pixman_image_set_filter(source, filter, NULL, 0);
}

void canvas_draw(canvas *target, const canvas *picture, affine place, picture_filter filter, colour tint)
{
    double width = picture->width, height = picture->height;
    pixel_box area = canvas_cover(target, box_transform(place, (box){0, width, 0, height}));
    affine inverse;
    if (!area.width || !affine_invert(place, &inverse))
        return;
    pixman_image_t *source = open_source(picture, tint);
    target->failed |= !source;
    if (!source)
        return;
    /* Sampling fades a picture's rim over one of its pixels. Enlarged, that is a blur, so the rim is cut by shape. */
    bool cut_rim = filter == FILTER_SMOOTH && fmax(hypot(place.a, place.b), hypot(place.c, place.d)) > 1.01;
    const vec2 corners[] = {affine_origin(place), affine_point(place, (vec2){width, 0}),
                            affine_point(place, (vec2){width, height}), affine_point(place, (vec2){0, height})};
    if (set_sampling(source, affine_mul(inverse, (affine){1, 0, 0, 1, area.x, area.y}),
                     filter == FILTER_SMOOTH ? PIXMAN_FILTER_BILINEAR : PIXMAN_FILTER_NEAREST,
                     cut_rim ? PIXMAN_REPEAT_PAD : PIXMAN_REPEAT_NONE)) {
        if (cut_rim)
            fill_shape(target, source, area, corners, COUNT(corners));
        else
            pixman_image_composite32(PIXMAN_OP_OVER, source, NULL, target->image, 0, 0, 0, 0, area.x, area.y,
                                     area.width, area.height);
    }
    pixman_image_unref(source);
}

void canvas_shrink(canvas *target, const canvas *picture)
{
    pixman_image_t *source = open_source(picture, (colour){1, 1, 1, 1});
    affine stretch = {.a = (double)picture->width / target->width, .d = (double)picture->height / target->height};
    target->failed |= !source || !set_sampling(source, stretch, PIXMAN_FILTER_BILINEAR, PIXMAN_REPEAT_PAD);
    if (!source)
        return;
    pixman_image_composite32(PIXMAN_OP_SRC, source, NULL, target->image, 0, 0, 0, 0, 0, 0, target->width,
                             target->height);
    pixman_image_unref(source);
}
