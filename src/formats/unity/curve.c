#include "formats/unity/curve.h"

#include "base/bounds.h"
#include "solve/sample.h"

enum { WEIGHTED_IN = 1, WEIGHTED_OUT = 2 };

bool curve_add(struct arena *arena, curve *keys, struct key key)
{
    struct key *added = list_add(arena, keys);
    if (added)
        *added = key;
    return added != NULL;
}

/* Leaves `value` alone when the key has no such field. */
static bool read_field(const struct node *key, const char *field, const char *component, double *value, error *err)
{
    const struct node *whole = node_get(key, field);
    const struct node *node = component && whole && whole->kind == NODE_MAP ? node_get(whole, component) : whole;
    if (!whole || (node && unity_number(node->text, value)))
        return true;
    return fail(err, ERROR_INVALID, "line %u: a key's %s is not a number; restore the file from version control",
                whole->line, field);
}

static bool is_steep(double slope)
{
    return !(fabs(slope) <= MOST_COORDINATE);
}

static bool read_weights(const struct node *node, const char *component, struct key *key, error *err)
{
    int64_t mode = 0;
    if (!unity_integer(node_text(node, "weightedMode"), &mode) || mode == 0)
        return true;
    double in = 1.0 / 3, out = 1.0 / 3;
    if (!read_field(node, "inWeight", component, &in, err) || !read_field(node, "outWeight", component, &out, err))
        return false;
    if (mode & WEIGHTED_IN && !isnan(in)) {
        key->in_weight = clamp(in, 0, 1);
        key->given |= HAS_IN_WEIGHT;
    }
    if (mode & WEIGHTED_OUT && !isnan(out)) {
        key->out_weight = clamp(out, 0, 1);
        key->given |= HAS_OUT_WEIGHT;
    }
    return true;
}

static bool read_key(const struct node *node, const char *component, struct key *key, error *err)
{
    *key = (struct key){.time = NAN, .value.number = NAN};
    if (!read_field(node, "time", NULL, &key->time, err) ||
        !read_field(node, "value", component, &key->value.number, err) ||
        !read_field(node, "inSlope", component, &key->in_slope, err) ||
        !read_field(node, "outSlope", component, &key->out_slope, err))
        return false;
    if (is_steep(key->time) || is_steep(key->value.number))
        return fail(err, ERROR_INVALID, "line %u: a key needs a time and a value within %g of 0; correct it in Unity",
                    node->line, MOST_COORDINATE);
    return read_weights(node, component, key, err);
}

/* An infinite slope at either end makes the span a step. */
static void settle_slopes(curve *keys)
{
    for (size_t i = 0; i < keys->count; i++) {
        struct key *key = &keys->items[i];
        if (is_steep(key->out_slope) || (i + 1 < keys->count && is_steep(key[1].in_slope)))
            key->ease = EASE_STEP;
        key->given |= (is_steep(key->in_slope) ? 0 : HAS_IN_SLOPE) | (key->ease == EASE_STEP ? 0 : HAS_OUT_SLOPE);
        key->in_slope = key->given & HAS_IN_SLOPE ? key->in_slope : 0;
        key->out_slope = key->given & HAS_OUT_SLOPE ? key->out_slope : 0;
    }
}

