/* Fits an angle curve to a quaternion curve, halving each span until a cubic follows it. */
#include "formats/unity/turn.h"

#include "base/bounds.h"
#include "formats/unity/anim.h"

#define FIT_WITHIN 0.002 /* degrees at the probes, which leaves room for the error between them */
#define PROBES 8
#define MOST_HALVINGS 24
#define SHORTEST_SPAN 1e-7 /* seconds */

typedef struct {
    double time, angle, slope; /* the angle is known only modulo 360 until it is unwrapped */
    bool mirrored;
} sample;

struct fit {
    struct arena *arena;
    struct turn *turn;
    curve_span spans[4];
    bool about_x; /* which half turn stands for a mirror */
    sample last;  /* the latest key */
};

/* A turn about Z is (0, 0, sin, cos) of half its angle. After it, a half turn about Y gives (sin, cos, 0, 0), and one
 * about X (cos, -sin, 0, 0). */
static sample sample_at(struct fit *fit, double time)
{
    curve_point q[4];
    for (size_t i = 0; i < 4; i++)
        q[i] = span_point(fit->spans[i], time);
    double back = hypot(q[0].value, q[1].value), front = hypot(q[2].value, q[3].value);
    fit->turn->leaves_plane |= fmin(back, front) > fmax(back, front) * to_radians(FLAT_WITHIN / 2);
    bool mirrored = back > front * (1 + 1e-6);
    curve_point sine = q[mirrored ? 0 : 2], cosine = q[mirrored ? 1 : 3];
    if (mirrored && fit->about_x) {
        sine = (curve_point){-q[1].value, -q[1].slope};
        cosine = q[0];
    }
    double squared = sine.value * sine.value + cosine.value * cosine.value;
    double speed = squared > 1e-30 ? (cosine.value * sine.slope - sine.value * cosine.slope) / squared : 0;
    return (sample){time, to_degrees(2 * atan2(sine.value, cosine.value)),
                    clamp(to_degrees(2 * speed), -MOST_COORDINATE, MOST_COORDINATE), mirrored};
}

static sample unwrapped(sample point, double near)
{
    point.angle = near + remainder(point.angle - near, 360);
    return point;
}

static struct key key_of(sample point)
{
    return (struct key){.time = point.time,
                        .value.number = point.angle,
                        .in_slope = point.slope,
                        .out_slope = point.slope,
                        .given = HAS_IN_SLOPE | HAS_OUT_SLOPE};
}

static struct key *last_key(const struct fit *fit)
{
    return &fit->turn->angle.items[fit->turn->angle.count - 1];
}

static void hold_last_key(const struct fit *fit)
{
    last_key(fit)->ease = EASE_STEP;
    last_key(fit)->given &= (uint8_t)~HAS_OUT_SLOPE;
    last_key(fit)->out_slope = 0;
}

static bool add_key(struct fit *fit, sample point, error *err)
{
    struct turn *turn = fit->turn;
    if (turn->angle.count >= MOST_KEYS)
        return fail(err, ERROR_TOO_LARGE, "a rotation curve needs more than %d keys; key it as Euler angles",
                    MOST_KEYS);
    fit->last = point;
    return (curve_add(fit->arena, &turn->angle, key_of(point)) &&
            signs_add(fit->arena, &turn->signs_x, point.time, point.mirrored && !fit->about_x ? -1 : 1) &&
            signs_add(fit->arena, &turn->signs_y, point.time, point.mirrored && fit->about_x ? -1 : 1)) ||
           fail_memory(err);
}

static bool cubic_follows(struct fit *fit, sample end)
{
    struct key from = key_of(fit->last), to = key_of(end);
    for (int i = 1; i < PROBES; i++) {
        sample probe = sample_at(fit, from.time + (to.time - from.time) * i / PROBES);
        double fitted = span_point((curve_span){&from, &to}, probe.time).value;
        if (probe.mirrored != end.mirrored || fabs(remainder(probe.angle - fitted, 360)) > FIT_WITHIN)
            return false;
    }
    return fit->last.mirrored == end.mirrored;
}

/* Adds keys after the latest, up to and at `time`. What no cubic follows, however short, is a jump. */
static bool fit_until(struct fit *fit, double time, int halvings, error *err)
{
    sample end = unwrapped(sample_at(fit, time), fit->last.angle);
    if (cubic_follows(fit, end))
        return add_key(fit, end, err);
    if (halvings == MOST_HALVINGS || time - fit->last.time < SHORTEST_SPAN) {
        hold_last_key(fit);
        return add_key(fit, end, err);
    }
    return fit_until(fit, (fit->last.time + time) / 2, halvings + 1, err) && fit_until(fit, time, halvings + 1, err);
}

/* The key that starts a span is the one that ended the last, unless a component stepped there. */
static bool begin_span(struct fit *fit, double time, error *err)
{
    sample start = unwrapped(sample_at(fit, time), fit->last.angle);
    if (fit->turn->angle.count == 0 || fit->last.time != time || fit->last.mirrored != start.mirrored ||
        fabs(start.angle - fit->last.angle) > FIT_WITHIN / 10)
        return add_key(fit, start, err);
    last_key(fit)->out_slope = fit->last.slope = start.slope;
    return true;
}

bool turn_from_quaternion(struct arena *arena, const curve components[4], euler_angles rest, struct turn *turn,
                          error *err)
{
    *turn = (struct turn){0};
    struct fit fit = {.arena = arena, .turn = turn, .about_x = unity_mirror_sign(rest.x) < 0, .last.angle = rest.z};
    time_list times;
    if (!curves_times(arena, components, 4, &times))
        return fail_memory(err);
    for (size_t i = 0; i < times.count; i++) {
        bool level = true;
        for (size_t k = 0; k < 4; k++) {
            fit.spans[k] = curve_span_at(&components[k], times.items[i]);
            level &= span_is_level(fit.spans[k]);
        }
        if (!begin_span(&fit, times.items[i], err))
            return false;
        if (level)
            hold_last_key(&fit);
        else if (!fit_until(&fit, times.items[i + 1], 0, err))
            return false;
    }
    return true;
}
