#include "formats/unity/export/keyframes.h"

#include "formats/unity/export/scalars.h"
#include "solve/sample.h"

#include <inttypes.h>

#define THIRD (1.0 / 3)
#define MOST_COMPONENTS 3
#define MOST_HALVINGS 8

/* As numbered in a key's tangentMode, which tells Unity's editor how to keep a slope when keys move. */
typedef enum { TANGENT_FREE = 0, TANGENT_LINEAR = 2, TANGENT_CONSTANT = 3 } tangent_kind;
enum { TANGENT_BROKEN = 1, LEFT_TANGENT_SHIFT = 1, RIGHT_TANGENT_SHIFT = 5 };
enum { WEIGHTED_IN = 1, WEIGHTED_OUT = 2 };

typedef struct {
    double value, slope, weight;
    tangent_kind kind;
} piece_end;

/* One component between two neighbouring keyframes. */
typedef struct {
    piece_end start, end;
} piece;

static piece level_piece(double number, tangent_kind kind)
{
    piece_end end = {number, kind == TANGENT_CONSTANT ? INFINITY : 0, THIRD, kind};
    return (piece){end, end};
}

/* The velocity, over 3, of a cubic Bezier with these three sides. */
static double velocity(double first, double whole, double last, double at)
{
    return (1 - at) * (1 - at) * first + 2 * (1 - at) * at * (whole - first - last) + at * at * last;
}

static piece piece_between(const curve *keys, double from, double until)
{
    curve_span span = curve_span_at(keys, from);
    if (span.from == span.to || span.from->ease == EASE_STEP)
        return level_piece(span.from->value.number, span.from->ease == EASE_STEP ? TANGENT_CONSTANT : TANGENT_FREE);

    span_shape shape = span_shape_of(span.from, span.to);
    bool weighted = shape.out_weight != THIRD || shape.in_weight != THIRD;
    bool straight =
        span.from->ease == EASE_LINEAR && !(span.from->given & HAS_OUT_SLOPE) && !(span.to->given & HAS_IN_SLOPE);
    double duration = span.to->time - span.from->time;
    double chord = (span.to->value.number - span.from->value.number) / duration;
    double times[2] = {from, until}, at[2];
    for (size_t i = 0; i < 2; i++)
        at[i] = span_parameter(shape, (times[i] - span.from->time) / duration);

    piece_end ends[2];
    for (size_t i = 0; i < 2; i++) {
        double run = velocity(shape.out_weight, 1, shape.in_weight, at[i]);
        double rise = velocity(shape.out_weight * shape.out_slope, chord, shape.in_weight * shape.in_slope, at[i]);
        bool at_key = times[i] == (i ? span.to : span.from)->time;
        double number = span.from->value.number;
        if (i == 1 || !at_key) {
            double u = at[i], first = shape.out_weight * shape.out_slope, last = shape.in_weight * shape.in_slope;
            number += duration * u * (3 * (1 - u) * ((1 - u) * first + u * (chord - last)) + u * u * chord);
        }
        ends[i] = (piece_end){number,
                              run > 1e-12 ? rise / run
                              : i         ? shape.in_slope
                                          : shape.out_slope,
                              weighted ? (at[1] - at[0]) * run * duration / (until - from) : THIRD,
                              straight && !weighted ? TANGENT_LINEAR : TANGENT_FREE};
    }
    return (piece){ends[0], ends[1]};
}

static bool differ(double a, double b)
{
    return fabs(a - b) > 1e-7 * fmax(1, fabs(a));
}

/* A piece that would end away from the next keyframe's value steps to it. */
static piece piece_until(const curve *keys, double from, double until)
{
    piece found = piece_between(keys, from, until);
    const struct key *next = curve_span_at(keys, until).from;
    if (next->time == until && differ(found.end.value, next->value.number))
        return level_piece(found.start.value, TANGENT_CONSTANT);
    return found;
}

/* Gives the time at which the pieces end. That is before `until` if a piece cut from a heavily weighted span would
 * need a weight above 1, which Unity does not allow. */
static double find_pieces(const curve *components, size_t count, double from, double until, piece *pieces)
{
    for (int halvings = 0;; halvings++) {
        double heaviest = 0, middle = (float)((from + until) / 2);
        for (size_t i = 0; i < count; i++) {
            pieces[i] = piece_until(&components[i], from, until);
            heaviest = fmax(heaviest, fmax(pieces[i].start.weight, pieces[i].end.weight));
        }
        if ((float)heaviest <= 1 || halvings == MOST_HALVINGS || middle == from)
            return until;
        until = middle;
    }
}

/* A copy with Unity's float32 times. Unity has one key at a time, so where the curve jumps between two at one time,
 * `jumps` gets a time just before, from which to step. */
