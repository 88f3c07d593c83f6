/* Damped least squares, with the tip led in polar coordinates so that the chain swings round its first joint and is
 * not pulled through it. Every step is a continuous function of the target, and so is the answer. */
#include "solve/posing/reach.h"

#define STRIDE 0.3     /* of the longest lever: the most that one step asks for */
#define DAMPING 0.2    /* see chain_curvature */
#define SUPPLENESS 1.5 /* see bias_towards_swinging */
#define STALLED 0.001  /* a step that gains less than this share of what it asked for is idle */
#define PATIENCE 8     /* this many idle steps in a row end the walk */
#define MOST_STEPS 100
#define MOST_FORCE_TRIES 24

/* A step moves each joint by its bias plus its share of one force on the tip, cut to its limits. */
typedef struct {
    vec2 force;
    vec2 unmet;        /* what the step leaves of the wanted move, beyond what damping excuses */
    double xx, xy, yy; /* how `unmet` falls as the force grows */
    double merit;      /* concave in the force, and greatest where `unmet` is zero */
} pull;

static pull try_force(struct chain *chain, vec2 move, double damping, vec2 force)
{
    pull tried = {force,   vec_sub(move, vec_scale(force, damping)),
                  damping, 0,
                  damping, vec_dot(force, move) - damping * vec_dot(force, force) / 2};
    for (size_t i = 0; i < chain->count; i++) {
        joint *at = &chain->joints[i];
        double mobility = joint_mobility(chain, i), torque = vec_dot(at->sweep, force);
        double wanted = at->bias + mobility * torque;
        at->step = clamp(wanted, at->range.low - chain->turns[i], at->range.high - chain->turns[i]);
        tried.unmet = vec_sub(tried.unmet, vec_scale(at->sweep, at->step));
        if (at->step == wanted) {
            tried.xx += mobility * at->sweep.x * at->sweep.x;
            tried.xy += mobility * at->sweep.x * at->sweep.y;
            tried.yy += mobility * at->sweep.y * at->sweep.y;
            tried.merit += torque * (mobility * torque / 2 - at->step);
        } else {
            tried.merit += (at->step - at->bias) * (at->step - at->bias) / (2 * mobility) - at->step * torque;
        }
    }
    return tried;
}

static vec2 force_correction(const pull *from)
{
    double floor = 1e-14 * (from->xx + from->yy), xx = from->xx + floor, yy = from->yy + floor;
    vec2 scaled = {yy * from->unmet.x - from->xy * from->unmet.y, xx * from->unmet.y - from->xy * from->unmet.x};
    return vec_scale(scaled, 1 / (xx * yy - from->xy * from->xy));
}

/* Sets each joint's `step`. Limits are met exactly, since clamping afterwards would make the answer jitter. */
static void choose_steps(struct chain *chain, vec2 move, double damping)
{
    pull best = try_force(chain, move, damping, (vec2){0, 0});
    vec2 correction = force_correction(&best);
    for (int tries = 0; tries < MOST_FORCE_TRIES; tries++) {
        pull tried = try_force(chain, move, damping, vec_add(best.force, correction));
        if (!chain->limited || vec_dot(tried.unmet, tried.unmet) <= 1e-12 * vec_dot(move, move))
            return;
        if (tried.merit > best.merit) {
            best = tried;
            correction = force_correction(&best);
        } else {
            correction = vec_scale(correction, 0.3);
        }
    }
    try_force(chain, move, damping, best.force);
}

/* A pull on the tip alone takes slack out of wide curves and leaves the small wiggles, which then cost many steps and
 * make the chain flap. So when a chain must grow longer, every bone leans alike towards the line from its first joint
 * to its tip. Slack goes as the square of the lean. */
static void bias_towards_line(struct chain *chain, vec2 tip, vec2 outwards, double slack, double lengthening)
{
    double share = lengthening <= 0 ? 0 : lengthening >= slack ? 1 : 1 - sqrt(1 - lengthening / slack), above = 0;
    for (size_t i = 0; i < chain->count; i++) {
        joint *at = &chain->joints[i];
        at->bias = 0;
        if (share == 0 || at->length == 0)
            continue;
        vec2 bone = vec_sub(i + 1 < chain->count ? affine_origin(at[1].frame) : tip, affine_origin(at->frame));
        double lean = share * vec_cross(bone, outwards) / at->length;
        at->bias = at->hand * (lean - above);
        above = lean;
    }
}

/* A nearly straight chain has little curve to give. Were a swing spread along it, that curve would be swamped, and
 * the side on which it came out again would hang on a hair. So the less slack there is, the more the first joint takes.
 */
static void bias_towards_swinging(struct chain *chain, double slack, double swing)
{
    double spread = SUPPLENESS * sqrt(fmax(slack, 0) / chain->length);
    chain->joints[0].bias += spread < 1 ? (1 - spread) * swing : 0;
}

static double longest_lever(const struct chain *chain)
{
    double longest = 0;
    for (size_t i = 0; i < chain->count; i++) {
        double lever = vec_dot(chain->joints[i].sweep, chain->joints[i].sweep);
        longest = lever > longest ? lever : longest;
    }
    return sqrt(longest);
}

vec2 walk_chain(struct chain *chain, vec2 target)
{
    double goal = fmin(vec_length(target), chain->length), expected = INFINITY;
    for (int steps = 0, idle = 0;; steps++) {
        vec2 tip = chain_measure(chain);
        double radius = vec_length(tip);
        vec2 bearing = radius > chain->precision ? tip : target;
        double swing = turn_between(bearing, target), remaining = vec_length((vec2){goal - radius, goal * swing});
        vec2 way = {goal - radius, fmin(radius, goal) * swing}; /* outwards, and round */
        double left = vec_length(way), stride = fmin(left, STRIDE * longest_lever(chain));
        idle = remaining > expected ? idle + 1 : 0;
        if (stride <= chain->precision || idle == PATIENCE || steps == MOST_STEPS)
            return tip;
        if (!idle)
            expected = remaining - STALLED * stride;

        way = vec_scale(way, stride / left);
        vec2 outwards = vec_scale(bearing, 1 / vec_length(bearing));
        vec2 move = vec_add(vec_scale(outwards, way.x), vec_scale(vec_quarter_turned(outwards), way.y));
        bias_towards_line(chain, tip, outwards, chain->length - radius, way.x);
        bias_towards_swinging(chain, chain->length - radius, way.y / fmax(radius, chain->precision));
        choose_steps(chain, move, DAMPING * stride * chain_curvature(chain));
        for (size_t i = 0; i < chain->count; i++) {
            const joint *at = &chain->joints[i];
            chain->turns[i] = clamp(chain->turns[i] + at->step, at->range.low, at->range.high);
        }
    }
}
