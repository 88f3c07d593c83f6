/* Newton's method on the squared distance, damped and held within the limits. The Hessian's entry for joints i <= j is
 * the dot product of a vector of i with a vector of j, so it is factorised in one pass with a 2 x 2 running sum. */
#include "solve/posing/reach.h"

#define MOST_STEPS 120
#define MOST_STOP_PASSES 6

/* Sets `step` for the joints that are not stopped, given the steps of those that are. False where the damped model has
 * no minimum. */
static bool newton_steps(struct chain *chain, vec2 miss, double damping)
{
    double xx = 0, xy = 0, yy = 0;
    vec2 left = miss, none = {0, 0}, carried = none;
    for (size_t i = 0; i < chain->count; i++) {
        joint *at = &chain->joints[i];
        vec2 sweep = at->sweep;
        vec2 curving = {vec_dot(miss, joint_spin(at, (vec2){1, 0})), vec_dot(miss, joint_spin(at, (vec2){0, 1}))};
        vec2 taken = {xx * sweep.x + xy * sweep.y, xy * sweep.x + yy * sweep.y};
        at->coupling = vec_sub(vec_sub(sweep, curving), taken);
        if (!at->stopped) {
            at->pivot = damping / joint_mobility(chain, i) + vec_dot(at->coupling, sweep);
            if (!(at->pivot > 0))
                return false;
            at->step = vec_dot(sweep, left) / at->pivot;
            xx += at->coupling.x * at->coupling.x / at->pivot;
            xy += at->coupling.x * at->coupling.y / at->pivot;
            yy += at->coupling.y * at->coupling.y / at->pivot;
        }
        left = vec_sub(left, vec_scale(at->coupling, at->step));
    }
    for (size_t i = chain->count; i--;) {
        joint *at = &chain->joints[i];
        if (!at->stopped)
            at->step -= vec_dot(at->coupling, carried) / at->pivot;
        carried = vec_add(carried, vec_scale(at->sweep, at->step));
    }
    return true;
}

/* Stops each joint whose step passes a limit, at that limit. True when there was one. */
static bool stop_overshoots(struct chain *chain)
{
    bool any = false;
    for (size_t i = 0; i < chain->count; i++) {
        joint *at = &chain->joints[i];
        double allowed = clamp(at->step, at->range.low - chain->turns[i], at->range.high - chain->turns[i]);
        if (allowed != at->step)
            at->stopped = any = true;
        at->step = allowed;
    }
    return any;
}

/* False when more damping is needed. */
static bool choose_steps(struct chain *chain, vec2 miss, double damping)
{
    for (size_t i = 0; i < chain->count; i++) {
        joint *at = &chain->joints[i];
        double limit = vec_dot(at->sweep, miss) > 0 ? at->range.high : at->range.low;
        at->stopped = fabs(limit - chain->turns[i]) <= 1e-13;
        at->step = 0;
    }
    for (int pass = 0; pass < MOST_STOP_PASSES; pass++) {
        *chain->effort -= (long)chain->count;
        if (!newton_steps(chain, miss, damping))
            return false;
        if (!stop_overshoots(chain))
            break;
    }
    return true;
}

/* True when no joint that is free to move can bring the tip nearer. */
static bool is_level(const struct chain *chain, vec2 miss)
{
    double noise = 1e-10 * chain->length * vec_length(miss);
    for (size_t i = 0; i < chain->count; i++) {
        const joint *at = &chain->joints[i];
        double push = vec_dot(at->sweep, miss);
        if (fabs(push) > noise && fabs((push > 0 ? at->range.high : at->range.low) - chain->turns[i]) > 1e-13)
            return false;
    }
    return true;
}

vec2 settle_chain(struct chain *chain, vec2 target)
{
    vec2 tip = chain_measure(chain);
    double caution = 0.05;
    for (int steps = 0; steps < MOST_STEPS && caution < 1e3; steps++) {
        vec2 miss = vec_sub(target, tip);
        double distance = vec_length(miss);
        if (distance <= chain->precision || is_level(chain, miss))
            break;
        if (!choose_steps(chain, miss, (caution * distance + chain->precision / 10) * chain_curvature(chain))) {
            caution *= 4;
            continue;
        }
        for (size_t i = 0; i < chain->count; i++) {
            joint *at = &chain->joints[i];
            at->trial = chain->turns[i];
            chain->turns[i] = clamp(at->trial + at->step, at->range.low, at->range.high);
        }
        vec2 moved = chain_measure(chain);
        double gain = gain_towards(target, tip, moved);
        if (fabs(gain) <= chain->precision / 100)
            return moved;
        if (gain > 0) {
            tip = moved;
            caution /= 5;
            continue;
        }
        for (size_t i = 0; i < chain->count; i++)
            chain->turns[i] = chain->joints[i].trial;
        chain_measure(chain);
        caution *= 8;
    }
    return tip;
}
