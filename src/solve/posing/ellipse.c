#include "solve/posing/ellipse.h"

#include "base/bytes.h"

#define QUARTIC 4
#define MOST_ROOT_STEPS 80

vec2 ellipse_at(const ellipse *path, double turn)
{
    vec2 by = direction_of(to_degrees(turn));
    return vec_add(path->centre, vec_add(vec_scale(path->along, by.x), vec_scale(path->across, by.y)));
}

bool ellipse_is_circle(const ellipse *path)
{
    double along = vec_dot(path->along, path->along), across = vec_dot(path->across, path->across);
    return fabs(along - across) + fabs(vec_dot(path->along, path->across)) <= 1e-14 * along;
}

/* The half-angle form keeps its precision when the limb is nearly straight or nearly folded, which acos does not. */
double elbow_turn(double upper, double lower, double reach)
{
    double longest = upper + lower, shortest = fabs(upper - lower);
    if (reach >= longest)
        return 0;
    if (reach <= shortest)
        return PI;
    return 2 * atan(sqrt((longest - reach) * (longest + reach) / ((reach - shortest) * (reach + shortest))));
}

/* Gives a function's value at `x`, and its slope. */
typedef double curve(const void *context, double x, double *slope);

/* Newton's method between a place where the function is negative and one where it is not. */
static inline double root_between(curve *function, const void *context, double negative, double positive)
{
    double x = (negative + positive) / 2;
    for (int step = 0; step < MOST_ROOT_STEPS; step++) {
        double slope, height = function(context, x, &slope), next = x - height / slope;
        if (height == 0 || fabs(next - x) < 1e-15)
            break;
        *(height < 0 ? &negative : &positive) = x;
        if (fabs(negative - positive) < 2e-15)
            break;
        x = (next - negative) * (next - positive) < 0 ? next : (negative + positive) / 2;
    }
    return x;
}

/* The roots of a function that only rises or only falls between each of `ends` and the next. */
static inline size_t roots_among(curve *function, const void *context, const double *ends, size_t count, double *roots)
{
    size_t found = 0;
    double slope;
    bool was_negative = function(context, ends[0], &slope) < 0;
    for (size_t i = 1; i < count; i++) {
        bool negative = function(context, ends[i], &slope) < 0;
        if (negative != was_negative)
            roots[found++] = root_between(function, context, ends[negative ? i : i - 1], ends[negative ? i - 1 : i]);
        was_negative = negative;
    }
    return found;
}

typedef struct {
    double terms[QUARTIC + 1]; /* lowest power first */
    int degree;
} polynomial;

static double polynomial_at(const void *context, double x, double *slope)
{
    const polynomial *p = context;
    double height = 0;
    *slope = 0;
    for (int i = p->degree; i >= 0; i--) {
        *slope = *slope * x + height;
        height = height * x + p->terms[i];
    }
    return height;
}

/* Its sign changes between -bound and bound, in order. Those of its derivative separate them. */
static size_t polynomial_roots(const polynomial *p, double bound, double *roots)
{
    double ends[QUARTIC + 1] = {-bound};
    size_t count = 1;
    if (p->degree > 1) {
        polynomial derivative = {.degree = p->degree - 1};
        for (int i = 1; i <= p->degree; i++)
            derivative.terms[i - 1] = i * p->terms[i];
        count += polynomial_roots(&derivative, bound, ends + 1);
    }
    ends[count++] = bound;
    return roots_among(polynomial_at, p, ends, count, roots);
}

/* In order, from a little before -90 degrees to a little before 270. */
static ellipse_points uneven_extremes(const ellipse *path, vec2 offset)
{
    /* The distance's slope is p cos + q sin + r cos 2x + s sin 2x: a quartic in tan(x / 2) on each half of the path.
     * The halves overlap, so that rounding cannot lose a root where they meet. */
    double r = vec_dot(path->along, path->across);
    double s = (vec_dot(path->across, path->across) - vec_dot(path->along, path->along)) / 2;
    ellipse_points found = {.count = 0};
    for (int half = 0; half < 2; half++) {
        double sign = half ? -1 : 1, p = sign * vec_dot(offset, path->across), q = -sign * vec_dot(offset, path->along);
        polynomial slope = {{p + r, 2 * q + 4 * s, -6 * r, 2 * q - 4 * s, r - p}, QUARTIC};
        double roots[QUARTIC];
        size_t count = polynomial_roots(&slope, 1 + 1e-6, roots);
        for (size_t i = 0; i < count; i++)
            found.turns[found.count++] = 2 * atan(roots[i]) + half * PI;
    }
    return found;
}

ellipse_points ellipse_extremes(const ellipse *path, vec2 point)
{
    vec2 offset = vec_sub(path->centre, point);
    if (!ellipse_is_circle(path))
        return uneven_extremes(path, offset);
    double along = vec_dot(offset, path->along), across = vec_dot(offset, path->across);
    if (along == 0 && across == 0)
        return (ellipse_points){.count = 0};
    double furthest = atan2(across, along);
    return (ellipse_points){{furthest, furthest + PI}, 2};
}

typedef struct {
    const ellipse *path;
    double radius;
} radius_search;

static double past_radius(const void *context, double turn, double *slope)
{
    const radius_search *search = context;
    const ellipse *path = search->path;
    vec2 by = direction_of(to_degrees(turn));
    vec2 at = vec_add(path->centre, vec_add(vec_scale(path->along, by.x), vec_scale(path->across, by.y)));
    double distance = vec_length(at);
    *slope = (vec_dot(at, path->across) * by.x - vec_dot(at, path->along) * by.y) / distance;
    return distance - search->radius;
}

ellipse_points ellipse_crossings(const ellipse *path, double radius)
{
    ellipse_points extremes = ellipse_extremes(path, (vec2){0, 0}), found = {.count = 0};
    if (extremes.count == 0)
        return found;
    if (ellipse_is_circle(path)) {
        double turn = elbow_turn(vec_length(path->centre), vec_length(path->along), radius);
        if (turn > 0 && turn < PI)
            found = (ellipse_points){{extremes.turns[0] - turn, extremes.turns[0] + turn}, 2};
        return found;
    }
    double ends[COUNT(extremes.turns) + 1];
    memcpy(ends, extremes.turns, sizeof extremes.turns);
    ends[extremes.count] = ends[0] + 2 * PI;
    found.count = roots_among(past_radius, &(radius_search){path, radius}, ends, extremes.count + 1, found.turns);
    return found;
}
