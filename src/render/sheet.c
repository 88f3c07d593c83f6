/* An animation as a sprite sheet, with JSON in the shape that Aseprite writes. Beside Aseprite's members it has the
 * `anchor` and `animations` that Pixi reads. Frames are named "0", "1" and so on, as Phaser needs for tags. */
#include "codec/writer.h"
#include "formats/images/images.h"
#include "render/atlas.h"
#include "render/reel.h"
#include "render/render.h"
#include "render/zip.h"

#include <stdio.h>

#define MOST_UNPACKED_PIXELS 200e6

/* Packed, this many pixels fit the 4096 x 4096 texture that every engine takes. */
static const default_size sheet_size = {4096, 11e6};

typedef struct {
    double time;
    pixel_box kept; /* on the untrimmed frame; no width when the frame is empty */
    size_t cell;
} sheet_frame;

typedef struct {
    struct reel reel;
    atlas packer;
    canvas now;
    sheet_frame *frames;
    size_t count;
    double length;
    const char *name, *image_name;
    struct image packed;
} sheet;

static bool draw_frame(sheet *made, moment when, sheet_frame *frame, error *err)
{
    canvas_fill(&made->now, made->reel.background);
    puppet_pose(&made->reel.puppet, when.at);
    if (!puppet_paint(&made->reel.puppet, &made->now, made->reel.framing.camera, err))
        return false;
    *frame = (sheet_frame){when.time, canvas_trim(&made->now, 1)};
    return atlas_add(&made->packer, &made->now, frame->kept.width ? frame->kept : (pixel_box){0, 0, 1, 1}, &frame->cell,
                     err);
}

/* A clip that does not loop comes to rest on its end. Where that is a new picture, it is one more frame. */
static bool add_resting_frame(sheet *made, error *err)
{
    const sheet_frame *last = &made->frames[made->count - 1];
    sheet_frame *rest = &made->frames[made->count];
    if (!draw_frame(made, made->reel.end, rest, err))
        return false;
    if (rest->cell != last->cell || rest->kept.x != last->kept.x || rest->kept.y != last->kept.y) {
        made->length += rest->time - last->time;
        made->count++;
    }
    return true;
}

static bool draw_frames(sheet *made, const picture_options *options, error *err)
{
    const struct reel *reel = &made->reel;
    made->frames = arena_array(reel->puppet.arena, reel->frames.count + 1, sizeof *made->frames);
    if (!made->frames || !canvas_create(reel->puppet.arena, reel->framing.width, reel->framing.height, &made->now))
        return fail_memory(err);
    for (made->count = 0; made->count < reel->frames.count; made->count++) {
        if (!draw_frame(made, reel->frames.items[made->count], &made->frames[made->count], err))
            return false;
        report_progress(options, made->count + 1, reel->frames.count);
    }
    made->length = reel->length;
    return reel->loop || add_resting_frame(made, err);
}

static void write_size(writer *json, const char *name, int64_t width, int64_t height)
{
    open_object(json, name);
    write_integer(json, "w", width);
    write_integer(json, "h", height);
    close_object(json);
}

static void write_box(writer *json, const char *name, pixel_box area)
{
    open_object(json, name);
    write_integer(json, "x", area.x);
    write_integer(json, "y", area.y);
    write_integer(json, "w", area.width);
    write_integer(json, "h", area.height);
    close_object(json);
}

static void write_point(writer *json, const char *name, double x, double y)
{
    open_object(json, name);
    write_number(json, "x", x);
    write_number(json, "y", y);
    close_object(json);
}

typedef struct {
    char text[24];
} frame_name;

static frame_name name_of(size_t index)
{
    frame_name name;
    (void)snprintf(name.text, sizeof name.text, "%zu", index);
    return name;
}

static void write_frame(writer *json, const sheet *made, size_t index)
{
    const sheet_frame *frame = &made->frames[index];
    const atlas_cell *cell = &made->packer.cells.items[frame->cell];
    const framing *whole = &made->reel.framing;
    int width = cell->picture.width, height = cell->picture.height;
    double end = index + 1 < made->count ? frame[1].time : made->length;
    open_object(json, name_of(index).text);
    write_box(json, "frame", (pixel_box){cell->x, cell->y, width, height});
    write_flag(json, "rotated", false);
    write_flag(json, "trimmed", width != whole->width || height != whole->height);
    write_box(json, "spriteSourceSize", (pixel_box){frame->kept.x, frame->kept.y, width, height});
    write_size(json, "sourceSize", whole->width, whole->height);
    write_point(json, "anchor", whole->camera.tx / whole->width, whole->camera.ty / whole->height);
    /* Rounding the times rather than the durations keeps every frame within half a millisecond of its own. */
    write_number(json, "duration", fmax(round(end * 1000) - round(frame->time * 1000), 1));
    if (!frame->kept.width)
        write_flag(json, "empty", true);
    close_object(json);
}

