#include "solve/landing/gauge.h"

static bool note_dangling(struct gauge *gauge, const char *id, const char *path)
{
    if (text_map_get(&gauge->dangling, id) != NOT_FOUND)
        return true;
    if (!text_map_put(gauge->arena, &gauge->dangling, id, 0))
        return false;
    if (gauge->dangling.count <= MOST_DANGLING_WARNINGS)
        return notice_add(gauge->arena, gauge->warnings, CODE_DANGLING,
                          "the sprite '%s' on '%s' does not exist, and counts as null", id, path_label(path));
    return gauge->dangling.count > MOST_DANGLING_WARNINGS + 1 ||
           notice_add(gauge->arena, gauge->warnings, CODE_DANGLING, "further sprites do not exist either");
}

bool gauge_look_up(struct gauge *gauge, const char *id, const char *path, const struct sprite **sprite, error *err)
{
    const sprite_table *table = &gauge->subject->clip->sprites;
    *sprite = sprite_table_find(table, id);
    if (*sprite)
        gauge->next = (size_t)(*sprite - table->list.items) + 1;
    else
        *sprite = find_sprite(NULL, gauge->subject->rig, id);
    gauge->resolved += *sprite != NULL;
    return *sprite || !id || note_dangling(gauge, id, path) || fail_memory(err);
}

static const struct image *load_image(const struct gauge *gauge, const struct sprite *sprite, error *err)
{
    const image_source *images = gauge->subject->images;
    if (!sprite->image || !images) {
        error_set(err, ERROR_INVALID, "the sprite '%s' has no image, so no pixels; give it one, or use measure=bounds",
                  sprite_label(sprite));
        return NULL;
    }
    const struct image *image = images->load(images->context, sprite->image, err);
    /* The request was readable and its clip was found, whatever is wrong with the image. */
    if (!image && (err->kind == ERROR_NOT_FOUND || err->kind == ERROR_UNREADABLE || err->kind == ERROR_INVALID))
        error_set(err, ERROR_INVALID, "the pixels of the sprite '%s' are missing: %s", sprite_label(sprite),
                  err->message);
    return image;
}

static box box_of_hull(const hull *shape, affine matrix)
{
    box bounds = BOX_EMPTY;
    for (size_t i = 0; i < shape->count; i++) {
        vec2 point = affine_point(matrix, shape->points[i]);
        bounds = (box){fmin(bounds.left, point.x), fmax(bounds.right, point.x), fmin(bounds.bottom, point.y),
                       fmax(bounds.top, point.y)};
    }
    return bounds;
}

static bool trace_outline(struct gauge *gauge, const struct sprite *sprite, outline *traced, error *err)
{
    if (gauge->pixels_read > MOST_MEASURED_PIXELS)
        return fail(err, ERROR_TOO_LARGE, "the sprites hold more than %zu pixels; narrow the query with path",
                    MOST_MEASURED_PIXELS);
    const struct image *image = load_image(gauge, sprite, err);
    uint8_t level = (uint8_t)(gauge->alpha < 1 ? gauge->alpha * 255 : gauge->alpha);
    if (!image || !opaque_hull(gauge->arena, sprite, image, level, &traced->shape, &gauge->pixels_read, err))
        return false;
    traced->bounds = box_of_hull(&traced->shape, AFFINE_IDENTITY);
    return true;
}

static const outline *outline_of(struct gauge *gauge, const struct sprite *sprite, error *err)
{
    size_t known = text_map_get(&gauge->by_id, sprite->id);
    if (known != NOT_FOUND)
        return &gauge->outlines.items[known];
    outline *traced = list_add(gauge->arena, &gauge->outlines);
    if (!traced || !text_map_put(gauge->arena, &gauge->by_id, sprite->id, gauge->outlines.count - 1)) {
        (void)fail_memory(err);
        return NULL;
    }
    return trace_outline(gauge, sprite, traced, err) ? traced : NULL;
}

bool gauge_box(struct gauge *gauge, const struct sprite *sprite, const affine *matrix, box *bounds, error *err)
{
    *bounds = BOX_EMPTY;
    if (!sprite)
        return true;
    if (sprite->unreadable)
        return fail(err, ERROR_INVALID, "the sprite '%s' cannot be measured: %s", sprite_label(sprite),
                    sprite->unreadable);
    if (gauge->measure == MEASURE_BOUNDS) {
        box own = finite_or_empty(sprite_bounds(sprite));
        *bounds = matrix && !box_is_empty(own) ? finite_or_empty(box_transform(*matrix, own)) : own;
        return true;
    }
    const outline *traced = outline_of(gauge, sprite, err);
    if (traced)
        *bounds = finite_or_empty(matrix ? box_of_hull(&traced->shape, *matrix) : traced->bounds);
    return traced != NULL;
}
