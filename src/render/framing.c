#include "render/framing.h"

#include "render/skeleton.h"

#define SKELETON_SIDE 512 /* for a picture with no art to take its resolution from */
#define SLACK 1e-4        /* pixels */

static double area_of(box bounds)
{
    return box_is_empty(bounds) ? 0 : (bounds.right - bounds.left) * (bounds.top - bounds.bottom);
}

static double pixel_count(const drawn_sprite *drawn)
{
    return drawn->sprite->width * drawn->sprite->height;
}

/* The scale is the part's at rest, so that a clip that grows from nothing is drawn as the rig's other clips are. */
static void measure_art(survey *seen, const struct puppet *puppet)
{
    const drawn_sprite *most = puppet->drawn;
    for (size_t i = 1; i < puppet->drawn_count; i++)
        most = pixel_count(&puppet->drawn[i]) > pixel_count(most) ? &puppet->drawn[i] : most;
    double scale = fabs(affine_determinant(puppet->rest_world[most->part]));
    box own = sprite_bounds(most->sprite);
    seen->art_density = most->sprite->pixels_per_unit / (isnormal(scale) ? sqrt(scale) : 1);
    seen->art_corner = affine_point(most->matrix, (vec2){own.left, own.top});
}

void survey_add(survey *seen, struct puppet *puppet, double time)
{
    puppet_pose(puppet, time);
    box bounds = puppet_bounds(puppet);
    seen->bounds = box_union(seen->bounds, bounds);
    seen->pose_area += area_of(bounds);
    seen->poses++;
    seen->shapes += puppet->drawn_count + (puppet->skeleton ? puppet->rig->parts.count : 0);
    seen->shape_area += puppet->skeleton ? skeleton_area(puppet) : 0;
    for (size_t i = 0; i < puppet->drawn_count; i++)
        seen->shape_area += area_of(box_transform(puppet->drawn[i].matrix, sprite_bounds(puppet->drawn[i].sprite)));
    if (puppet->drawn_count && !(seen->art_density > 0))
        measure_art(seen, puppet);
}

static box shown_box(const survey *seen, const picture_options *options)
{
    if (options->has_view)
        return (box){options->view[0], options->view[2], options->view[1], options->view[3]};
    box shown = box_is_empty(seen->bounds) ? (box){0} : seen->bounds;
    bool is_point = shown.left == shown.right && shown.bottom == shown.top;
    return is_point ? (box){shown.left - 0.5, shown.right + 0.5, shown.bottom - 0.5, shown.top + 0.5} : shown;
}

/* `*on_grid` says that the art's pixels should fall on the picture's. */
static double choose_density(const survey *seen, const picture_options *options, default_size fallback, double extent,
                             double margin, bool *on_grid)
{
    double art = seen->art_density > 0 ? seen->art_density : (SKELETON_SIDE - 2 * margin) / extent;
    *on_grid = !options->has_view && seen->art_density > 0 && !options->size;
    if (options->size)
        return fmax((double)options->size - 2 * margin, 1) / extent;
    if (options->zoom > 0)
        return art * options->zoom;
    double most = fmin((fallback.side - 2 * margin) / extent, sqrt(fallback.pose_pixels / seen->pose_area));
    *on_grid &= art <= most;
    return fmin(art, most);
}

bool choose_framing(const struct puppet *puppet, const survey *seen, const picture_options *options,
                    default_size fallback, framing *chosen, error *err)
{
    box shown = shown_box(seen, options);
    double extent = fmax(shown.right - shown.left, shown.top - shown.bottom);
    double margin = puppet->skeleton && !options->has_view ? JOINT_RADIUS : 0;
    bool on_grid;
    double density = choose_density(seen, options, fallback, extent, margin, &on_grid);
    vec2 grid = on_grid ? seen->art_corner : (vec2){shown.left, shown.top};
    double left = floor((shown.left - grid.x) * density + SLACK) - margin;
    double top = floor((grid.y - shown.top) * density + SLACK) - margin;
    double width = ceil((shown.right - grid.x) * density - SLACK) + margin - left;
    double height = ceil((grid.y - shown.bottom) * density - SLACK) + margin - top;
    affine camera = {density, 0, 0, -density, -grid.x * density - left, grid.y * density - top};
    if (!(density > 0) || !affine_is_finite(camera))
        return fail(err, ERROR_INVALID,
                    "the scene is too large or too small to draw; look for a part with an extreme "
                    "scale, or choose a 'view'");
    if (!(width <= MOST_PICTURE_SIDE && height <= MOST_PICTURE_SIDE && width * height <= (double)MOST_PICTURE_PIXELS))
        return fail(err, ERROR_TOO_LARGE,
                    "the picture would be %.15g x %.15g pixels; the most is %d a side and %zu in all: lower 'zoom' or "
                    "'size'",
                    width, height, MOST_PICTURE_SIDE, MOST_PICTURE_PIXELS);
    *chosen = (framing){(int)fmax(width, 1), (int)fmax(height, 1), density, camera};
    return true;
}

bool check_workload(const survey *seen, const framing *chosen, size_t frames, error *err)
{
    double canvas_pixels = (double)chosen->width * chosen->height;
    double shape_pixels =
        fmin(seen->shape_area * chosen->density * chosen->density, (double)seen->shapes * canvas_pixels);
    double painted = (double)frames * (canvas_pixels + shape_pixels / (double)seen->poses);
    if (painted <= MOST_PAINTED_PIXELS)
        return true;
    return fail(
        err, ERROR_TOO_LARGE,
        "drawing %zu poses at %d x %d paints about %.0f million pixels; the most is %.0f million: lower 'size', "
        "'zoom' or 'fps'",
        frames, chosen->width, chosen->height, painted / 1e6, MOST_PAINTED_PIXELS / 1e6);
}
