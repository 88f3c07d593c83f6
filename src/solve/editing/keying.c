#include "solve/editing/keying.h"

#include "base/bounds.h"
#include "solve/sample.h"

#define LEAVING (HAS_OUT_SLOPE | HAS_OUT_WEIGHT)
#define ARRIVING (HAS_IN_SLOPE | HAS_IN_WEIGHT)
#define SAME_VALUE 1e-6
#define SHORTEST_HANDLE 1e-9 /* as a weight; a vertical tangent needs some width to have a slope */

bool same_moment(double a, double b)
{
    const double float32_step = 1.2e-7;
    return fabs(a - b) <= clamp(fabs(a) * float32_step, 1e-6, 1e-4);
}

key_range keys_at(const struct track *track, double time)
{
    const struct key *keys = track->keys.items;
    if (track->keys.count == 0)
        return (key_range){0};
    size_t end = track_key_at(track, time);
    end += keys[end].time <= time;
    /* Of two neighbours that are both near enough, only the nearer is meant. */
    bool next_is_nearer = end < track->keys.count && (end == 0 || keys[end].time - time < time - keys[end - 1].time);
    size_t nearest = next_is_nearer ? end : end - 1;
    if (!same_moment(keys[nearest].time, time))
        return (key_range){end, 0};
    key_range found = {nearest, 1};
    for (; found.first > 0 && keys[found.first - 1].time == keys[nearest].time; found.count++)
        found.first--;
    while (found.first + found.count < track->keys.count && keys[found.first + found.count].time == keys[nearest].time)
        found.count++;
    return found;
}

size_t track_insert(struct arena *arena, struct track *track, size_t index, struct key key)
{
    if (!list_add(arena, &track->keys))
        return NOT_FOUND;
    struct key *place = &track->keys.items[index];
    memmove(place + 1, place, (track->keys.count - 1 - index) * sizeof *place);
    *place = key;
    return index;
}

void track_remove(struct track *track, key_range range)
{
    struct key *place = &track->keys.items[range.first];
    track->keys.count -= range.count;
    memmove(place, place + range.count, (track->keys.count - range.first) * sizeof *place);
}

void track_set_ease(struct track *track, size_t index, ease to)
{
    track->keys.items[index].ease = to;
    track->keys.items[index].given &= (uint8_t)~LEAVING;
    if (index + 1 < track->keys.count)
        track->keys.items[index + 1].given &= (uint8_t)~ARRIVING;
}

/* A span cut in two. Its ends are copies, so that a cut can be judged before it is made. */
typedef struct {
    struct key from, middle, to;
} cut_span;

static vec2 between(vec2 a, vec2 b, double fraction)
{
    return vec_add(a, vec_scale(vec_sub(b, a), fraction));
}

static double handle_slope(vec2 handle, double duration)
{
    return clamp(handle.y / fmax(handle.x, SHORTEST_HANDLE * duration), -MOST_SLOPE, MOST_SLOPE);
}

/* De Casteljau's construction, in (seconds, value) from the first key. */
static cut_span cut_at(const struct key *from, double parameter)
{
    cut_span cut = {from[0], {.ease = from->ease, .given = HAS_IN_SLOPE | HAS_OUT_SLOPE}, from[1]};
    span_shape shape = span_shape_of(&from[0], &from[1]);
    vec2 end = {from[1].time - from->time, from[1].value.number - from->value.number};
    vec2 second = vec_scale((vec2){1, shape.out_slope}, shape.out_weight * end.x);
    vec2 third = vec_sub(end, vec_scale((vec2){1, shape.in_slope}, shape.in_weight * end.x));
    vec2 leaving = vec_scale(second, parameter), inner = between(second, third, parameter);
    vec2 arriving = between(third, end, parameter);
    vec2 left = between(leaving, inner, parameter), right = between(inner, arriving, parameter);
    vec2 point = between(left, right, parameter);
    double first_half = point.x, second_half = end.x - point.x;

    cut.middle.time = from->time + point.x;
    cut.middle.value.number = from->value.number + point.y;
    cut.middle.in_slope = cut.middle.out_slope = handle_slope(vec_sub(right, left), end.x);
    if (from->ease == EASE_LINEAR) { /* a slope that came from the chord would change with it */
        cut.from.out_slope = clamp(shape.out_slope, -MOST_SLOPE, MOST_SLOPE);
        cut.to.in_slope = clamp(shape.in_slope, -MOST_SLOPE, MOST_SLOPE);
        cut.from.given |= HAS_OUT_SLOPE;
        cut.to.given |= HAS_IN_SLOPE;
    }
    if ((from->given & HAS_OUT_WEIGHT) || (from[1].given & HAS_IN_WEIGHT)) {
        double width = fmax(right.x - left.x, SHORTEST_HANDLE * end.x);
        cut.from.out_weight = leaving.x / first_half;
        cut.middle.in_weight = width * parameter / first_half;
        cut.middle.out_weight = width * (1 - parameter) / second_half;
        cut.to.in_weight = (end.x - arriving.x) / second_half;
        cut.from.given |= HAS_OUT_WEIGHT;
        cut.middle.given |= HAS_IN_WEIGHT | HAS_OUT_WEIGHT;
        cut.to.given |= HAS_IN_WEIGHT;
    }
    return cut;
}

