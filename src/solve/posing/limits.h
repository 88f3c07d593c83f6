/* Angle limits, judged modulo 360. */
#pragma once

#include "model/rig.h"
#include "solve/posing/angles.h"

/* The degrees by which `rotation` lies outside the part's limits, to the nearer end; 0 within them or with none. */
double limit_excess(const struct part *part, double rotation);

/* The turns that a part may make from its present rotation, in radians: low <= 0 <= high. Both are infinite for a
 * part that turns freely, and 0 for a fixed one. A part that is outside its limits may come back but go no further. */
typedef struct {
    double low, high;
} turn_range;

turn_range turn_range_of(const struct part *part, double rotation);

static inline bool range_is_free(turn_range range)
{
    return isinf(range.high);
}

/* The allowed turn that points nearest to the way that `turn` points; the shortest, where the range is free. */
double nearest_turn(turn_range range, double turn);
/* True when some allowed turn points the way that `turn` does. */
bool range_allows(turn_range range, double turn);
