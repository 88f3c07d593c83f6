/* An animation as a GIF. Its clock ticks in hundredths of a second, and each frame starts at the tick nearest its time,
 * so rounding never adds up. */
#include "render/palette.h"
#include "render/reel.h"
#include "render/render.h"

#include <gif_lib.h>

#define MOST_GIF_SECONDS 600 /* a delay is 16 bits */
#define LEAST_DELAY 2        /* browsers stretch a shorter one to a tenth of a second */

static const default_size gif_size = {640, INFINITY};

typedef struct {
    GifFileType *file;
    buffer *out;
    struct reel reel;
    canvas now, before;
    uint8_t *indices;
    struct palette *palette;
    bool started;
    bool local_palette; /* the palette is no longer the file's global one */
    size_t delay_at;    /* where in `out` the last frame's delay is */
    long last_start;
} gif_writer;

typedef struct {
    double at;
    long start; /* ticks */
} gif_frame;

static int write_bytes(GifFileType *file, const GifByteType *data, int size)
{
    buffer *out = file->UserData;
    buffer_add(out, data, (size_t)size);
    return out->failed ? 0 : size;
}

static bool is_opaque(const gif_writer *gif)
{
    return gif->reel.background.alpha * 255 >= LEAST_ALPHA;
}

static ColorMapObject colour_map(const struct palette *palette, GifColorType colours[256])
{
    for (size_t i = 0; i < 256; i++) {
        uint32_t rgb = palette_colour(palette, i);
        colours[i] = (GifColorType){(GifByteType)(rgb >> 16), (GifByteType)(rgb >> 8), (GifByteType)rgb};
    }
    return (ColorMapObject){.ColorCount = 256, .BitsPerPixel = 8, .Colors = colours};
}

static bool write_head(gif_writer *gif, const ColorMapObject *colours)
{
    static const GifByteType for_ever[] = {1, 0, 0};
    static const char application[] = "NETSCAPE2.0";
    GifFileType *file = gif->file;
    EGifSetGifVersion(file, true);
    if (!EGifPutScreenDesc(file, gif->now.width, gif->now.height, 8, CLEAR_INDEX, colours))
        return false;
    return !gif->reel.loop || (EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE) &&
                               EGifPutExtensionBlock(file, sizeof application - 1, application) &&
                               EGifPutExtensionBlock(file, sizeof for_ever, for_ever) && EGifPutExtensionTrailer(file));
}

/* A frame's delay is known only when a different picture follows it. */
static void end_last_frame(gif_writer *gif, long now)
{
    long delay = now - gif->last_start;
    gif->out->data[gif->delay_at] = (char)(delay & 255);
    gif->out->data[gif->delay_at + 1] = (char)(delay >> 8);
}

static bool write_control(gif_writer *gif, long start)
{
    if (gif->started)
        end_last_frame(gif, start);
    const GraphicsControlBlock control = {.DisposalMode = is_opaque(gif) ? DISPOSE_DO_NOT : DISPOSE_BACKGROUND,
                                          .TransparentColor = is_opaque(gif) ? NO_TRANSPARENT_COLOR : CLEAR_INDEX};
    GifByteType block[4];
    gif->delay_at = gif->out->size + 4; /* past the introducer, the label, the size and the flags */
    gif->last_start = start;
    gif->started = true;
    return EGifPutExtension(gif->file, GRAPHICS_EXT_FUNC_CODE, (int)EGifGCBToExtension(&control, block), block);
}

static bool write_picture(gif_writer *gif, pixel_box area, long start)
{
    if (!gif->started || !palette_reuse(gif->palette, &gif->now, area, gif->indices)) {
        palette_choose(gif->palette, &gif->now, area, gif->indices);
        gif->local_palette = gif->started;
    }
    GifColorType colours[256];
    ColorMapObject map = colour_map(gif->palette, colours);
    /* Some versions of giflib lose the last frame's colour table instead of freeing it. */
    GifFreeMapObject(gif->file->Image.ColorMap);
    gif->file->Image.ColorMap = NULL;
    return (gif->started || write_head(gif, &map)) && write_control(gif, start) &&
           EGifPutImageDesc(gif->file, area.x, area.y, area.width, area.height, false,
                            gif->local_palette ? &map : NULL) &&
           EGifPutLine(gif->file, gif->indices, area.width * area.height);
}