static cut_span cut_at_time(const struct key *from, double time)
{
    double fraction = (time - from->time) / (from[1].time - from->time);
    cut_span cut = cut_at(from, span_parameter(span_shape_of(&from[0], &from[1]), fraction));
    cut.middle.time = time;
    return cut;
}

static size_t make_cut(struct arena *arena, struct track *track, size_t index, cut_span cut)
{
    double *weights[] = {&cut.from.out_weight, &cut.middle.in_weight, &cut.middle.out_weight, &cut.to.in_weight};
    for (size_t i = 0; i < COUNT(weights); i++)
        *weights[i] = fmax(0, fmin(1, *weights[i]));
    track->keys.items[index - 1] = cut.from;
    track->keys.items[index] = cut.to;
    return track_insert(arena, track, index, cut.middle);
}

static bool is_overweight(const cut_span *cut)
{
    double heaviest =
        fmax(fmax(cut->from.out_weight, cut->middle.in_weight), fmax(cut->middle.out_weight, cut->to.in_weight));
    return (cut->middle.given & HAS_IN_WEIGHT) && heaviest > 1 + 1e-9;
}

/* Where time runs slowest along a span whose handles overlap. */
static double slowest_parameter(span_shape shape)
{
    double gap = 1 - shape.out_weight - shape.in_weight;
    return (shape.out_weight - gap) / (shape.out_weight - 2 * gap + shape.in_weight);
}

static size_t split_span(struct arena *arena, struct track *track, size_t index, double time)
{
    const struct key *from = &track->keys.items[index - 1];
    cut_span cut = cut_at_time(from, time);
    if (!is_overweight(&cut))
        return make_cut(arena, track, index, cut);
    /* A piece of a very heavily weighted span can need a weight above 1. No piece on one side of its slowest point
     * does, so it gets a key there too. */
    cut_span extra = cut_at(from, slowest_parameter(span_shape_of(&from[0], &from[1])));
    if (!(extra.middle.time > from->time && extra.middle.time < from[1].time) || same_moment(extra.middle.time, time))
        return make_cut(arena, track, index, cut);
    if (make_cut(arena, track, index, extra) == NOT_FOUND)
        return NOT_FOUND;
    index += time > extra.middle.time;
    return make_cut(arena, track, index, cut_at_time(&track->keys.items[index - 1], time));
}

/* A plain smooth span is split only by a key that lies on it; a new pose eases in and out as its neighbours do. */
static bool must_split(const struct track *track, const struct key *from, double time, value to)
{
    if (property_type(track->property) != VALUE_NUMBER || from->ease == EASE_STEP)
        return false;
    if ((from->given & LEAVING) || (from[1].given & ARRIVING))
        return true;
    return from->ease == EASE_SMOOTH && from->value.number != from[1].value.number &&
           fabs(track_sample(track, time).number - to.number) <= SAME_VALUE;
}

/* Beyond the ends the curve is flat. A key that repeats the held value keeps it so. */
static size_t extend(struct arena *arena, struct track *track, size_t index, struct key key)
{
    struct key *end = &track->keys.items[index == 0 ? 0 : index - 1];
    uint8_t outward = index == 0 ? HAS_IN_SLOPE : HAS_OUT_SLOPE;
    key.ease = end->ease;
    if (end->given & outward) {
        key.given = HAS_IN_SLOPE | HAS_OUT_SLOPE;
        if (fabs(end->value.number - key.value.number) <= SAME_VALUE)
            *(index == 0 ? &end->in_slope : &end->out_slope) = 0;
    }
    return track_insert(arena, track, index, key);
}

static size_t find_or_add_key(struct arena *arena, struct track *track, double time, value to)
{
    key_range found = keys_at(track, time);
    struct key key = {time, to};
    if (found.count > 0)
        return found.first + found.count - 1; /* of repeats, the last is the one that shows */
    if (track->keys.count == 0)
        return track_insert(arena, track, 0, key);
    if (found.first == 0 || found.first == track->keys.count)
        return extend(arena, track, found.first, key);
    const struct key *from = &track->keys.items[found.first - 1];
    key.ease = from->ease;
    return must_split(track, from, time, to) ? split_span(arena, track, found.first, time)
                                             : track_insert(arena, track, found.first, key);
}

size_t track_set_value(struct arena *arena, struct track *track, double time, value to)
{
    size_t index = find_or_add_key(arena, track, time, to);
    if (index != NOT_FOUND)
        track->keys.items[index].value = to;
    return index;
}
