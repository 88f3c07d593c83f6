#include "solve/sample.h"

#define THIRD (1.0 / 3)

size_t track_key_at(const struct track *track, double time)
{
    size_t low = 0;
    for (size_t count = track->keys.count; count > 1;) {
        size_t half = count / 2;
        low = track->keys.items[low + half].time <= time ? low + half : low;
        count -= half;
    }
    return low;
}

span_shape span_shape_of(const struct key *from, const struct key *to)
{
    double duration = to->time - from->time;
    double slope = from->ease == EASE_LINEAR && duration > 0 ? (to->value.number - from->value.number) / duration : 0;
    return (span_shape){
        .out_slope = from->given & HAS_OUT_SLOPE ? from->out_slope : slope,
        .in_slope = to->given & HAS_IN_SLOPE ? to->in_slope : slope,
        .out_weight = from->given & HAS_OUT_WEIGHT ? from->out_weight : THIRD,
        .in_weight = to->given & HAS_IN_WEIGHT ? to->in_weight : THIRD,
    };
}

/* A cubic Bezier that starts at 0. */
static double bezier(double second, double third, double last, double at)
{
    double rest = 1 - at;
    return at * (3 * rest * (rest * second + at * third) + at * at * last);
}

/* Newton's method inside a bracket. With weights from 0 to 1, time never runs backwards along the span. */
double span_parameter(span_shape shape, double fraction)
{
    if (shape.out_weight == THIRD && shape.in_weight == THIRD)
        return fraction;
    double second = shape.out_weight, third = 1 - shape.in_weight, low = 0, high = 1, at = fraction;
    for (int step = 0; step < 64; step++) {
        double miss = bezier(second, third, 1, at) - fraction, rest = 1 - at;
        if (fabs(miss) < 1e-15)
            break;
        *(miss < 0 ? &low : &high) = at;
        at -= miss / (3 * (rest * rest * second + 2 * rest * at * (third - second) + at * at * (1 - third)));
        if (!(at > low && at < high))
            at = (low + high) / 2;
    }
    return at;
}

/* True when the key that track_key_at found gives the value as it is. */
static bool holds(const struct track *track, const struct key *key, double time)
{
    return time <= key->time || key->ease == EASE_STEP || key == &track->keys.items[track->keys.count - 1];
}

/* How far a span without slopes has gone from its first value to its second. */
static double eased_fraction(const struct key *from, double time)
{
    double fraction = (time - from->time) / (from[1].time - from->time);
    return from->ease == EASE_SMOOTH ? fraction * fraction * (3 - 2 * fraction) : fraction;
}

/* As track_key_at. A pose is keyed on many tracks at once, so the track before this one gives a good guess. */
static size_t key_near(const struct track *track, double time, size_t guess)
{
    const struct key *keys = track->keys.items;
    bool is_right = guess + 1 < track->keys.count && keys[guess].time <= time && time < keys[guess + 1].time;
    return is_right ? guess : track_key_at(track, time);
}

static inline double sample_number(const struct track *track, size_t key, double time)
{
    const struct key *from = &track->keys.items[key], *to = from + 1;
    if (holds(track, from, time))
        return from->value.number;
    double rise = to->value.number - from->value.number, duration = to->time - from->time;
    if (!(from->given | to->given))
        return from->value.number + rise * eased_fraction(from, time);
    span_shape shape = span_shape_of(from, to);
    return from->value.number + bezier(shape.out_weight * duration * shape.out_slope,
                                       rise - shape.in_weight * duration * shape.in_slope, rise,
                                       span_parameter(shape, (time - from->time) / duration));
}

value track_sample(const struct track *track, double time)
{
    if (property_type(track->property) == VALUE_NUMBER)
        return (value){.number = sample_number(track, track_key_at(track, time), time)};
    const struct key *from = &track->keys.items[track_key_at(track, time)];
    value sampled = from->value;
    if (track->property == PROPERTY_TINT && !holds(track, from, time))
        for (size_t i = 0; i < COUNT(sampled.tint); i++)
            sampled.tint[i] += (from[1].value.tint[i] - sampled.tint[i]) * eased_fraction(from, time);
    return sampled;
}

const struct track *sample_pose(const struct rig *rig, const struct clip *clip, double time, part_state *local)
{
    const struct track *stray = NULL;
    for (size_t i = 0; i < rig->parts.count; i++)
        local[i] = rig->parts.items[i].rest;
    size_t part = NO_PART, key = 0;
    for (size_t i = 0; clip && i < clip->tracks.count; i++) {
        const struct track *track = &clip->tracks.items[i];
        if (i == 0 || track->rig_path.data != track[-1].rig_path.data)
            part = track_part(rig, track);
        if (part == NO_PART) {
            stray = stray ? stray : track;
        } else if (PROPERTY_BIT(track->property) & TRANSFORM_PROPERTIES) {
            key = key_near(track, time, key);
            *state_number(&local[part], track->property) = sample_number(track, key, time);
        } else {
            state_set(&local[part], track->property, track_sample(track, time));
        }
    }
    return stray;
}

static bool add_with_ancestors(struct arena *arena, struct rig *rig, text_map *known, bytes path)
{
    if (path.size == 0 || text_map_find(known, path, text_hash(path.data, path.size)) != NOT_FOUND)
        return true;
    const char *slash = memrchr(path.data, '/', path.size);
    if (slash && !add_with_ancestors(arena, rig, known, (bytes){path.data, (size_t)(slash - path.data)}))
        return false;
    struct part *part = list_add(arena, &rig->parts);
    if (!part)
        return false;
    *part = part_defaults();
    part->path = arena_slice(arena, path.data, path.size);
    return part->path && text_map_put(arena, known, part->path, 0);
}

struct rig *rig_for_clip(struct arena *arena, const struct clip *clip, error *err)
{
    struct rig *rig = arena_new(arena, struct rig);
    text_map known = {0};
    for (size_t i = 0; rig && i < clip->tracks.count; i++)
        if (!add_with_ancestors(arena, rig, &known, clip->tracks.items[i].rig_path))
            rig = NULL;
    return (rig || fail_memory(err)) && rig_finish(arena, rig, err) ? rig : NULL;
}
