#include "formats/unity/turn.h"

#include "formats/unity/anim.h"

#define STEPS_PER_SPAN 64 /* in which a span is searched for changes of side */

bool turn_is_flat(double degrees)
{
    return fabs(remainder(degrees, 180)) <= FLAT_WITHIN;
}

static double snap_to_half_turns(double degrees)
{
    return turn_is_flat(degrees) ? fabs(remainder(180 * round(degrees / 180), 360)) : degrees;
}

euler_angles euler_of_quaternion(const double quaternion[4])
{
    double x = quaternion[0], y = quaternion[1], z = quaternion[2], w = quaternion[3];
    /* Entries of the rotation matrix, each times the squared length. */
    double m10 = 2 * (x * y + w * z), m11 = w * w - x * x + y * y - z * z, m12 = 2 * (y * z - w * x);
    double m02 = 2 * (x * z + w * y), m22 = w * w - x * x - y * y + z * z;
    double cos_x = hypot(m10, m11);
    euler_angles angles = {to_degrees(atan2(-m12, cos_x)), to_degrees(atan2(m02, m22)), to_degrees(atan2(m10, m11))};
    if (cos_x < 1e-5 * fabs(m12)) /* edge on, where Y and Z are one axis */
        angles = (euler_angles){angles.x, to_degrees(2 * atan2(y, w)), 0};
    else if (unity_mirror_sign(angles.y) < 0 && fabs(angles.z) > 90 + FLAT_WITHIN)
        angles = (euler_angles){180 - angles.x, remainder(angles.y + 180, 360), remainder(angles.z + 180, 360)};
    return (euler_angles){snap_to_half_turns(angles.x), snap_to_half_turns(angles.y), angles.z + 0.0};
}

static double side_at(curve_span span, double time)
{
    return unity_mirror_sign(span_point(span, time).value);
}

/* The first time after `low` with the side that `high` has. */
static double find_change(curve_span span, double low, double high)
{
    double side = side_at(span, high);
    for (int i = 0; i < 32; i++) {
        double middle = (low + high) / 2;
        *(side_at(span, middle) == side ? &high : &low) = middle;
    }
    return high;
}

static bool add_span_sides(struct arena *arena, curve_span span, curve *signs)
{
    double start = span.from->time, step = (span.to->time - start) / STEPS_PER_SPAN;
    for (int i = 1; i <= STEPS_PER_SPAN; i++) {
        double time = fmin(start + i * step, span.to->time), side = side_at(span, time);
        if (side != signs->items[signs->count - 1].value.number &&
            !signs_add(arena, signs, find_change(span, time - step, time), side))
            return false;
    }
    return true;
}

static bool find_sides(struct arena *arena, const curve *angle, double rest, curve *signs, bool *leaves_plane)
{
    if (angle->count == 0)
        return signs_add(arena, signs, 0, unity_mirror_sign(rest));
    for (size_t i = 0; i < angle->count; i++) {
        curve_span span = {&angle->items[i], &angle->items[i + 1 < angle->count ? i + 1 : i]};
        *leaves_plane |= !turn_is_flat(span.from->value.number);
        if (!signs_add(arena, signs, span.from->time, unity_mirror_sign(span.from->value.number)))
            return false;
        if (span_is_level(span) || span.to->time == span.from->time)
            continue;
        *leaves_plane |= fabs(span.to->value.number - span.from->value.number) > 2 * FLAT_WITHIN ||
                         !turn_is_flat(span_point(span, (span.from->time + span.to->time) / 2).value);
        if (!add_span_sides(arena, span, signs))
            return false;
    }
    return true;
}

bool turn_from_euler(struct arena *arena, const curve angles[3], euler_angles rest, struct turn *turn, error *err)
{
    *turn = (struct turn){.angle = angles[2]};
    return ((turn->angle.count || curve_add(arena, &turn->angle, held_key(0, rest.z))) &&
            find_sides(arena, &angles[1], rest.y, &turn->signs_x, &turn->leaves_plane) &&
            find_sides(arena, &angles[0], rest.x, &turn->signs_y, &turn->leaves_plane)) ||
           fail_memory(err);
}
