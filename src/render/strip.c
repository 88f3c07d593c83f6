#include "render/strip.h"

#include "formats/images/images.h"
#include "render/framing.h"

#define MARGIN 6
#define KEY_SLACK 1e-6

static framing fit_cell(const survey *seen, strip_layout layout)
{
    box shown = box_is_empty(seen->bounds) ? (box){0} : seen->bounds;
    double density = fmin((layout.cell_width - 2 * MARGIN) / (shown.right - shown.left),
                          (layout.cell_height - 2 * MARGIN) / (shown.top - shown.bottom));
    density = isfinite(density) ? density : 1;
    affine camera = {density,
                     0,
                     0,
                     -density,
                     (layout.cell_width - (shown.left + shown.right) * density) / 2,
                     (layout.cell_height + (shown.bottom + shown.top) * density) / 2};
    return (framing){layout.cell_width, layout.cell_height, density, camera};
}

bool render_strip(struct arena *arena, const scene *shown, strip_layout layout, buffer *out, error *err)
{
    struct puppet puppet;
    notice_list unused = {0};
    if (!puppet_open(arena, shown, &(picture_options){0}, &unused, &puppet, err))
        return false;
    survey seen = survey_start();
    for (size_t i = 0; i < layout.count; i++)
        survey_add(&seen, &puppet, layout.times[i] + KEY_SLACK);
    framing frame = fit_cell(&seen, layout);
    if (!check_workload(&seen, &frame, layout.count, err))
        return false;
    /* Art that small is pixel art. */
    puppet.filter = frame.density > 2 * seen.art_density ? FILTER_NEAREST : FILTER_SMOOTH;
    canvas cell;
    struct image strip;
    if (!canvas_create(arena, frame.width, frame.height, &cell) ||
        !image_create(arena, frame.width * (int)layout.count, frame.height, &strip))
        return fail_memory(err);
    for (size_t i = 0; i < layout.count; i++) {
        canvas_fill(&cell, (colour){0});
        puppet_pose(&puppet, layout.times[i] + KEY_SLACK);
        if (!puppet_paint(&puppet, &cell, frame.camera, err))
            return false;
        canvas_store(&cell, (pixel_box){0, 0, cell.width, cell.height}, &strip, cell.width * (int)i, 0);
    }
    return image_encode_png(&strip, out, err);
}
