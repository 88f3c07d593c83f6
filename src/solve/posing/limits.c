#include "solve/posing/limits.h"

#define ANGLE_NOISE 1e-10 /* radians; above the rounding of a reply's nine decimals of a degree */

static bool is_limited(const struct part *part)
{
    return part->has_limits && part->limits[1] - part->limits[0] < 360;
}

/* Degrees from the middle of the part's arc, the short way round. */
static double from_middle(const struct part *part, double rotation)
{
    double offset = rotation - (part->limits[0] + part->limits[1]) / 2;
    return fabs(offset) <= 180 ? offset : remainder(offset, 360);
}

static double half_width(const struct part *part)
{
    return (part->limits[1] - part->limits[0]) / 2;
}

double limit_excess(const struct part *part, double rotation)
{
    return is_limited(part) ? fmax(0, fabs(from_middle(part, rotation)) - half_width(part)) : 0;
}

turn_range turn_range_of(const struct part *part, double rotation)
{
    if (part->fixed)
        return (turn_range){0, 0};
    if (!is_limited(part))
        return (turn_range){-INFINITY, INFINITY};
    double offset = from_middle(part, rotation), half = half_width(part);
    return (turn_range){to_radians(fmin(0, -half - offset)), to_radians(fmax(0, half - offset))};
}

double nearest_turn(turn_range range, double turn)
{
    if (range_is_free(range))
        return wrap_turn(turn);
    if (turn >= range.low && turn <= range.high)
        return turn;
    double middle = (range.low + range.high) / 2;
    return clamp(middle + wrap_turn(turn - middle), range.low, range.high);
}

bool range_allows(turn_range range, double turn)
{
    return range_is_free(range) || fabs(wrap_turn(nearest_turn(range, turn) - turn)) <= ANGLE_NOISE;
}