static void write_tag(writer *json, const sheet *made)
{
    open_array(json, "frameTags");
    open_object(json, NULL);
    write_text(json, "name", made->name);
    write_integer(json, "from", 0);
    write_integer(json, "to", (int64_t)made->count - 1);
    write_text(json, "direction", "forward");
    write_optional_text(json, "repeat", made->reel.loop ? NULL : "1");
    close_object(json);
    close_array(json);
}

/* Aseprite has no pivot but a slice's, which is in whole pixels. */
static void write_origin_slice(writer *json, const framing *whole)
{
    open_array(json, "slices");
    open_object(json, NULL);
    write_text(json, "name", "origin");
    open_array(json, "keys");
    open_object(json, NULL);
    write_integer(json, "frame", 0);
    write_box(json, "bounds", (pixel_box){0, 0, whole->width, whole->height});
    write_point(json, "pivot", round(whole->camera.tx), round(whole->camera.ty));
    close_object(json);
    close_array(json);
    close_object(json);
    close_array(json);
}

static void write_events(writer *json, const struct clip *clip)
{
    open_array(json, "events");
    for (size_t i = 0; i < clip->events.count; i++) {
        open_object(json, NULL);
        write_number(json, "time", clip->events.items[i].time);
        write_text(json, "name", clip->events.items[i].name);
        close_object(json);
    }
    close_array(json);
}

static void write_description(const sheet *made, buffer *out)
{
    writer json = {out};
    open_object(&json, NULL);
    open_object(&json, "frames");
    for (size_t i = 0; i < made->count; i++)
        write_frame(&json, made, i);
    close_object(&json);
    open_object(&json, "animations");
    open_array(&json, made->name);
    for (size_t i = 0; i < made->count; i++)
        write_text(&json, NULL, name_of(i).text);
    close_array(&json);
    close_object(&json);
    open_object(&json, "meta");
    write_text(&json, "app", "splitpin");
    write_text(&json, "image", made->image_name);
    write_text(&json, "format", "RGBA8888");
    write_size(&json, "size", (int64_t)made->packed.width, (int64_t)made->packed.height);
    write_text(&json, "scale", "1");
    write_number(&json, "pixelsPerUnit", made->reel.framing.density);
    write_tag(&json, made);
    write_origin_slice(&json, &made->reel.framing);
    write_events(&json, made->reel.puppet.clip);
    close_object(&json);
    close_object(&json);
    buffer_char(out, '\n');
}

static bool write_files(struct arena *arena, sheet *made, buffer *out, error *err)
{
    const char *json_name = arena_format(arena, "%s.json", made->name);
    made->image_name = arena_format(arena, "%s.png", made->name);
    if (!json_name || !made->image_name)
        return fail_memory(err);
    buffer png = {0}, json = {0};
    write_description(made, &json);
    bool written = (!json.failed || fail_memory(err)) && image_encode_png(&made->packed, &png, err);
    const memory_file files[] = {{made->image_name, buffer_bytes(&png)}, {json_name, buffer_bytes(&json)}};
    written = written && write_zip(files, COUNT(files), out, err);
    buffer_free(&png);
    buffer_free(&json);
    return written;
}

/* Trimming and repeats are known only after drawing, so this refuses what they could hardly make fit. */
static bool check_sheet_size(const struct reel *reel, const picture_options *options, error *err)
{
    const framing *whole = &reel->framing;
    double all = (double)reel->frames.count * whole->width * whole->height;
    double pixels = options->background ? all : fmin(all, reel->seen.pose_area * whole->density * whole->density);
    return pixels <= MOST_UNPACKED_PIXELS ||
           fail(err, ERROR_TOO_LARGE,
                "the frames have %.0f million pixels before packing; the most is %.0f million: lower 'size', 'zoom' or "
                "'fps'",
                pixels / 1e6, MOST_UNPACKED_PIXELS / 1e6);
}

/* A sheet goes into a game, so its user should know when it is coarser than the art. */
static bool note_shrinking(const struct reel *reel, const picture_options *options, error *err)
{
    double zoom = reel->framing.density / reel->seen.art_density;
    if (options->zoom > 0 || options->size || !(zoom < 0.999))
        return true;
    return notice_add(reel->puppet.arena, reel->puppet.notices, "sheet-shrunk",
                      "the frames are drawn at %.2g of the art's resolution, to fit one 4096 x 4096 texture; choose "
                      "with 'zoom' or 'size'",
                      zoom) ||
           fail_memory(err);
}

bool render_sheet(struct arena *arena, const scene *shown, const picture_options *options, buffer *out,
                  notice_list *notices, error *err)
{
    sheet made = {.packer = {arena}, .name = shown->name};
    return reel_open(arena, shown, options, sheet_size, notices, &made.reel, err) &&
           check_sheet_size(&made.reel, options, err) && note_shrinking(&made.reel, options, err) &&
           draw_frames(&made, options, err) && atlas_pack(&made.packer, &made.packed, err) &&
           write_files(arena, &made, out, err);
}
