/* Turns in radians, counter-clockwise. */
#pragma once

#include "base/geometry.h"

/* The same angle within half a turn of 0. */
static inline double wrap_turn(double turn)
{
    return fabs(turn) <= PI ? turn : remainder(turn, 2 * PI);
}

/* The shortest turn from one direction to another; 0 when either is zero. */
static inline double turn_between(vec2 from, vec2 to)
{
    double sine = vec_cross(from, to), cosine = vec_dot(from, to);
    return sine == 0 && cosine >= 0 ? 0 : atan2(sine, cosine);
}

static inline vec2 vec_quarter_turned(vec2 v)
{
    return (vec2){-v.y, v.x};
}

static inline vec2 vec_turned(vec2 v, double turn)
{
    vec2 by = direction_of(to_degrees(turn));
    return (vec2){by.x * v.x - by.y * v.y, by.y * v.x + by.x * v.y};
}

/* `m` x rotate(turn) */
static inline affine affine_turned(affine m, double turn)
{
    vec2 by = direction_of(to_degrees(turn));
    vec2 x = affine_vector(m, by), y = affine_vector(m, vec_quarter_turned(by));
    return (affine){x.x, x.y, y.x, y.y, m.tx, m.ty};
}

/* -1 for a matrix that mirrors, else +1. */
static inline double handedness(affine m)
{
    return affine_determinant(m) < 0 ? -1 : 1;
}
