/* The bend solver: a smooth walk from the base pose; where that is stuck short of the best, walks from other poses. */
#include "solve/posing/reach.h"

#define BUCKLED 0.1 /* the slack, as a share of the length, from which a chain needs no help to buckle */
#define RESTARTS 40
#define RESTART_JOINTS 2000 /* long chains get fewer restarts: this many joints' worth */

static double straight_length(const struct chain *chain)
{
    if (chain->even)
        return chain->length;
    affine frame = AFFINE_IDENTITY;
    for (size_t i = 0; i < chain->count; i++)
        frame = affine_mul(affine_turned(frame, chain->joints[i].straight), chain->joints[i].bone);
    return vec_length(affine_origin(frame));
}

/* A straight chain cannot shorten by a small turn of any joint, and a nearly straight one could fall either way. So one
 * that must shorten is first given an even curl to its side. An arc
 * that turns by x in all is x^2 / 24 of its length shorter than the straight line. */
static void buckle(struct chain *chain, vec2 target)
{
    vec2 tip = affine_origin(chain_end(chain, chain->turns));
    double straight = straight_length(chain);
    double slack = fabs(1 - vec_length(tip) / straight);
    double wanted = fmin(slack + (vec_length(tip) - vec_length(target)) / straight, BUCKLED);
    if (!(wanted > slack))
        return;
    double side = chain->side ? chain->side : vec_cross(tip, target) >= 0 ? 1 : -1;
    double curl = side * (sqrt(24 * wanted) - sqrt(24 * slack)) / (double)chain->count;
    for (size_t i = 0; i < chain->count; i++) {
        const joint *at = &chain->joints[i];
        double share = i ? curl : -curl * (double)(chain->count - 1) / 2;
        chain->turns[i] = clamp(chain->turns[i] + at->hand * share, at->range.low, at->range.high);
    }
}

/* Mirrors the chain in the line from its first joint to its tip, as far as limits allow. */
static void turn_over(struct chain *chain)
{
    vec2 tip = affine_origin(chain_end(chain, NULL));
    for (size_t i = 1; i < chain->count; i++)
        chain->turns[i] = nearest_turn(chain->joints[i].range, 2 * chain->joints[i].straight);
    chain->turns[0] =
        nearest_turn(chain->joints[0].range, turn_between(affine_origin(chain_end(chain, chain->turns)), tip));
}

/* A chain of even scale is longest when straight, and shortest when all else is folded back along one long bone. True
 * when the target is beyond either and limits allow that pose; otherwise the turns are spoilt. */
static bool lay_flat(struct chain *chain, vec2 target)
{
    size_t longest = 0;
    for (size_t i = 1; i < chain->count; i++)
        if (chain->joints[i].length > chain->joints[longest].length)
            longest = i;
    double distance = vec_length(target), hole = 2 * chain->joints[longest].length - chain->length;
    bool folded = distance < chain->length - chain->precision;
    if (!chain->even || (folded && (hole <= 0 || distance > hole + chain->precision)))
        return false;
    bool was_back = false, any = false;
    for (size_t i = 0; i < chain->count; i++) {
        const joint *at = &chain->joints[i];
        bool back = at->length > 0 ? folded && i != longest : was_back;
        double turn = at->straight + (any && back != was_back ? PI : 0);
        if (!range_allows(at->range, turn))
            return false;
        chain->turns[i] = nearest_turn(at->range, turn);
        was_back = back;
        any |= at->length > 0;
    }
    double aim = turn_between(affine_origin(chain_end(chain, chain->turns)), target);
    chain->turns[0] = nearest_turn(chain->joints[0].range, aim);
    return range_allows(chain->joints[0].range, aim);
}

/* True when no pose at all can be nearer: each bone points at the target's side as squarely as the limits of the
 * joints above it could ever let it. */