static bool round_times(struct arena *arena, const curve *keys, curve *rounded, curve *jumps)
{
    *rounded = (curve){arena_copy(arena, keys->items, keys->count, sizeof(struct key)), keys->count, keys->count};
    struct key *items = rounded->items;
    for (size_t i = 0; items && i < keys->count; i++)
        items[i].time = (float)items[i].time;
    for (size_t first = 0, last = 0; items && first < keys->count; first = ++last) {
        while (last + 1 < keys->count && items[last + 1].time == items[first].time)
            last++;
        double time = items[first].time, before = (float)(time - 1e-5 * fmax(1, fabs(time)));
        bool needs_step = first > 0 ? items[first - 1].ease != EASE_STEP : time > 0;
        if (needs_step && differ(items[first].value.number, items[last].value.number) &&
            !curve_add(arena, jumps, held_key(before, 0)))
            return false;
    }
    return items != NULL;
}

static void write_field(buffer *out, const char *name, const double *numbers, size_t count)
{
    static const char *const leads[MOST_COMPONENTS] = {"{x: ", ", y: ", ", z: "};
    buffer_text(out, "        ");
    buffer_text(out, name);
    buffer_text(out, ": ");
    for (size_t i = 0; i < count; i++) {
        buffer_text(out, count > 1 ? leads[i] : "");
        if (numbers[i] == THIRD) /* nearly every weight, and slow to print */
            buffer_text(out, "0.33333334");
        else
            yaml_float(out, numbers[i]);
    }
    buffer_text(out, count > 1 ? "}\n" : "\n");
}

static unsigned tangent_mode(piece_end in, piece_end out)
{
    if (in.kind == TANGENT_FREE && out.kind == TANGENT_FREE && (float)in.slope == (float)out.slope)
        return 0;
    return TANGENT_BROKEN | in.kind << LEFT_TANGENT_SHIFT | out.kind << RIGHT_TANGENT_SHIFT;
}

/* `before` is NULL for the first keyframe. The outer slope of the first and of the last repeats the inner. */
static void write_keyframe(buffer *out, double time, const piece *before, const piece *after, bool last, size_t count)
{
    double values[MOST_COMPONENTS], slopes[2][MOST_COMPONENTS], weights[2][MOST_COMPONENTS];
    unsigned weighted = 0, mode = 0;
    for (size_t i = 0; i < count; i++) {
        piece_end sides[2] = {before ? before[i].end : after[i].start, before && last ? before[i].end : after[i].start};
        sides[0].weight = before ? sides[0].weight : THIRD;
        sides[1].weight = last ? THIRD : sides[1].weight;
        values[i] = after[i].start.value;
        mode = count == 1 ? tangent_mode(sides[0], sides[1]) : 0;
        for (size_t side = 0; side < 2; side++) {
            slopes[side][i] = sides[side].slope;
            weights[side][i] = clamp(sides[side].weight, 0, 1);
            weighted |= differ(sides[side].weight, THIRD) ? (side ? WEIGHTED_OUT : WEIGHTED_IN) : 0;
        }
    }
    buffer_text(out, "      - serializedVersion: 3\n");
    write_field(out, "time", &time, 1);
    write_field(out, "value", values, count);
    write_field(out, "inSlope", slopes[0], count);
    write_field(out, "outSlope", slopes[1], count);
    buffer_format(out, "        tangentMode: %u\n        weightedMode: %u\n", mode, weighted);
    write_field(out, "inWeight", weights[0], count);
    write_field(out, "outWeight", weights[1], count);
}

static bool write_keys(struct arena *arena, buffer *out, const curve *components, size_t count)
{
    curve rounded[MOST_COMPONENTS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        if (!round_times(arena, &components[i], &rounded[i], &rounded[count]))
            return false;
    time_list times;
    if (!curves_times(arena, rounded, count + 1, &times))
        return false;
    piece before[MOST_COMPONENTS] = {0}, after[MOST_COMPONENTS] = {0};
    double time = times.items[0];
    for (size_t next = 1;; next += time == times.items[next]) {
        bool last = next == times.count;
        double until = find_pieces(rounded, count, time, last ? time : times.items[next], after);
        write_keyframe(out, time, time > times.items[0] ? before : NULL, after, last, count);
        if (last)
            return true;
        memcpy(before, after, sizeof before);
        time = until;
    }
}

void write_unity_curve(struct arena *arena, buffer *out, const curve *components, size_t count, const struct node *old)
{
    static const struct {
        const char *name;
        int64_t usual;
    } settings[] = {{"m_PreInfinity", 2}, {"m_PostInfinity", 2}, {"m_RotationOrder", 4}};
    buffer_format(out, "  - curve:\n      serializedVersion: 2\n      m_Curve:%s\n", count ? "" : " []");
    if (count > 0 && !write_keys(arena, out, components, count))
        out->failed = true;
    for (size_t i = 0; i < COUNT(settings); i++) {
        int64_t setting;
        if (!unity_integer(node_text(node_get(old, "curve"), settings[i].name), &setting))
            setting = settings[i].usual;
        buffer_format(out, "      %s: %" PRId64 "\n", settings[i].name, setting);
    }
}
