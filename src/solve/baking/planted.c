#include "solve/baking/planted.h"

#include "solve/sample.h"
#include "solve/world.h"

#define DRIFT_SAMPLES 13 /* a prime, so that whole spins between two keys cannot hide between samples */
#define DRIFT_HALVINGS 8

typedef LIST(double) time_list;

bool clip_motion_of(struct arena *arena, const struct rig *rig, const struct clip *clip, clip_motion *motion)
{
    *motion = (clip_motion){rig, arena_array(arena, rig->parts.count, sizeof *motion->tracks)};
    if (!motion->tracks)
        return false;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const struct track *track = &clip->tracks.items[i];
        size_t part = track->property < TRANSFORM_COUNT ? track_part(rig, track) : NO_PART;
        if (part != NO_PART)
            motion->tracks[part][track->property] = track;
    }
    return true;
}

part_state motion_state(const clip_motion *motion, size_t part, double time)
{
    part_state state = motion->rig->parts.items[part].rest;
    for (property which = 0; which < TRANSFORM_COUNT; which++)
        if (motion->tracks[part][which])
            state_set(&state, which, track_sample(motion->tracks[part][which], time));
    return state;
}

vec2 motion_place(const clip_motion *motion, size_t part, double time)
{
    vec2 place = {0, 0};
    for (size_t at = part; at != NO_PART; at = motion->rig->parts.items[at].parent) {
        part_state state = motion_state(motion, at, time);
        place = affine_point(affine_of(&state), place);
    }
    return place;
}

static int compare_times(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static bool add_key_times(struct arena *arena, const struct track *track, time_list *times)
{
    for (size_t i = 0; track && i < track->keys.count; i++) {
        double *time = list_add(arena, times);
        if (!time)
            return false;
        *time = track->keys.items[i].time;
    }
    return true;
}

static bool moving_key_times(struct arena *arena, const clip_motion *motion, size_t anchor, time_list *times)
{
    for (size_t at = anchor; at != NO_PART; at = motion->rig->parts.items[at].parent)
        for (property which = 0; which < (at == anchor ? PROPERTY_ROTATION : TRANSFORM_COUNT); which++)
            if (!add_key_times(arena, motion->tracks[at][which], times))
                return false;
    return sort_stable(arena, times->items, times->count, sizeof *times->items, compare_times);
}

/* A somersault or a windmill brings a foot back to its place without ever planting it. */
static bool goes_round(const clip_motion *motion, size_t foot, const planted_span *span)
{
    const struct part *parts = motion->rig->parts.items;
    for (size_t at = parts[foot].parent; at != NO_PART; at = parts[at].parent)
        if (fabs(motion_state(motion, at, span->end).rotation - motion_state(motion, at, span->start).rotation) > 270)
            return true;
    return false;
}

bool find_planted_spans(struct arena *arena, const clip_motion *motion, size_t anchor, double tolerance,
                        planted_spans *spans)
{
    time_list times = {0};
    if (!moving_key_times(arena, motion, anchor, &times))
        return false;
    planted_span next = {0};
    for (size_t i = 0; i < times.count; i++) {
        if (i && times.items[i] == next.end)
            continue;
        next = (planted_span){next.end, times.items[i], next.to, motion_place(motion, anchor, times.items[i])};
        if (i && vec_distance(next.from, next.to) <= fmax(tolerance, SAME_PLACE) &&
            !goes_round(motion, anchor, &next)) {
            planted_span *span = list_add(arena, spans);
            if (!span)
                return false;
            *span = next;
        }
    }
    return true;
}

vec2 planted_place(const planted_span *span, double time)
{
    return vec_add(span->from,
                   vec_scale(vec_sub(span->to, span->from), (time - span->start) / (span->end - span->start)));
}

static drift drift_at(const clip_motion *motion, size_t anchor, const planted_span *span, double time)
{
    vec2 offset = vec_sub(motion_place(motion, anchor, time), planted_place(span, time));
    return (drift){vec_length(offset), time, offset};
}

static drift further(drift a, drift b)
{
    return b.distance > a.distance ? b : a;
}

drift drift_between(const clip_motion *motion, size_t anchor, const planted_span *span, double start, double end)
{
    double step = (end - start) / DRIFT_SAMPLES;
    drift worst = {.time = start + step};
    for (int i = 1; i < DRIFT_SAMPLES; i++)
        worst = further(worst, drift_at(motion, anchor, span, start + i * step));
    /* The halved steps add up to less than one, so the search stays between the two times. */
    for (int i = 0; i < DRIFT_HALVINGS && worst.distance > 0; i++) {
        step /= 2;
        worst = further(further(worst, drift_at(motion, anchor, span, worst.time - step)),
                        drift_at(motion, anchor, span, worst.time + step));
    }
    return worst;
}
