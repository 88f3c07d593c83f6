#include "solve/posing/reach.h"

void reach_for(struct chain *chain, vec2 target)
{
    chain_rest(chain);
    *chain->effort -= (long)chain->count + 1;
    if (chain->count == 1)
        chain->turns[0] =
            nearest_turn(chain->joints[0].range, turn_between(affine_origin(chain->joints[0].bone), target));
    else if (is_two_bone(chain))
        solve_two_bone(chain, target);
    else if (chain->count)
        solve_bend(chain, target);
}

/* The furthest that the tip can be from the first joint. */
static double full_reach(struct chain *chain)
{
    joint *first = &chain->joints[0];
    turn_range range = first->range;
    first->range = (turn_range){-INFINITY, INFINITY};
    reach_for(chain, (vec2){2 * chain->length, 0});
    first->range = range;
    return vec_length(affine_origin(chain_end(chain, chain->turns)));
}

/* The slack left in the chain falls as a parabola, from `softness` before full reach to as far beyond it. A joint's
 * bend goes as the root of the slack, so it straightens at a steady rate where it would otherwise snap. */
vec2 soften_target(struct chain *chain, vec2 target, double softness)
{
    if (chain->count < 2)
        return target;
    double full = full_reach(chain), distance = vec_length(target);
    softness = fmin(softness, full);
    double past = distance - (full - softness);
    if (past <= 0 || softness <= 0)
        return target;
    double lag = past < 2 * softness ? past * past / (4 * softness) : softness;
    return vec_scale(target, (distance - lag) / distance);
}

static bool is_pushed_past_limit(const joint *at, double turn, vec2 miss)
{
    double push = vec_dot(at->sweep, miss), noise = 1e-7 * vec_length(at->sweep) * vec_length(miss);
    return fabs(push) > noise && fabs((push > 0 ? at->range.high : at->range.low) - turn) <= 1e-12;
}

bool list_limiting_joints(struct arena *arena, struct chain *chain, vec2 target, part_list *parts)
{
    if (!chain->limited)
        return true;
    vec2 tip = chain_measure(chain), miss = vec_sub(target, tip);
    if (vec_length(miss) <= 1e3 * chain->precision)
        return true;
    size_t before = parts->count;
    for (size_t i = 0; i < chain->count; i++)
        if (is_pushed_past_limit(&chain->joints[i], chain->turns[i], miss) &&
            !part_list_add(arena, parts, chain->joints[i].part))
            return false;
    /* A joint that its limit holds in line with the push feels no push, yet it is what keeps the chain too long. */
    bool held_in_line = parts->count == before && vec_length(target) < vec_length(tip);
    for (size_t i = 1; held_in_line && i < chain->count; i++) {
        const joint *at = &chain->joints[i];
        bool folded = fabs(wrap_turn(chain->turns[i] - at->straight)) > PI - 1e-6;
        if (!folded && joint_is_at_limit(at, chain->turns[i]) && !part_list_add(arena, parts, at->part))
            return false;
    }
    return true;
}

double chain_curvature(const struct chain *chain)
{
    double above = 0, sum = 0;
    for (size_t i = 0; i < chain->count; i++) {
        double mobility = joint_mobility(chain, i);
        sum += mobility * (2 * above + mobility) * vec_dot(chain->joints[i].sweep, chain->joints[i].sweep);
        above += mobility;
    }
    return sqrt(sum);
}
