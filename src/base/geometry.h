/* 2D maths: y up, angles counter-clockwise. */
#pragma once

#include <math.h>
#include <stdbool.h>

#define PI 3.14159265358979323846

typedef struct {
    double x, y;
} vec2;

/* x' = a*x + c*y + tx, y' = b*x + d*y + ty */
typedef struct {
    double a, b, c, d, tx, ty;
} affine;

typedef struct {
    double left, right, bottom, top;
} box;

#define AFFINE_IDENTITY ((affine){1, 0, 0, 1, 0, 0})
#define BOX_EMPTY ((box){INFINITY, -INFINITY, INFINITY, -INFINITY})

static inline double to_radians(double degrees)
{
    return degrees * (PI / 180);
}
static inline double to_degrees(double radians)
{
    return radians * (180 / PI);
}
static inline double clamp(double number, double low, double high)
{
    return number < low ? low : number > high ? high : number;
}

static inline vec2 vec_add(vec2 a, vec2 b)
{
    return (vec2){a.x + b.x, a.y + b.y};
}
static inline vec2 vec_sub(vec2 a, vec2 b)
{
    return (vec2){a.x - b.x, a.y - b.y};
}
static inline vec2 vec_scale(vec2 v, double factor)
{
    return (vec2){v.x * factor, v.y * factor};
}
static inline double vec_dot(vec2 a, vec2 b)
{
    return a.x * b.x + a.y * b.y;
}
static inline double vec_cross(vec2 a, vec2 b)
{
    return a.x * b.y - a.y * b.x;
}
static inline double vec_length(vec2 v)
{
    return sqrt(vec_dot(v, v));
}
static inline double vec_distance(vec2 a, vec2 b)
{
    return vec_length(vec_sub(a, b));
}

/* (cos, sin) of an angle in degrees; exact at every quarter turn. */
vec2 direction_of(double degrees);

static inline affine affine_mul(affine p, affine q)
{
    return (affine){p.a * q.a + p.c * q.b, p.b * q.a + p.d * q.b,          p.a * q.c + p.c * q.d,
                    p.b * q.c + p.d * q.d, p.a * q.tx + p.c * q.ty + p.tx, p.b * q.tx + p.d * q.ty + p.ty};
}

static inline vec2 affine_vector(affine m, vec2 v)
{
    return (vec2){m.a * v.x + m.c * v.y, m.b * v.x + m.d * v.y};
}
static inline vec2 affine_origin(affine m)
{
    return (vec2){m.tx, m.ty};
}
static inline vec2 affine_point(affine m, vec2 p)
{
    return vec_add(affine_vector(m, p), affine_origin(m));
}
static inline double affine_determinant(affine m)
{
    return m.a * m.d - m.b * m.c;
}

/* False when `m` flattens the plane, or its inverse is not finite. */
bool affine_invert(affine m, affine *inverse);
bool affine_is_finite(affine m);

static inline bool box_is_empty(box b)
{
    return !(b.left <= b.right && b.bottom <= b.top);
}
box box_union(box a, box b);
/* The upright box round the four corners of `b` under `m`. */
box box_transform(affine m, box b);