/* On an opaque ground a frame is what changed; on a clear one, which is wiped each time, it is what shows. */
static pixel_box area_to_write(const gif_writer *gif, pixel_box changed)
{
    if (!gif->started)
        return (pixel_box){0, 0, gif->now.width, gif->now.height};
    pixel_box area = is_opaque(gif) ? changed : canvas_trim(&gif->now, LEAST_ALPHA);
    return area.width ? area : (pixel_box){0, 0, 1, 1};
}

static bool write_frame(gif_writer *gif, gif_frame frame, error *err)
{
    canvas reused = gif->before;
    gif->before = gif->now;
    gif->now = reused;
    canvas_fill(&gif->now, gif->reel.background);
    puppet_pose(&gif->reel.puppet, frame.at);
    if (!puppet_paint(&gif->reel.puppet, &gif->now, gif->reel.framing.camera, err))
        return false;
    pixel_box changed = canvas_difference(&gif->now, &gif->before);
    if (gif->started && !changed.width)
        return true;
    return write_picture(gif, area_to_write(gif, changed), frame.start) || fail_memory(err);
}

/* Leaves out the frames that would be too short to show, and gives the count of the rest. A GIF that does not loop
 * stays on its last frame, so that one is the clip's end. */
static size_t schedule(const struct reel *reel, long end, gif_frame *frames)
{
    size_t count = 0;
    long latest = end - (reel->loop ? LEAST_DELAY : 2 * LEAST_DELAY);
    for (size_t i = 0; i < reel->frames.count; i++) {
        gif_frame next = {reel->frames.items[i].at, lround(reel->frames.items[i].time * 100)};
        bool is_held =
            i + 1 == reel->frames.count || lround(reel->frames.items[i + 1].time * 100) - next.start > LEAST_DELAY;
        if (count && is_held && next.start < frames[count - 1].start + LEAST_DELAY)
            next.start = frames[count - 1].start + LEAST_DELAY;
        if (!count || (next.start >= frames[count - 1].start + LEAST_DELAY && next.start <= latest))
            frames[count++] = next;
    }
    if (!reel->loop && latest >= 0)
        frames[count++] = (gif_frame){reel->end.at, end - LEAST_DELAY};
    else if (!reel->loop)
        frames[0].at = reel->end.at;
    return count;
}

static bool write_frames(gif_writer *gif, const picture_options *options, error *err)
{
    long end = lround(fmax(gif->reel.length * 100, LEAST_DELAY));
    gif_frame *frames = arena_array(gif->reel.puppet.arena, gif->reel.frames.count + 1, sizeof *frames);
    if (!frames)
        return fail_memory(err);
    size_t count = schedule(&gif->reel, end, frames);
    for (size_t i = 0; i < count; i++) {
        if (!write_frame(gif, frames[i], err))
            return false;
        report_progress(options, i + 1, count);
    }
    end_last_frame(gif, end);
    return true;
}

bool render_gif(struct arena *arena, const scene *shown, const picture_options *options, buffer *out,
                notice_list *notices, error *err)
{
    gif_writer gif = {.out = out};
    if (!reel_open(arena, shown, options, gif_size, notices, &gif.reel, err))
        return false;
    if (gif.reel.length > MOST_GIF_SECONDS)
        return fail(err, ERROR_TOO_LARGE, "the clip lasts %g seconds; a GIF may last at most %d", gif.reel.length,
                    MOST_GIF_SECONDS);
    int width = gif.reel.framing.width, height = gif.reel.framing.height, code = 0;
    gif.indices = arena_raw(arena, (size_t)width, (size_t)height);
    gif.palette = palette_create(arena);
    if (!gif.indices || !gif.palette || !canvas_create(arena, width, height, &gif.now) ||
        !canvas_create(arena, width, height, &gif.before))
        return fail_memory(err);
    gif.file = EGifOpen(out, write_bytes, &code);
    if (!gif.file)
        return fail_memory(err);
    bool written = write_frames(&gif, options, err);
    EGifCloseFile(gif.file, &code);
    return written && (!out->failed || fail_memory(err));
}
