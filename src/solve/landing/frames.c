#include "solve/landing/frames.h"

#include <float.h>

/* A sheet keeps its times in whole milliseconds, so its keys lie up to this far from their frames. */
#define SHEET_ROUNDING 0.0005

double rounding_of(double time)
{
    return 1e-6 + 2 * FLT_EPSILON * fabs(time);
}

bool clip_moves_parts(const struct clip *clip)
{
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const struct track *track = &clip->tracks.items[i];
        if (!(PROPERTY_BIT(track->property) & TRANSFORM_PROPERTIES))
            continue;
        for (size_t k = 1; k < track->keys.count; k++)
            if (track->keys.items[k].value.number != track->keys.items[0].value.number)
                return true;
    }
    return false;
}

static int compare_moments(const void *a, const void *b)
{
    double first = ((const moment *)a)->time, second = ((const moment *)b)->time;
    return (first > second) - (first < second);
}

static bool check_size(const struct clip *clip, const struct rig *rig, double samples, error *err)
{
    double each = (double)(clip->tracks.count + (rig ? rig->parts.count : 0));
    if (samples > MOST_SAMPLES)
        return fail(err, ERROR_TOO_LARGE,
                    "%g s at %g frames a second needs more than %d samples; lower the clip's frameRate or split it",
                    clip->length, clip->frame_rate, MOST_SAMPLES);
    if (samples * each > MOST_SAMPLED_PARTS)
        return fail(err, ERROR_TOO_LARGE,
                    "%.0f samples of %.0f parts and tracks are more than %d values; lower the clip's frameRate or "
                    "split it",
                    samples, each, MOST_SAMPLED_PARTS);
    return true;
}

/* The frame, or the end, that `time` is meant for; NULL when it lies between frames. */
static moment *frame_at(const struct clip *clip, moment *frames, size_t count, double time, double slack)
{
    moment *end = &frames[count - 1];
    moment *nearest = &frames[(size_t)clamp(round(time * clip->frame_rate), 0, (double)(count - 1))];
    if (fabs(time - end->time) <= slack)
        return end;
    return fabs(time - nearest->time) <= slack ? nearest : NULL;
}

static void place_keys(const struct clip *clip, double sheet_rounding, bool between, moment_list *moments)
{
    size_t frame_count = moments->count;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const struct track *track = &clip->tracks.items[i];
        for (size_t k = 0; k < track->keys.count; k++) {
            double time = track->keys.items[k].time;
            moment *frame = frame_at(clip, moments->items, frame_count, time, rounding_of(time) + sheet_rounding);
            if (frame)
                *frame = (moment){frame->time, fmax(frame->at, time), true};
            else if (between && time > 0 && time < clip->length)
                moments->items[moments->count++] = (moment){time, time, true};
        }
    }
}

static void drop_repeats(moment_list *moments)
{
    size_t kept = 1;
    for (size_t i = 1; i < moments->count; i++)
        if (moments->items[i].time > moments->items[kept - 1].time)
            moments->items[kept++] = moments->items[i];
    moments->count = kept;
}

bool list_moments(struct arena *arena, const struct clip *clip, const struct rig *rig, bool keys, moment_list *moments,
                  error *err)
{
    double sheet_rounding = clip_moves_parts(clip) ? 0 : fmin(SHEET_ROUNDING, 0.25 / clip->frame_rate);
    double before_end = ceil(fmax(0, clip->length - rounding_of(clip->length) - sheet_rounding) * clip->frame_rate);
    if (!check_size(clip, rig, before_end + 1, err))
        return false;
    size_t frame_count = (size_t)before_end + 1;
    *moments = (moment_list){arena_raw(arena, frame_count + (keys ? clip->key_count : 0), sizeof(moment)), frame_count};
    if (!moments->items)
        return fail_memory(err);
    for (size_t i = 0; i < frame_count; i++) {
        double time = i + 1 < frame_count ? (double)i / clip->frame_rate : clip->length;
        moments->items[i] = (moment){time, time};
    }
    place_keys(clip, sheet_rounding, keys, moments);
    if (moments->count == frame_count)
        return true;
    if (!sort_stable(arena, moments->items, moments->count, sizeof(moment), compare_moments))
        return fail_memory(err);
    drop_repeats(moments);
    return check_size(clip, rig, (double)moments->count, err);
}