static int compare_times(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static int compare_keys(const void *a, const void *b)
{
    return compare_times(&((const struct key *)a)->time, &((const struct key *)b)->time);
}

bool curve_sort(struct arena *arena, curve *keys)
{
    for (size_t i = 1; i < keys->count; i++)
        if (keys->items[i].time < keys->items[i - 1].time)
            return sort_stable(arena, keys->items, keys->count, sizeof(struct key), compare_keys);
    return true;
}

bool curve_read(struct arena *arena, const struct node *entry, const char *component, curve *out, error *err)
{
    const struct node *keys = node_at(entry, "curve.m_Curve");
    if (!keys || keys->kind != NODE_LIST)
        return fail(err, ERROR_INVALID, "line %u: a curve has no list of keys; restore the file from version control",
                    entry->line);
    *out = (curve){.items = arena_raw(arena, keys->count, sizeof(struct key)), .capacity = keys->count};
    if (!out->items)
        return fail_memory(err);
    each_child (node, keys)
        if (!read_key(node, component, &out->items[out->count++], err))
            return false;
    if (!curve_sort(arena, out))
        return fail_memory(err);
    settle_slopes(out);
    return true;
}

curve_span curve_span_at(const curve *keys, double time)
{
    size_t low = 0, high = keys->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (keys->items[middle].time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return (curve_span){&keys->items[low ? low - 1 : 0], &keys->items[low < keys->count ? low : low - 1]};
}

bool span_is_level(curve_span span)
{
    return span.from == span.to || span.from->ease == EASE_STEP ||
           (span.from->value.number == span.to->value.number && span.from->out_slope == 0 && span.to->in_slope == 0);
}

/* A point of a span's Bezier, as (time, value), with the inner control points of the two halves beside it. */
typedef struct {
    vec2 after_start, before, at, after, before_end;
} bezier_cut;

static vec2 mix(vec2 a, vec2 b, double amount)
{
    return vec_add(a, vec_scale(vec_sub(b, a), amount));
}

/* Times count from the span's start. */
static bezier_cut cut_span(curve_span span, double time)
{
    span_shape shape = span_shape_of(span.from, span.to);
    double length = span.to->time - span.from->time;
    double u = span_parameter(shape, clamp((time - span.from->time) / length, 0, 1));
    vec2 start = {0, span.from->value.number}, end = {length, span.to->value.number};
    vec2 first = vec_add(start, vec_scale((vec2){1, shape.out_slope}, shape.out_weight * length));
    vec2 second = vec_sub(end, vec_scale((vec2){1, shape.in_slope}, shape.in_weight * length));
    vec2 middle = mix(first, second, u);
    bezier_cut cut = {.after_start = mix(start, first, u), .before_end = mix(second, end, u)};
    cut.before = mix(cut.after_start, middle, u);
    cut.after = mix(middle, cut.before_end, u);
    cut.at = mix(cut.before, cut.after, u);
    return cut;
}

static curve_point point_of(bezier_cut cut)
{
    vec2 tangent = vec_sub(cut.after, cut.before);
    return (curve_point){cut.at.y, tangent.x > 0 ? clamp(tangent.y / tangent.x, -MOST_COORDINATE, MOST_COORDINATE) : 0};
}

curve_point span_point(curve_span span, double time)
{
    return span_is_level(span) ? (curve_point){span.from->value.number, 0} : point_of(cut_span(span, time));
}

bool curves_times(struct arena *arena, const curve *curves, size_t count, time_list *times)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += curves[i].count;
    *times = (time_list){.items = arena_raw(arena, total, sizeof(double)), .capacity = total};
    if (!times->items)
        return false;
    for (size_t i = 0, filled = 0; i < count; i++)
        for (size_t k = 0; k < curves[i].count; k++)
            times->items[filled++] = curves[i].items[k].time;
    if (!sort_stable(arena, times->items, total, sizeof(double), compare_times))
        return false;
    for (size_t i = 0; i < total; i++)
        if (i == 0 || times->items[i] != times->items[times->count - 1])
            times->items[times->count++] = times->items[i];
    return true;
}

/* A key at `time` between two others, whose weights are changed so that the curve keeps its shape. */
static struct key split_span(struct key *from, struct key *to, double time)
{
    if (from->ease == EASE_STEP)
        return held_key(time, from->value.number);
    bezier_cut cut = cut_span((curve_span){from, to}, time);
    curve_point point = point_of(cut);
    struct key key = {.time = time,
                      .value.number = point.value,
                      .in_slope = point.slope,
                      .out_slope = point.slope,
                      .given = HAS_IN_SLOPE | HAS_OUT_SLOPE};
    if (!(from->given & HAS_OUT_WEIGHT) && !(to->given & HAS_IN_WEIGHT))
        return key;
    double left = time - from->time, right = to->time - time;
    from->out_weight = clamp(cut.after_start.x / left, 0, 1);
    key.in_weight = clamp((cut.at.x - cut.before.x) / left, 0, 1);
    key.out_weight = clamp((cut.after.x - cut.at.x) / right, 0, 1);
    to->in_weight = clamp((left + right - cut.before_end.x) / right, 0, 1);
    from->given |= HAS_OUT_WEIGHT;
    key.given |= HAS_IN_WEIGHT | HAS_OUT_WEIGHT;
    to->given |= HAS_IN_WEIGHT;
    return key;
}

static void scale_keys(curve *keys, size_t from, double sign)
{
    for (size_t i = from; sign < 0 && i < keys->count; i++) {
        keys->items[i].value.number = 0 - keys->items[i].value.number;
        keys->items[i].in_slope = 0 - keys->items[i].in_slope;
        keys->items[i].out_slope = 0 - keys->items[i].out_slope;
    }
}

/* The key at `time`, which `out` has reached; `next` is the first of `keys` that it lacks. */
static struct key key_at_jump(curve *keys, size_t *next, curve *out, double time)
{
    if (*next < keys->count && keys->items[*next].time == time)
        return keys->items[(*next)++];
    if (out->count == 0)
        return held_key(time, keys->items[0].value.number);
    struct key *last = &out->items[out->count - 1];
    if (*next < keys->count)
        return split_span(last, &keys->items[*next], time);
    last->ease = EASE_STEP;
    return held_key(time, last->value.number);
}

bool curve_apply_signs(struct arena *arena, curve *keys, const curve *signs)
{
    if (signs->count == 1 || keys->count == 0) {
        scale_keys(keys, 0, signs->items[0].value.number);
        return true;
    }
    size_t most = keys->count + 2 * signs->count, next = 0, stretch = 0;
    curve out = {.items = arena_raw(arena, most, sizeof(struct key)), .capacity = most};
    if (!out.items)
        return false;
    for (size_t i = 1; i < signs->count; i++) {
        double time = signs->items[i].time;
        while (next < keys->count && keys->items[next].time < time)
            out.items[out.count++] = keys->items[next++];
        struct key jump = key_at_jump(keys, &next, &out, time);
        if (out.count == 0 || out.items[out.count - 1].ease != EASE_STEP)
            out.items[out.count++] = jump;
        scale_keys(&out, stretch, signs->items[i - 1].value.number);
        stretch = out.count;
        out.items[out.count++] = jump;
    }
    while (next < keys->count)
        out.items[out.count++] = keys->items[next++];
    scale_keys(&out, stretch, signs->items[signs->count - 1].value.number);
    *keys = out;
    return true;
}

bool signs_add(struct arena *arena, curve *signs, double time, double sign)
{
    if (signs->count > 1 && signs->items[signs->count - 1].time >= time)
        signs->count--;
    if (signs->count && signs->items[signs->count - 1].value.number == sign)
        return true;
    return curve_add(arena, signs, held_key(time, sign));
}
