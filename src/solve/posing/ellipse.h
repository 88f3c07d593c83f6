/* The path of a point while one joint turns: a circle, or an ellipse under uneven scale. */
#pragma once

#include "solve/posing/angles.h"

#include <stddef.h>

/* centre + cos(turn) * along + sin(turn) * across */
typedef struct {
    vec2 centre, along, across;
} ellipse;

typedef struct {
    double turns[12]; /* an ellipse has four at most, but rounding can find one twice, and callers add ends */
    size_t count;
} ellipse_points;

vec2 ellipse_at(const ellipse *path, double turn);
bool ellipse_is_circle(const ellipse *path);

/* Where the distance from `point` is locally least or greatest. None when it never changes. */
ellipse_points ellipse_extremes(const ellipse *path, vec2 point);
/* Where the distance from the origin is `radius`. Rounding can hide a touch, which is one of the extremes. */
ellipse_points ellipse_crossings(const ellipse *path, double radius);

/* The law of cosines: the turn from 0 to pi between two bones whose ends are `reach` apart, or as near as can be. */
double elbow_turn(double upper, double lower, double reach);