static bool is_provably_nearest(struct chain *chain, vec2 target)
{
    vec2 miss = vec_sub(target, chain_measure(chain));
    turn_range swing = {0, 0};
    for (size_t i = 0; chain->even && i < chain->count; i++) {
        const joint *at = &chain->joints[i];
        double low = at->range.low - chain->turns[i], high = at->range.high - chain->turns[i];
        swing.low += at->hand > 0 ? low : -high;
        swing.high += at->hand > 0 ? high : -low;
        vec2 bone = affine_vector(affine_turned(at->frame, chain->turns[i]), affine_origin(at->bone));
        if (fabs(nearest_turn(swing, turn_between(bone, miss))) > 1e-6)
            return false;
    }
    return chain->even;
}

/* From -1 to 1, and the same for the same arguments. */
static double scatter(size_t restart, size_t index)
{
    uint64_t bits = (restart * 1000003 + index + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 31)) * 0xD6E8FEB86659FD93U;
    return (double)((bits ^ (bits >> 29)) >> 11) * 0x1p-52 - 1;
}

/* Where in its range, from -1 to 1, a joint starts. Smooth shapes come first: a curl each way, then with the first
 * joints set against it. The rest are scattered, and half of those lie at the limits, as nearest poses mostly do. */
static double start_in_range(const struct chain *chain, size_t restart, size_t index)
{
    double curl = (restart % 2 ? -1 : 1) * (chain->side < 0 ? -1 : 1) * chain->joints[index].hand;
    switch (restart / 2) {
    case 0:
        return curl / 2;
    case 1:
        return index == 0 ? -curl : curl / 2;
    case 2:
        return curl;
    case 3:
        return index == 0 ? -curl : curl;
    case 4:
        return 2 * index < chain->count ? -curl : curl;
    default:
        return restart % 2 ? scatter(restart, index) : copysign(1, scatter(restart, index));
    }
}

static void start_over(struct chain *chain, size_t restart)
{
    for (size_t i = 0; i < chain->count; i++) {
        const joint *at = &chain->joints[i];
        double share = start_in_range(chain, restart, i);
        if (range_is_free(at->range))
            chain->turns[i] =
                at->straight + (restart < 10 ? share * 4 / (double)chain->count : PI * scatter(restart, i));
        else
            chain->turns[i] = at->range.low + (at->range.high - at->range.low) * (1 + share) / 2;
    }
}

static bool is_there(const struct chain *chain, vec2 tip, vec2 target)
{
    return vec_distance(tip, target) <= 100 * chain->precision;
}

static vec2 walk_and_settle(struct chain *chain, vec2 target)
{
    vec2 tip = walk_chain(chain, target);
    return vec_distance(tip, target) <= chain->precision ? tip : settle_chain(chain, target);
}

static void remember_best(struct chain *chain)
{
    for (size_t i = 0; i < chain->count; i++)
        chain->joints[i].best = chain->turns[i];
}

/* Another start wins only when it is clearly nearer, so that a tie keeps the smooth answer. */
static void try_other_starts(struct chain *chain, vec2 tip, vec2 target)
{
    remember_best(chain);
    for (size_t restart = 0; restart < RESTARTS && restart * chain->count<RESTART_JOINTS && * chain->effort> 0;
         restart++) {
        start_over(chain, restart);
        vec2 other = restart < 4 ? walk_and_settle(chain, target) : settle_chain(chain, target);
        if (is_there(chain, other, target))
            return;
        if (gain_towards(target, tip, other) > 1e4 * chain->precision) {
            if (is_provably_nearest(chain, target))
                return;
            tip = other;
            remember_best(chain);
        }
    }
    for (size_t i = 0; i < chain->count; i++)
        chain->turns[i] = chain->joints[i].best;
}

void solve_bend(struct chain *chain, vec2 target)
{
    if (chain->length == 0 || lay_flat(chain, target))
        return;
    chain_rest(chain);
    if (chain->turnover)
        turn_over(chain);
    buckle(chain, target);
    vec2 tip = walk_and_settle(chain, target);
    if (!is_there(chain, tip, target) && !is_provably_nearest(chain, target))
        try_other_starts(chain, tip, target);
}
