/* One moment as a PNG, with its onion skins. */
#include "formats/images/images.h"
#include "render/reel.h"
#include "render/render.h"

#define ONION_RATE 12     /* ghosts a second, for a clip that blends */
#define FRAMING_POSES 240 /* sampled to find what the whole clip covers */
#define KEY_SLACK 1e-6    /* so that a time shows the key that was rounded to just after it */

static const default_size still_size = {2048, INFINITY};
static const colour earlier = {1, 0.45, 0.4, 0.45}, later = {0.4, 0.7, 1, 0.45};

typedef struct {
    double time;
    colour tint;
} ghost;

typedef struct {
    struct puppet puppet;
    double time;
    moment_list keys;                   /* of a flip-book */
    ghost ghosts[2 * MOST_ONION_SKINS]; /* the faintest first */
    size_t ghost_count;
} still;

/* The time `steps` drawings away, or NAN past the end of a clip that does not loop. */
static double ghost_time(const still *picture, int64_t steps)
{
    const struct clip *clip = picture->puppet.clip;
    if (picture->puppet.flip_book) {
        int64_t count = (int64_t)picture->keys.count, shown = 0;
        while (shown + 1 < count && picture->keys.items[shown + 1].time <= picture->time)
            shown++;
        int64_t index = clip->loop ? ((shown + steps) % count + count) % count : shown + steps;
        return index >= 0 && index < count && index != shown ? picture->keys.items[index].at : NAN;
    }
    double time = picture->time + (double)steps / fmin(clip->frame_rate, ONION_RATE);
    if (clip->loop && clip->length > 0)
        return time - clip->length * floor(time / clip->length);
    return time >= 0 && time <= clip->length + 2 * KEY_SLACK ? time : NAN;
}

static void list_ghosts(still *picture, int64_t each_way)
{
    for (int64_t distance = each_way; distance > 0; distance--) {
        for (int64_t way = -1; way <= 1; way += 2) {
            ghost next = {ghost_time(picture, way * distance), way < 0 ? earlier : later};
            next.tint.alpha *= 1 - (double)(distance - 1) / (double)each_way;
            if (!isnan(next.time))
                picture->ghosts[picture->ghost_count++] = next;
        }
    }
}

/* Unless cropped, every moment of a clip gets the same framing, so that its pictures can be laid over each other. */
static survey survey_still(still *picture, bool crop)
{
    survey seen = survey_start();
    const struct clip *clip = picture->puppet.clip;
    if (clip && !crop) {
        bool by_key = picture->puppet.flip_book && picture->keys.count <= MOST_FRAMES;
        size_t count = by_key ? picture->keys.count : FRAMING_POSES;
        for (size_t i = 0; i < count; i++)
            survey_add(&seen, &picture->puppet,
                       by_key ? picture->keys.items[i].at : clip->length * (double)i / FRAMING_POSES);
        survey_add(&seen, &picture->puppet, clip->length);
    }
    survey clip_only = seen;
    survey_add(&seen, &picture->puppet, picture->time);
    for (size_t i = 0; i < picture->ghost_count; i++)
        survey_add(&seen, &picture->puppet, picture->ghosts[i].time);
    /* A moment between the samples may reach a hair further than they do, which must not change the size. */
    box a = clip_only.bounds, b = seen.bounds;
    double growth = a.left - b.left + b.right - a.right + a.bottom - b.bottom + b.top - a.top;
    if (!box_is_empty(a) && growth < 1e-3 * (a.right - a.left + a.top - a.bottom))
        seen.bounds = a;
    return seen;
}

/* Each ghost is painted whole and then faded, so that its parts do not show through each other. */
static bool paint_ghosts(still *picture, canvas *target, affine camera, error *err)
{
    canvas layer;
    if (picture->ghost_count && !canvas_create(picture->puppet.arena, target->width, target->height, &layer))
        return fail_memory(err);
    for (size_t i = 0; i < picture->ghost_count; i++) {
        canvas_fill(&layer, (colour){0});
        puppet_pose(&picture->puppet, picture->ghosts[i].time);
        if (!puppet_paint(&picture->puppet, &layer, camera, err))
            return false;
        canvas_draw(target, &layer, AFFINE_IDENTITY, FILTER_NEAREST, picture->ghosts[i].tint);
    }
    return true;
}

static bool paint_still(still *picture, const framing *frame, colour background, buffer *out, error *err)
{
    struct arena *arena = picture->puppet.arena;
    canvas target;
    struct image image;
    if (!canvas_create(arena, frame->width, frame->height, &target) ||
        !image_create(arena, frame->width, frame->height, &image))
        return fail_memory(err);
    canvas_fill(&target, background);
    if (!paint_ghosts(picture, &target, frame->camera, err))
        return false;
    puppet_pose(&picture->puppet, picture->time);
    if (!puppet_paint(&picture->puppet, &target, frame->camera, err))
        return false;
    canvas_store(&target, (pixel_box){0, 0, target.width, target.height}, &image, 0, 0);
    return image_encode_png(&image, out, err);
}

bool render_png(struct arena *arena, const scene *shown, const picture_options *options, buffer *out,
                notice_list *notices, error *err)
{
    still picture = {.time = options->time + KEY_SLACK};
    if (!check_picture_options(options, err) || !puppet_open(arena, shown, options, notices, &picture.puppet, err))
        return false;
    if (shown->clip) {
        if (picture.puppet.flip_book && !list_key_moments(arena, shown->clip, &picture.keys, err))
            return false;
        list_ghosts(&picture, options->onion);
    }
    survey seen = survey_still(&picture, options->crop);
    framing frame;
    colour background = {0};
    parse_colour(options->background, &background);
    return choose_framing(&picture.puppet, &seen, options, still_size, &frame, err) &&
           check_workload(&seen, &frame, 1 + picture.ghost_count, err) &&
           paint_still(&picture, &frame, background, out, err);
}
