#include "formats/sheets/json_frames.h"

#include "base/bounds.h"
#include "formats/sheets/picture.h"

#define ORDINARY_PADDING 2 /* pixels */

bool read_json_point(struct arena *arena, const json_t *object, vec2 *point, error *err)
{
    const field fields[] = {
        {"x", FIELD_NUMBER, &point->x, .required = true},
        {"y", FIELD_NUMBER, &point->y, .required = true},
    };
    return pick_fields(arena, object, fields, COUNT(fields), err);
}

static bool read_size(struct arena *arena, const json_t *object, vec2 *size, error *err)
{
    const field fields[] = {
        {"w", FIELD_NUMBER, &size->x, .required = true, .not_negative = true},
        {"h", FIELD_NUMBER, &size->y, .required = true, .not_negative = true},
    };
    return pick_fields(arena, object, fields, COUNT(fields), err);
}

bool read_json_box(struct arena *arena, const json_t *object, vec2 *corner, vec2 *size, error *err)
{
    return read_json_point(arena, object, corner, err) && read_size(arena, object, size, err);
}

/* Some exporters give a frame with no pixels the offset -1 or -2 as an unsigned number. */
static bool has_wrapped_offset(const json_t *kept)
{
    return fabs(json_number_value(json_object_get(kept, "x"))) > MOST_COORDINATE ||
           fabs(json_number_value(json_object_get(kept, "y"))) > MOST_COORDINATE;
}

/* Settles a frame whose area in the picture is not the size of its kept box. */
static bool reconcile(struct arena *arena, sheet_frame *frame, vec2 kept_size)
{
    vec2 extra = vec_sub(frame->size, kept_size);
    bool even_border = extra.x == extra.y && fmod(extra.x, 2) == 0;
    if (even_border && extra.x >= 0) { /* Aseprite's inner padding, which the area includes */
        frame->corner = vec_add(frame->corner, vec_scale(extra, 0.5));
        frame->size = kept_size;
        return true;
    }
    double allowed = even_border ? 2 * ORDINARY_PADDING : ORDINARY_PADDING;
    if (fabs(extra.x) <= allowed && fabs(extra.y) <= allowed)
        return true;
    frame->warning.code = "trim-mismatch";
    frame->warning.message = arena_format(arena,
                                          "frame '%s' is %g x %g pixels but its kept box (spriteSourceSize) is "
                                          "%g x %g, so its place may be off; export the sheet again",
                                          frame->name, frame->size.x, frame->size.y, kept_size.x, kept_size.y);
    return frame->warning.message != NULL;
}

typedef struct {
    const json_t *area, *kept, *canvas, *pivot, *anchor;
    bool empty; /* our own sheets say so, since other loaders refuse a frame of no size */
} frame_members;

static bool place_frame(struct arena *arena, const frame_members *given, sheet_frame *frame, error *err)
{
    if (given->empty || has_wrapped_offset(given->kept))
        return true;
    if (!read_json_box(arena, given->area, &frame->corner, &frame->size, err))
        return fail_within(err, "frame");
    if (frame->corner.x < 0 || frame->corner.y < 0)
        return fail_at(err, "frame", ERROR_INVALID, "it starts outside the picture");
    vec2 kept_size = frame->size;
    if (given->kept && !read_json_box(arena, given->kept, &frame->offset, &kept_size, err))
        return fail_within(err, "spriteSourceSize");
    frame->canvas = vec_add(frame->offset, kept_size);
    if (given->canvas && !read_size(arena, given->canvas, &frame->canvas, err))
        return fail_within(err, "sourceSize");

    frame->has_pivot = given->pivot || given->anchor;
    if (frame->has_pivot && !read_json_point(arena, given->pivot ? given->pivot : given->anchor, &frame->pivot, err))
        return fail_within(err, given->pivot ? "pivot" : "anchor");
    frame->pivot = (vec2){frame->pivot.x * frame->canvas.x, frame->pivot.y * frame->canvas.y};

    frame->shown = frame->size.x > 0 && frame->size.y > 0 && kept_size.x > 0 && kept_size.y > 0;
    return !frame->shown || reconcile(arena, frame, kept_size) || fail_memory(err);
}

static bool read_frame(struct arena *arena, const json_t *json, sheet_frame *frame, error *err)
{
    frame_members given = {0};
    const char *filename = "";
    const field fields[] = {
        {"filename", FIELD_TEXT, &filename},
        {"frame", FIELD_OBJECT, &given.area, .required = true},
        {"rotated", FIELD_FLAG, &frame->rotated},
        {"empty", FIELD_FLAG, &given.empty},
        {"spriteSourceSize", FIELD_OBJECT, &given.kept},
        {"sourceSize", FIELD_OBJECT, &given.canvas},
        {"pivot", FIELD_OBJECT, &given.pivot},
        {"anchor", FIELD_OBJECT, &given.anchor},
        {"duration", FIELD_NUMBER, &frame->milliseconds, &frame->timed, .not_negative = true},
    };
    if (!pick_fields(arena, json, fields, COUNT(fields), err))
        return false;
    if (!frame->name)
        frame->name = filename;
    return place_frame(arena, &given, frame, err);
}

static bool add_frame(struct flipbook *book, const json_t *json, const char *name, const char *image, error *err)
{
    sheet_frame *frame = list_add(book->arena, &book->frames);
    if (!frame)
        return fail_memory(err);
    *frame = (sheet_frame){.name = name, .image = image, .packed = true};
    return read_frame(book->arena, json, frame, err);
}

bool read_json_frames(struct flipbook *book, const struct source *source, const json_t *frames, const char *image_name,
                      error *err)
{
    if (!json_is_object(frames) && !json_is_array(frames))
        return fail(err, ERROR_INVALID, "it must be an object or an array of frames");
    const char *image = find_picture(book->arena, source, book->file.source, image_name);
    if (!image)
        return fail_memory(err);

    const char *name;
    const json_t *member;
    each_member (frames, name, member)
        if (!add_frame(book, member, name, image, err))
            return fail_within(err, name);
    for (size_t i = 0; i < json_array_size(frames); i++)
        if (!add_frame(book, json_array_get(frames, i), NULL, image, err))
            return fail_within_index(err, i);
    return true;
}
