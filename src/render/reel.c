#include "render/reel.h"

#include <stdlib.h>

#define SAME_MOMENT 1e-4 /* seconds; keys this close are one frame */

static int compare_moments(const void *a, const void *b)
{
    double first = ((const moment *)a)->time, second = ((const moment *)b)->time;
    return (first > second) - (first < second);
}

bool list_key_moments(struct arena *arena, const struct clip *clip, moment_list *moments, error *err)
{
    moment *all = arena_array(arena, clip->key_count + 1, sizeof *all);
    if (!all)
        return fail_memory(err);
    size_t count = 1;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const struct track *track = &clip->tracks.items[i];
        for (size_t k = 0; k < track->keys.count; k++) {
            double time = track->keys.items[k].time;
            if (time > 0 && time < clip->length - SAME_MOMENT)
                all[count++] = (moment){time, time};
        }
    }
    qsort(all, count, sizeof *all, compare_moments);
    *moments = (moment_list){all, 1};
    for (size_t i = 1; i < count; i++) {
        moment *last = &all[moments->count - 1];
        if (all[i].time - last->time < SAME_MOMENT)
            last->at = all[i].at;
        else
            all[moments->count++] = all[i];
    }
    return true;
}

static bool check_frame_count(const struct puppet *puppet, double count, error *err)
{
    size_t each = puppet->rig->parts.count + puppet->clip->tracks.count;
    if (count > MOST_FRAMES)
        return fail(err, ERROR_TOO_LARGE, "the animation would have %.15g frames; the most is %d: give a lower 'fps'",
                    count, MOST_FRAMES);
    return count * (double)each <= MOST_POSED_PARTS ||
           fail(err, ERROR_TOO_LARGE,
                "%.0f frames of %zu parts and tracks are more than %.0f in all: give a lower 'fps'", count, each,
                MOST_POSED_PARTS);
}

static bool list_frames(struct reel *reel, double fps, error *err)
{
    struct puppet *puppet = &reel->puppet;
    struct clip timed = *puppet->clip;
    timed.frame_rate = fps > 0 ? fps : timed.frame_rate;
    reel->length = timed.length > 0 ? timed.length : 1 / timed.frame_rate;
    if (puppet->flip_book && !(fps > 0)) {
        reel->end = (moment){timed.length, timed.length + SAME_MOMENT};
        return list_key_moments(puppet->arena, &timed, &reel->frames, err) &&
               check_frame_count(puppet, (double)reel->frames.count, err);
    }
    if (!check_frame_count(puppet, round(timed.length * timed.frame_rate), err) ||
        !list_moments(puppet->arena, &timed, puppet->rig, false, &reel->frames, err))
        return false;
    reel->end = reel->frames.items[reel->frames.count - 1];
    if (reel->frames.count > 1)
        reel->frames.count--;
    return true;
}

bool reel_open(struct arena *arena, const scene *shown, const picture_options *options, default_size fallback,
               notice_list *notices, struct reel *reel, error *err)
{
    *reel = (struct reel){.loop = options->has_loop ? options->loop : shown->clip->loop, .seen = survey_start()};
    if (!check_picture_options(options, err) || !puppet_open(arena, shown, options, notices, &reel->puppet, err) ||
        !list_frames(reel, options->fps, err))
        return false;
    parse_colour(options->background, &reel->background);
    for (size_t i = 0; i < reel->frames.count; i++)
        survey_add(&reel->seen, &reel->puppet, reel->frames.items[i].at);
    if (!reel->loop)
        survey_add(&reel->seen, &reel->puppet, reel->end.at);
    return choose_framing(&reel->puppet, &reel->seen, options, fallback, &reel->framing, err) &&
           check_workload(&reel->seen, &reel->framing, reel->frames.count, err);
}
